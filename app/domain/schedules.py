"""Something that the owner wants started at set times."""

from dataclasses import asdict, dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any


class Schedulable(StrEnum):
    """The kinds of thing that a schedule can start."""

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


@dataclass(frozen=True, kw_only=True)
class StartArguments:
    """What a skill, a capability, a workflow or a routine is started with. None leaves it as that has it."""

    inputs: dict[str, str] | None = None
    context: str | None = None
    project: str | None = None
    files: list[Path] | None = None

    def as_json(self) -> dict[str, Any]:
        given = asdict(self) | {"files": None if self.files is None else list(map(str, self.files))}
        return {name: value for name, value in given.items() if value is not None}
