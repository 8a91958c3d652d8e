"""What can be done with a task, as buttons."""

from dataclasses import dataclass, field
from typing import Any

from autoclawd.app.actions import digest, runs, tasks
from autoclawd.app.declaring import Action
from autoclawd.app.domain.checks import CheckStatus
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.tasks import Task, TaskMode


@dataclass(frozen=True)
class TaskButton:
    """One thing that can be done with a task: its label, and the action that a click calls."""

    label: str
    action: Action[..., Task]
    arguments: dict[str, Any] = field(default_factory=dict)
    look: str = ""


DISMISS = TaskButton("Dismiss", tasks.tasks_dismiss)
CANCEL = TaskButton("Cancel", tasks.tasks_cancel)
DONE = TaskButton("Done", tasks.tasks_done, look="primary")
SNOOZE = TaskButton("Snooze", tasks.tasks_snooze)


def buttons_for(task: Task) -> list[TaskButton]:
    """At most one is primary, and it comes last."""
    is_todo = task.mode is TaskMode.USER
    go_on = [TaskButton("Continue", runs.tasks_continue)] if task.may_continue else []
    match task.status:
        case TaskStatus.PROPOSED if task.starts_at:
            return [TaskButton("Run now", runs.tasks_run), CANCEL]
        case TaskStatus.POSSIBLE:
            at_once = TaskButton("Done", tasks.tasks_done) if is_todo else TaskButton("Run", runs.tasks_run)
            return [DISMISS, at_once, TaskButton("Accept", digest.tasks_accept, look="primary")]
        case TaskStatus.PROPOSED:
            if is_todo:
                return [DISMISS, TaskButton("Run with Claude", runs.tasks_run), DONE]
            return [DISMISS, TaskButton("Run", runs.tasks_run, look="primary")]
        case TaskStatus.QUEUED | TaskStatus.RUNNING:
            return [CANCEL]
        case TaskStatus.WAITING if task.needs is WaitReason.PERMISSION and (request := task.runs[-1].request):
            always = [TaskButton("Always allow", runs.tasks_allow, {"always": True})] if request.may_be_standing else []
            return [
                TaskButton("Deny", runs.tasks_deny),
                *always,
                TaskButton("Allow once", runs.tasks_allow, look="primary"),
            ]
        case TaskStatus.WAITING:
            return [DISMISS]
        case TaskStatus.REVIEW | TaskStatus.UNDONE:
            has_failed = task.check is not None and task.check.status is CheckStatus.FAILED
            return [
                DISMISS,
                *go_on,
                TaskButton("Apply anyway" if has_failed else "Apply", runs.tasks_apply, look="primary"),
            ]
        case TaskStatus.APPLIED:
            return [TaskButton("Undo", runs.tasks_undo)]
        case TaskStatus.FAILED | TaskStatus.INTERRUPTED if go_on:
            # Retry would throw away work that was paid for.
            return [
                DISMISS,
                TaskButton("Retry", runs.tasks_retry),
                TaskButton("Continue", runs.tasks_continue, look="primary"),
            ]
        case TaskStatus.FAILED | TaskStatus.INTERRUPTED | TaskStatus.CANCELLED:
            return [DISMISS, *go_on, TaskButton("Retry", runs.tasks_retry, look="primary")]
    can_run = (task.project or task.is_standalone) and not is_todo
    return go_on or ([TaskButton("Run again" if task.runs else "Run", runs.tasks_retry)] if can_run else [])


def quick_button(task: Task) -> TaskButton | None:
    """What may be done without opening the task. Consent, and a diff with a warning, have to be read first."""
    if task.is_delicate or task.needs not in (None, WaitReason.APPROVAL) or task.status is TaskStatus.DONE:
        return None
    return next(reversed(buttons_for(task)), None)
