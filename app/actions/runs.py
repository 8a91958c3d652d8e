"""Running tasks, and reviewing their results. Those that start a run return at once; callers follow the events."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.actions.tasks import TASK_FIELDS, TASKS
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, ToolGroup
from autoclawd.app.domain.comments import Comment
from autoclawd.app.domain.diffs import FileDiff
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import GrantAnswer
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.results import Handover
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.runs import TaskLog
from autoclawd.app.domain.tasks import Task

if TYPE_CHECKING:
    from autoclawd.app.ledger import Ledger
    from autoclawd.app.pipeline.verdicts import TaskVerdicts
    from autoclawd.app.storage.comments import UnsentComments
    from autoclawd.app.storage.projects import ProjectStore
    from autoclawd.app.storage.runs import RunStore
    from autoclawd.app.storage.tasks import TaskStore
    from autoclawd.app.tasks.decisions import TaskDecisions
    from autoclawd.app.tasks.handover import Handovers
    from autoclawd.app.tasks.review import Review


@action(
    TASKS,
    needs=Right.APPROVE,
    chat=ChatOffer(ToolGroup.TASKS, "Running a task", TASK_FIELDS, starts=True),
    starts_run=True,
)
def tasks_run(
    verdicts: TaskVerdicts,
    projects: ProjectStore,
    *,
    id: str,
    project: Annotated[str | None, Field(description="The project to run it in.")] = None,
    no_project: Annotated[bool, Field(description="Run it in an empty folder, for a result to read.")] = False,
) -> Task:
    """Approve a task, and run it in a copy of its project. The detector learns from it."""
    if project and no_project:
        raise UserError("A task runs in a project or in none. Leave one of the two out.")
    return verdicts.run(id, projects.get(project) if project else None, standalone=no_project)


@action(TASKS, needs=Right.READ, chat=ChatOffer(ToolGroup.TASKS, "Reading a diff"))
def tasks_diff(
    review: Review,
    *,
    id: str,
    whole: Annotated[bool, Field(description="With the unchanged lines too, unless a file is very long.")] = False,
) -> list[FileDiff]:
    """Show what a task's run changed, file by file."""
    return review.diff(id, whole=whole)


@action(TASKS, needs=Right.READ)
def tasks_log(tasks: TaskStore, runs: RunStore, *, id: str) -> TaskLog:
    """Show a task's changes of status, and the prompt and activity of its newest run."""
    attempts = tasks.get(id).runs
    return TaskLog(
        history=tasks.history(id),
        prompt=runs.brief(attempts[-1].id).prompt if attempts else "",
        activity=runs.activity(attempts[-1].id) if attempts else (),
    )


@action(
    TASKS,
    needs=Right.APPROVE,
    chat=ChatOffer(ToolGroup.TASKS, "Applying a task", TASK_FIELDS),
)
def tasks_apply(
    review: Review,
    *,
    id: str,
    files: Annotated[list[str] | None, Field(description="Only this file of the diff. It can be repeated.")] = None,
) -> Task:
    """Apply a finished task's changes to its project."""
    return review.apply(id, files)


@action(
    TASKS,
    needs=Right.APPROVE,
    chat=ChatOffer(ToolGroup.TASKS, "Undoing a task", TASK_FIELDS),
)
def tasks_undo(review: Review, *, id: str) -> Task:
    """Take an applied task's changes back out of its project."""
    return review.undo(id)


@action(TASKS, needs=Right.APPROVE, starts_run=True)
def tasks_reply(ledger: Ledger, tasks: TaskStore, decisions: TaskDecisions, *, id: str, text: str) -> Task:
    """Ask a finished run for a change."""
    ledger.require_for_run(sum(run.counted_usd for run in tasks.get(id).runs[-1:]))
    return decisions.reply(id, checked_text(text))


@action(TASKS, needs=Right.APPROVE, internal=True, in_order=True)
def tasks_comments(unsent: UnsentComments, *, id: str) -> list[Comment]:
    """List the comments on a task's diff that have not been sent."""
    return unsent.of(id)


@action(TASKS, needs=Right.APPROVE, internal=True, in_order=True)
def tasks_keep_comments(unsent: UnsentComments, *, id: str, comments: list[Comment]) -> None:
    """Keep these as the comments on a task's diff that have not been sent."""
    unsent.keep(id, comments)


@action(TASKS, needs=Right.APPROVE, starts_run=True)
def tasks_answer(
    decisions: TaskDecisions, *, id: str, answers: Annotated[list[str], Field(description="One for each question.")]
) -> Task:
    """Answer the questions that a run is waiting on."""
    return decisions.choose(id, [checked_text(answer, "The answer") for answer in answers])


@action(TASKS, needs=Right.APPROVE, starts_run=True)
def tasks_continue(ledger: Ledger, decisions: TaskDecisions, *, id: str) -> Task:
    """Let a run that stopped at a cap, or failed part of the way, go on, with its caps renewed."""
    ledger.require_for_run(0)
    return decisions.go_on(id)


@action(TASKS, needs=Right.APPROVE)
def tasks_open(
    handovers: Handovers,
    *,
    id: str,
    no_window: Annotated[bool, Field(description="Only give the command, for a terminal of your choice.")] = False,
) -> Handover:
    """Go on with a run yourself, in Claude Code in your terminal. It has no sandbox there."""
    return handovers.open(id, in_a_window=not no_window)


@action(TASKS, needs=Right.APPROVE)
def tasks_refresh(handovers: Handovers, *, id: str) -> Task:
    """Bring what you changed in a run's copy into its diff."""
    return handovers.refresh(id)


@action(TASKS, needs=Right.APPROVE, starts_run=True)
def tasks_allow(
    decisions: TaskDecisions,
    *,
    id: str,
    always: Annotated[bool, Field(description="Allow it from now on, for this project, skill or capability.")] = False,
) -> Task:
    """Allow the step that a run is waiting on."""
    return decisions.answer(id, GrantAnswer.ALLOW, always=always)


@action(TASKS, needs=Right.APPROVE, starts_run=True)
def tasks_deny(decisions: TaskDecisions, *, id: str) -> Task:
    """Deny the step that a run is waiting on. The run goes on without it."""
    return decisions.answer(id, GrantAnswer.DENY)


@action(TASKS, needs=Right.APPROVE, starts_run=True)
def tasks_retry(decisions: TaskDecisions, *, id: str) -> Task:
    """Run a task again, in a fresh copy."""
    return decisions.retry(id)
