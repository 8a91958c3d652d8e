"""One workflow: its newest run step by step, what it lacks, and a way to run, schedule or edit it."""

from functools import partial
from typing import Any, ParamSpec, TypeVar

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.capabilities import capabilities_approve
from autoclawd.app.actions.skills import skills_approve
from autoclawd.app.declaring import Action
from autoclawd.app.features.workflows.actions import workflows
from autoclawd.app.features.workflows.actions.batches import workflows_each
from autoclawd.app.features.workflows.values.runs import Obstacle, WorkflowRun
from autoclawd.app.features.workflows.values.workflows import Workflow, WorkflowSource, WorkflowStepKind
from autoclawd.ui.bridge import Bridge, Pending
from autoclawd.ui.contributions import AgentDetail, LoadStartables, TurnTo
from autoclawd.ui.dashboard.agents.run_form import RunForm
from autoclawd.ui.dashboard.agents.schedule_sheet import open_schedule_sheet
from autoclawd.ui.features.webapps.batch_dialog import BatchDialog
from autoclawd.ui.features.webapps.batch_watch import BatchLine
from autoclawd.ui.features.webapps.output_list import OutputList
from autoclawd.ui.features.workflows import progress
from autoclawd.ui.features.workflows.editor import WorkflowEditor
from autoclawd.ui.features.workflows.listing import about
from autoclawd.ui.glass.controls import ConfirmButton, IconButton, button
from autoclawd.ui.glass.emblem import Emblem
from autoclawd.ui.glass.labels import ElidedLabel, Label, Notice
from autoclawd.ui.glass.layout import column, refill, row, scrolling
from autoclawd.ui.glass.tokens import HEADING, SMALL, Tone
from autoclawd.ui.state import AppState

P = ParamSpec("P")
R = TypeVar("R")

RUNS_SHOWN = 10


class WorkflowDetail(AgentDetail):
    """Shows one workflow with its runs, to run, resume, schedule or edit it.

    `place` is a slug, or a slug and the id of the run to show, as in "SLUG/ID".
    """

    def __init__(
        self, state: AppState, bridge: Bridge, place: str, turn_to: TurnTo, load_startables: LoadStartables
    ) -> None:
        super().__init__()
        self._state, self._bridge, self._turn_to = state, bridge, turn_to
        self._load_startables = load_startables
        self._slug, _, self._run_id = place.partition("/")
        self._workflow: Workflow | None = None
        self._form: RunForm | None = None
        self._shown: dict[str, object] = {}
        self._emblem = Emblem()
        self._title = ElidedLabel(self._slug, size=HEADING, bold=True)
        self._facts = ElidedLabel(size=SMALL)
        self._about = Label(tone=Tone.SECONDARY)
        self._error = Notice()
        self._buttons, self._progress, self._forms, self._steps, self._history = row(), *(column() for _ in range(4))
        self._go = button("Run", self._run, "primary")
        self._go.setEnabled(False)
        names = column(self._title, self._facts, spacing=0)
        back = IconButton("arrow-left", "Back", self._leave)
        top = row(back, self._emblem, names, self._buttons, self._go, grow=names)
        self._outputs = OutputList(bridge, self._error.say)
        batch = BatchLine(bridge, self._slug, self._open_batch)
        parts = (self._about, batch, self._progress, self._outputs, self._forms, self._steps, self._history)
        self._area = scrolling(column(*parts, None, margins=(24, 0, 24, 24)))
        self.setLayout(column(column(top, self._error, margins=(16, 20, 24, 4)), self._area, grow=self._area))

    def load(self) -> None:
        self._ask(workflows.workflows_show, slug=self._slug).then(self._present)
        self._ask(workflows.workflows_history, slug=self._slug, limit=RUNS_SHOWN).then(self._present_runs)

    def _ask(self, action: Action[P, R], /, *positional: P.args, **named: P.kwargs) -> Pending[R]:
        return self._bridge.call(action, *positional, **named).unless_deleted(self).catch(self._error.say)

    def _do(self, action: Action[P, R], /, *positional: P.args, **named: P.kwargs) -> Pending[R]:
        self._error.say("")
        return self._ask(action, *positional, **named)

    def _is_new(self, part: str, *values: object) -> bool:
        """A part is left alone when nothing has changed, or a click could land between two buttons' lives."""
        is_new, self._shown[part] = self._shown.get(part) != values, values
        return is_new

    def _present(self, workflow: Workflow) -> None:
        self._ask(workflows.workflows_check, slug=self._slug).then(partial(self._present_steps, workflow))
        if self._is_new("form", workflow.inputs, workflow.context, workflow.project):
            self._form = RunForm(self._state, workflow.inputs, workflow.context, workflow.project)
            refill(self._forms, [self._form])
            self._go.setEnabled(True)
        if self._is_new("head", workflow):
            self._workflow, self._emblem.emoji = workflow, workflow.emoji
            self._emblem.update()
            self._title.say(workflow.name)
            self._facts.say(about(workflow), Tone.FAINT)
            self._about.say(workflow.description)
            removing = (
                []
                if workflow.source is WorkflowSource.PREBUILT
                else [ConfirmButton("Delete", "Delete it?", self._remove)]
            )
            each = [button("For each row…", self._open_batch)] if workflow.inputs else []
            refill(self._buttons, [*removing, button("Edit", self._edit), *each, button("Schedule…", self._schedule)])

    def _present_steps(self, workflow: Workflow, obstacles: list[Obstacle]) -> None:
        def approve(obstacle: Obstacle) -> None:
            step = workflow.steps[obstacle.step - 1]
            is_skill = step.kind is WorkflowStepKind.SKILL
            approving: Action[..., Any] = skills_approve if is_skill else capabilities_approve
            self._do(approving, slug=step.target, digest=obstacle.digest)

        if self._is_new("steps", workflow, obstacles):
            refill(self._steps, [progress.steps(workflow, obstacles, approve, self._turn_to)])

    def _present_runs(self, runs: list[WorkflowRun]) -> None:
        run = next((each for each in runs if each.id == self._run_id), runs[0] if runs else None)
        if self._is_new("progress", run):
            refill(self._progress, [self._progress_of(run)] if run else [])
        self._outputs.show_outputs(run.outputs if run else {})
        others = [each for each in runs if each is not run]
        if self._is_new("history", others):
            refill(self._history, [progress.history(others, self._show)] if others else [])

    def _progress_of(self, run: WorkflowRun) -> QWidget:
        def resume(skip: bool, repeat: bool) -> None:
            self._do(workflows.workflows_resume, id=run.id, skip=skip, repeat=repeat)

        return progress.progress(run, resume, partial(self._do, workflows.workflows_cancel, id=run.id), self._turn_to)

    def _show(self, id: str) -> None:
        self._run_id = id
        self._area.verticalScrollBar().setValue(0)
        self.load()

    def _run(self) -> None:
        def ended(run_id: str = "", error: str = "") -> None:
            self._go.setEnabled(True)
            self._error.say(error)
            self._show(run_id or self._run_id)

        assert self._form
        self._go.setEnabled(False)
        given = self._form.arguments
        given["project"] = given["project"] or ""
        running = self._do(workflows.workflows_run, slug=self._slug, **given)
        running.then(lambda run: ended(run.id)).catch(lambda error: ended(error=error))

    def _edit(self) -> None:
        editor = partial(WorkflowEditor, self, self._state, self._bridge, self._workflow)
        self._load_startables(self, lambda startables: editor(startables, lambda _: self.load()).open())

    def _open_batch(self, id: str = "") -> None:
        if workflow := self._workflow:
            make = partial(self._bridge.call, workflows_each, slug=self._slug)
            inputs = [each.name for each in workflow.inputs]
            BatchDialog(self, self._bridge, self._slug, workflow.name, inputs, make, id).open()

    def _schedule(self) -> None:
        key = f"workflow/{self._slug}"
        open_schedule_sheet(self, self._state, self._bridge, self._turn_to, self._load_startables, key, self._form)

    def _remove(self) -> None:
        self._do(workflows.workflows_remove, slug=self._slug).then(lambda _: self._leave())

    def _leave(self) -> None:
        self._turn_to("Agents/workflows")
