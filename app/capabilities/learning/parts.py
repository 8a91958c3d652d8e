"""Builds the parts that learn."""

from autoclawd.app.capabilities.learning.builder import Builder
from autoclawd.app.capabilities.learning.habits import Habits
from autoclawd.app.capabilities.learning.recorder import Recorder, Watching
from autoclawd.app.capabilities.parts import Capabilities
from autoclawd.app.events import Bus
from autoclawd.app.loops import Loop
from autoclawd.app.providers.chat.client import Chat
from autoclawd.app.providers.language_model import LanguageModel
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.recordings import RecordingStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.storage.visits import VisitStore
from autoclawd.app.tasks.board import Board


class Learning:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        settings: SettingsFile,
        chat: Chat,
        board: Board,
        capabilities: Capabilities,
        watching: Watching,
        bus: Bus,
    ) -> None:
        self.store = RecordingStore(database)
        self.recorder = Recorder(self.store, watching, bus)
        self.habits = Habits(VisitStore(database), FlagStore(database), settings, bus)
        self.builder = Builder(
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
