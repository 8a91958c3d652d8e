"""Capabilities: skills with triggers and grants."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from autoclawd.app.actions.recipes import RUNNABLE_FIELDS, After, Digest, Files, FreeText, InProject, Inputs, Limit
from autoclawd.app.actions.tasks import TASK_FIELDS
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import StartArguments
from autoclawd.app.domain.tasks import Task

if TYPE_CHECKING:
    from autoclawd.app.capabilities.library import SkillLibrary
    from autoclawd.app.capabilities.recipes import Recipes
    from autoclawd.app.storage.tasks import TaskStore


def describe_capability(library: SkillLibrary, value: str) -> Iterator[str]:
    capability = library.capability(value)
    yield f"Name: {capability.name}"
    yield from (f"{number}. {step.name}" for number, step in enumerate(capability.steps, 1))


CAPABILITIES = CommandGroup(
    "capabilities",
    HelpSection.AUTOMATION,
    "Chores that are offered when their screen appears.",
    about={"slug": describe_capability},
)


@action(CAPABILITIES, needs=Right.READ)
def capabilities_problems(library: SkillLibrary) -> list[str]:
    """List the records and skills that are skipped as damaged, and why."""
    return library.problems()


@action(
    CAPABILITIES,
    needs=Right.READ,
    chat=ChatOffer(ToolGroup.AUTOMATIONS, "Listing capabilities", RUNNABLE_FIELDS),
    warnings=capabilities_problems,
)
def capabilities_list(library: SkillLibrary) -> list[Capability]:
    """List capabilities, with whatever each lacks."""
    return library.capabilities()


@action(CAPABILITIES, needs=Right.READ)
def capabilities_show(library: SkillLibrary, *, slug: str) -> Capability:
    """Show a capability's triggers, steps and grants."""
    return library.capability(slug)


@action(
    CAPABILITIES,
    needs=Right.RUN,
    chat=ChatOffer(ToolGroup.AUTOMATIONS, "Running a capability", TASK_FIELDS, without="files after", starts=True),
    tool="run_capability",
    starts_run=True,
)
def capabilities_run(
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
    """Run a capability as a contained task, under its own grants."""
    given = StartArguments(inputs=inputs, context=context, project=project, files=files)
    return recipes.run(RecipeKind.CAPABILITY, slug, origin, given, after)


@action(CAPABILITIES, needs=Right.CONFIGURE)
def capabilities_approve(recipes: Recipes, *, slug: str, digest: Digest = None) -> Capability:
    """Allow a capability the grants that it asks for, until it is edited."""
    recipes.approve(RecipeKind.CAPABILITY, slug, digest)
    return recipes.library.capability(slug)


@action(CAPABILITIES, needs=Right.CONFIGURE)
def capabilities_revoke(recipes: Recipes, *, slug: str) -> Capability:
    """Take back all of a capability's grants."""
    recipes.revoke(RecipeKind.CAPABILITY, slug)
    return recipes.library.capability(slug)


@action(CAPABILITIES, needs=Right.READ)
def capabilities_history(tasks: TaskStore, *, slug: str, limit: Limit = 50) -> list[Task]:
    """List the tasks that were started from a capability, newest first."""
    return tasks.following(RecipeKind.CAPABILITY, slug, limit)


@action(CAPABILITIES, needs=Right.READ)
def capabilities_record(library: SkillLibrary, *, slug: str) -> dict[str, Any]:
    """Show a capability as it stands in index.json."""
    return library.index.record(library.capability(slug).slug) or {}


@action(CAPABILITIES, needs=Right.CONFIGURE)
def capabilities_save(
    library: SkillLibrary, *, record: Annotated[dict[str, Any], Field(description="A record of index.json, as JSON.")]
) -> Capability:
    """Add a capability, or change some fields of the one with this slug."""
    return library.save(record)


@action(CAPABILITIES, needs=Right.CONFIGURE)
def capabilities_remove(recipes: Recipes, *, slug: str) -> None:
    """Delete a capability and its grants. Its skills stay."""
    recipes.remove(RecipeKind.CAPABILITY, slug)
