"""What each run of a workflow is to do, and how far it has come."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Self

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement
from sqlmodel import col, select

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.workflows.events import WorkflowProgressed
from autoclawd.app.features.workflows.tables import WorkflowRunRow
from autoclawd.app.features.workflows.values.runs import WorkflowStage
from autoclawd.app.features.workflows.values.workflows import WorkflowStep
from autoclawd.app.storage.database import Database


@dataclass(frozen=True, kw_only=True)
class WorkflowPlan:
    """The step at `passed` is the present one. Waiting is never stored: it is read from that step's task."""

    id: str
    slug: str
    name: str
    origin: Origin
    steps: tuple[WorkflowStep, ...]
    inputs: dict[str, str]
    context: str
    project: str | None
    files: tuple[str, ...]
    status: WorkflowStage = WorkflowStage.RUNNING
    reason: str = ""
    passed: int = 0
    started: tuple[str | None, ...]
    skipped: tuple[int, ...] = ()
    created_at: datetime

    @property
    def is_triggered(self) -> bool:
        """`observed` has no right to run, so only a trigger with a standing grant can have made such a plan."""
        return self.origin is Origin.OBSERVED

    def having_started(self, id: str | None) -> Self:
        return replace(self, started=(*self.started[: self.passed], id, *self.started[self.passed + 1 :]))

    def one_step_on(self) -> Self:
        is_last = self.passed + 1 == len(self.steps)
        return replace(
            self, passed=self.passed + 1, status=WorkflowStage.DONE if is_last else WorkflowStage.RUNNING, reason=""
        )


_PLAN = TypeAdapter(WorkflowPlan)


class WorkflowPlanStore:
    """Keeps each run's plan in the database, so that it can go on after a restart."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.transaction = database.write

    def get(self, id: str) -> WorkflowPlan:
        for plan in self._find(col(WorkflowRunRow.id) == id):
            return plan
        raise NotFound(f"There is no run of a workflow with the id {id!r}. `autoclawd workflows history` lists them.")

    def newest(self, slug: str | None, limit: int) -> list[WorkflowPlan]:
        return self._find(*([col(WorkflowRunRow.slug) == slug] if slug else []), limit=limit)

    def running(self) -> list[WorkflowPlan]:
        return self._find(col(WorkflowRunRow.status) == WorkflowStage.RUNNING)

    def put(self, plan: WorkflowPlan) -> WorkflowPlan:
        with self._database.write() as session:
            session.merge(WorkflowRunRow(**asdict(plan)))
            self._database.announce(WorkflowProgressed(plan.id))
        return plan

    def swap(self, before: WorkflowPlan, after: WorkflowPlan) -> bool:
        """False if it was cancelled, resumed or forgotten since `before` was read."""
        with self._database.write():
            if is_same := self._find(col(WorkflowRunRow.id) == before.id) == [before]:
                self.put(after)
            return is_same

    def _find(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[WorkflowPlan]:
        query = select(WorkflowRunRow).where(*conditions).order_by(col(WorkflowRunRow.created_at).desc()).limit(limit)
        with self._database.read() as session:
            return [_PLAN.validate_python(row.model_dump()) for row in session.exec(query)]
