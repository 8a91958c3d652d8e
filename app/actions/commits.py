"""Taking a diff into git."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.actions.tasks import TASKS
from autoclawd.app.declaring import action
from autoclawd.app.domain.commits import CommitPreview
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.text import inert

if TYPE_CHECKING:
    from autoclawd.app.ledger import Ledger
    from autoclawd.app.tasks.delivery import Delivery


@action(TASKS, needs=Right.READ)
def tasks_preview(delivery: Delivery, *, id: str) -> CommitPreview:
    """Show how a diff stands to its project now: its conflicts, and what Commit and a push would do."""
    return delivery.preview(id)


@action(TASKS, needs=Right.APPROVE)
def tasks_commit(
    delivery: Delivery,
    *,
    id: str,
    branch: Annotated[str | None, Field(description="The new branch. By default it is named after the task.")] = None,
    message: Annotated[str | None, Field(description="By default, the title and Claude's summary.")] = None,
    files: Annotated[list[str] | None, Field(description="Only this file of the diff. It can be repeated.")] = None,
) -> Task:
    """Commit a task's diff alone to a new branch. Your files, index and current branch stay as they are."""
    checked = None if message is None else inert(checked_text(message, "The message"))
    return delivery.commit(id, branch, checked, files)


@action(TASKS, needs=Right.APPROVE)
def tasks_pull_request(
    delivery: Delivery,
    *,
    id: str,
    with_unpushed: Annotated[bool, Field(description="Also publish your unpushed commits that it builds on.")] = False,
) -> Task:
    """Push a committed diff's branch, and open a pull request with your own gh."""
    return delivery.open_pull_request(id, with_unpushed=with_unpushed)


@action(TASKS, needs=Right.APPROVE, starts_run=True)
def tasks_redo(ledger: Ledger, delivery: Delivery, *, id: str) -> Task:
    """Have a diff made again on your current files, with the changes that you asked for."""
    ledger.require_for_run(0)
    return delivery.redo(id)
