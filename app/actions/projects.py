"""The folders that tasks run in."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.projects import APPLY_WARNING, Autonomy, Project
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.domain.text import plain
from autoclawd.app.services import Process
from autoclawd.app.tasks.check_commands import with_check

if TYPE_CHECKING:
    from autoclawd.app.projects.indexer import ProjectIndexer
    from autoclawd.app.storage.home import Home
    from autoclawd.app.storage.projects import ProjectStore
    from autoclawd.app.storage.tasks import TaskStore

PROJECTS = CommandGroup("projects", HelpSection.EVERYDAY, "The folders that tasks run in.")

NAME_CHARACTERS = 60
MOST_ALIASES = 10
CHECK_CHARACTERS = 2000
NO_CHECK = "none"
# Long enough for most projects to be read, so that the next words can be placed in them.
INDEXING_SECONDS = 3

Name = Annotated[str | None, Field(description="What you call it when you speak.")]
_AUTONOMY = Field(description=f"suggest always asks, draft runs unasked, apply also applies. {APPLY_WARNING}")
_CHECK = Field(description=f"The command that judges a diff. Empty finds it from the files, and {NO_CHECK} runs none.")


def _folder(home: Home, path: Path) -> Path:
    from autoclawd.app.system.paths import may_overlap
    from autoclawd.app.tasks.listing import check_size

    # Unlike Path's own, this leaves a name such as "~old" as it is.
    path = Path(os.path.expanduser(path))  # noqa: PTH111
    if not path.is_dir():
        raise UserError(f"There is no folder at {path}. Check the path.")
    folder = path.resolve()
    checked_text(str(folder), "The folder's name")
    if may_overlap(folder, home.path):
        raise UserError(f"{folder} overlaps AutoClawd's own folder. Choose the folder of one project.")
    check_size(folder)
    return folder


def _name(name: str) -> str:
    name = plain(checked_text(name, "The name"))
    if len(name) > NAME_CHARACTERS or not any(map(str.isalnum, name)):
        raise UserError(f"A project's name needs a letter or digit, and at most {NAME_CHARACTERS} characters.")
    return name


def _aliases(text: str) -> tuple[str, ...]:
    aliases = [each for each in text.split(",") if each.strip()]
    if len(aliases) > MOST_ALIASES:
        raise UserError(f"A project can have {MOST_ALIASES} aliases. Leave some out.")
    return tuple(dict.fromkeys(map(_name, aliases)))


def _chosen_check(text: str) -> str | None:
    command = checked_text(text, "The check") if text.strip() else ""
    if len(command) > CHECK_CHARACTERS or "\0" in command:
        raise UserError(f"A check is a command of at most {CHECK_CHARACTERS:,} characters. Put more in a script.")
    return "" if command.strip().lower() == NO_CHECK else command.strip() or None


@action(PROJECTS, needs=Right.CONFIGURE)
def projects_add(
    projects: ProjectStore,
    process: Process,
    indexer: ProjectIndexer,
    home: Home,
    *,
    path: Path,
    name: Name = None,
    autonomy: Annotated[Autonomy, _AUTONOMY] = Autonomy.DRAFT,
) -> Project:
    """Add a folder as a project."""
    folder = _folder(home, path)
    project = Project(id=new_id(), name=_name(name or folder.name), path=folder, autonomy=autonomy)
    projects.save(project)
    if process.is_app:
        indexer.wait_for(project, INDEXING_SECONDS)
    return with_check(project)


@action(
    PROJECTS,
    needs=Right.READ,
    tool="list_projects",
    chat=ChatOffer(ToolGroup.TASKS, "Listing projects", "id name autonomy"),
)
def projects_list(origin: Origin, projects: ProjectStore) -> list[Project]:
    """List the user's projects."""
    if origin is not Origin.OWNER:
        # A command may hold a password.
        return [replace(project, chosen_check=None) for project in projects.all()]
    return list(map(with_check, projects.all()))


@action(PROJECTS, needs=Right.CONFIGURE)
def projects_set(
    projects: ProjectStore,
    home: Home,
    *,
    project: str,
    name: Name = None,
    path: Annotated[Path | None, Field(description="Where its folder is now.")] = None,
    autonomy: Annotated[Autonomy | None, _AUTONOMY] = None,
    aliases: Annotated[str | None, Field(description="Other names that you say for it, separated by commas.")] = None,
    check: Annotated[str | None, _CHECK] = None,
) -> Project:
    """Change a project's name, folder, autonomy, aliases or check."""
    old = projects.get(project)
    folder = _folder(home, path) if path else old.path
    saved = projects.save(
        replace(
            old,
            name=old.name if name is None else _name(name),
            path=folder,
            autonomy=autonomy or old.autonomy,
            aliases=old.aliases if aliases is None else _aliases(aliases),
            chosen_check=old.chosen_check if check is None else _chosen_check(check),
        )
    )
    return with_check(saved)


@action(PROJECTS, needs=Right.CONFIGURE)
def projects_pin(projects: ProjectStore, *, project: str) -> Project:
    """Take tasks that name no project to be about this one."""
    projects.pin(projects.get(project))
    return with_check(projects.get(project))


@action(PROJECTS, needs=Right.CONFIGURE)
def projects_unpin(projects: ProjectStore) -> None:
    """Go back to working out the project from the words, the talk, the front window and recent edits."""
    projects.pin(None)


@action(PROJECTS, needs=Right.CONFIGURE)
def projects_remove(tasks: TaskStore, projects: ProjectStore, home: Home, *, project: str) -> Project:
    """Remove a project from AutoClawd. Its folder is not touched."""
    with tasks.transaction():
        found = projects.get(project)
        its_tasks = [task for task in tasks.newest() if task.project_id == found.id]
        if any(task.status.is_active or task.status in (TaskStatus.WAITING, TaskStatus.REVIEW) for task in its_tasks):
            raise UserError(f"{found.name} has tasks under way or in review. Finish or dismiss them first.")
        for task in its_tasks:
            tasks.amend(task.id, project_id=None, updated_at=task.updated_at)
        projects.remove(found)
        home.index_of(found.id).unlink(missing_ok=True)
        return found
