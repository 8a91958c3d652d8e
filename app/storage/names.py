"""The names that speech may hold, so that they can be spelled as the user spells them."""

from dataclasses import dataclass

from autoclawd.app.domain.vocabulary import TaughtWord
from autoclawd.app.storage.facts import FactStore
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.taught_words import TaughtWordStore


@dataclass(frozen=True)
class KnownNames:
    """The names of projects and people, and the words that the user has listed."""

    projects: ProjectStore
    observations: ObservationStore
    facts: FactStore
    taught_words: TaughtWordStore
    settings: SettingsFile

    def all(self) -> list[str]:
        """The few that are worth having in every prompt."""
        of_projects = [name for each in self.projects.all() for name in (each.name, *each.aliases)]
        return list(dict.fromkeys([*self.settings.current.hearing.words, *of_projects, *self.observations.speakers()]))

    def chosen(self) -> list[str]:
        """The words that the user has listed or taught."""
        return list(dict.fromkeys([*self.settings.current.hearing.words, *(word.meant for word in self.taught())]))

    def taught(self) -> list[TaughtWord]:
        return self.taught_words.newest()

    def people(self) -> list[str]:
        """Those of the world model."""
        return self.facts.names_of_people()
