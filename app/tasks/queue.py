"""Starts queued tasks: one a project at a time, up to a limit in all."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import Bus, Event, Publish, SettingsChanged, TaskChanged
from autoclawd.app.loops import Joinable, spawn_thread, turns
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.review import Review
from autoclawd.app.tasks.tidying import RunFolderCleaner

if TYPE_CHECKING:
    from autoclawd.app.tasks.runner import Runner

# Nothing announces midnight, when the day's budget comes back.
RECHECK_SECONDS = 60


@dataclass
class _Slot:
    project_id: str | None
    thread: Joinable | None = None
    halt: threading.Event = field(default_factory=threading.Event)
    is_over: bool = False


class RunQueue:
    """With `only_new`, as in a command, tasks that an earlier process queued are left alone."""

    def __init__(
        self,
        runner: Callable[[], "Runner"],
        tidying: RunFolderCleaner,
        review: Review,
        tasks: TaskStore,
        settings: SettingsFile,
        bus: Bus,
        *,
        only_new: bool,
    ) -> None:
        self._runner = runner
        self._tidying = tidying
        self._review = review
        self._tasks = tasks
        self._settings = settings
        self._bus = bus
        self._only_new = only_new
        self._new: set[str] = set()
        self._untidy: set[str] = set()
        self._slots: dict[str, _Slot] = {}
        bus.subscribe(self._notice)

    @property
    def is_busy(self) -> bool:
        return bool(self._new or self._slots)

    def wait_for(self, ids: Iterable[str]) -> None:
        """Until nothing is at work on these tasks, which must have been stopped."""
        for id in ids:
            if (slot := self._slots.get(id)) and slot.thread:
                slot.thread.join()

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        tidied = None
        recovered = time.monotonic()
        with self._bus.alarm(TaskChanged, SettingsChanged) as alarm:
            try:
                for turn in turns(alarm, stop):
                    self._reap()
                    if not self._only_new and time.monotonic() - recovered > RECHECK_SECONDS:
                        recovered = time.monotonic()
                        self._review.recover()
                    if self._new or not self._only_new:
                        self._start_due(alarm)
                    if not self._only_new and tidied != now().date():
                        tidied = now().date()
                        self._tidying.expire(now())
                        self._untidy.update(self._tidying.with_folders())
                    # One folder a turn, so that no run has to wait for them all.
                    turn.next_in = 0 if self._tidy_one() else RECHECK_SECONDS
            finally:
                if stop.is_set():
                    for slot in self._slots.values():
                        slot.halt.set()
                    self._reap(everything=True)
                    # The app would get to them at its next start, and a command never does.
                    while self._only_new and self._tidy_one():
                        pass

    def _notice(self, event: Event) -> None:
        """One transaction may announce several states of a task, so the event says only which task to look at."""
        if not isinstance(event, TaskChanged):
            return
        id = event.task.id
        status = self._tasks.status_of(id)
        (self._new.add if status is TaskStatus.QUEUED else self._new.discard)(id)
        if status and status.is_active:
            return
        if slot := self._slots.get(id):
            slot.halt.set()
        if event.task.runs:
            self._untidy.add(id)

    def _tidy_one(self) -> bool:
        """Returns whether there was one. It is done on this thread, which is the one that starts runs."""
        for id in self._untidy.difference(self._slots):
            self._untidy.discard(id)
            self._tidying.shrink(id)
            return True
        return False

    def _reap(self, *, everything: bool = False) -> None:
        for id, slot in list(self._slots.items()):
            if slot.thread and (slot.is_over or everything):
                slot.thread.join()
                del self._slots[id]

    def _start_due(self, alarm: threading.Event) -> None:
        if not self._only_new:
            self._wake_waiting()
        for task in reversed(self._tasks.newest(TaskStatus.QUEUED)):
            busy = {slot.project_id for slot in self._slots.values() if slot.project_id}
            is_blocked = task.id in self._slots or task.project_id in busy
            has_room = len(self._slots) < self._settings.current.runs.at_once
            if has_room and not is_blocked and (task.id in self._new or not self._only_new):
                self._start(task, alarm)

    def _wake_waiting(self) -> None:
        for task in self._tasks.newest(TaskStatus.WAITING):
            if self._runner().may_go_on(task):
                with self._tasks.transaction():
                    if self._tasks.get(task.id).status is TaskStatus.WAITING:
                        self._tasks.move(task.id, TaskStatus.QUEUED)

    def _start(self, task: Task, alarm: threading.Event) -> None:
        slot = self._slots[task.id] = _Slot(task.project_id)

        def work() -> None:
            try:
                self._runner().run(task.id, slot.halt)
            finally:
                slot.is_over = True
            alarm.set()

        slot.thread = spawn_thread(f"run-{task.id}", work)
