"""Whether starting a stopped step again could do something a second time."""

from contextlib import suppress

from autoclawd.app.actions.runs import tasks_log
from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.runs import ActivityKind
from autoclawd.app.features.webapps.actions.routines import replays_show
from autoclawd.app.features.workflows.steps import WorkflowStepRunner
from autoclawd.app.features.workflows.values.runs import StepProgress, WorkflowStage
from autoclawd.app.features.workflows.values.workflows import WorkflowStepKind

_READING_TOOLS = ("Read", "Glob", "Grep")
_AGAIN = "Resuming starts it from its beginning, so look at what it did first."


def repeat_warning(steps: WorkflowStepRunner, step: StepProgress, started: str | None) -> str:
    """Empty only if it is known to have done nothing, or goes on from where it stopped. `started` is the plan's."""
    if started is None or step.status not in (WorkflowStage.FAILED, WorkflowStage.CANCELLED):
        return ""
    is_routine = step.kind is WorkflowStepKind.ROUTINE
    with suppress(NotFound):
        if step.started and not (_replay_acted if is_routine else _task_acted)(steps, step.started):
            return ""
    deeds = "clicked or submitted something" if is_routine else "posted, sent or changed something"
    return f"This step may already have {deeds}. {_AGAIN}"


def _replay_acted(steps: WorkflowStepRunner, id: str) -> bool:
    replay = steps.registry.perform(Origin.OWNER, replays_show, id=id)
    # A step whose target was not found was not done.
    return bool(replay.step > (1 if replay.can_be_mended else 0))


def _task_acted(steps: WorkflowStepRunner, id: str) -> bool:
    """What it was allowed may have changed since, so any tool but a reading one counts."""
    task = steps.tasks.get(id)
    if not task.runs or task.may_continue:
        return False
    activity = steps.registry.perform(Origin.OWNER, tasks_log, id=id).activity
    tools = [each.text.partition(" ")[0] for each in activity if each.kind is ActivityKind.TOOL]
    is_forgotten = not activity and task.runs[-1].cost_usd > 0
    return is_forgotten or any(tool not in _READING_TOOLS for tool in tools)
