"""Starting capabilities, workflows and routines at set times. Only the owner schedules, so Dot asks by a card."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.actions.capabilities import capabilities_run
from autoclawd.app.actions.recipes import EachRunsContext, EachRunsProject, Files, Inputs, Target
from autoclawd.app.actions.skills import skills_run
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.schedules import Schedulable, Schedule, ScheduledJob, StartArguments
from autoclawd.app.domain.stamps import now
from autoclawd.app.feature import Features
from autoclawd.app.services import Process, Services

if TYPE_CHECKING:
    from autoclawd.app.capabilities.recipes import Recipes
    from autoclawd.app.capabilities.starting.starters import Starters
    from autoclawd.app.scheduler.schedules import Schedules


def describe_target(starters: Starters, value: str) -> Iterator[str]:
    names = [
        each.name for each in starters.automations() if value.casefold() in (each.id.casefold(), each.name.casefold())
    ]
    if not names:
        raise NotFound(f"Nothing is called {value[:100]!r}. `autoclawd automations` shows what can be started.")
    yield f"Starts: {' or '.join(dict.fromkeys(names))}"


def describe_times(value: str) -> Iterator[str]:
    from autoclawd.app.scheduler.times import in_words, to_come

    # Words such as "in an hour" give another time at each reading, and a card's details must not change.
    times = to_come(value)
    is_fixed = all(" " in line for line in times.splitlines())
    yield f"When: {value} ({in_words(times)})" if is_fixed else f"When: {value}"


SCHEDULES = CommandGroup(
    "schedules",
    HelpSection.AUTOMATION,
    "Start capabilities, workflows and routines at set times.",
    about={"target": describe_target, "when": describe_times},
)

When = Annotated[str, Field(description='As in "weekdays at 9:00", "every 2 hours", "tomorrow at 3" or a cron line.')]
SkipMissed = Annotated[bool, Field(description="Do not make up for a missed time with one late run.")]
SHOWN_TIMES = 3


def job_for(
    services: Services, features: Features, recipes: Recipes, kind: Schedulable, target: str, given: StartArguments
) -> ScheduledJob:
    """What could not be started now is refused now, and not in the night."""
    for feature in features:
        if job := feature.scheduled_job(services, kind, target, given):
            return job
    name = recipes.name_if_ready(RecipeKind(kind), target, given)
    start = skills_run if kind is Schedulable.SKILL else capabilities_run
    return ScheduledJob(
        kind=kind, target=target, name=name, action=start.name, arguments={"slug": target, **given.as_json()}
    )


@action(SCHEDULES, needs=Right.READ, internal=True)
def schedules_warnings(process: Process) -> list[str]:
    """Say why no schedule or trigger will start, if none will."""
    return [] if process.is_app else ["It starts nothing until AutoClawd is running. Start it with: autoclawd"]


@action(
    SCHEDULES,
    needs=Right.CONFIGURE,
    chat=ChatOffer(ToolGroup.AUTOMATIONS, "Scheduling", "id summary next_at", without="files"),
    warnings=schedules_warnings,
)
def schedules_add(
    services: Services,
    schedules: Schedules,
    *,
    kind: Schedulable,
    target: Target,
    when: When,
    inputs: Inputs = None,
    context: EachRunsContext = None,
    project: EachRunsProject = None,
    files: Files = None,
    skip_missed: SkipMissed = False,
) -> Schedule:
    """Start a skill, a capability, a workflow or a routine at set times, while the app is running."""
    given = StartArguments(inputs=inputs, context=context, project=project, files=files)
    job = services.call(job_for, kind=kind, target=target, given=given)
    return schedules.add(job, when, skips_missed=skip_missed)


@action(SCHEDULES, needs=Right.READ)
def schedules_preview(*, when: When) -> list[datetime]:
    """Show the first times that these words would give."""
    from autoclawd.app.scheduler.times import times_after, to_come

    return list(islice(times_after(to_come(when), now()), SHOWN_TIMES))


@action(SCHEDULES, needs=Right.READ, chat=ChatOffer(ToolGroup.AUTOMATIONS, "Listing schedules"))
def schedules_list(schedules: Schedules) -> list[Schedule]:
    """List the schedules, with their next and last runs and what they missed."""
    return schedules.all()


@action(SCHEDULES, needs=Right.CONFIGURE)
def schedules_change(
    schedules: Schedules,
    *,
    id: str,
    when: When,
    skip_missed: SkipMissed = False,
) -> Schedule:
    """Give a schedule other times."""
    return schedules.change(id, when=when, skips_missed=skip_missed)


@action(SCHEDULES, needs=Right.CONFIGURE)
def schedules_pause(schedules: Schedules, *, id: str) -> Schedule:
    """Stop a schedule for now."""
    return schedules.change(id, is_paused=True)


@action(SCHEDULES, needs=Right.CONFIGURE)
def schedules_resume(schedules: Schedules, *, id: str) -> Schedule:
    """Let a paused schedule go on from now."""
    return schedules.change(id, is_paused=False)


@action(SCHEDULES, needs=Right.CONFIGURE)
def schedules_remove(schedules: Schedules, *, id: str) -> Schedule:
    """Remove a schedule. What it has started goes on."""
    return schedules.remove(id)
