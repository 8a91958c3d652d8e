"""One step of a workflow: a task for a skill or a capability, and a replay for a routine."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autoclawd.app.capabilities.launcher import Launcher, Order, require_ready
from autoclawd.app.domain.checks import CheckStatus
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.lifecycle import Need, Status
from autoclawd.app.domain.limits import TEXT_CHARACTERS
from autoclawd.app.domain.recipes import Kind
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.workflow_runs import Obstacle, Stage, StepProgress
from autoclawd.app.domain.workflows import PREVIOUS, StepKind, WorkflowStep
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.storage.workflow_runs import Plan
from autoclawd.app.tasks.board import Board

# Stored before a replay begins, since no transaction can take one back.
BEGINNING = ""

_OF_REPLAYS = {
    "running": Stage.RUNNING,
    "succeeded": Stage.DONE,
    "failed": Stage.FAILED,
    "unconfirmed": Stage.FAILED,
    "stopped": Stage.CANCELLED,
}


def stage_of(task: Task) -> Stage:
    """Work that stopped at a cap is unfinished, whatever it left, and so is a diff that broke its check."""
    match task.status:
        case Status.QUEUED | Status.RUNNING:
            return Stage.RUNNING
        case Status.POSSIBLE | Status.PROPOSED | Status.WAITING:
            return Stage.WAITING
        case Status.REVIEW | Status.APPLIED | Status.UNDONE | Status.DONE:
            return Stage.FAILED if task.may_continue or _broke_its_check(task) else Stage.DONE
        case Status.FAILED | Status.INTERRUPTED:
            return Stage.FAILED
        case Status.CANCELLED | Status.DISMISSED | Status.WITHDRAWN:
            return Stage.CANCELLED


def _broke_its_check(task: Task) -> bool:
    """The owner overrules the check by applying the diff."""
    return task.status is Status.REVIEW and task.check is not None and task.check.status is CheckStatus.FAILED


@dataclass(frozen=True, kw_only=True)
class Steps:
    launcher: Launcher
    tasks: TaskStore
    board: Board
    projects: ProjectStore
    call: Callable[[Origin, str, Mapping[str, Any]], Any]

    def obstacle(self, number: int, step: WorkflowStep, origin: Origin) -> Obstacle | None:
        chosen = None
        try:
            if step.kind is StepKind.ROUTINE:
                self._require_routine(step, origin)
            else:
                chosen = self.launcher.library.find(Kind(step.kind), step.target)
                require_ready(chosen)
        except UserError as error:
            if chosen and chosen.is_available:
                return Obstacle(number, str(error), chosen.grants, chosen.digest)
            return Obstacle(number, str(error))
        return None

    def progress(self, plan: Plan, place: int) -> StepProgress:
        """As its task or replay has it now."""
        step, id = plan.steps[place], plan.started[place]
        known = StepProgress(kind=step.kind, target=step.target, name=step.title, started=id or None)
        if id is None:
            return known
        if id == BEGINNING:
            reason = "AutoClawd ended as the routine began. See in its web app what it did."
            return replace(known, status=Stage.FAILED, reason=reason)
        try:
            if step.kind is StepKind.ROUTINE:
                replay = self.call(Origin.OWNER, "replays_show", {"id": id})
                return replace(known, status=_OF_REPLAYS[replay.status], reason=replay.reason)
            task = self.tasks.get(id)
        except NotFound:
            return replace(known, status=Stage.FAILED, started=None, reason="What it did has been forgotten.")
        result = task.runs[-1].summary if task.runs else ""
        reason = task.reason or ("Its check failed." if _broke_its_check(task) else "")
        return replace(
            known, status=stage_of(task), reason=reason, result=result, files=task.files, cost_usd=task.cost_usd
        )

    def launch(self, plan: Plan, note: Callable[[Task], None]) -> None:
        """It is handed what all earlier steps made. `note` is called in the transaction that makes the task."""
        step, earlier = plan.steps[plan.passed], self._earlier(plan)
        order = Order(
            origin=plan.origin,
            inputs=plan.inputs | _inputs(plan, earlier),
            context="\n\n".join(filter(None, (step.instructions, plan.context))),
            project=self.projects.get(plan.project) if plan.project else None,
            files=() if earlier else list(map(Path, plan.files)),
            after=[task.id for task in earlier],
            note=note,
        )
        self.launcher.run(self.launcher.library.find(Kind(step.kind), step.target), order)

    def replay(self, plan: Plan) -> str:
        routine = self.call(Origin.OWNER, "routines_show", {"id": plan.steps[plan.passed].target})
        shared = {name: value for name, value in plan.inputs.items() if value and name in routine.inputs}
        inputs = shared | _inputs(plan, self._earlier(plan))
        return str(self.call(plan.origin, "routines_replay", {"id": routine.id, "inputs": inputs}).id)

    def again(self, step: StepProgress) -> str | None:
        """Sets a step going that has stopped. Returns what it goes on with, or None if it has to begin anew."""
        if step.kind is StepKind.ROUTINE or not step.started:
            return step.started if step.status in (Stage.RUNNING, Stage.DONE) else None
        task = self.tasks.get(step.started)
        if task.may_continue:
            self.board.go_on(task.id)
        elif step.status in (Stage.FAILED, Stage.CANCELLED):
            self.board.retry(task.id)
        elif step.status is not Stage.DONE and task.needs not in (Need.PERMISSION, Need.ANSWER):
            self.board.run(task.id, None)
        return task.id

    def stop(self, step: StepProgress) -> None:
        if not step.started or step.status not in (Stage.RUNNING, Stage.WAITING):
            return
        if step.kind is StepKind.ROUTINE:
            self.call(Origin.OWNER, "replays_stop", {"id": step.started})
            return
        with self.tasks.transaction():
            if self.tasks.get(step.started).status.may_become(Status.CANCELLED):
                self.board.close(step.started, Status.CANCELLED)

    def _earlier(self, plan: Plan) -> list[Task]:
        places = (n for n in range(plan.passed) if n not in plan.skipped and plan.steps[n].kind is not StepKind.ROUTINE)
        return [task for place in places if (task := self.tasks.get(str(plan.started[place]))).runs]

    def _require_routine(self, step: WorkflowStep, origin: Origin) -> None:
        routine = self.call(Origin.OWNER, "routines_show", {"id": step.target})
        if unknown := sorted(step.inputs.keys() - routine.inputs.keys()):
            raise UserError(f"{routine.name} has no input {unknown[0][:40]!r}. Take it out of the step.")
        if origin is not Origin.OWNER and not routine.is_granted:
            raise UserError(f"{routine.name} acts in a web app, so only the owner can start it. Start it in Agents.")


def _inputs(plan: Plan, earlier: list[Task]) -> dict[str, str]:
    previous = earlier[-1].runs[-1].summary if earlier else ""
    filled = plan.steps[plan.passed].filled(plan.inputs | {PREVIOUS: previous})
    return {name: value[:TEXT_CHARACTERS] for name, value in filled.items()}
