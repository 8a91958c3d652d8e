"""What its last run's check says of a task."""

from autoclawd.app.domain.checks import Check
from autoclawd.app.domain.lifecycle import Status
from autoclawd.app.domain.tasks import Task


def last_check(task: Task) -> Check | None:
    return task.runs[-1].check if task.runs else None


def objection_to(task: Task) -> str | None:
    """What its check has against applying its diff unread."""
    check = last_check(task)
    return check.objection(task.changes) if check and task.status in (Status.REVIEW, Status.UNDONE) else None


def changed_nothing(task: Task) -> bool:
    """Whether its run was to change a project, and ended having changed nothing."""
    has_ended = task.status is Status.DONE and any(run.status is Status.DONE for run in task.runs[-1:])
    return has_ended and not (task.changes or task.is_standalone or task.is_question or task.recipe)
