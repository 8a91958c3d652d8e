"""Capabilities: skills with triggers and grants."""

from typing import Annotated, Any

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.actions.recipes import After, Digest, Files, FreeText, InProject, Inputs, Limit, start
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.domain.tasks import Task
from autoclawd.app.registry import action


@action(needs=Right.READ)
def capabilities_list(context: Context) -> list[Capability]:
    """List capabilities, with whatever each lacks."""
    return context.capabilities().library.capabilities()


@action(needs=Right.READ)
def capabilities_show(context: Context, slug: str) -> Capability:
    """Show a capability's triggers, steps and grants."""
    return context.capabilities().library.capability(slug)


@action(needs=Right.READ)
def capabilities_problems(context: Context) -> list[str]:
    """List the records and skills that are skipped as damaged, and why."""
    return context.capabilities().library.problems()


@action(needs=Right.RUN)
def capabilities_run(
    parts: Context,
    slug: str,
    inputs: Inputs = None,
    context: FreeText = "",
    project: InProject = None,
    files: Files = None,
    after: After = None,
) -> Task:
    """Run a capability as a contained task, under its own grants."""
    return start(parts, RecipeKind.CAPABILITY, slug, inputs, context, project, files, after)


@action(needs=Right.CONFIGURE)
def capabilities_approve(context: Context, slug: str, digest: Digest = None) -> Capability:
    """Allow a capability the grants that it asks for, until it is edited."""
    library = context.capabilities().library
    context.capabilities().launcher.approve(library.capability(slug), digest)
    return library.capability(slug)


@action(needs=Right.CONFIGURE)
def capabilities_revoke(context: Context, slug: str) -> Capability:
    """Take back all of a capability's grants."""
    library = context.capabilities().library
    context.capabilities().launcher.revoke(library.capability(slug))
    return library.capability(slug)


@action(needs=Right.READ)
def capabilities_history(context: Context, slug: str, limit: Limit = 50) -> list[Task]:
    """List the tasks that were started from a capability, newest first."""
    return context.tasks.following(RecipeKind.CAPABILITY, slug, limit)


@action(needs=Right.READ)
def capabilities_record(context: Context, slug: str) -> dict[str, Any]:
    """Show a capability as it stands in index.json."""
    library = context.capabilities().library
    return library.index.record(library.capability(slug).slug) or {}


@action(needs=Right.CONFIGURE)
def capabilities_save(
    context: Context, record: Annotated[dict[str, Any], Field(description="A record of index.json, as JSON.")]
) -> Capability:
    """Add a capability, or change some fields of the one with this slug."""
    return context.capabilities().library.save(record)


@action(needs=Right.CONFIGURE)
def capabilities_remove(context: Context, slug: str) -> None:
    """Delete a capability and its grants. Its skills stay."""
    context.capabilities().library.remove(RecipeKind.CAPABILITY, slug)
    context.schedules().remove_all(Schedulable.CAPABILITY, slug)
