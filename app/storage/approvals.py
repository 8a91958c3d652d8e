"""The grants of skills and capabilities. Each holds for the one version that the owner saw."""

from collections.abc import Iterable
from dataclasses import replace

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.domain.recipes import Approval, Recipe, RecipeKind
from autoclawd.app.events import LibraryChanged
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.capabilities import ApprovalRow


class ApprovalStore:
    """Records which version of a skill or a capability the owner approved, and with what grants."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, kind: RecipeKind, slug: str) -> Approval | None:
        with self._database.read() as session:
            row = session.get(ApprovalRow, (kind, slug))
            return Approval(digest=row.digest, asked=_requests(row.asked), kept=_requests(row.kept)) if row else None

    def set(self, kind: RecipeKind, slug: str, approval: Approval | None) -> None:
        with self._database.write() as session:
            if approval:
                asked = _stored(approval.asked)
                kept = _stored(approval.kept)
                session.merge(ApprovalRow(kind=kind, slug=slug, digest=approval.digest, asked=asked, kept=kept))
            elif row := session.get(ApprovalRow, (kind, slug)):
                session.delete(row)
            self._database.announce(LibraryChanged())

    def granted(self, recipe: Recipe) -> frozenset[AccessRequest]:
        approval = self._of(recipe)
        return frozenset((*approval.asked, *approval.kept) if approval else ())

    def keep(self, recipe: Recipe, request: AccessRequest) -> None:
        with self._database.write():
            if (approval := self._of(recipe)) is None:
                raise UserError(f"{recipe.slug} was edited or revoked since this run began. Allow the step once.")
            self.set(recipe.kind, recipe.slug, replace(approval, kept=(*approval.kept, request)))

    def _of(self, recipe: Recipe) -> Approval | None:
        approval = self.get(recipe.kind, recipe.slug)
        return approval if approval and approval.digest == recipe.digest else None


def _requests(stored: Iterable[dict[str, str]]) -> tuple[AccessRequest, ...]:
    return tuple(AccessRequest(Access(each["access"]), each["target"]) for each in stored)


def _stored(requests: Iterable[AccessRequest]) -> list[dict[str, str]]:
    return [{"access": each.access, "target": each.target} for each in dict.fromkeys(requests)]
