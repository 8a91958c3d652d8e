"""Set-up's long jobs: one of each at a time, with progress, and never in the way of Cancel or Quit."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.domain.setup import SetupJob
from autoclawd.app.events import Publish, WorkProgressed
from autoclawd.app.loops import spawn_thread

T = TypeVar("T")
Progress = Callable[[float], None]


class SetupJobs:
    """Runs and cancels set-up's downloads, installations and tests."""

    def __init__(self, publish: Publish, stop: threading.Event) -> None:
        self._publish = publish
        self._stop = stop
        self._running: dict[SetupJob, threading.Event] = {}

    def run(self, job: SetupJob, work: Callable[[Progress, threading.Event], T]) -> T | None:
        """None if it was cancelled. The work has a thread of its own, because a request cannot be interrupted."""
        cancelled = threading.Event()
        outcome = Future[T]()
        shown = -1

        def progress(fraction: float) -> None:
            nonlocal shown
            if shown != (percent := min(99, int(100 * fraction))) and not cancelled.is_set():
                shown = percent
                self._publish(WorkProgressed(job.label, percent / 100))

        def perform() -> None:
            try:
                outcome.set_result(work(progress, cancelled))
            except Exception as error:  # noqa: BLE001
                outcome.set_exception(error)

        if self._running.setdefault(job, cancelled) is not cancelled:
            raise UserError(f"That has begun already. Wait for it, or run: autoclawd setup cancel {job}")
        try:
            spawn_thread(f"setup-{job}", perform)
            while not (wait([outcome], timeout=0.1).done or cancelled.is_set()):
                if self._stop.is_set():
                    raise Stopped
            return None if cancelled.is_set() else outcome.result()
        finally:
            cancelled.set()
            del self._running[job]
            self._publish(WorkProgressed(job.label, 1))

    def cancel(self, job: SetupJob) -> None:
        if cancelled := self._running.get(job):
            cancelled.set()
