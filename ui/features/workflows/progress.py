"""A workflow's steps, a run's progress through them, and earlier runs."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from autoclawd.app.domain.stamps import now
from autoclawd.app.features.workflows.values.runs import Obstacle, StepProgress, WorkflowRun, WorkflowStage
from autoclawd.app.features.workflows.values.workflows import Workflow, WorkflowStepKind
from autoclawd.ui.contributions import TurnTo
from autoclawd.ui.dashboard.agents.sections import link, noted
from autoclawd.ui.dashboard.form import section
from autoclawd.ui.glass.controls import ConfirmButton, button
from autoclawd.ui.glass.labels import Chip
from autoclawd.ui.glass.layout import Item
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.glass.wording import clock, counted, facts, shorten

STAGES = {
    WorkflowStage.PENDING: ("Not begun", Tone.FAINT),
    WorkflowStage.RUNNING: ("Running", Tone.RUNNING),
    WorkflowStage.WAITING: ("Waits for you", Tone.WAITING),
    WorkflowStage.DONE: ("Done", Tone.GOOD),
    WorkflowStage.SKIPPED: ("Skipped", Tone.SECONDARY),
    WorkflowStage.FAILED: ("Failed", Tone.FAILED),
    WorkflowStage.CANCELLED: ("Cancelled", Tone.SECONDARY),
}


def steps(
    workflow: Workflow, obstacles: Sequence[Obstacle], approve: Callable[[Obstacle], object], turn_to: TurnTo
) -> QWidget:
    fields, lacking = [], {each.step: each for each in obstacles}
    for number, step in enumerate(workflow.steps, 1):
        place = "Web apps" if step.kind is WorkflowStepKind.ROUTINE else f"Agents/{step.kind}/{step.target}"
        controls: list[Item] = [link("Read", f"step {number}", partial(turn_to, place))]
        given = (f"{name}: {shorten(value, 60)}" for name, value in step.inputs.items())
        note = facts(step.kind.capitalize(), *given, shorten(step.instructions, 200))
        obstacle = lacking.get(number)
        if obstacle and obstacle.digest:
            note += f"\nIt wants to {'; '.join(each.phrase for each in obstacle.grants)}."
            approving = button("Approve", partial(approve, obstacle), compact=True)
            controls.append(approving)
            approving.setAccessibleName(f"Approve step {number}")
        field = noted(f"{number}. {step.title}", *controls, note=note)
        field.error.say(obstacle.reason if obstacle and not obstacle.digest else "")
        fields.append(field)
    return section("Steps", fields)


def _step(number: int, step: StepProgress, turn_to: TurnTo) -> QWidget:
    place = "Web apps" if step.kind is WorkflowStepKind.ROUTINE else f"Inbox/{step.started}"
    opening = [link("Open", f"step {number}", partial(turn_to, place))] if step.started else []
    made = facts(counted(len(step.files), "file") if step.files else "", shorten(" ".join(step.result.split()), 160))
    note = made if step.status is WorkflowStage.DONE else shorten(step.reason, 400)
    return noted(f"{number}. {step.name}", *opening, Chip(*STAGES[step.status]), note=note)


def _summary(run: WorkflowRun) -> str:
    return facts(clock(run.created_at, now()), run.project, f"${sum(step.cost_usd for step in run.steps):.2f}")


def progress(
    run: WorkflowRun, resume: Callable[[bool, bool], object], cancel: Callable[[], object], turn_to: TurnTo
) -> QWidget:
    """`resume` is told whether to skip the step, and whether the owner has agreed to repeat it."""
    fields = [_step(number, step, turn_to) for number, step in enumerate(run.steps, 1)]
    if run.status in (WorkflowStage.RUNNING, WorkflowStage.WAITING):
        fields.append(noted(f"At step {run.step} of {len(run.steps)}", button("Cancel the run", cancel, "link")))
    elif run.status is not WorkflowStage.DONE:
        skipping = button("Skip the step", partial(resume, True, False), "link")
        resuming: QWidget
        if run.repeat_warning:
            resuming = ConfirmButton("Resume", "Repeat the step?", partial(resume, False, True))
        else:
            resuming = button("Resume", partial(resume, False, False), "primary", compact=True)
        note = run.repeat_warning or "Finished steps are not run again."
        fields.append(noted(f"Stopped at step {run.step}", skipping, resuming, note=note))
    return section(f"Run · {_summary(run)}", fields)


def history(runs: Sequence[WorkflowRun], show: Callable[[str], object]) -> QWidget:
    fields = [
        noted(
            _summary(run),
            link("Show", f"the run of {clock(run.created_at, now())}", partial(show, run.id)),
            Chip(*STAGES[run.status]),
            note=shorten(facts(*run.inputs.values()), 160),
        )
        for run in runs
    ]
    return section("Other runs", fields)
