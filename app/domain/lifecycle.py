"""A task's statuses, and the table of what may follow what."""

from enum import StrEnum


class TaskStatus(StrEnum):
    """Where a task stands, between being heard and being closed."""

    POSSIBLE = "possible"
    PROPOSED = "proposed"
    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting"
    REVIEW = "review"
    APPLIED = "applied"
    UNDONE = "undone"
    DONE = "done"
    FAILED = "failed"
    INTERRUPTED = "interrupted"
    CANCELLED = "cancelled"
    DISMISSED = "dismissed"
    WITHDRAWN = "withdrawn"

    def may_become(self, other: "TaskStatus") -> bool:
        return other in _TRANSITIONS[self]

    @property
    def is_active(self) -> bool:
        return self in (TaskStatus.QUEUED, TaskStatus.RUNNING)

    @property
    def is_open(self) -> bool:
        return self not in CLOSED


CLOSED = frozenset(
    {
        TaskStatus.APPLIED,
        TaskStatus.UNDONE,
        TaskStatus.DONE,
        TaskStatus.CANCELLED,
        TaskStatus.DISMISSED,
        TaskStatus.WITHDRAWN,
    }
)
UNDER_WAY = (TaskStatus.QUEUED, TaskStatus.RUNNING, TaskStatus.WAITING)
_SET_ASIDE = {TaskStatus.DISMISSED, TaskStatus.WITHDRAWN}
_TRANSITIONS = {
    TaskStatus.POSSIBLE: {TaskStatus.PROPOSED, TaskStatus.QUEUED, TaskStatus.DONE, *_SET_ASIDE},
    TaskStatus.PROPOSED: {TaskStatus.QUEUED, TaskStatus.DONE, TaskStatus.CANCELLED, *_SET_ASIDE},
    TaskStatus.QUEUED: {TaskStatus.RUNNING, TaskStatus.WAITING, TaskStatus.FAILED, TaskStatus.CANCELLED, *_SET_ASIDE},
    TaskStatus.RUNNING: {
        TaskStatus.WAITING,
        TaskStatus.REVIEW,
        TaskStatus.DONE,
        TaskStatus.FAILED,
        TaskStatus.INTERRUPTED,
        TaskStatus.CANCELLED,
        *_SET_ASIDE,
    },
    TaskStatus.WAITING: {TaskStatus.QUEUED, TaskStatus.DONE, TaskStatus.CANCELLED, *_SET_ASIDE},
    TaskStatus.REVIEW: {TaskStatus.APPLIED, TaskStatus.QUEUED, TaskStatus.DONE, *_SET_ASIDE},
    TaskStatus.APPLIED: {TaskStatus.UNDONE},
    TaskStatus.UNDONE: {TaskStatus.APPLIED, TaskStatus.QUEUED, TaskStatus.DISMISSED},
    TaskStatus.DONE: {TaskStatus.QUEUED, TaskStatus.APPLIED},
    TaskStatus.FAILED: {TaskStatus.QUEUED, TaskStatus.DONE, *_SET_ASIDE},
    TaskStatus.INTERRUPTED: {TaskStatus.QUEUED, TaskStatus.DONE, *_SET_ASIDE},
    TaskStatus.CANCELLED: {TaskStatus.QUEUED, TaskStatus.DONE, TaskStatus.DISMISSED},
    TaskStatus.DISMISSED: {TaskStatus.QUEUED},
    TaskStatus.WITHDRAWN: {TaskStatus.QUEUED},
}


class WaitReason(StrEnum):
    """What a proposed or waiting task lacks."""

    APPROVAL = "approval"
    PROJECT = "project"
    TIME = "time"
    KEY = "key"
    BUDGET = "budget"
    PERMISSION = "permission"
    ANSWER = "answer"
