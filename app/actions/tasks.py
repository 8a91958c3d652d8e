"""Listing, adding and closing tasks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from autoclawd.app.actions.talk import provenance
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Priority, ProjectBasis, Task, as_title
from autoclawd.app.domain.times.values import DueReading

if TYPE_CHECKING:
    from autoclawd.app.pipeline.intake import TaskIntake
    from autoclawd.app.pipeline.stages import Pipeline
    from autoclawd.app.pipeline.verdicts import TaskVerdicts
    from autoclawd.app.storage.projects import ProjectStore
    from autoclawd.app.storage.tasks import TaskStore
    from autoclawd.app.tasks.decisions import TaskDecisions

TASK_FIELDS = "id title status mode project due"


def describe_task(tasks: TaskStore, value: str) -> Iterator[str]:
    task = tasks.get(value)
    yield f"Task: {task.title}"
    shown = {
        "Details": task.details,
        "Project": task.project,
        "Changes": ", ".join(task.files),
        "Check": task.check and task.check.status.replace("_", " "),
    }
    yield from (f"{label}: {text}" for label, text in shown.items() if text)


TASKS = CommandGroup("tasks", HelpSection.EVERYDAY, "List, run, review and apply tasks.", about={"id": describe_task})


@action(TASKS, needs=Right.READ, chat=ChatOffer(ToolGroup.TASKS, "Listing tasks", TASK_FIELDS))
def tasks_list(
    tasks: TaskStore,
    *,
    status: Annotated[list[TaskStatus] | None, Field(description="Only tasks with this status.")] = None,
    limit: Annotated[int | None, Field(ge=1, le=1_000_000, description="Only this many.")] = None,
) -> list[Task]:
    """List tasks, newest first."""
    return tasks.newest(*status or (), limit=limit)


@action(TASKS, needs=Right.READ, chat=ChatOffer(ToolGroup.TASKS, "Reading a task"))
def tasks_show(tasks: TaskStore, *, id: str) -> Task:
    """Show one task."""
    return tasks.get(id)


@action(
    TASKS,
    needs=Right.APPROVE,
    chat=ChatOffer(ToolGroup.TASKS, "Starting a task", TASK_FIELDS, starts=True),
    starts_run=True,
)
def tasks_add(pipeline: Pipeline, origin: Origin, *, text: str) -> Task:
    """Make a task of these words, however they are put, and run it if it names a project."""
    return pipeline.take_as_task(checked_text(text), provenance(origin, Source.TYPED, run=True))


@action(TASKS, needs=Right.PROPOSE, chat=ChatOffer(ToolGroup.TASKS, "Cancelling a task", TASK_FIELDS))
def tasks_cancel(decisions: TaskDecisions, *, id: str) -> Task:
    """Stop a task that is queued, running or waiting."""
    return decisions.close(id, TaskStatus.CANCELLED)


@action(TASKS, needs=Right.APPROVE)
def tasks_set(
    intake: TaskIntake,
    tasks: TaskStore,
    projects: ProjectStore,
    decisions: TaskDecisions,
    *,
    id: str,
    title: str | None = None,
    project: Annotated[str | None, Field(description="The project that it is really about.")] = None,
    due: Annotated[
        str | None, Field(description="As in 'Friday at 3' or 'every Monday', or ISO 8601. Empty removes it.")
    ] = None,
    priority: Priority | None = None,
) -> Task:
    """Correct a task. Moving one that has begun to another project stops it, and it then asks to run there."""
    from autoclawd.app.domain.times.dues import parse_due

    reading = DueReading((parse_due(due, now()),) if due and due.strip() else ())
    columns: dict[str, Any] = {} if title is None else {"title": as_title(checked_text(title, "The title"))}
    columns |= {} if priority is None else {"priority": priority}
    with tasks.transaction():
        task = tasks.amend(tasks.get(id).id, **columns)
        task = task if due is None else intake.retime(task, reading)
        chosen = projects.get(project) if project else None
        if chosen is None or (
            chosen.id == task.project_id and task.status not in (TaskStatus.POSSIBLE, TaskStatus.PROPOSED)
        ):
            return task
        proposal = replace(
            intake.as_proposal(task), project=chosen, project_basis=ProjectBasis.CHOSEN, is_project_certain=True
        )
        if task.status in (TaskStatus.POSSIBLE, TaskStatus.PROPOSED):
            return intake.revise(task, proposal)
        if not task.status.is_open:
            raise UserError(f"That task's status is {task.status}, so it cannot be moved. Add it again.")
        # Its run and its diff belong to the other project.
        decisions.close(id, TaskStatus.WITHDRAWN)
        return intake.add(
            replace(
                proposal,
                details=task.details,
                priority=task.priority,
                tags=task.tags,
                quotes=tuple((quote.observation, quote.text) for quote in task.quotes),
            )
        )


@action(
    TASKS,
    needs=Right.APPROVE,
    chat=ChatOffer(ToolGroup.TASKS, "Dismissing a task", TASK_FIELDS),
)
def tasks_dismiss(verdicts: TaskVerdicts, *, id: str) -> Task:
    """Put away a task that is not wanted. If it never ran, the detector learns from it."""
    return verdicts.dismiss(id)


@action(TASKS, needs=Right.APPROVE)
def tasks_dismiss_all(tasks: TaskStore, decisions: TaskDecisions, *, ids: list[str]) -> list[Task]:
    """Put away several tasks, passing over any that have closed. Clearing out teaches the detector nothing."""
    with tasks.transaction():
        chosen = [task for task in map(tasks.get, dict.fromkeys(ids)) if task.status.may_become(TaskStatus.DISMISSED)]
        return [decisions.close(task.id, TaskStatus.DISMISSED) for task in chosen]


@action(TASKS, needs=Right.APPROVE)
def tasks_done(verdicts: TaskVerdicts, *, id: str) -> Task:
    """Tick off a task that you did yourself."""
    return verdicts.tick_off(id)


@action(TASKS, needs=Right.APPROVE)
def tasks_snooze(
    tasks: TaskStore,
    *,
    id: str,
    minutes: Annotated[int, Field(ge=0, le=525_600, description="0 silences the reminder for good.")] = 10,
) -> Task:
    """Be reminded of a task again later. Its due time stays."""
    with tasks.transaction():
        if not (task := tasks.get(id)).status.is_open:
            raise UserError(f"That task's status is {task.status}, so there is nothing to be reminded of.")
        return tasks.amend(id, remind_at=now() + timedelta(minutes=minutes) if minutes else None)
