"""Running tasks, and reviewing their results. Those that start a run return at once; callers follow the events."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.diffs import FileDiff
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import GrantAnswer
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.results import Handover
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.runs import TaskLog
from autoclawd.app.domain.tasks import Task
from autoclawd.app.registry import action


@action(needs=Right.APPROVE)
def tasks_run(
    context: Context,
    id: str,
    project: Annotated[str | None, Field(description="The project to run it in.")] = None,
    no_project: Annotated[bool, Field(description="Run it in an empty folder, for a result to read.")] = False,
) -> Task:
    """Approve a task, and run it in a copy of its project. The detector learns from it."""
    if project and no_project:
        raise UserError("A task runs in a project or in none. Leave one of the two out.")
    task = context.workshop.board.run(id, context.projects.get(project) if project else None, standalone=no_project)
    context.judgement().teacher.learn(task, is_task=True)
    return task


@action(needs=Right.READ)
def tasks_diff(
    context: Context,
    id: str,
    whole: Annotated[bool, Field(description="With the unchanged lines too, unless a file is very long.")] = False,
) -> list[FileDiff]:
    """Show what a task's run changed, file by file."""
    return context.workshop.review.diff(id, whole=whole)


@action(needs=Right.READ)
def tasks_log(context: Context, id: str) -> TaskLog:
    """Show a task's changes of status, and the prompt and activity of its newest run."""
    runs = context.tasks.get(id).runs
    return TaskLog(
        history=context.tasks.history(id),
        prompt=context.workshop.runs.brief(runs[-1].id).prompt if runs else "",
        activity=context.workshop.runs.activity(runs[-1].id) if runs else (),
    )


@action(needs=Right.APPROVE)
def tasks_apply(
    context: Context,
    id: str,
    files: Annotated[list[str] | None, Field(description="Only this file of the diff. It can be repeated.")] = None,
) -> Task:
    """Apply a finished task's changes to its project."""
    return context.workshop.review.apply(id, files)


@action(needs=Right.APPROVE)
def tasks_undo(context: Context, id: str) -> Task:
    """Take an applied task's changes back out of its project."""
    return context.workshop.review.undo(id)


@action(needs=Right.APPROVE)
def tasks_reply(context: Context, id: str, text: str) -> Task:
    """Ask a finished run for a change."""
    context.ledger.require_for_run(sum(run.counted_usd for run in context.tasks.get(id).runs[-1:]))
    return context.workshop.board.reply(id, checked_text(text))


@action(needs=Right.APPROVE)
def tasks_answer(
    context: Context, id: str, answers: Annotated[list[str], Field(description="One for each question.")]
) -> Task:
    """Answer the questions that a run is waiting on."""
    return context.workshop.board.choose(id, [checked_text(answer, "The answer") for answer in answers])


@action(needs=Right.APPROVE)
def tasks_continue(context: Context, id: str) -> Task:
    """Let a run that stopped at a cap, or failed part of the way, go on, with its caps renewed."""
    context.ledger.require_for_run(0)
    return context.workshop.board.go_on(id)


@action(needs=Right.APPROVE)
def tasks_open(
    context: Context,
    id: str,
    no_window: Annotated[bool, Field(description="Only give the command, for a terminal of your choice.")] = False,
) -> Handover:
    """Go on with a run yourself, in Claude Code in your terminal. It has no sandbox there."""
    return context.workshop.handovers.open(id, in_a_window=not no_window)


@action(needs=Right.APPROVE)
def tasks_refresh(context: Context, id: str) -> Task:
    """Bring what you changed in a run's copy into its diff."""
    return context.workshop.handovers.refresh(id)


@action(needs=Right.APPROVE)
def tasks_allow(
    context: Context,
    id: str,
    always: Annotated[bool, Field(description="Allow it from now on, for this project, skill or capability.")] = False,
) -> Task:
    """Allow the step that a run is waiting on."""
    return context.workshop.board.answer(id, GrantAnswer.ALLOW, always=always)


@action(needs=Right.APPROVE)
def tasks_deny(context: Context, id: str) -> Task:
    """Deny the step that a run is waiting on. The run goes on without it."""
    return context.workshop.board.answer(id, GrantAnswer.DENY)


@action(needs=Right.APPROVE)
def tasks_retry(context: Context, id: str) -> Task:
    """Run a task again, in a fresh copy."""
    return context.workshop.board.retry(id)
