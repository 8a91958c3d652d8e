"""Workflows, and their runs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from autoclawd.app.actions.recipes import RUNNABLE_FIELDS, Files, Inputs, Limit
from autoclawd.app.declaring import Follow, action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import Schedulable, ScheduledJob, StartArguments
from autoclawd.app.features.workflows.values.runs import Obstacle, WorkflowRun, WorkflowStage
from autoclawd.app.features.workflows.values.workflows import Workflow
from autoclawd.app.registry import Registry

if TYPE_CHECKING:
    from autoclawd.app.features.workflows.library import WorkflowLibrary
    from autoclawd.app.features.workflows.runner import WorkflowRunner
    from autoclawd.app.features.workflows.storage import WorkflowPlan
    from autoclawd.app.scheduler.schedules import Schedules

_RUN_FIELDS = "id name status step reason outputs created_at"

RunId = Annotated[str, Field(description="The run's id.")]


def describe_workflow(workflows: WorkflowLibrary, value: str) -> Iterator[str]:
    workflow = workflows.get(value)
    yield f"Name: {workflow.name}"
    yield from (f"{number}. {step.name or step.target}" for number, step in enumerate(workflow.steps, 1))


WORKFLOWS = CommandGroup(
    "workflows", HelpSection.AUTOMATION, "Skills and capabilities that run in order.", about={"slug": describe_workflow}
)


@action(WORKFLOWS, needs=Right.READ)
def workflows_problems(workflows: WorkflowLibrary) -> list[str]:
    """List the records that are skipped as damaged, and why."""
    return workflows.problems()


@action(
    WORKFLOWS,
    needs=Right.READ,
    chat=ChatOffer(ToolGroup.AUTOMATIONS, "Listing workflows", RUNNABLE_FIELDS),
    warnings=workflows_problems,
)
def workflows_list(workflows: WorkflowLibrary) -> list[Workflow]:
    """List the workflows."""
    return workflows.all()


@action(WORKFLOWS, needs=Right.READ)
def workflows_show(workflows: WorkflowLibrary, *, slug: str) -> Workflow:
    """Show a workflow's inputs and steps."""
    return workflows.get(slug)


@action(WORKFLOWS, needs=Right.CONFIGURE)
def workflows_save(
    workflows: WorkflowLibrary,
    *,
    workflow: Annotated[Workflow, Field(description="JSON, as `workflows show --json` prints it.")],
) -> Workflow:
    """Add a workflow, or replace the one that has its slug."""
    return workflows.save(workflow)


@action(WORKFLOWS, needs=Right.CONFIGURE)
def workflows_remove(workflows: WorkflowLibrary, schedules: Schedules, *, slug: str) -> Workflow:
    """Remove a workflow. A prebuilt one that you changed goes back to how it came."""
    workflow = workflows.remove(slug)
    schedules.remove_all(Schedulable.WORKFLOW, slug)
    return workflow


@action(WORKFLOWS, needs=Right.READ)
def workflows_check(runner: WorkflowRunner, workflows: WorkflowLibrary, *, slug: str) -> list[Obstacle]:
    """List what a workflow's steps lack: a program, a key or your approval."""
    return runner.obstacles(workflows.get(slug), Origin.OWNER)


def planned(workflow: Workflow, runner: WorkflowRunner, origin: Origin, given: StartArguments) -> WorkflowPlan:
    if given.files:
        # As for any attachment, only the owner may put a file before a run.
        Registry.require(origin, Right.APPROVE)
    workflow = replace(
        workflow,
        context=workflow.context if given.context is None else given.context,
        project=workflow.project if given.project is None else given.project or None,
    )
    return runner.plan(workflow, origin, given.inputs or {}, given.files or ())


def workflow_job(library: WorkflowLibrary, runner: WorkflowRunner, slug: str, given: StartArguments) -> ScheduledJob:
    name = planned(library.get(slug), runner, Origin.OWNER, given).name
    arguments = {"slug": slug, **given.as_json()}
    return ScheduledJob(
        kind=Schedulable.WORKFLOW, target=slug, name=name, action=workflows_run.name, arguments=arguments
    )


@action(WORKFLOWS, needs=Right.READ)
def workflows_progress(runner: WorkflowRunner, *, id: RunId) -> WorkflowRun:
    """Show how far a run of a workflow has come, and what each step made."""
    return runner.show(id)


def _failure(run: dict[str, Any]) -> str | None:
    if run["status"] != WorkflowStage.FAILED:
        return None
    cure = f"To go on from there: autoclawd workflows resume {run['id']}"
    return f"Step {run['step']} failed. {' '.join(run['reason'].split())} {cure}"


_RUN = Follow(workflows_progress, _failure)


@action(
    WORKFLOWS,
    needs=Right.RUN,
    tool="run_workflow",
    chat=ChatOffer(ToolGroup.AUTOMATIONS, "Running a workflow", _RUN_FIELDS, without="files", starts=True),
    follow=_RUN,
    shows_progress=True,
)
def workflows_run(
    workflows: WorkflowLibrary,
    runner: WorkflowRunner,
    origin: Origin,
    *,
    slug: str,
    inputs: Inputs = None,
    context: Annotated[str | None, Field(description="What every step should know, in place of its own.")] = None,
    project: Annotated[str | None, Field(description="The project, in place of its own. Empty for none.")] = None,
    files: Files = None,
) -> WorkflowRun:
    """Run a workflow, step by step. It has worked only once its status is `done`."""
    given = StartArguments(inputs=inputs, context=context, project=project, files=files)
    plan = planned(workflows.get(slug), runner, origin, given)
    return runner.start(plan)


@action(WORKFLOWS, needs=Right.READ, chat=ChatOffer(ToolGroup.AUTOMATIONS, "Following workflows", _RUN_FIELDS))
def workflows_history(
    runner: WorkflowRunner,
    *,
    slug: Annotated[str | None, Field(description="Only this workflow's.")] = None,
    limit: Limit = 20,
) -> list[WorkflowRun]:
    """List the runs of workflows, newest first."""
    return runner.history(slug, limit)


@action(WORKFLOWS, needs=Right.APPROVE, follow=_RUN, shows_progress=True)
def workflows_resume(
    runner: WorkflowRunner,
    *,
    id: RunId,
    skip: Annotated[bool, Field(description="Leave that step out.")] = False,
    repeat: Annotated[bool, Field(description="Start it again even if it may already have acted.")] = False,
) -> WorkflowRun:
    """Go on from the step at which a run stopped. Finished steps are not run again."""
    return runner.resume(id, skip=skip, repeat=repeat)


@action(WORKFLOWS, needs=Right.PROPOSE)
def workflows_cancel(runner: WorkflowRunner, *, id: RunId) -> None:
    """Stop a run of a workflow. What its steps have done stays done."""
    runner.cancel(id)
