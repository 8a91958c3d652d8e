"""Todos: tasks for a person. Agents may keep this list, because nothing on it runs."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from autoclawd.app.actions.tasks import TASK_FIELDS
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.proposals import Proposal, choose_mode
from autoclawd.app.domain.rights import Origin, Right, lowest
from autoclawd.app.domain.tasks import Task, TaskMode, as_title
from autoclawd.app.tasks.todo_export import TodoFormat, as_icalendar, as_markdown

if TYPE_CHECKING:
    from autoclawd.app.storage.projects import ProjectStore
    from autoclawd.app.storage.tasks import TaskStore
    from autoclawd.app.tasks.decisions import TaskDecisions

TODOS = CommandGroup("todos", HelpSection.EVERYDAY, "Tasks for a person.")


def _titled(content: str) -> tuple[str, str]:
    """A title, and the whole text as details if the title could not hold it."""
    content = checked_text(content, "The todo")
    title = as_title(content)
    return title, content if title.endswith("…") or "\n" in content else ""


def _open_todo(tasks: TaskStore, id: str) -> Task:
    task = tasks.get(id)
    if task.mode is not TaskMode.USER or task.status is not TaskStatus.PROPOSED:
        raise UserError("That task is not an open todo. The list of todos has their ids.")
    return task


@action(TODOS, needs=Right.READ, tool="list_todos", chat=ChatOffer(ToolGroup.BASIC, "Listing todos", TASK_FIELDS))
def todos_list(projects: ProjectStore, tasks: TaskStore, *, project_id: str | None = None) -> list[Task]:
    """List the open todos, newest first."""
    project = projects.get(project_id) if project_id else None
    todos = tasks.newest(TaskStatus.PROPOSED, mode=TaskMode.USER)
    return [todo for todo in todos if project is None or todo.project_id == project.id]


@action(
    TODOS,
    needs=Right.PROPOSE,
    tool="create_todo",
    chat=ChatOffer(ToolGroup.BASIC, "Adding a todo", TASK_FIELDS, is_ours=True),
)
def todos_add(
    projects: ProjectStore, origin: Origin, tasks: TaskStore, *, content: str, project_id: str | None = None
) -> Task:
    """Add a todo for the user. It never runs by itself."""
    title, details = _titled(content)
    project = projects.get(project_id) if project_id else None
    proposal = Proposal(title=title, details=details, origin=origin, project=project, is_for_a_person=True)
    # Past the board, so that an agent's words cannot join a task that is about to run.
    return tasks.add(proposal, choose_mode(proposal))


@action(TODOS, needs=Right.PROPOSE, tool="update_todo", chat=ChatOffer(ToolGroup.TASKS, "Changing a todo", TASK_FIELDS))
def todos_update(
    tasks: TaskStore,
    projects: ProjectStore,
    origin: Origin,
    *,
    id: str,
    content: str | None = None,
    project_id: str | None = None,
) -> Task:
    """Reword a todo, or move it to a project."""
    with tasks.transaction():
        todo = _open_todo(tasks, id)
        title, details = (todo.title, todo.details) if content is None else _titled(content)
        return tasks.amend(
            id,
            title=title,
            details=details,
            project_id=projects.get(project_id).id if project_id else todo.project_id,
            origin=lowest(todo.origin, origin),
        )


@action(
    TODOS,
    needs=Right.PROPOSE,
    tool="mark_todo_done",
    chat=ChatOffer(ToolGroup.TASKS, "Ticking off a todo", TASK_FIELDS),
)
def todos_done(tasks: TaskStore, decisions: TaskDecisions, *, id: str) -> Task:
    """Tick off a todo."""
    with tasks.transaction():
        return decisions.close(_open_todo(tasks, id).id, TaskStatus.DONE)


@action(TODOS, needs=Right.READ)
def todos_export(tasks: TaskStore, *, format: TodoFormat = TodoFormat.MARKDOWN) -> str:
    """Give the open todos as a Markdown list or an iCalendar file, soonest due first."""
    todos = tasks.newest(TaskStatus.PROPOSED, mode=TaskMode.USER)[::-1]
    todos.sort(key=lambda todo: todo.due.timestamp() if todo.due else math.inf)
    return as_markdown(todos) if format is TodoFormat.MARKDOWN else as_icalendar(todos)
