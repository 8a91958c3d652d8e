"""A task's statuses, and the table of what may follow what."""

from enum import StrEnum


class Status(StrEnum):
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

    def may_become(self, other: "Status") -> bool:
        return other in _TRANSITIONS[self]

    @property
    def is_active(self) -> bool:
        return self in (Status.QUEUED, Status.RUNNING)

    @property
    def is_open(self) -> bool:
        return self not in CLOSED


CLOSED = frozenset({Status.APPLIED, Status.UNDONE, Status.DONE, Status.CANCELLED, Status.DISMISSED, Status.WITHDRAWN})
UNDER_WAY = (Status.QUEUED, Status.RUNNING, Status.WAITING)
_SET_ASIDE = {Status.DISMISSED, Status.WITHDRAWN}
_TRANSITIONS = {
    Status.POSSIBLE: {Status.PROPOSED, Status.QUEUED, Status.DONE, *_SET_ASIDE},
    Status.PROPOSED: {Status.QUEUED, Status.DONE, Status.CANCELLED, *_SET_ASIDE},
    Status.QUEUED: {Status.RUNNING, Status.WAITING, Status.FAILED, Status.CANCELLED, *_SET_ASIDE},
    Status.RUNNING: {
        Status.WAITING,
        Status.REVIEW,
        Status.DONE,
        Status.FAILED,
        Status.INTERRUPTED,
        Status.CANCELLED,
        *_SET_ASIDE,
    },
    Status.WAITING: {Status.QUEUED, Status.DONE, Status.CANCELLED, *_SET_ASIDE},
    Status.REVIEW: {Status.APPLIED, Status.QUEUED, Status.DONE, *_SET_ASIDE},
    Status.APPLIED: {Status.UNDONE},
    Status.UNDONE: {Status.APPLIED, Status.QUEUED, Status.DISMISSED},
    Status.DONE: {Status.QUEUED, Status.APPLIED},
    Status.FAILED: {Status.QUEUED, Status.DONE, *_SET_ASIDE},
    Status.INTERRUPTED: {Status.QUEUED, Status.DONE, *_SET_ASIDE},
    Status.CANCELLED: {Status.QUEUED, Status.DONE, Status.DISMISSED},
    Status.DISMISSED: {Status.QUEUED},
    Status.WITHDRAWN: {Status.QUEUED},
}


class Need(StrEnum):
    """What a proposed or waiting task lacks."""

    APPROVAL = "approval"
    PROJECT = "project"
    TIME = "time"
    KEY = "key"
    BUDGET = "budget"
    PERMISSION = "permission"
    ANSWER = "answer"
