"""What is on show, kept up to date from the core's events. Windows read it, and never change it."""

from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from autoclawd.app import events
from autoclawd.app.actions.app import status
from autoclawd.app.actions.grants import grants_list
from autoclawd.app.actions.ledger import tasks_unattended
from autoclawd.app.actions.projects import projects_list
from autoclawd.app.actions.settings import Setting, settings_list
from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.grants import Grant
from autoclawd.app.domain.hearing import HearingState, HearingStatus
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.screen import SCREEN_OFF, ScreenState
from autoclawd.app.domain.spending import Spending, UnattendedCounts
from autoclawd.app.domain.status import AppStatus
from autoclawd.app.settings import Settings
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.state.tasks import TaskState
from autoclawd.ui.state.transcript import TranscriptState

STATUS_BURST_MS, STATUS_EVERY_MS = 200, 300_000


class AppState(QObject):
    """Keeps the senses' status, the settings, the projects and the spending, and holds the tasks and transcript."""

    hearing_changed = Signal()
    screen_changed = Signal()
    level_changed = Signal(float)
    pipeline_moved = Signal()
    projects_changed = Signal()
    memory_changed = Signal()
    forgotten = Signal()
    settings_changed = Signal()
    status_changed = Signal()

    def __init__(self, bridge: Bridge, settings: Settings) -> None:
        super().__init__()
        self._bridge = bridge
        self.hearing = HearingStatus(HearingState.STARTING, "Starting")
        self.screen = SCREEN_OFF
        self.is_presenting = False
        self.transcript = TranscriptState(bridge)
        self.tasks = TaskState(bridge)
        self.projects: list[Project] = []
        self.are_projects_loaded = False
        self.grants: list[Grant] = []
        declarations = FEATURES.settings_schema.declarations
        self.settings = {key: Setting(key, each.value_in(settings), None) for key, each in declarations.items()}
        self.spending: Spending | None = None
        self.unattended = UnattendedCounts(finished=0, without_click=0)
        self.problems: dict[str, str] = {}
        self.hotkey_problem: str | None = None
        self._status_due = QTimer(self, singleShot=True, interval=STATUS_BURST_MS)
        self._status_due.timeout.connect(self._load_status)
        bridge.happened.connect(self._notice)
        self._load_projects()
        self._load_settings()
        self._load_status()
        # Nothing announces midnight, when the day's spending starts again.
        clock = QTimer(self, interval=STATUS_EVERY_MS)
        clock.timeout.connect(self._load_status)
        clock.start()

    def setting(self, key: str) -> Any:
        return self.settings[key].value

    @property
    def pinned(self) -> Project | None:
        return next((project for project in self.projects if project.is_pinned), None)

    @property
    def is_screen_paused_alone(self) -> bool:
        """With the microphone off, resuming that is not the way to end the pause."""
        return self.screen.state is ScreenState.PAUSED and self.hearing.state is HearingState.OFF

    def load_status_soon(self) -> None:
        """After money may have been spent. Many calls in a burst make one load."""
        self._status_due.start()

    def set_hotkey_problem(self, problem: str | None) -> None:
        self.hotkey_problem = problem
        self.status_changed.emit()

    def _notice(self, event: events.Event) -> None:
        match event:
            case events.LevelMeasured(level):
                self.level_changed.emit(level)
            case events.HearingChanged(hearing):
                self.hearing = hearing
                self.hearing_changed.emit()
            case events.ScreenChanged(screen):
                self.screen = screen
                self.screen_changed.emit()
            case events.PresentingChanged(is_presenting):
                self.is_presenting = is_presenting
                self.hearing_changed.emit()
            case events.UtteranceHeard() | events.UtterancesAnalysed():
                self.pipeline_moved.emit()
            case events.UtteranceCleaned(utterance) if utterance.id in self.transcript.lines:
                self.pipeline_moved.emit()
            case events.TaskChanged(task) if task.runs:
                self.load_status_soon()
            case events.MemoryChanged():
                self.memory_changed.emit()
            case events.Forgotten():
                self.forgotten.emit()
                self.pipeline_moved.emit()
                self._load_status()
            case events.AnswerWritten(is_whole=True) | events.AnswerDropped():
                self.load_status_soon()
            case events.ProjectsChanged():
                self._load_projects()
            case events.SettingsChanged():
                self._load_settings()
                self._load_status()
            case events.HealthChanged(part, problem) if self.problems.get(part) != problem:
                self._load_status()

    def _load_projects(self) -> None:
        def take_projects(projects: list[Project]) -> None:
            self.projects = projects
            self.are_projects_loaded = True
            self.projects_changed.emit()

        def take_grants(grants: list[Grant]) -> None:
            self.grants = grants
            self.projects_changed.emit()

        self._bridge.call(projects_list).then(take_projects)
        self._bridge.call(grants_list).then(take_grants)

    def _load_settings(self) -> None:
        def take(settings: list[Setting]) -> None:
            self.settings = {setting.key: setting for setting in settings}
            self.settings_changed.emit()

        self._bridge.call(settings_list).then(take)

    def _load_status(self) -> None:
        def take(now: AppStatus) -> None:
            self.spending, self.problems = now.spending, now.problems
            self.status_changed.emit()

        def count(unattended: UnattendedCounts) -> None:
            self.unattended = unattended
            self._bridge.call(status).then(take)

        self._bridge.call(tasks_unattended).then(count)
