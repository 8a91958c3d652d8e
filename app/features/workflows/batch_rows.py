"""A workflow as the job of a batch: each row is one run."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.events import Event, TaskChanged
from autoclawd.app.features.webapps.batches.work import RowJob, RowResult
from autoclawd.app.features.webapps.inputs import checked_inputs
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.features.webapps.values.batches import BatchRow, RowStatus
from autoclawd.app.features.webapps.values.routines import Routine, file_inputs_of
from autoclawd.app.features.workflows.events import WorkflowProgressed
from autoclawd.app.features.workflows.library import WorkflowLibrary
from autoclawd.app.features.workflows.runner import WorkflowRunner
from autoclawd.app.features.workflows.values.runs import WorkflowStage
from autoclawd.app.features.workflows.values.workflows import Workflow, WorkflowStep, WorkflowStepKind, references_in
from autoclawd.app.registry import Registry


class WorkflowRows:
    """Runs a workflow for a row, and says how that went."""

    kind = Schedulable.WORKFLOW
    news: tuple[type[Event], ...] = (WorkflowProgressed, TaskChanged)

    def __init__(self, library: WorkflowLibrary, runner: WorkflowRunner, webapps: WebAppService) -> None:
        self._library = library
        self._runner = runner
        self._webapps = webapps

    def job(self, target: str) -> RowJob:
        workflow = self._library.get(target)
        routines = list(self._routines(self._explicit(workflow, {each.name for each in workflow.inputs})))
        files = {
            reference
            for step, routine in routines
            for name in file_inputs_of(routine.steps)
            for reference in references_in(step.inputs.get(name, ""))
        }

        def check(given: Mapping[str, str]) -> None:
            values = workflow.values(given)
            for step, routine in routines:
                known = {name: text for name, text in step.inputs.items() if set(references_in(text)) <= values.keys()}
                checked_inputs(routine, replace(step, inputs=known).filled(values))

        return RowJob(
            kind=self.kind,
            target=workflow.slug,
            name=workflow.name,
            inputs=tuple(each.name for each in workflow.inputs),
            optional=frozenset(each.name for each in workflow.inputs if each.default or not each.is_required),
            files=frozenset(files & {each.name for each in workflow.inputs}),
            check=check,
        )

    def require_allowed(self, target: str, origin: Origin) -> None:
        """Each row may cost money, so the right to run one workflow is not enough."""
        Registry.require(origin, Right.APPROVE)
        workflow = self._library.get(target)
        for obstacle in self._runner.obstacles(workflow, origin):
            raise UserError(f"Step {obstacle.step} of {workflow.name}: {obstacle.reason}")

    def is_busy(self, target: str) -> bool:
        return False

    def begin(self, target: str, origin: Origin, row: BatchRow, note: Callable[[str], object]) -> None:
        """A row that was begun before goes on from the step where it stopped."""
        if row.started and self._exists(row.started):
            self._runner.resume(row.started, skip=False, repeat=True)
            note(row.started)
            return
        plan = self._runner.plan(self._explicit(self._library.get(target), set(row.inputs)), origin, row.inputs, ())
        note(plan.id)
        self._runner.start(plan)

    def result(self, started: str) -> RowResult:
        run = self._runner.show(started)
        outputs = {name: str(output) for name, output in run.outputs.items()}
        if run.status is WorkflowStage.DONE:
            return RowResult(
                RowStatus.DONE, outputs=outputs | ({"result": last} if (last := run.steps[-1].result) else {})
            )
        if run.status in (WorkflowStage.FAILED, WorkflowStage.CANCELLED):
            status = RowStatus.UNCERTAIN if run.step > 1 or run.repeat_warning else RowStatus.FAILED
            return RowResult(
                status,
                f"Step {run.step}: {run.reason or 'It was cancelled.'}",
                outputs,
                run.status is WorkflowStage.CANCELLED,
            )
        return RowResult(RowStatus.RUNNING, run.reason if run.status is WorkflowStage.WAITING else "")

    def may_quote(self, started: str) -> bool:
        try:
            steps = self._runner.show(started).steps
            ids = (each.started for each in steps if each.kind is WorkflowStepKind.ROUTINE and each.started)
            return all(self._webapps.may_quote(self._webapps.library.replays.brief(id)) for id in ids)
        except NotFound:
            return False

    def _exists(self, id: str) -> bool:
        try:
            return bool(self._runner.show(id))
        except NotFound:
            return False

    def _routines(self, workflow: Workflow) -> Iterator[tuple[WorkflowStep, Routine]]:
        for step in workflow.steps:
            if step.kind is WorkflowStepKind.ROUTINE:
                yield step, self._webapps.library.routines.get(step.target)

    def _explicit(self, workflow: Workflow, given: set[str]) -> Workflow:
        """A routine keeps its taught value where a workflow's input is empty. An empty cell has to stay empty."""

        def explicit(step: WorkflowStep) -> WorkflowStep:
            if step.kind is not WorkflowStepKind.ROUTINE:
                return step
            shared = given & self._webapps.library.routines.get(step.target).inputs.keys()
            return replace(step, inputs={name: f"{{{{{name}}}}}" for name in sorted(shared)} | step.inputs)

        return replace(workflow, steps=tuple(map(explicit, workflow.steps)))
