"""Takes runs of workflows from step to step. All that it knows is stored, so a restart repeats nothing."""

import logging
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autoclawd.app.domain.errors import Stopped, UserError, explain
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import Bus, Forgotten, Publish, TaskChanged
from autoclawd.app.features.webapps.events import ReplayChanged
from autoclawd.app.features.workflows.events import WorkflowProgressed
from autoclawd.app.features.workflows.repeats import repeat_warning
from autoclawd.app.features.workflows.steps import BEGINNING, WorkflowStepRunner
from autoclawd.app.features.workflows.storage import WorkflowPlan, WorkflowPlanStore
from autoclawd.app.features.workflows.values.runs import Obstacle, StepProgress, WorkflowRun, WorkflowStage
from autoclawd.app.features.workflows.values.workflows import Workflow, WorkflowStepKind
from autoclawd.app.loops import turns
from autoclawd.app.services import Process
from autoclawd.app.tasks.attachments import check_handed

log = logging.getLogger(__name__)

_NOT_FOLLOWED = "AutoClawd is not running. Start it, or: autoclawd workflows resume {}"
_NEWS = (TaskChanged, ReplayChanged, WorkflowProgressed, Forgotten)


class WorkflowRunner:
    """The app's `loop` moves every run on. A command has none, and sees only its own run through."""

    def __init__(
        self, plans: WorkflowPlanStore, steps: WorkflowStepRunner, bus: Bus, process: Process, stop: threading.Event
    ) -> None:
        self._plans = plans
        self._steps = steps
        self._bus = bus
        self._stop = stop
        self._is_app = process.is_app
        self._followed: dict[str, object] = {}
        self._beginning: set[str] = set()

    def obstacles(self, workflow: Workflow, origin: Origin) -> list[Obstacle]:
        found = (self._steps.obstacle(place + 1, workflow.steps, origin) for place in range(len(workflow.steps)))
        return list(filter(None, found))

    def plan(
        self, workflow: Workflow, origin: Origin, inputs: Mapping[str, str], files: Sequence[Path]
    ) -> WorkflowPlan:
        """Whatever is known to stop a later step is refused now, before the first has cost anything."""
        values = workflow.values(inputs)
        for obstacle in self.obstacles(workflow, origin):
            raise UserError(f"Step {obstacle.step} of {workflow.name}: {obstacle.reason}")
        for step in workflow.steps:
            checked_text(f"{step.instructions}\n\n{workflow.context}.", "The context, with a step's instructions,")
        if workflow.project:
            self._steps.projects.get(workflow.project).existing_folder()
        check_handed(files)
        return WorkflowPlan(
            id=new_id(),
            slug=workflow.slug,
            name=workflow.name,
            origin=origin,
            steps=workflow.steps,
            inputs=values,
            context=workflow.context.strip(),
            project=workflow.project,
            files=tuple(map(str, files)),
            started=(None,) * len(workflow.steps),
            created_at=now(),
        )

    def start(self, plan: WorkflowPlan) -> WorkflowRun:
        return self._follow(self._plans.put(plan).id)

    def resume(self, id: str, *, skip: bool, repeat: bool) -> WorkflowRun:
        with self._plans.transaction():
            plan = self._plans.get(id)
            if plan.status is WorkflowStage.DONE:
                raise UserError(f"That run is done. For another: autoclawd workflows run {plan.slug}")
            step = self._progress(plan, plan.passed)
            if step.status in (WorkflowStage.RUNNING, WorkflowStage.WAITING) and (skip or id in self._beginning):
                raise UserError(f"Step {plan.passed + 1} is still under way. Let it end, or cancel the run first.")
            if not (skip or repeat) and (warning := repeat_warning(self._steps, step, plan.started[plan.passed])):
                raise UserError(f"Step {plan.passed + 1} was not resumed. {warning} Then add --repeat or --skip.")
            if skip and step.status is not WorkflowStage.DONE:
                self._plans.put(replace(plan, skipped=(*plan.skipped, plan.passed)).one_step_on())
            else:
                self._plans.put(
                    replace(plan.having_started(self._steps.again(step)), status=WorkflowStage.RUNNING, reason="")
                )
        return self._follow(id)

    def cancel(self, id: str) -> None:
        with self._plans.transaction():
            if (plan := self._plans.get(id)).status is WorkflowStage.DONE:
                raise UserError("That run is done, so there is nothing to cancel.")
            self._plans.put(replace(plan, status=WorkflowStage.CANCELLED, reason=""))
        self._steps.stop(self._steps.progress(plan, plan.passed))

    def show(self, id: str) -> WorkflowRun:
        return self._shown(self._plans.get(id))

    def history(self, slug: str | None, limit: int) -> list[WorkflowRun]:
        return list(map(self._shown, self._plans.newest(slug, limit)))

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.alarm(*_NEWS) as alarm:
            for _ in turns(alarm, stop):
                for plan in self._plans.running():
                    self._advance(plan)

    def _follow(self, id: str) -> WorkflowRun:
        if self._is_app or self._followed.setdefault(id, mine := object()) is not mine:
            return self.show(id)
        try:
            with self._bus.alarm(*_NEWS) as alarm:
                for _ in turns(alarm, self._stop):
                    if (run := self.show(id)).status is not WorkflowStage.RUNNING:
                        return run
                    self._advance(self._plans.get(id))
            raise Stopped
        finally:
            del self._followed[id]

    def _advance(self, plan: WorkflowPlan) -> None:
        """One move at most. Each is announced, which brings the next."""
        if plan.status is not WorkflowStage.RUNNING:
            return
        step = self._steps.progress(plan, plan.passed)
        if step.status is WorkflowStage.PENDING:
            self._begin(plan)
        elif step.status is WorkflowStage.DONE:
            self._plans.swap(plan, plan.one_step_on())
        elif step.status in (WorkflowStage.FAILED, WorkflowStage.CANCELLED):
            self._plans.swap(plan, replace(plan, status=step.status, reason=step.reason))

    def _begin(self, plan: WorkflowPlan) -> None:
        def note(task: Task) -> None:
            if not self._plans.swap(plan, plan.having_started(task.id)):
                raise UserError("The run was cancelled.")

        try:
            if plan.steps[plan.passed].kind is WorkflowStepKind.ROUTINE:
                self._replay(plan)
            else:
                self._steps.launch(plan, note)
        except Exception as error:
            # One run that cannot go on must not hold up the others.
            log.warning("Workflow run %s could not begin a step", plan.id, exc_info=not isinstance(error, UserError))
            self._plans.swap(plan, replace(plan, status=WorkflowStage.FAILED, reason=explain(error)))

    def _replay(self, plan: WorkflowPlan) -> None:
        started = None
        self._beginning.add(plan.id)
        try:
            if self._plans.swap(plan, plan.having_started(BEGINNING)):
                started = self._steps.replay(plan)
        finally:
            with self._plans.transaction():
                self._beginning.discard(plan.id)
                if (latest := self._plans.get(plan.id)).started[plan.passed] == BEGINNING:
                    latest = self._plans.put(latest.having_started(started))
        if started and latest.status is WorkflowStage.CANCELLED:
            self._steps.stop(self._steps.progress(latest, plan.passed))

    def _progress(self, plan: WorkflowPlan, place: int) -> StepProgress:
        step = self._steps.progress(plan, place)
        if place < plan.passed:
            # What the owner does with its diff afterwards is no part of the run.
            return replace(
                step, status=WorkflowStage.SKIPPED if place in plan.skipped else WorkflowStage.DONE, reason=""
            )
        if plan.started[place] == BEGINNING and (plan.id in self._beginning or plan.status is WorkflowStage.RUNNING):
            return replace(step, status=WorkflowStage.RUNNING, reason="") if self._is_conducted(plan) else step
        if place == plan.passed and step.status is WorkflowStage.PENDING and plan.status is not WorkflowStage.RUNNING:
            return replace(step, status=plan.status, reason=plan.reason)
        return step

    def _is_conducted(self, plan: WorkflowPlan) -> bool:
        return self._is_app or plan.id in self._followed

    def _shown(self, plan: WorkflowPlan) -> WorkflowRun:
        steps = tuple(self._progress(plan, place) for place in range(len(plan.steps)))
        place = min(plan.passed, len(steps) - 1)
        status, reason = plan.status, plan.reason
        if status is WorkflowStage.RUNNING and steps[place].status is WorkflowStage.WAITING:
            status, reason = WorkflowStage.WAITING, steps[place].reason
        elif status is WorkflowStage.RUNNING and not self._is_conducted(plan):
            status, reason = steps[place].status, steps[place].reason
            if status not in (WorkflowStage.FAILED, WorkflowStage.CANCELLED):
                status, reason = WorkflowStage.WAITING, _NOT_FOLLOWED.format(plan.id)
        return WorkflowRun(
            id=plan.id,
            slug=plan.slug,
            name=plan.name,
            status=status,
            reason=reason,
            step=place + 1,
            steps=steps,
            inputs=plan.inputs,
            project=plan.project,
            created_at=plan.created_at.astimezone(),
            repeat_warning=repeat_warning(self._steps, steps[place], plan.started[place]),
            outputs=self._steps.handover.outputs(plan),
        )
