"""The library of skills."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.actions.recipes import After, Digest, Files, FreeText, InProject, Inputs, Limit, start
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.domain.skills import FoundSkill, Skill
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import LibraryChanged
from autoclawd.app.registry import action


@action(needs=Right.READ)
def skills_list(context: Context) -> list[Skill]:
    """List your skills and the built-in ones, with whatever each lacks."""
    return context.capabilities().library.skills()


@action(needs=Right.READ)
def skills_show(context: Context, slug: str) -> Skill:
    """Show a skill's inputs, needs and grants."""
    return context.capabilities().library.skill(slug)


@action(needs=Right.RUN)
def skills_run(
    parts: Context,
    slug: str,
    inputs: Inputs = None,
    context: FreeText = "",
    project: InProject = None,
    files: Files = None,
    after: After = None,
) -> Task:
    """Run a skill as a contained task, under its own grants."""
    return start(parts, RecipeKind.SKILL, slug, inputs, context, project, files, after)


@action(needs=Right.CONFIGURE)
def skills_approve(context: Context, slug: str, digest: Digest = None) -> Skill:
    """Allow a skill the grants that it asks for, until it is edited."""
    library = context.capabilities().library
    context.capabilities().launcher.approve(library.skill(slug), digest)
    return library.skill(slug)


@action(needs=Right.CONFIGURE)
def skills_revoke(context: Context, slug: str) -> Skill:
    """Take back all of a skill's grants."""
    library = context.capabilities().library
    context.capabilities().launcher.revoke(library.skill(slug))
    return library.skill(slug)


@action(needs=Right.READ)
def skills_history(context: Context, slug: str, limit: Limit = 50) -> list[Task]:
    """List the tasks that were started from a skill, newest first."""
    return context.tasks.following(RecipeKind.SKILL, slug, limit)


@action(needs=Right.CONFIGURE)
def skills_import(
    context: Context,
    folder: Path,
    only: Annotated[list[str] | None, Field(description="Only the skill with this slug.")] = None,
    yes: Annotated[bool, Field(description="Import them. Without it, they are only shown.")] = False,
) -> list[FoundSkill]:
    """Show the skills in a folder, and copy them into your library."""
    from autoclawd.app.capabilities.importing import import_skills

    found = import_skills(folder, context.capabilities().library.folders, only=only or (), is_agreed=yes)
    if yes:
        context.publish(LibraryChanged())
    return found


@action(needs=Right.READ)
def skills_text(context: Context, slug: str) -> str:
    """Show a skill's SKILL.md."""
    return context.capabilities().library.folders.text(slug)


@action(needs=Right.CONFIGURE)
def skills_save(context: Context, slug: str, text: Annotated[str, Field(description="All of its SKILL.md.")]) -> Skill:
    """Write a skill, or rewrite one. Yours stands in for a built-in one of the same slug."""
    context.capabilities().library.folders.rewrite(slug, text)
    context.publish(LibraryChanged())
    return context.capabilities().library.skill(slug)


@action(needs=Right.CONFIGURE)
def skills_remove(context: Context, slug: str) -> None:
    """Delete one of your skills, with its folder."""
    context.capabilities().library.remove(RecipeKind.SKILL, slug)
    context.schedules().remove_all(Schedulable.SKILL, slug)
