"""Every kind of thing that can be started: the core's skills and capabilities, and what the features add."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autoclawd.app.capabilities.launcher import LaunchRequest, SkillLauncher
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.schedules import Schedulable, StartArguments
from autoclawd.app.domain.skills import Skill
from autoclawd.app.domain.starting import Arrival, Automation, Outcome
from autoclawd.app.events import Event, TaskChanged
from autoclawd.app.feature import Features, Starter
from autoclawd.app.services import Services
from autoclawd.app.storage.projects import ProjectStore


@dataclass(frozen=True)
class RecipeStarter:
    """The `Starter` of skills, or of capabilities."""

    kind: Schedulable
    launcher: SkillLauncher
    projects: ProjectStore
    progress: type[Event] = TaskChanged

    def automations(self) -> list[Automation]:
        library = self.launcher.library
        loaded = library.folders.load() if self.kind is Schedulable.SKILL else library.index.load()
        return list(map(self._as_automation, loaded[0].values()))

    def find(self, id: str) -> Automation:
        return self._as_automation(self._chosen(id))

    def version(self, id: str) -> str:
        return self._chosen(id).digest

    def check(self, id: str, given: StartArguments) -> None:
        # What arrives will be there to take an input from.
        self.launcher.check(self._chosen(id), self._request(replace(given, context=given.context or "."), []))

    def start_granted(self, id: str, given: StartArguments, arrival: Arrival) -> str:
        chosen = self._chosen(id)
        self.launcher.home.attachments.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.launcher.home.attachments, prefix=".autoclawd-") as scratch:
            files = [arrival.file] if arrival.file else []
            if arrival.body:
                files = [Path(scratch, "webhook-body.txt")]
                files[0].write_bytes(arrival.body)
            inputs = arrival.inputs((slot.name for slot in chosen.inputs), given.inputs)
            return self.launcher.run(chosen, self._request(replace(given, inputs=inputs), files)).id

    def outcome(self, started: str) -> Outcome:
        task = self.launcher.tasks.get(started)
        return Outcome(status=task.status, reason=task.reason, result=task.runs[-1].summary if task.runs else "")

    def _request(self, given: StartArguments, files: list[Path]) -> LaunchRequest:
        return LaunchRequest(
            origin=Origin.OBSERVED,
            inputs=given.inputs or {},
            context=given.context or "",
            project=self.projects.get(given.project) if given.project else None,
            files=files,
            is_granted=True,
        )

    def _chosen(self, id: str) -> Skill | Capability:
        return self.launcher.library.find(RecipeKind(self.kind), id)

    def _as_automation(self, one: Skill | Capability) -> Automation:
        inputs = tuple(slot.name for slot in one.inputs)
        return Automation(kind=self.kind, id=one.slug, name=one.name, description=one.description, inputs=inputs)


class Starters:
    """Finds the `Starter` of a kind."""

    def __init__(self, launcher: SkillLauncher, projects: ProjectStore, features: Features, services: Services) -> None:
        own = (RecipeStarter(Schedulable(kind), launcher, projects) for kind in RecipeKind)
        added = filter(None, (feature.starter(services) for feature in features))
        self._by_kind: dict[Schedulable, Starter] = {each.kind: each for each in added}
        self._by_kind |= {each.kind: each for each in own}

    def __iter__(self) -> Iterator[Starter]:
        return iter(self._by_kind.values())

    def of(self, kind: str) -> Starter:
        if not (starter := self._by_kind.get(Schedulable(kind))):
            raise NotFound(f"This AutoClawd has no {kind}s. Choose another kind.")
        return starter

    def automations(self) -> list[Automation]:
        return [each for starter in self for each in starter.automations()]
