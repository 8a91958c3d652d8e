"""One run of a workflow, and how far each step has come."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from autoclawd.app.domain.grants import AccessRequest
from autoclawd.app.features.webapps.values.outputs import ReplayOutput
from autoclawd.app.features.workflows.values.workflows import WorkflowStepKind


class WorkflowStage(StrEnum):
    """How far a run of a workflow, or one of its steps, has come."""

    PENDING = "pending"
    RUNNING = "running"
    WAITING = "waiting"
    DONE = "done"
    SKIPPED = "skipped"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True, kw_only=True)
class StepProgress:
    """`started` is the id of its task or replay. `result` is its closing words, and `files` what it made or changed."""

    kind: WorkflowStepKind
    target: str
    name: str
    status: WorkflowStage = WorkflowStage.PENDING
    started: str | None = None
    reason: str = ""
    result: str = ""
    files: tuple[str, ...] = ()
    cost_usd: float = 0


@dataclass(frozen=True, kw_only=True)
class WorkflowRun:
    """It has the steps that its workflow had when it began. `step` counts from 1, and is the one that it is at.

    With a `repeat_warning`, resuming could do something a second time, and needs the owner's word. `outputs` are
    those of its routines, as `step1.total`.
    """

    id: str
    slug: str
    name: str
    status: WorkflowStage
    reason: str
    step: int
    steps: tuple[StepProgress, ...]
    inputs: dict[str, str]
    project: str | None
    created_at: datetime
    repeat_warning: str = ""
    outputs: dict[str, ReplayOutput] = field(default_factory=dict)


@dataclass(frozen=True)
class Obstacle:
    """Why a step cannot run, with the cure. With a `digest`, it lacks only your approval of its `grants`."""

    step: int
    reason: str
    grants: tuple[AccessRequest, ...] = ()
    digest: str | None = None
