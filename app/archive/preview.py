"""What forgetting would erase, in the running home and in its backups, for the owner to read first."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from autoclawd.app.archive.backups import Backups
from autoclawd.app.archive.erasing import OUR_PAGE, is_named_prose
from autoclawd.app.archive.file_search import FileSearch
from autoclawd.app.archive.forget_scope import ForgetScope, search_for
from autoclawd.app.archive.remainder import remainder
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.forgetting import ForgetPreview, ForgetRequest, Phrase, PreviewItem
from autoclawd.app.domain.lifecycle import UNDER_WAY, TaskStatus
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.feature import Features
from autoclawd.app.memory import markdown
from autoclawd.app.storage.database import Database, connection_of
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.listing import listed
from autoclawd.app.storage.traces.rules import ForgettingRules
from autoclawd.app.storage.traces.sql import IdSetSql
from autoclawd.app.storage.traces.tally import Tally

SHOWN_CHARACTERS = 200


@dataclass(frozen=True, kw_only=True)
class ForgetPreviewer:
    """Lists what a request reaches, and erases nothing."""

    home: Home
    database: Database
    settings: SettingsFile
    backups: Backups
    features: Features

    def preview(self, request: ForgetRequest, offset: int, limit: int) -> ForgetPreview:
        search = search_for(request)
        rules = self.features.forgetting
        with self.database.read() as session:
            sql = IdSetSql(connection_of(session))
            tally = Tally(sql)
            reach = ForgetScope(sql, self.home, rules, request, search)
            counts = tally.counts(reach.found, rules)
            items = list(_items(sql, self.home, rules, request, reach.found))
            left = remainder(sql, self.home, self.settings, self.features, request, reach, search)
            notes = list(self._notes(tally, reach.found))
        if older := self._only_in_backups(request, search, items):
            notes.append(f"Of what is listed, {len(older):,} {'is' if len(older) == 1 else 'are'} only in backups.")
        everything = sorted(items + older, key=lambda item: item.at, reverse=True)
        page = tuple(
            replace(item, at=item.at.astimezone(), text=_excerpt(item.text, request))
            for item in everything[offset : offset + limit]
        )
        samples = tuple(item.text for item in page)
        return ForgetPreview(
            counts=counts, items=page, samples=samples, total=len(everything), left=left, notes=tuple(notes)
        )

    def _only_in_backups(
        self, request: ForgetRequest, search: FileSearch | None, live: list[PreviewItem]
    ) -> list[PreviewItem]:
        def identity(item: PreviewItem) -> object:
            return item.kind, item.text, item.at if item.kind == "utterance" else None

        rules = self.features.forgetting
        known = set(map(identity, live))
        older = []
        with self.backups.lock:
            for backup in self.backups.all():
                # Forgetting names a backup that cannot be opened.
                with (
                    suppress(UserError, OSError),
                    closing(self.backups.opened(backup)) as database,
                    database.read() as session,
                ):
                    sql = IdSetSql(connection_of(session))
                    found = ForgetScope(sql, backup, rules, request, search).found
                    items = _items(sql, backup, rules, request, found)
                    new = [item for item in items if identity(item) not in known]
                    known.update(map(identity, new))
                    older += [replace(item, is_only_in_backup=True) for item in new]
        return older

    def _notes(self, tally: Tally, found: Traces) -> Iterator[str]:
        for purpose, destination, is_certain in tally.departures(found):
            if not SpendingPurpose(purpose).may_carry_words:
                continue
            verb = "Already sent" if is_certain else "May have been sent"
            yield f"{verb} to {destination}, which this cannot reach: {SpendingPurpose(purpose).what}."
        statuses = tally.statuses(found)
        if set(statuses.values()).intersection(UNDER_WAY):
            yield "Runs that know of it are cancelled."
        if any(statuses.get(id) in (TaskStatus.REVIEW, TaskStatus.APPLIED) for id in found.tasks):
            yield "A forgotten task's diff and its Undo go too. What was applied stays in your project."
        if self.backups.all():
            yield "It is erased from the backups in AutoClawd's folder, but not from exports or copies elsewhere."
        for folder in self.backups.damaged():
            yield f"The damaged database in {folder} cannot be searched. Only forgetting everything deletes it."
        if self.backups.before_migrations():
            yield "The copies of the database that were made before updates are deleted."


def _items(
    sql: IdSetSql, home: Home, rules: ForgettingRules, request: ForgetRequest, found: Traces
) -> Iterator[PreviewItem]:
    yield from listed(sql, found, rules)
    for path in sorted(found.files):
        name = path.split("/", 2)[2].encode(errors="replace").decode()
        yield PreviewItem(at=_changed_at(home.path / path), kind="file", text=name)
    for page in home.world_model.glob("*.md") if isinstance(request, Phrase) else ():
        blocks = markdown.parse(page.read_text("utf-8-sig", "replace")) if OUR_PAGE.fullmatch(page.name) else ()
        for block in blocks:
            if is_named_prose(block, request):
                yield PreviewItem(at=_changed_at(page), kind="note", text=block.text)


def _changed_at(file: Path) -> datetime:
    return datetime.fromtimestamp(file.lstat().st_mtime, UTC)


def _excerpt(text: str, request: ForgetRequest) -> str:
    """On one line. Of a long text, the part that has the words."""
    line = " ".join(text.split())
    start = 0
    if isinstance(request, Phrase):
        starts = range(0, len(line), SHOWN_CHARACTERS // 2)
        start = next((each for each in starts if request.is_in(line[each : each + SHOWN_CHARACTERS])), 0)
    end = start + SHOWN_CHARACTERS
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
