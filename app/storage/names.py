"""The names that speech may hold, so that they can be spelled as the user spells them."""

from dataclasses import dataclass

from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.settings_file import SettingsFile


@dataclass(frozen=True)
class KnownNames:
    """The names of projects and people, and the words that the user has listed."""

    projects: ProjectStore
    observations: ObservationStore
    settings: SettingsFile

    def of_projects_and_people(self) -> list[str]:
        of_projects = [name for each in self.projects.all() for name in (each.name, *each.aliases)]
        return [*of_projects, *self.observations.speakers()]

    def all(self) -> list[str]:
        return list(dict.fromkeys([*self.settings.current.hearing.words, *self.of_projects_and_people()]))
