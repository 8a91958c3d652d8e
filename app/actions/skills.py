"""The library of skills."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.actions.capabilities import capabilities_problems
from autoclawd.app.actions.recipes import RUNNABLE_FIELDS, After, Digest, Files, FreeText, InProject, Inputs, Limit
from autoclawd.app.actions.tasks import TASK_FIELDS
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import StartArguments
from autoclawd.app.domain.skills import FoundSkill, Skill
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import LibraryChanged, Publish

if TYPE_CHECKING:
    from autoclawd.app.capabilities.library import SkillLibrary
    from autoclawd.app.capabilities.recipes import Recipes
    from autoclawd.app.storage.tasks import TaskStore


def describe_skill(library: SkillLibrary, value: str) -> Iterator[str]:
    yield f"Name: {library.skill(value).name}"


SKILLS = CommandGroup(
    "skills",
    HelpSection.AUTOMATION,
    "Instructions that runs follow, in SKILL.md files.",
    about={"slug": describe_skill},
)


@action(
    SKILLS,
    needs=Right.READ,
    chat=ChatOffer(ToolGroup.AUTOMATIONS, "Listing skills", RUNNABLE_FIELDS),
    warnings=capabilities_problems,
)
def skills_list(library: SkillLibrary) -> list[Skill]:
    """List your skills and the built-in ones, with whatever each lacks."""
    return library.skills()


@action(SKILLS, needs=Right.READ)
def skills_show(library: SkillLibrary, *, slug: str) -> Skill:
    """Show a skill's inputs, needs and grants."""
    return library.skill(slug)


@action(
    SKILLS,
    needs=Right.RUN,
    chat=ChatOffer(ToolGroup.AUTOMATIONS, "Running a skill", TASK_FIELDS, without="files after", starts=True),
    starts_run=True,
)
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


@action(SKILLS, needs=Right.CONFIGURE)
def skills_approve(recipes: Recipes, *, slug: str, digest: Digest = None) -> Skill:
    """Allow a skill the grants that it asks for, until it is edited."""
    recipes.approve(RecipeKind.SKILL, slug, digest)
    return recipes.library.skill(slug)


@action(SKILLS, needs=Right.CONFIGURE)
def skills_revoke(recipes: Recipes, *, slug: str) -> Skill:
    """Take back all of a skill's grants."""
    recipes.revoke(RecipeKind.SKILL, slug)
    return recipes.library.skill(slug)


@action(SKILLS, needs=Right.READ)
def skills_history(tasks: TaskStore, *, slug: str, limit: Limit = 50) -> list[Task]:
    """List the tasks that were started from a skill, newest first."""
    return tasks.following(RecipeKind.SKILL, slug, limit)


@action(SKILLS, needs=Right.CONFIGURE)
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


@action(SKILLS, needs=Right.READ)
def skills_text(library: SkillLibrary, *, slug: str) -> str:
    """Show a skill's SKILL.md."""
    return library.folders.text(slug)


@action(SKILLS, needs=Right.CONFIGURE)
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


@action(SKILLS, needs=Right.CONFIGURE)
def skills_remove(recipes: Recipes, *, slug: str) -> None:
    """Delete one of your skills, with its folder."""
    recipes.remove(RecipeKind.SKILL, slug)
