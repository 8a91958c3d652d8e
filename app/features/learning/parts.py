"""Builds the parts that learn."""

from autoclawd.app.capabilities.parts import Capabilities
from autoclawd.app.events import Bus
from autoclawd.app.features.learning.builder import CapabilityBuilder
from autoclawd.app.features.learning.habits import HabitFinder
from autoclawd.app.features.learning.recorder import ChoreRecorder, Watching
from autoclawd.app.features.learning.storage.recordings import RecordingStore
from autoclawd.app.features.learning.storage.visits import VisitStore
from autoclawd.app.loops import Loop
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.providers.language_model import LanguageModel
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.decisions import TaskDecisions


class Learning:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        settings: SettingsFile,
        chat: ChatClient,
        board: TaskDecisions,
        capabilities: Capabilities,
        watching: Watching,
        bus: Bus,
    ) -> None:
        self.store = RecordingStore(database)
        self.recorder = ChoreRecorder(self.store, watching, bus)
        self.habits = HabitFinder(VisitStore(database), FlagStore(database), settings, bus)
        self.builder = CapabilityBuilder(
            home=home,
            store=self.store,
            tasks=TaskStore(database),
            board=board,
            library=capabilities.library,
            launcher=capabilities.launcher,
            model=LanguageModel(settings, chat, bus.publish),
            bus=bus,
        )

    def loops(self) -> dict[str, Loop]:
        return {"recording": self.recorder.loop, "learning": self.builder.loop, "habits": self.habits.loop}
