"""The library of skills."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import nullcontext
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
from autoclawd.app.domain.skill_packages import Installation
from autoclawd.app.domain.skills import FoundSkill, Readiness, Skill, is_git_address
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import LibraryChanged, Publish
from autoclawd.app.services import Environment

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
    chat=ChatOffer(ToolGroup.AUTOMATIONS, "Searching skills", f"{RUNNABLE_FIELDS} readiness", without="built_in"),
    warnings=capabilities_problems,
)
def skills_list(
    library: SkillLibrary,
    *,
    query: Annotated[str, Field(description="Search them all for these words, best first.")] = "",
    readiness: Annotated[Readiness | None, Field(description="Only those in this state.")] = None,
    built_in: Annotated[bool | None, Field(description="Only the built-in ones, or only yours.")] = None,
) -> list[Skill]:
    """List or search your skills and the built-in ones, with whatever each lacks."""
    from autoclawd.app.memory.topics import best_matches

    skills = [
        each
        for each in library.skills()
        if readiness in (None, each.readiness) and built_in in (None, each.is_built_in)
    ]
    if not query.strip():
        return skills
    return best_matches(
        skills, query, lambda each: f"{each.slug} {each.name}", lambda each: " ".join((each.description, *each.tags))
    )


@action(SKILLS, needs=Right.READ)
def skills_show(library: SkillLibrary, *, slug: str) -> Skill:
    """Show a skill's inputs, needs and grants."""
    return library.skill(slug)


@action(
    SKILLS,
    needs=Right.RUN,
    chat=ChatOffer(ToolGroup.AUTOMATIONS, "Running a skill", TASK_FIELDS, without="files after", starts=True),
    tool="run_skill",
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
    environment: Environment,
    stop: threading.Event,
    publish: Publish,
    *,
    folder: Annotated[Path | str, Field(description="A folder, or the address of a git repository.")],
    only: Annotated[list[str] | None, Field(description="Only the skill with this slug.")] = None,
    replace_built_in: Annotated[bool, Field(description="Let one take the place of a built-in of its name.")] = False,
    digests: Annotated[list[str] | None, Field(description="Import one only if it is still this version.")] = None,
    yes: Annotated[bool, Field(description="Import them. Without it, they are only shown.")] = False,
) -> list[FoundSkill]:
    """Show the skills in a folder or a git repository, and copy them into your library."""
    from autoclawd.app.capabilities.git_source import fetched
    from autoclawd.app.capabilities.importing import import_skills

    is_remote = is_git_address(str(folder))
    with fetched(str(folder), environment, stop) if is_remote else nullcontext(Path(folder)) as root:
        found = import_skills(
            root,
            library.folders,
            only=only or (),
            digests=digests or (),
            replaces_built_in=replace_built_in,
            is_agreed=yes,
        )
    if yes:
        publish(LibraryChanged())
    return found


@action(SKILLS, needs=Right.CONFIGURE)
def skills_install(
    library: SkillLibrary,
    *,
    slug: str,
    without: Annotated[list[str] | None, Field(description="Leave this package out.")] = None,
    digest: Annotated[str | None, Field(description="Install only if the skill is still this version.")] = None,
    yes: Annotated[bool, Field(description="Install them. Without it, they are only shown.")] = False,
) -> Installation:
    """Show the Python and Node packages that a skill needs, and install them in an environment of its own."""
    return library.install(slug, without=without or (), digest=digest, is_agreed=yes)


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
