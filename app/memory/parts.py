"""Builds the parts that remember."""

from collections.abc import Callable, Sequence

from autoclawd.app.domain.projects import Project
from autoclawd.app.events import Bus
from autoclawd.app.memory.fact_extractor import FactExtractor
from autoclawd.app.memory.imports import ImportTracker
from autoclawd.app.memory.pages import WorldModelFiles
from autoclawd.app.memory.profile import Profile
from autoclawd.app.memory.timeline import Timeline
from autoclawd.app.memory.world import WorldModel
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.providers.language_model import LanguageModel
from autoclawd.app.storage.conversations import ConversationStore
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.facts import FactStore
from autoclawd.app.storage.gaps import GapStore
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore


class Memory:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        settings: SettingsFile,
        chat: ChatClient,
        named_in: Callable[[str, Sequence[Project]], Project | None],
        is_quiet: Callable[[], bool],
        bus: Bus,
    ) -> None:
        conversations, observations = ConversationStore(database), ObservationStore(database)
        self.facts, projects = FactStore(database), ProjectStore(database)
        self.world = WorldModel(self.facts)
        self.profile = Profile(self.world)
        self.pages = WorldModelFiles(home.world_model, self.world, projects)
        self.imports = ImportTracker(database, observations)
        self.timeline = Timeline(conversations, observations, TaskStore(database), self.facts, GapStore(database))
        self.librarian = FactExtractor(
            conversations=conversations,
            observations=observations,
            projects=projects,
            tasks=TaskStore(database),
            world=self.world,
            pages=self.pages,
            model=LanguageModel(settings, chat, bus.publish),
            bus=bus,
            named_in=named_in,
            is_quiet=is_quiet,
        )

    def refresh(self) -> None:
        """Read what is new by rules, and take in edits to the Markdown. A command has no loop to do that."""
        self.librarian.catch_up()
        self.pages.sync()
