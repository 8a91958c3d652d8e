"""What can be done with a task, as buttons."""

from dataclasses import dataclass, field
from typing import Any

from autoclawd.app.actions import judgement, runs, tasks
from autoclawd.app.domain.checks import CheckStatus
from autoclawd.app.domain.lifecycle import Need, Status
from autoclawd.app.domain.tasks import Mode, Task
from autoclawd.app.registry import Action


@dataclass(frozen=True)
class Offer:
    label: str
    action: Action[..., Task]
    arguments: dict[str, Any] = field(default_factory=dict)
    look: str = ""


DISMISS, CANCEL = Offer("Dismiss", tasks.tasks_dismiss), Offer("Cancel", tasks.tasks_cancel)
DONE, SNOOZE = Offer("Done", tasks.tasks_done, look="primary"), Offer("Snooze", tasks.tasks_snooze)


def offers(task: Task) -> list[Offer]:
    """At most one is primary, and it comes last."""
    is_todo = task.mode is Mode.USER
    go_on = [Offer("Continue", runs.tasks_continue)] if task.may_continue else []
    match task.status:
        case Status.PROPOSED if task.starts_at:
            return [Offer("Run now", runs.tasks_run), CANCEL]
        case Status.POSSIBLE:
            at_once = Offer("Done", tasks.tasks_done) if is_todo else Offer("Run", runs.tasks_run)
            return [DISMISS, at_once, Offer("Accept", judgement.tasks_accept, look="primary")]
        case Status.PROPOSED:
            if is_todo:
                return [DISMISS, Offer("Run with Claude", runs.tasks_run), DONE]
            return [DISMISS, Offer("Run", runs.tasks_run, look="primary")]
        case Status.QUEUED | Status.RUNNING:
            return [CANCEL]
        case Status.WAITING if task.needs is Need.PERMISSION and (request := task.runs[-1].request):
            always = [Offer("Always allow", runs.tasks_allow, {"always": True})] if request.may_be_standing else []
            return [Offer("Deny", runs.tasks_deny), *always, Offer("Allow once", runs.tasks_allow, look="primary")]
        case Status.WAITING:
            return [DISMISS]
        case Status.REVIEW | Status.UNDONE:
            has_failed = task.check is not None and task.check.status is CheckStatus.FAILED
            return [DISMISS, *go_on, Offer("Apply anyway" if has_failed else "Apply", runs.tasks_apply, look="primary")]
        case Status.APPLIED:
            return [Offer("Undo", runs.tasks_undo)]
        case Status.FAILED | Status.INTERRUPTED if go_on:
            # Retry would throw away work that was paid for.
            return [DISMISS, Offer("Retry", runs.tasks_retry), Offer("Continue", runs.tasks_continue, look="primary")]
        case Status.FAILED | Status.INTERRUPTED | Status.CANCELLED:
            return [DISMISS, *go_on, Offer("Retry", runs.tasks_retry, look="primary")]
    can_run = (task.project or task.is_standalone) and not is_todo
    return go_on or ([Offer("Run again" if task.runs else "Run", runs.tasks_retry)] if can_run else [])


def quick_offer(task: Task) -> Offer | None:
    """What may be done without opening the task. Consent, and a diff with a warning, have to be read first."""
    if task.is_delicate or task.needs not in (None, Need.APPROVAL) or task.status is Status.DONE:
        return None
    return next(reversed(offers(task)), None)
