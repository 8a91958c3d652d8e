"""The task on the pill, which spoken orders are about."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.services import Process

if TYPE_CHECKING:
    from autoclawd.app.pipeline.replies.replier import Replier
    from autoclawd.app.pipeline.verdicts import TaskVerdicts
    from autoclawd.app.storage.tasks import TaskStore

PILL = CommandGroup("pill", HelpSection.EVERYDAY, "The task on the pill, which spoken orders are about.")


@action(PILL, needs=Right.CONFIGURE, internal=True)
def pill_shows(process: Process, replier: Replier, *, ids: list[str]) -> None:
    """Say which tasks are on show, the pill's first and then a toast's, so that "run it" finds its task."""
    process.require_app()
    replier.orders.on_show.note(ids[:2], now())


@action(PILL, needs=Right.RUN, internal=True)
def pill_run(tasks: TaskStore, verdicts: TaskVerdicts, *, id: str) -> Task:
    """Run a task as it was proposed, or again if it did not finish. Unlike `tasks run`, the wake phrase may ask."""
    if tasks.get(id).status is TaskStatus.WAITING:
        raise UserError("That task waits for you. Open it to go on.")
    return verdicts.run(id)


@action(PILL, needs=Right.RUN, internal=True)
def pill_dismiss(verdicts: TaskVerdicts, *, id: str) -> Task:
    """Put a task away. Unlike `tasks dismiss`, the wake phrase may ask."""
    return verdicts.dismiss(id)
