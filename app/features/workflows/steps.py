"""One step of a workflow: a task for a skill or a capability, and a replay for a routine."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from autoclawd.app.capabilities.launcher import LaunchRequest, SkillLauncher, require_ready
from autoclawd.app.domain.checks import CheckStatus
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.limits import TEXT_CHARACTERS
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.tasks import Task
from autoclawd.app.features.webapps.actions.routines import replays_stop, routines_replay, routines_show
from autoclawd.app.features.webapps.starter import RoutineStarter
from autoclawd.app.features.workflows.handover import OutputHandover
from autoclawd.app.features.workflows.storage import WorkflowPlan
from autoclawd.app.features.workflows.values.runs import Obstacle, StepProgress, WorkflowStage
from autoclawd.app.features.workflows.values.workflows import PREVIOUS, WorkflowStep, WorkflowStepKind
from autoclawd.app.registry import Registry
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.decisions import TaskDecisions

# Stored before a replay begins, since no transaction can take one back.
BEGINNING = ""

_OF_REPLAYS = {
    "running": WorkflowStage.RUNNING,
    "succeeded": WorkflowStage.DONE,
    "failed": WorkflowStage.FAILED,
    "unconfirmed": WorkflowStage.FAILED,
    "stopped": WorkflowStage.CANCELLED,
}


def stage_of(task: Task) -> WorkflowStage:
    """Work that stopped at a cap is unfinished, whatever it left, and so is a diff that broke its check."""
    match task.status:
        case TaskStatus.QUEUED | TaskStatus.RUNNING:
            return WorkflowStage.RUNNING
        case TaskStatus.POSSIBLE | TaskStatus.PROPOSED | TaskStatus.WAITING:
            return WorkflowStage.WAITING
        case TaskStatus.REVIEW | TaskStatus.APPLIED | TaskStatus.UNDONE | TaskStatus.DONE:
            return WorkflowStage.FAILED if task.may_continue or _broke_its_check(task) else WorkflowStage.DONE
        case TaskStatus.FAILED | TaskStatus.INTERRUPTED:
            return WorkflowStage.FAILED
        case TaskStatus.CANCELLED | TaskStatus.DISMISSED | TaskStatus.WITHDRAWN:
            return WorkflowStage.CANCELLED


def _broke_its_check(task: Task) -> bool:
    """The owner overrules the check by applying the diff."""
    return task.status is TaskStatus.REVIEW and task.check is not None and task.check.status is CheckStatus.FAILED


@dataclass(frozen=True, kw_only=True)
class WorkflowStepRunner:
    """Starts, follows, retries and stops the task or the replay that carries out a step."""

    launcher: SkillLauncher
    tasks: TaskStore
    decisions: TaskDecisions
    projects: ProjectStore
    registry: Registry
    routines: RoutineStarter
    handover: OutputHandover

    def obstacle(self, number: int, steps: tuple[WorkflowStep, ...], origin: Origin) -> Obstacle | None:
        step = steps[number - 1]
        chosen = None
        try:
            self.handover.check(step, steps)
            if step.kind is WorkflowStepKind.ROUTINE:
                self._require_routine(step, origin)
            else:
                chosen = self.launcher.library.find(RecipeKind(step.kind), step.target)
                require_ready(chosen)
        except UserError as error:
            if chosen and chosen.may_run:
                return Obstacle(number, str(error), chosen.grants, chosen.digest)
            return Obstacle(number, str(error))
        return None

    def progress(self, plan: WorkflowPlan, place: int) -> StepProgress:
        """As its task or replay has it now."""
        step = plan.steps[place]
        id = plan.started[place]
        known = StepProgress(kind=step.kind, target=step.target, name=step.title, started=id or None)
        if id is None:
            return known
        if id == BEGINNING:
            reason = "AutoClawd ended as the routine began. See in its web app what it did."
            return replace(known, status=WorkflowStage.FAILED, reason=reason)
        try:
            if step.kind is WorkflowStepKind.ROUTINE:
                replay = self.handover.webapps.library.replays.brief(id)
                return replace(known, status=_OF_REPLAYS[replay.status], reason=replay.reason)
            task = self.tasks.get(id)
        except NotFound:
            return replace(known, status=WorkflowStage.FAILED, started=None, reason="What it did has been forgotten.")
        result = task.runs[-1].summary if task.runs else ""
        reason = task.reason or ("Its check failed." if _broke_its_check(task) else "")
        return replace(
            known, status=stage_of(task), reason=reason, result=result, files=task.files, cost_usd=task.cost_usd
        )

    def launch(self, plan: WorkflowPlan, note: Callable[[Task], None]) -> None:
        """It is handed what all earlier steps made. `note` is called in the transaction that makes the task."""
        step = plan.steps[plan.passed]
        earlier = self._earlier(plan)
        order = LaunchRequest(
            origin=plan.origin,
            inputs=plan.inputs | self._inputs(plan, earlier),
            context="\n\n".join(filter(None, (step.instructions, plan.context))),
            project=self.projects.get(plan.project) if plan.project else None,
            files=[*map(Path, () if earlier else plan.files), *self.handover.files_for_model(plan)],
            after=[task.id for task in earlier],
            is_granted=plan.is_triggered,
            note=note,
        )
        self.launcher.run(self.launcher.library.find(RecipeKind(step.kind), step.target), order)

    def replay(self, plan: WorkflowPlan) -> str:
        routine = self.registry.perform(Origin.OWNER, routines_show, id=plan.steps[plan.passed].target)
        shared = {name: value for name, value in plan.inputs.items() if value and name in routine.inputs}
        inputs = shared | self._inputs(plan, self._earlier(plan))
        if plan.is_triggered:
            allowed = [*plan.files, *plan.steps[plan.passed].inputs.values(), *self.handover.paths(plan)]
            return self.routines.replay_granted(routine, inputs, allowed)
        return str(self.registry.perform(plan.origin, routines_replay, id=routine.id, inputs=inputs).id)

    def again(self, step: StepProgress) -> str | None:
        """Sets a step going that has stopped. Returns what it goes on with, or None if it has to begin anew."""
        if step.kind is WorkflowStepKind.ROUTINE or not step.started:
            return step.started if step.status in (WorkflowStage.RUNNING, WorkflowStage.DONE) else None
        task = self.tasks.get(step.started)
        if task.may_continue:
            self.decisions.go_on(task.id)
        elif step.status in (WorkflowStage.FAILED, WorkflowStage.CANCELLED):
            self.decisions.retry(task.id)
        elif step.status is not WorkflowStage.DONE and task.needs not in (WaitReason.PERMISSION, WaitReason.ANSWER):
            self.decisions.run(task.id, None)
        return task.id

    def stop(self, step: StepProgress) -> None:
        if not step.started or step.status not in (WorkflowStage.RUNNING, WorkflowStage.WAITING):
            return
        if step.kind is WorkflowStepKind.ROUTINE:
            self.registry.perform(Origin.OWNER, replays_stop, id=step.started)
            return
        with self.tasks.transaction():
            if self.tasks.get(step.started).status.may_become(TaskStatus.CANCELLED):
                self.decisions.close(step.started, TaskStatus.CANCELLED)

    def _earlier(self, plan: WorkflowPlan) -> list[Task]:
        places = (
            n
            for n in range(plan.passed)
            if n not in plan.skipped and plan.steps[n].kind is not WorkflowStepKind.ROUTINE
        )
        return [task for place in places if (task := self.tasks.get(str(plan.started[place]))).runs]

    def _require_routine(self, step: WorkflowStep, origin: Origin) -> None:
        routine = self.registry.perform(Origin.OWNER, routines_show, id=step.target)
        if unknown := sorted(step.inputs.keys() - routine.inputs.keys()):
            raise UserError(f"{routine.name} has no input {unknown[0][:40]!r}. Take it out of the step.")
        if origin is not Origin.OWNER and not routine.is_granted:
            raise UserError(f"{routine.name} acts in a web app, so only the owner can start it. Start it in Agents.")

    def _inputs(self, plan: WorkflowPlan, earlier: list[Task]) -> dict[str, str]:
        previous = earlier[-1].runs[-1].summary if earlier else ""
        filled = plan.steps[plan.passed].filled(plan.inputs | {PREVIOUS: previous} | self.handover.values(plan))
        return {name: value[:TEXT_CHARACTERS] for name, value in filled.items()}
