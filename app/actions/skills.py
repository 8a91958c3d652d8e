"""The library of skills."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.actions.recipes import After, Digest, Files, FreeText, InProject, Inputs, Limit
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import StartArguments
from autoclawd.app.domain.skills import FoundSkill, Skill
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import LibraryChanged, Publish
from autoclawd.app.registry import action

if TYPE_CHECKING:
    from autoclawd.app.capabilities.library import SkillLibrary
    from autoclawd.app.capabilities.recipes import Recipes
    from autoclawd.app.storage.tasks import TaskStore


@action(needs=Right.READ)
def skills_list(library: SkillLibrary) -> list[Skill]:
    """List your skills and the built-in ones, with whatever each lacks."""
    return library.skills()


@action(needs=Right.READ)
def skills_show(library: SkillLibrary, *, slug: str) -> Skill:
    """Show a skill's inputs, needs and grants."""
    return library.skill(slug)


@action(needs=Right.RUN)
def skills_run(
    recipes: Recipes,
    origin: Origin,
    *,
    slug: str,
    inputs: Inputs = None,
    context: FreeText = "",
    project: InProject = None,
    files: Files = None,
    after: After = None,
) -> Task:
    """Run a skill as a contained task, under its own grants."""
    given = StartArguments(inputs=inputs, context=context, project=project, files=files)
    return recipes.run(RecipeKind.SKILL, slug, origin, given, after)


@action(needs=Right.CONFIGURE)
def skills_approve(recipes: Recipes, *, slug: str, digest: Digest = None) -> Skill:
    """Allow a skill the grants that it asks for, until it is edited."""
    recipes.approve(RecipeKind.SKILL, slug, digest)
    return recipes.library.skill(slug)


@action(needs=Right.CONFIGURE)
def skills_revoke(recipes: Recipes, *, slug: str) -> Skill:
    """Take back all of a skill's grants."""
    recipes.revoke(RecipeKind.SKILL, slug)
    return recipes.library.skill(slug)


@action(needs=Right.READ)
def skills_history(tasks: TaskStore, *, slug: str, limit: Limit = 50) -> list[Task]:
    """List the tasks that were started from a skill, newest first."""
    return tasks.following(RecipeKind.SKILL, slug, limit)


@action(needs=Right.CONFIGURE)
def skills_import(
    library: SkillLibrary,
    publish: Publish,
    *,
    folder: Path,
    only: Annotated[list[str] | None, Field(description="Only the skill with this slug.")] = None,
    yes: Annotated[bool, Field(description="Import them. Without it, they are only shown.")] = False,
) -> list[FoundSkill]:
    """Show the skills in a folder, and copy them into your library."""
    from autoclawd.app.capabilities.importing import import_skills

    found = import_skills(folder, library.folders, only=only or (), is_agreed=yes)
    if yes:
        publish(LibraryChanged())
    return found


@action(needs=Right.READ)
def skills_text(library: SkillLibrary, *, slug: str) -> str:
    """Show a skill's SKILL.md."""
    return library.folders.text(slug)


@action(needs=Right.CONFIGURE)
def skills_save(
    library: SkillLibrary,
    publish: Publish,
    *,
    slug: str,
    text: Annotated[str, Field(description="All of its SKILL.md.")],
) -> Skill:
    """Write a skill, or rewrite one. Yours stands in for a built-in one of the same slug."""
    library.folders.rewrite(slug, text)
    publish(LibraryChanged())
    return library.skill(slug)


@action(needs=Right.CONFIGURE)
def skills_remove(recipes: Recipes, *, slug: str) -> None:
    """Delete one of your skills, with its folder."""
    recipes.remove(RecipeKind.SKILL, slug)
