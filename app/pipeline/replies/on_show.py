"""Which task "it" is."""

import threading
from collections import deque
from collections.abc import Sequence
from datetime import datetime, timedelta

from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.storage.tasks import TaskStore

# A task that left the screen, or last changed, longer ago than this is no longer "it".
RECENT = timedelta(minutes=10)
CHANGES_KEPT = 50


class TasksOnShow:
    """Remembers what the pill showed when, since it may have moved on by the time that words are understood."""

    def __init__(self, tasks: TaskStore) -> None:
        self._tasks = tasks
        self._lock = threading.Lock()
        self._changes: deque[tuple[datetime, tuple[str, ...]]] = deque(maxlen=CHANGES_KEPT)

    def note(self, ids: Sequence[str], moment: datetime) -> None:
        with self._lock:
            self._changes.append((moment, tuple(ids)))

    def meant_at(self, moment: datetime, within: timedelta = RECENT) -> list[Task]:
        """For words that began then, the likeliest first. They were on show then, or `within` this time before."""
        with self._lock:
            changes = list(self._changes)
        newest = self._tasks.last_changed()
        if not changes:
            # There are no windows.
            return [newest] if newest and (newest.status.is_active or now() - newest.updated_at < RECENT) else []
        if newest and newest.created_at > moment and newest.origin.may(Right.RUN):
            # The speaker has just asked for it, and did not wait to see it.
            return [newest]
        ids = _last_shown(changes, moment, within)
        return sorted(self._tasks.among(ids), key=lambda task: ids.index(task.id))


def _last_shown(
    changes: Sequence[tuple[datetime, tuple[str, ...]]], moment: datetime, within: timedelta
) -> tuple[str, ...]:
    left_at = moment
    for shown_at, ids in reversed(changes):
        if shown_at > moment:
            continue
        if ids:
            return ids if moment - left_at < within else ()
        left_at = shown_at
    return ()
