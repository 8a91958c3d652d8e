"""Starting capabilities, workflows and routines at set times. Only the owner schedules."""

from datetime import datetime
from itertools import islice
from typing import Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.actions.recipes import Files, Inputs
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.schedules import Schedulable, Schedule, ScheduledJob
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.workflows.actions.workflows import planned
from autoclawd.app.registry import action, as_json

When = Annotated[str, Field(description='As in "weekdays at 9:00", "every 2 hours", "tomorrow at 3" or a cron line.')]
SkipMissed = Annotated[bool, Field(description="Do not make up for a missed time with one late run.")]
SHOWN_TIMES = 3


def _job(
    parts: Context,
    kind: Schedulable,
    target: str,
    inputs: Inputs,
    context: str | None,
    project: str | None,
    files: Files,
) -> ScheduledJob:
    """What could not be started now is refused now, and not in the night."""
    from autoclawd.app.capabilities.launcher import LaunchRequest
    from autoclawd.app.features.webapps.inputs import checked_inputs

    given = {"inputs": inputs, "context": context, "project": project, "files": files}
    arguments = as_json({name: value for name, value in given.items() if value is not None})
    if kind is Schedulable.ROUTINE:
        if context or project or files:
            raise UserError("A routine takes only its inputs. Leave out the context, the project and the files.")
        checked_inputs(routine := parts.webapps().library.routines.get(target), inputs or {})
        arguments = {"id": routine.id, "inputs": inputs or {}}
        return ScheduledJob(
            kind=kind, target=routine.id, name=routine.name, action="routines_replay", arguments=arguments
        )
    if kind is Schedulable.WORKFLOW:
        name, start = planned(parts, target, inputs, context, project, files).name, "workflows_run"
    else:
        chosen = parts.capabilities().library.find(RecipeKind(kind), target)
        in_project = parts.projects.get(project) if project else None
        order = LaunchRequest(
            origin=parts.origin, inputs=inputs or {}, context=context or "", project=in_project, files=files or ()
        )
        parts.capabilities().launcher.check(chosen, order)
        name, start = chosen.name, "skills_run" if kind is Schedulable.SKILL else "capabilities_run"
    return ScheduledJob(kind=kind, target=target, name=name, action=start, arguments={"slug": target, **arguments})


@action(needs=Right.CONFIGURE)
def schedules_add(
    parts: Context,
    kind: Schedulable,
    target: Annotated[str, Field(description="Its slug, or a routine's id or name.")],
    when: When,
    inputs: Inputs = None,
    context: Annotated[str | None, Field(description="Anything else that each run should know.")] = None,
    project: Annotated[str | None, Field(description="The project to run in.")] = None,
    files: Files = None,
    skip_missed: SkipMissed = False,
) -> Schedule:
    """Start a skill, a capability, a workflow or a routine at set times, while the app is running."""
    job = _job(parts, kind, target, inputs, context, project, files)
    return parts.schedules().add(job, when, skips_missed=skip_missed)


@action(needs=Right.READ)
def schedules_preview(context: Context, when: When) -> list[datetime]:
    """Show the first times that these words would give."""
    from autoclawd.app.scheduler.times import times_after, to_come

    return list(islice(times_after(to_come(when), now()), SHOWN_TIMES))


@action(needs=Right.READ)
def schedules_list(context: Context) -> list[Schedule]:
    """List the schedules, with their next and last runs and what they missed."""
    return context.schedules().all()


@action(needs=Right.CONFIGURE)
def schedules_change(
    context: Context,
    id: str,
    when: When,
    skip_missed: SkipMissed = False,
) -> Schedule:
    """Give a schedule other times."""
    return context.schedules().change(id, when=when, skips_missed=skip_missed)


@action(needs=Right.CONFIGURE)
def schedules_pause(context: Context, id: str) -> Schedule:
    """Stop a schedule for now."""
    return context.schedules().change(id, is_paused=True)


@action(needs=Right.CONFIGURE)
def schedules_resume(context: Context, id: str) -> Schedule:
    """Let a paused schedule go on from now."""
    return context.schedules().change(id, is_paused=False)


@action(needs=Right.CONFIGURE)
def schedules_remove(context: Context, id: str) -> Schedule:
    """Remove a schedule. What it has started goes on."""
    return context.schedules().remove(id)
