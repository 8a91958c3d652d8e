"""What is on show, kept up to date from the core's events. Windows read it, and never change it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from autoclawd.app import events
from autoclawd.app.actions.app import status
from autoclawd.app.actions.grants import grants_list
from autoclawd.app.actions.ledger import tasks_unattended
from autoclawd.app.actions.projects import projects_list
from autoclawd.app.actions.settings import Setting, settings_list
from autoclawd.app.actions.tasks import tasks_list
from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.grants import Grant
from autoclawd.app.domain.hearing import HearingState, HearingStatus
from autoclawd.app.domain.lifecycle import CLOSED, TaskStatus
from autoclawd.app.domain.observations import Observation, Source
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.runs import ActivityKind, RunActivity
from autoclawd.app.domain.screen import SCREEN_OFF, ScreenState
from autoclawd.app.domain.spending import Spending, UnattendedCounts
from autoclawd.app.domain.status import AppStatus
from autoclawd.app.domain.tasks import Task, TaskMode
from autoclawd.app.settings import Settings
from autoclawd.ui.bridge import Bridge

CLOSED_TASKS_SHOWN = 100
LINES_KEPT = 2000
NOTE_MS = 1500
BURST_MS = 30


class TaskGroup(StrEnum):
    NEEDS_YOU = "Needs you"
    RUNNING = "Running"
    FOR_YOU = "For you"
    DIGEST = "Digest"
    FINISHED = "Finished"


def group_of(task: Task) -> TaskGroup:
    if task.status is TaskStatus.POSSIBLE:
        return TaskGroup.DIGEST
    if not task.status.is_open:
        return TaskGroup.FINISHED
    if task.status.is_active or task.starts_at:
        return TaskGroup.RUNNING
    is_a_todo = task.mode is TaskMode.USER and not task.unclear_time
    return TaskGroup.FOR_YOU if is_a_todo or task.is_for_later else TaskGroup.NEEDS_YOU


@dataclass(frozen=True)
class TranscriptLine:
    text: str
    is_clean: bool
    is_from_system_audio: bool


class AppState(QObject):
    hearing_changed = Signal()
    screen_changed = Signal()
    level_changed = Signal(float)
    transcript_changed = Signal()
    session_ended = Signal()
    tasks_changed = Signal()
    # The task as it was, or None if it is new, and as it is.
    task_changed = Signal(object, object)
    run_progressed = Signal(str, object)
    steps_changed = Signal()
    reminders_changed = Signal()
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
        self.lines: dict[str, TranscriptLine] = {}
        self.partial = ""
        self.tasks: dict[str, Task] = {}
        self.groups: dict[TaskGroup, dict[str, Task]] = {group: {} for group in TaskGroup}
        self._has_history = False
        self.steps: dict[str, str] = {}
        # By task, the moment of each reminder that has fired and is not answered.
        self.reminders: dict[str, datetime] = {}
        self.projects: list[Project] = []
        self.grants: list[Grant] = []
        declarations = FEATURES.settings_schema.declarations
        self.settings = {key: Setting(key, each.value_in(settings), None) for key, each in declarations.items()}
        self.spending: Spending | None = None
        self.unattended = UnattendedCounts(finished=0, without_click=0)
        self.problems: dict[str, str] = {}
        self.hotkey_problem: str | None = None
        # Many changes in a burst, as from an import, make one refresh.
        self._burst = QTimer(self, singleShot=True, interval=BURST_MS)
        self._burst.timeout.connect(self.tasks_changed)
        self._status_due = QTimer(self, singleShot=True, interval=200)
        self._status_due.timeout.connect(self._load_status)
        bridge.happened.connect(self._notice)
        self._load_tasks()
        self._load_projects()
        self._load_settings()
        self._load_status()
        # Nothing announces midnight, when the day's spending starts again.
        clock = QTimer(self, interval=300_000)
        clock.timeout.connect(self._load_status)
        clock.start()

    def setting(self, key: str) -> Any:
        return self.settings[key].value

    def status_of(self, id: str) -> TaskStatus | None:
        """None for a task that has been forgotten."""
        return self.tasks[id].status if id in self.tasks else None

    def count(self, group: TaskGroup) -> int:
        return len(self.groups[group])

    @property
    def pinned(self) -> Project | None:
        return next((project for project in self.projects if project.is_pinned), None)

    @property
    def is_screen_paused_alone(self) -> bool:
        """With the microphone off, resuming that is not the way to end the pause."""
        return self.screen.state is ScreenState.PAUSED and self.hearing.state is HearingState.OFF

    def load_history(self) -> None:
        """Every finished task, rather than the newest few."""
        if not self._has_history:
            self._has_history = True
            self._bridge.call(tasks_list, status=list(CLOSED)).then(self._add_tasks)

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
            case events.PartialHeard(text):
                self.partial = text
                self.transcript_changed.emit()
            case events.UtteranceHeard(utterance):
                if utterance.source is Source.MICROPHONE:
                    self.partial = ""
                self._show(utterance, is_clean=False)
            case events.UtteranceCleaned(utterance) if utterance.id in self.lines:
                self._show(utterance, is_clean=True)
            case events.UtterancesAnalysed():
                self.pipeline_moved.emit()
            case events.SessionEnded():
                self.lines, self.partial = {}, ""
                self.session_ended.emit()
                self.transcript_changed.emit()
            case events.TaskChanged(task):
                self._update_task(task)
            case events.ReminderFired(task):
                self._add_tasks([task])
                if task.remind_at and task.remind_at == self.tasks[task.id].remind_at:
                    self.reminders[task.id] = task.remind_at
                    self.reminders_changed.emit()
            case events.RunProgressed(id, activity):
                self._note_step(id, activity)
            case events.MemoryChanged():
                self.memory_changed.emit()
            case events.Forgotten():
                self._forget()
            case events.AnswerWritten(is_whole=True) | events.AnswerDropped():
                self.load_status_soon()
            case events.ProjectsChanged():
                self._load_projects()
            case events.SettingsChanged():
                self._load_settings()
                self._load_status()
            case events.HealthChanged(part, problem) if self.problems.get(part) != problem:
                self._load_status()

    def _forget(self) -> None:
        """Nothing says what went, so all is dropped, and what is left is loaded again."""
        self.lines, self.partial, self.tasks, self.steps, self._has_history = {}, "", {}, {}, False
        self.groups, fired, self.reminders = {group: {} for group in TaskGroup}, self.reminders, {}
        for signal in (self.forgotten, self.tasks_changed, self.transcript_changed, self.pipeline_moved):
            signal.emit()
        self._load_tasks(fired)
        self._load_status()

    def _load_tasks(self, fired: dict[str, datetime] | None = None) -> None:
        def take(tasks: list[Task]) -> None:
            self._add_tasks(tasks)
            self.reminders |= {id: at for id, at in (fired or {}).items() if id in self.tasks}
            self.reminders_changed.emit()

        self._bridge.call(tasks_list, status=[each for each in TaskStatus if each.is_open]).then(take)
        self._bridge.call(tasks_list, status=list(CLOSED), limit=CLOSED_TASKS_SHOWN).then(self._add_tasks)

    def _show(self, utterance: Observation, *, is_clean: bool) -> None:
        self.lines[utterance.id] = TranscriptLine(utterance.text, is_clean, utterance.source is Source.SYSTEM_AUDIO)
        if len(self.lines) > LINES_KEPT:
            del self.lines[next(iter(self.lines))]
        self.transcript_changed.emit()
        self.pipeline_moved.emit()

    def _add_tasks(self, tasks: list[Task]) -> None:
        # An event that came meanwhile is newer than the list.
        for task in tasks:
            if task.id not in self.tasks:
                self._file(task)
        self.tasks_changed.emit()

    def _update_task(self, task: Task) -> None:
        before = self.tasks.get(task.id)
        if before:
            del self.groups[group_of(before)][task.id]
        self._file(task)
        if task.status is not TaskStatus.RUNNING:
            self.steps.pop(task.id, None)
        if task.runs:
            self.load_status_soon()
        if self.reminders.get(task.id, task.remind_at) != task.remind_at:
            del self.reminders[task.id]
        self.task_changed.emit(before, task)
        if not self._burst.isActive():
            self._burst.start()

    def _file(self, task: Task) -> None:
        self.tasks[task.id] = self.groups[group_of(task)][task.id] = task

    def _note_step(self, id: str, activity: RunActivity) -> None:
        if activity.kind is ActivityKind.SAID:
            self.steps.pop(id, None)
        elif activity.kind is not ActivityKind.OUTPUT:
            self.steps[id] = activity.text
        if activity.kind is ActivityKind.NOTE:
            # A step lasts until the next one. A note is about a moment.
            QTimer.singleShot(NOTE_MS, self, lambda: self._drop_step(id, activity))
        self.steps_changed.emit()
        self.run_progressed.emit(id, activity)

    def _drop_step(self, id: str, activity: RunActivity) -> None:
        if self.steps.get(id) == activity.text:
            del self.steps[id]
            self.steps_changed.emit()

    def _load_projects(self) -> None:
        def take(name: str, values: object) -> None:
            setattr(self, name, values)
            self.projects_changed.emit()

        self._bridge.call(projects_list).then(lambda projects: take("projects", projects))
        self._bridge.call(grants_list).then(lambda grants: take("grants", grants))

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
