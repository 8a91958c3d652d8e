"""The task on the pill, which spoken orders are about."""

from autoclawd.app.actions.context import Context
from autoclawd.app.actions.runs import tasks_run
from autoclawd.app.actions.tasks import tasks_dismiss
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.registry import action


@action(needs=Right.CONFIGURE)
def pill_shows(context: Context, ids: list[str]) -> None:
    """Say which tasks are on show, the pill's first and then a toast's, so that "run it" finds its task."""
    context.require_app()
    context.judgement().replier.orders.on_show.note(ids[:2], now())


@action(needs=Right.RUN)
def pill_run(context: Context, id: str) -> Task:
    """Run a task as it was proposed, or again if it did not finish. Unlike `tasks run`, the wake phrase may ask."""
    if context.tasks.get(id).status is TaskStatus.WAITING:
        raise UserError("That task waits for you. Open it to go on.")
    return tasks_run.function(context, id)


@action(needs=Right.RUN)
def pill_dismiss(context: Context, id: str) -> Task:
    """Put a task away. Unlike `tasks dismiss`, the wake phrase may ask."""
    return tasks_dismiss.function(context, id)
