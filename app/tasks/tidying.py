"""A run's folder keeps only what its task can still need."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import CLOSED, TaskStatus
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.storage.clock import TrustedClock
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.attachments import Attachments
from autoclawd.app.tasks.review import Review
from autoclawd.app.tasks.workspace import Workspace

log = logging.getLogger(__name__)

KEPT_AFTER_CLOSING = timedelta(days=30)
# An answer mostly comes soon, and the run then goes on at once.
WHOLE_WHILE_WAITING = timedelta(hours=1)
# A diff that was set aside is only looked at, which is worth no more room than this.
SET_ASIDE_BYTES = 1_000_000

_SET_ASIDE = (TaskStatus.DISMISSED, TaskStatus.WITHDRAWN)
_EXPIRING = (*CLOSED, TaskStatus.FAILED, TaskStatus.INTERRUPTED)


class RunFolderCleaner:
    """Expires old folders, and shrinks the others. The caller sees to it that no run of the task is at work."""

    def __init__(
        self, tasks: TaskStore, review: Review, attachments: Attachments, clock: TrustedClock, runs_folder: Path
    ) -> None:
        self._tasks = tasks
        self._review = review
        self._attachments = attachments
        self._clock = clock
        self._runs_folder = runs_folder

    def shrink(self, id: str) -> None:
        def shrink(task: Task, workspace: Workspace) -> None:
            if workspace.is_opened:
                return
            if task.status in _SET_ASIDE:
                workspace.release()
                workspace.applied.unlink(missing_ok=True)
                if workspace.snapshots.size() > SET_ASIDE_BYTES:
                    workspace.snapshots.remove()
            elif task.status is not TaskStatus.WAITING or now() - task.updated_at > WHOLE_WHILE_WAITING:
                workspace.rest(is_needed=task.status.is_open)

        self._if_at_rest(id, shrink)

    def expire(self, moment: datetime) -> None:
        """A diff in review and a run that waits never expire, however old."""
        oldest = self._clock.believed(moment) - KEPT_AFTER_CLOSING

        def remove(task: Task, _: Workspace) -> None:
            for run in task.runs if task.updated_at < oldest else ():
                Workspace(self._runs_folder / run.id).remove()

        for listed in self._tasks.newest(*_EXPIRING):
            if listed.updated_at >= oldest:
                continue
            if self._has_folder(listed):
                self._if_at_rest(listed.id, remove)
            # Retry makes a fresh copy, and still needs the attachments.
            if not listed.status.is_open:
                self._attachments.remove_all(listed)

    def with_folders(self) -> list[str]:
        resting = self._tasks.newest(*_EXPIRING, TaskStatus.REVIEW, TaskStatus.WAITING)
        return [task.id for task in resting if self._has_folder(task)]

    def _has_folder(self, task: Task) -> bool:
        return any((self._runs_folder / run.id).exists() for run in task.runs)

    def _if_at_rest(self, id: str, work: Callable[[Task, Workspace], None]) -> None:
        """Calls `work` with the task as it is stored now, unless its folder is gone or in use."""
        with self._review.lock:
            for task in self._tasks.among([id]):
                if task.status.is_active or not self._has_folder(task) or id in self._review.unfinished():
                    return
                try:
                    work(task, Workspace(self._runs_folder / task.runs[-1].id))
                except (OSError, UserError):
                    log.exception("The folder of task %s could not be tidied, and is tried again tomorrow", id)
