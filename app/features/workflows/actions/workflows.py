"""Workflows, and their runs."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.actions.recipes import Files, Inputs, Limit
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.features.workflows.values.runs import Obstacle, WorkflowRun
from autoclawd.app.features.workflows.values.workflows import Workflow
from autoclawd.app.registry import Registry, action

if TYPE_CHECKING:
    from autoclawd.app.features.workflows.storage import WorkflowPlan

RunId = Annotated[str, Field(description="The run's id.")]


@action(needs=Right.READ)
def workflows_list(context: Context) -> list[Workflow]:
    """List the workflows."""
    return context.workflows().library.all()


@action(needs=Right.READ)
def workflows_show(context: Context, slug: str) -> Workflow:
    """Show a workflow's inputs and steps."""
    return context.workflows().library.get(slug)


@action(needs=Right.CONFIGURE)
def workflows_save(
    context: Context, workflow: Annotated[Workflow, Field(description="JSON, as `workflows show --json` prints it.")]
) -> Workflow:
    """Add a workflow, or replace the one that has its slug."""
    return context.workflows().library.save(workflow)


@action(needs=Right.CONFIGURE)
def workflows_remove(context: Context, slug: str) -> Workflow:
    """Remove a workflow. A prebuilt one that you changed goes back to how it came."""
    workflow = context.workflows().library.remove(slug)
    context.schedules().remove_all(Schedulable.WORKFLOW, slug)
    return workflow


@action(needs=Right.READ)
def workflows_problems(context: Context) -> list[str]:
    """List the records that are skipped as damaged, and why."""
    return context.workflows().library.problems()


@action(needs=Right.READ)
def workflows_check(context: Context, slug: str) -> list[Obstacle]:
    """List what a workflow's steps lack: a program, a key or your approval."""
    return context.workflows().conductor.obstacles(context.workflows().library.get(slug), Origin.OWNER)


def planned(
    parts: Context, slug: str, inputs: Inputs, context: str | None, project: str | None, files: Files
) -> "WorkflowPlan":
    if files:
        # As for any attachment, only the owner may put a file before a run.
        Registry.require(parts.origin, Right.APPROVE)
    workflow = parts.workflows().library.get(slug)
    workflow = replace(
        workflow,
        context=workflow.context if context is None else context,
        project=workflow.project if project is None else project or None,
    )
    return parts.workflows().conductor.plan(workflow, parts.origin, inputs or {}, files or ())


@action(needs=Right.RUN)
def workflows_run(
    parts: Context,
    slug: str,
    inputs: Inputs = None,
    context: Annotated[str | None, Field(description="What every step should know, in place of its own.")] = None,
    project: Annotated[str | None, Field(description="The project, in place of its own. Empty for none.")] = None,
    files: Files = None,
) -> WorkflowRun:
    """Run a workflow, step by step. It has worked only once its status is `done`."""
    return parts.workflows().conductor.start(planned(parts, slug, inputs, context, project, files))


@action(needs=Right.READ)
def workflows_progress(context: Context, id: RunId) -> WorkflowRun:
    """Show how far a run of a workflow has come, and what each step made."""
    return context.workflows().conductor.show(id)


@action(needs=Right.READ)
def workflows_history(
    context: Context, slug: Annotated[str | None, Field(description="Only this workflow's.")] = None, limit: Limit = 20
) -> list[WorkflowRun]:
    """List the runs of workflows, newest first."""
    return context.workflows().conductor.history(slug, limit)


@action(needs=Right.APPROVE)
def workflows_resume(
    context: Context,
    id: RunId,
    skip: Annotated[bool, Field(description="Leave that step out.")] = False,
    repeat: Annotated[bool, Field(description="Start it again even if it may already have acted.")] = False,
) -> WorkflowRun:
    """Go on from the step at which a run stopped. Finished steps are not run again."""
    return context.workflows().conductor.resume(id, skip=skip, repeat=repeat)


@action(needs=Right.PROPOSE)
def workflows_cancel(context: Context, id: RunId) -> None:
    """Stop a run of a workflow. What its steps have done stays done."""
    context.workflows().conductor.cancel(id)
