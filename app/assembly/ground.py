"""What every process has: the open home, and the parts that are cheap to build."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from autoclawd.app.domain.recipes import RunInstructions
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import Bus
from autoclawd.app.features.surroundings.snippets import SoundSnippets
from autoclawd.app.hearing.backlog import SpeechBacklog
from autoclawd.app.hearing.forgotten import ForgottenSpeech
from autoclawd.app.hearing.importer import FileImporter
from autoclawd.app.hearing.kept_audio import KeptAudio
from autoclawd.app.hearing.presence import Presence
from autoclawd.app.hearing.remote import RemoteSpeech
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.hearing.transcriber import Transcriber
from autoclawd.app.ledger import Ledger
from autoclawd.app.loops import AsyncThread
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.registry import Registry
from autoclawd.app.storage.clock import TrustedClock
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.gaps import GapStore
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.system.keys import Keys
from autoclawd.app.system.platform import Platform
from autoclawd.app.tasks.workshop import Workshop

if TYPE_CHECKING:
    pass


@dataclass(kw_only=True)
class Ground:
    home: Home
    settings: SettingsFile
    database: Database
    environment: Mapping[str, str]
    platform: Platform
    sound: SoundDevices
    registry: Registry
    host: AsyncThread
    bus: Bus
    stop: threading.Event
    at_close: Callable[[Callable[[], None]], object]
    is_app: bool
    kit: Callable[[Task, Path], RunInstructions]

    def __post_init__(self) -> None:
        settings, database, bus, publish = self.settings, self.database, self.bus, self.bus.publish
        self.observations, self.projects = ObservationStore(database), ProjectStore(database)
        self.tasks, self.gaps = TaskStore(database), GapStore(database)
        self.keys, self.ledger = Keys(self.environment, publish), Ledger(database, settings)
        self.chat = ChatClient(settings, self.keys, self.ledger, self.environment, self.stop)

        self.transcriber = Transcriber(settings, RemoteSpeech(settings, self.keys, self.ledger, publish), self.names)
        self.presence, self.backlog = Presence(self.platform, settings, publish), SpeechBacklog()
        self.forgotten_speech = ForgottenSpeech()
        self.switch = HearingSwitch(settings, FlagStore(database), self.presence, publish)
        self.audio = KeptAudio(self.home, self.observations, settings, TrustedClock(database, publish), bus)
        self.snippets = SoundSnippets()
        self.workshop = Workshop(
            home=self.home,
            settings=settings,
            database=database,
            keys=self.keys,
            ledger=self.ledger,
            platform=self.platform,
            host=self.host,
            environment=self.environment,
            bus=bus,
            registry=self.registry,
            kit=self.kit,
            is_app=self.is_app,
        )
        self.importer = FileImporter(self.transcriber, settings, publish, self.stop)

    def names(self) -> list[str]:
        """Of projects and people."""
        projects = self.projects.all()
        return [*(name for each in projects for name in (each.name, *each.aliases)), *self.observations.speakers()]
