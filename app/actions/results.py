"""Files that go into a task, and the result that comes out of one with no project."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from autoclawd.app.actions.tasks import TASKS
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, ToolGroup
from autoclawd.app.domain.results import Result
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.tasks import Task

if TYPE_CHECKING:
    from autoclawd.app.storage.home import Home
    from autoclawd.app.storage.tasks import TaskStore
    from autoclawd.app.tasks.attachments import Attachments


@action(TASKS, needs=Right.APPROVE)
def tasks_attach(attachments: Attachments, *, id: str, files: list[Path]) -> Task:
    """Give a task files or screenshots to read. A run that is under way is told of them."""
    return attachments.attach(id, files)


@action(TASKS, needs=Right.APPROVE)
def tasks_detach(attachments: Attachments, *, id: str, name: str) -> Task:
    """Take an attachment off a task."""
    return attachments.detach(id, name)


@action(TASKS, needs=Right.READ, chat=ChatOffer(ToolGroup.TASKS, "Reading a result"))
def tasks_result(tasks: TaskStore, home: Home, *, id: str) -> Result:
    """Show a run's closing words and, if its task has no project, the files that it made."""
    from autoclawd.app.tasks import results

    return results.read(tasks.get(id), home.runs)


@action(TASKS, needs=Right.APPROVE)
def tasks_save(tasks: TaskStore, home: Home, *, id: str, folder: Path) -> Path:
    """Save a result in a folder, under a new name. Nothing there is replaced."""
    from autoclawd.app.tasks import results

    return results.save(tasks.get(id), home.runs, folder)
