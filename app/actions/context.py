"""What an action is given. The imports are for types only, so that a command sent to a running app starts fast."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import UserError

if TYPE_CHECKING:
    from autoclawd.app.archive.parts import Archive
    from autoclawd.app.capabilities.parts import Capabilities
    from autoclawd.app.domain.rights import Origin
    from autoclawd.app.events import Publish
    from autoclawd.app.features.assistant.parts import Assistant
    from autoclawd.app.features.learning.parts import Learning
    from autoclawd.app.features.surroundings.watchers import SurroundingsWatchers
    from autoclawd.app.features.webapps.service import WebAppService
    from autoclawd.app.features.whatsapp.service import WhatsAppService
    from autoclawd.app.features.workflows.parts import Workflows
    from autoclawd.app.hearing.importer import FileImporter
    from autoclawd.app.hearing.kept_audio import KeptAudio
    from autoclawd.app.hearing.presence import Presence
    from autoclawd.app.hearing.sound import SoundDevices
    from autoclawd.app.hearing.switch import HearingSwitch
    from autoclawd.app.ledger import Ledger
    from autoclawd.app.memory.answering import Answerer
    from autoclawd.app.memory.parts import Memory
    from autoclawd.app.memory.search.index import SearchIndex
    from autoclawd.app.pipeline.judgement import Judgement
    from autoclawd.app.projects.indexer import ProjectIndexer
    from autoclawd.app.providers.chat.client import ChatClient
    from autoclawd.app.scheduler.schedules import Schedules
    from autoclawd.app.screen.parts import Screen
    from autoclawd.app.setup.parts import Setup
    from autoclawd.app.storage.gaps import GapStore
    from autoclawd.app.storage.home import Home
    from autoclawd.app.storage.observations import ObservationStore
    from autoclawd.app.storage.projects import ProjectStore
    from autoclawd.app.storage.settings_file import SettingsFile
    from autoclawd.app.storage.tasks import TaskStore
    from autoclawd.app.system.keys import Keys
    from autoclawd.app.system.platform import Platform
    from autoclawd.app.tasks.workshop import Workshop


@dataclass(frozen=True, kw_only=True)
class Context:
    origin: Origin
    is_app: bool
    home: Home
    publish: Publish
    problems: dict[str, str]
    settings: SettingsFile
    keys: Keys
    platform: Platform
    ledger: Ledger
    chat: ChatClient
    answerer: Answerer
    observations: ObservationStore
    projects: ProjectStore
    tasks: TaskStore
    workshop: Workshop
    # Built on first use, which most commands never come to.
    judgement: Callable[[], Judgement]
    index: Callable[[], SearchIndex]
    memory: Callable[[], Memory]
    archive: Callable[[], Archive]
    capabilities: Callable[[], Capabilities]
    project_indexer: Callable[[], ProjectIndexer]
    learning: Callable[[], Learning]
    assistant: Callable[[], Assistant]
    workflows: Callable[[], Workflows]
    schedules: Callable[[], Schedules]
    webapps: Callable[[], WebAppService]
    importer: FileImporter
    hearing: HearingSwitch
    presence: Presence
    sound: SoundDevices
    audio: KeptAudio
    gaps: GapStore
    screen: Callable[[], Screen]
    surroundings: Callable[[], SurroundingsWatchers]
    whatsapp: Callable[[], WhatsAppService]
    setup: Callable[[], Setup]

    def require_app(self) -> None:
        if not self.is_app:
            raise UserError("AutoClawd is not running. Start it with: autoclawd")
