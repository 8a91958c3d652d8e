"""Every skill and capability, with whether it can run on this machine."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from autoclawd.app.capabilities.index_file import IndexFile
from autoclawd.app.capabilities.matching import matching
from autoclawd.app.capabilities.needs.lacks import SkillNeeds
from autoclawd.app.capabilities.records import parse_capability
from autoclawd.app.capabilities.skill_folders import MAIN, SkillFolders
from autoclawd.app.domain.capabilities import Capability, OfferHistory
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.domain.hashed_text import hashed_text
from autoclawd.app.domain.recipes import Approval, Recipe, RecipeKind
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.skill_packages import Installation
from autoclawd.app.domain.skills import Readiness, Skill, SkillSlot
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.events import LibraryChanged, Publish
from autoclawd.app.storage.approvals import ApprovalStore
from autoclawd.app.storage.offers import OfferStore
from autoclawd.app.system.keys import Keys

T = TypeVar("T", Skill, Capability)


def recipe_of(chosen: Skill | Capability) -> Recipe:
    if isinstance(chosen, Skill):
        return Recipe(RecipeKind.SKILL, chosen.slug, chosen.digest)
    routines = tuple(dict.fromkeys(step.routine for step in chosen.steps if step.routine))
    return Recipe(RecipeKind.CAPABILITY, chosen.slug, chosen.digest, routines)


@dataclass(frozen=True, kw_only=True)
class SkillLibrary:
    """Finds, adds and removes skills and capabilities, and says what each lacks on this machine."""

    folders: SkillFolders
    index: IndexFile[Capability]
    approvals: ApprovalStore
    receptions: OfferStore
    feature_lacks: Callable[[Recipe], Iterable[str]]
    keys: Keys
    needs: SkillNeeds
    publish: Publish

    def skills(self) -> list[Skill]:
        return list(map(self._readied_skill, self.folders.load()[0].values()))

    def skill(self, slug: str) -> Skill:
        return self._readied_skill(self.folders.get(slug))

    def capabilities(self) -> list[Capability]:
        return list(map(self._readied, self.index.load()[0].values()))

    def capability(self, slug: str) -> Capability:
        capabilities, problems = self.index.load()
        if slug not in capabilities:
            cure = problems[0] if problems else "`autoclawd capabilities list` shows them."
            raise NotFound(f"There is no capability {slug[:100]!r}. {cure}")
        return self._readied(capabilities[slug])

    def find(self, kind: RecipeKind, slug: str) -> Skill | Capability:
        return self.skill(slug) if kind is RecipeKind.SKILL else self.capability(slug)

    def matching(self, view: ScreenView) -> list[Capability]:
        """Best first, as the index has them. Whether one can run costs a look in the keyring, and is not known."""
        return matching(view, self.index.load()[0].values())

    def problems(self) -> list[str]:
        return [*self.index.load()[1], *self.folders.load()[1]]

    def add(self, record: Mapping[str, Any], skills: Mapping[str, str]) -> Capability:
        """A new capability and its new skills, as the text of each SKILL.md by slug: all of them, or none."""
        slug = parse_capability(record).slug
        if self.index.record(slug):
            raise UserError(f"There is already a capability called {slug}. Remove it first, or choose another slug.")
        with ExitStack() as undo:
            for name, text in skills.items():
                self.folders.add(name, {MAIN: text.encode(errors="replace")})
                undo.callback(self.folders.remove, name)
            added = self.save(record)
            undo.pop_all()
        return added

    def save(self, record: Mapping[str, Any]) -> Capability:
        """A new record, or these fields of the one with its slug."""
        is_new = self.index.record(str(record.get("slug"))) is None
        stamps = {"id": new_id(), "createdAt": now().isoformat(timespec="seconds")} if is_new else {}
        slug = self.index.put({**stamps, **record}).slug
        self.publish(LibraryChanged())
        return self.capability(slug)

    def remove(self, kind: RecipeKind, slug: str) -> None:
        """With its grants. A capability's skills stay in the library."""
        if kind is RecipeKind.SKILL:
            self.folders.remove(slug)
            self.needs.environments.remove(slug)
        else:
            self.index.remove(self.capability(slug).slug)
            self.receptions.set(slug, OfferHistory())
        self.approvals.set(kind, slug, None)

    def install(self, slug: str, *, without: Collection[str], digest: str | None, is_agreed: bool) -> Installation:
        """Until it `is_agreed`, nothing is installed. `digest` is of the version whose packages the owner was shown."""
        skill = self.folders.get(slug)
        if digest not in (None, skill.digest):
            raise UserError(f"{skill.name} has changed since its packages were shown to you. Look at them again.")
        if not (wanted := self.needs.wanted(skill)):
            raise UserError(
                f"{skill.name} needs no Python or Node packages. `autoclawd skills show` says what it lacks."
            )
        if unknown := sorted(set(without) - {each.name for each in wanted}):
            raise UserError(f"{unknown[0][:100]!r} is not one of its packages. Leave out --without to see them.")
        packages = tuple(each for each in wanted if each.name not in without)
        if is_agreed:
            self.needs.environments.install(skill, packages, without)
            self.publish(LibraryChanged())
        return Installation(
            slug=slug,
            digest=skill.digest,
            packages=packages,
            left_out=tuple(without),
            folder=self.needs.environments.root / slug,
            is_installed=is_agreed,
        )

    def skills_of(self, chosen: Skill | Capability) -> list[Skill]:
        return [chosen] if isinstance(chosen, Skill) else list(map(self.folders.get, chosen.all_skills))

    def _readied_skill(self, skill: Skill) -> Skill:
        return self._judged(skill, [skill])

    def _readied(self, capability: Capability) -> Capability:
        if capability.own_skill and not self.folders.has(capability.own_skill):
            capability = replace(capability, own_skill=None)
        skills = []
        lacks = []
        for slug in capability.all_skills:
            try:
                skills.append(self.folders.get(slug))
            except NotFound:
                lacks.append(f"The skill {slug} is missing. Import it: autoclawd skills import FOLDER")
            except UserError as error:
                lacks.append(str(error))
        grants = tuple(dict.fromkeys(request for each in (capability, *skills) for request in each.grants))
        lacks += self.feature_lacks(recipe_of(capability))
        # All that its runs are told, and all that they may do. Its triggers and its looks are free to change.
        told = (capability.name, capability.description, capability.steps, capability.inputs)
        version = hashed_text((told, grants, [each.digest for each in skills]), ascii)
        digest = hashlib.sha256(version.encode()).hexdigest()
        described = [slot for slot in capability.inputs if slot != SkillSlot(slot.name)]
        inputs = {
            slot.name: slot for slot in (*capability.inputs, *(s for each in skills for s in each.inputs), *described)
        }
        # A skill's input may come from the step before it, so only the record can require one.
        slots = tuple(
            replace(slot, is_required=slot.is_required and slot in capability.inputs) for slot in inputs.values()
        )
        is_offered = self.receptions.get(capability.slug).is_wanted
        return self._judged(
            replace(capability, grants=grants, digest=digest, inputs=slots, is_offered=is_offered), skills, lacks
        )

    def _judged(self, chosen: T, skills: Sequence[Skill], other_lacks: Sequence[str] = ()) -> T:
        approval: Approval | None = self.approvals.get(recipe_of(chosen).kind, chosen.slug)
        grants = tuple(dict.fromkeys((*chosen.grants, *(approval.kept if approval else ()))))
        is_approved = not grants or (approval is not None and approval.digest == chosen.digest)
        blocking: list[str] = [*other_lacks, *(lack for each in skills for lack in self.needs.blocking(each))]
        blocking += self._missing_keys(chosen.grants)
        packages: list[str] = list(filter(None, map(self.needs.lack_of_packages, skills)))
        partial: list[str] = [lack for each in skills for lack in self.needs.partial(each)]
        states = {
            Readiness.UNAVAILABLE: blocking,
            Readiness.NEEDS_PACKAGES: packages,
            Readiness.NEEDS_APPROVAL: not is_approved,
            Readiness.PARTLY_READY: partial,
        }
        missing = tuple(dict.fromkeys((*blocking, *packages, *partial)))
        return replace(
            chosen,
            grants=grants,
            is_approved=is_approved,
            missing=missing,
            is_available=not missing,
            readiness=next((state for state, holds in states.items() if holds), Readiness.READY),
        )

    def _missing_keys(self, grants: Iterable[AccessRequest]) -> list[str]:
        names = [each.target for each in grants if each.access is Access.KEY and not self.keys.secret(each.target)]
        return [f"The key {name} is missing. Run: autoclawd secrets set {name}" for name in names]
