"""The tasks that the windows show, grouped by what they want of the user."""

from datetime import datetime
from enum import StrEnum

from PySide6.QtCore import QObject, QTimer, Signal

from autoclawd.app import events
from autoclawd.app.actions.tasks import tasks_list
from autoclawd.app.domain.lifecycle import CLOSED, TaskStatus
from autoclawd.app.domain.runs import ActivityKind, RunActivity
from autoclawd.app.domain.tasks import Task, TaskMode
from autoclawd.ui.bridge import Bridge

CLOSED_TASKS_SHOWN = 100
NOTE_MS = 1500
BURST_MS = 30


class TaskGroup(StrEnum):
    """The Inbox's headings, in their order."""

    NEEDS_YOU = "Needs you"
    RUNNING = "Running"
    FOR_YOU = "For you"
    WAITING_ON = "Waiting on"
    DIGEST = "Digest"
    FINISHED = "Finished"


def group_of(task: Task) -> TaskGroup:
    if task.status is TaskStatus.POSSIBLE:
        return TaskGroup.DIGEST
    if not task.status.is_open:
        return TaskGroup.FINISHED
    if task.status.is_active or task.starts_at:
        return TaskGroup.RUNNING
    if task.is_waiting_on_someone and task.status is TaskStatus.PROPOSED and not task.unclear_time:
        return TaskGroup.WAITING_ON
    is_a_todo = task.mode is TaskMode.USER and not task.unclear_time
    return TaskGroup.FOR_YOU if is_a_todo or task.is_for_later else TaskGroup.NEEDS_YOU


class TaskState(QObject):
    """Keeps the open and the newest finished tasks, their runs' steps and their fired reminders up to date."""

    changed = Signal()
    # The task as it was, or None if it is new, and as it is.
    task_changed = Signal(object, object)
    run_progressed = Signal(str, object)
    steps_changed = Signal()
    reminders_changed = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.by_id: dict[str, Task] = {}
        self.groups: dict[TaskGroup, dict[str, Task]] = {group: {} for group in TaskGroup}
        self.steps: dict[str, str] = {}
        # By task, the moment of each reminder that has fired and is not answered.
        self.reminders: dict[str, datetime] = {}
        self._has_history = False
        # Many changes in a burst, as from an import, make one refresh.
        self._burst = QTimer(self, singleShot=True, interval=BURST_MS)
        self._burst.timeout.connect(self.changed)
        bridge.happened.connect(self._notice)
        self._load_tasks()

    def status_of(self, id: str) -> TaskStatus | None:
        """None for a task that has been forgotten."""
        return self.by_id[id].status if id in self.by_id else None

    def count(self, group: TaskGroup) -> int:
        return len(self.groups[group])

    def load_history(self) -> None:
        """Every finished task, rather than the newest few."""
        if not self._has_history:
            self._has_history = True
            self._bridge.call(tasks_list, status=list(CLOSED)).then(self._add_tasks)

    def _notice(self, event: events.Event) -> None:
        match event:
            case events.TaskChanged(task):
                self._update_task(task)
            case events.ReminderFired(task):
                self._add_tasks([task])
                if task.remind_at and task.remind_at == self.by_id[task.id].remind_at:
                    self.reminders[task.id] = task.remind_at
                    self.reminders_changed.emit()
            case events.RunProgressed(id, activity):
                self._note_step(id, activity)
            case events.Forgotten():
                self._forget()

    def _forget(self) -> None:
        """Nothing says what went, so all is dropped, and what is left is loaded again."""
        fired = self.reminders
        self.by_id, self.steps, self.reminders = {}, {}, {}
        self.groups = {group: {} for group in TaskGroup}
        self._has_history = False
        self.changed.emit()
        self._load_tasks(fired)

    def _load_tasks(self, fired: dict[str, datetime] | None = None) -> None:
        def take(tasks: list[Task]) -> None:
            self._add_tasks(tasks)
            self.reminders |= {id: at for id, at in (fired or {}).items() if id in self.by_id}
            self.reminders_changed.emit()

        self._bridge.call(tasks_list, status=[each for each in TaskStatus if each.is_open]).then(take)
        self._bridge.call(tasks_list, status=list(CLOSED), limit=CLOSED_TASKS_SHOWN).then(self._add_tasks)

    def _add_tasks(self, tasks: list[Task]) -> None:
        # An event that came meanwhile is newer than the list.
        for task in tasks:
            if task.id not in self.by_id:
                self._file(task)
        self.changed.emit()

    def _update_task(self, task: Task) -> None:
        before = self.by_id.get(task.id)
        if before:
            del self.groups[group_of(before)][task.id]
        self._file(task)
        if task.status is not TaskStatus.RUNNING:
            self.steps.pop(task.id, None)
        if self.reminders.get(task.id, task.remind_at) != task.remind_at:
            del self.reminders[task.id]
        self.task_changed.emit(before, task)
        if not self._burst.isActive():
            self._burst.start()

    def _file(self, task: Task) -> None:
        self.by_id[task.id] = task
        self.groups[group_of(task)][task.id] = task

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
