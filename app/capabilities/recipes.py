"""What can be done with a skill and with a capability alike."""

from dataclasses import dataclass

from autoclawd.app.capabilities.launcher import LaunchRequest, SkillLauncher
from autoclawd.app.capabilities.library import SkillLibrary
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import Schedulable, StartArguments
from autoclawd.app.domain.tasks import Task
from autoclawd.app.registry import Registry
from autoclawd.app.scheduler.schedules import Schedules
from autoclawd.app.services import Lazy
from autoclawd.app.storage.projects import ProjectStore


@dataclass(frozen=True)
class Recipes:
    """Runs, approves and removes skills and capabilities, given their kind and slug."""

    library: SkillLibrary
    launcher: SkillLauncher
    projects: ProjectStore
    schedules: Lazy[Schedules]

    def run(self, kind: RecipeKind, slug: str, origin: Origin, given: StartArguments, after: list[str] | None) -> Task:
        request = self._request(origin, given, after)
        return self.launcher.run(self.library.find(kind, slug), request)

    def name_if_ready(self, kind: RecipeKind, slug: str, given: StartArguments) -> str:
        """Refuses what the owner could not start now."""
        chosen = self.library.find(kind, slug)
        self.launcher.check(chosen, self._request(Origin.OWNER, given, None))
        return chosen.name

    def approve(self, kind: RecipeKind, slug: str, digest: str | None) -> None:
        self.launcher.approve(self.library.find(kind, slug), digest)

    def revoke(self, kind: RecipeKind, slug: str) -> None:
        self.launcher.revoke(self.library.find(kind, slug))

    def remove(self, kind: RecipeKind, slug: str) -> None:
        self.library.remove(kind, slug)
        self.schedules().remove_all(Schedulable(kind), slug)

    def _request(self, origin: Origin, given: StartArguments, after: list[str] | None) -> LaunchRequest:
        if given.files or after:
            # As for any attachment, only the owner may put a file before a run.
            Registry.require(origin, Right.APPROVE)
        return LaunchRequest(
            origin=origin,
            inputs=given.inputs or {},
            context=given.context or "",
            project=self.projects.get(given.project) if given.project else None,
            files=given.files or (),
            after=after or (),
        )
