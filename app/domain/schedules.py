"""Something that the owner wants started at set times."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any


class Schedulable(StrEnum):
    SKILL = "skill"
    CAPABILITY = "capability"
    WORKFLOW = "workflow"
    ROUTINE = "routine"


@dataclass(frozen=True, kw_only=True)
class ScheduledJob:
    """The action that starts `target`, and what it is given."""

    kind: Schedulable
    target: str
    name: str
    action: str
    arguments: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Firing:
    """`started` is the id of the task, workflow run or replay, and `status` is its present one."""

    at: datetime
    started: str | None
    problem: str | None
    status: str | None = None


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """`when` is as the owner wrote it, and `summary` what that was taken to mean.

    `missed` counts the times that had no run since it last started on time, and `missed_at` is the latest of them.
    """

    id: str
    job: ScheduledJob
    when: str
    summary: str
    skips_missed: bool
    is_paused: bool
    next_at: datetime | None
    last: Firing | None
    missed: int
    missed_at: datetime | None
