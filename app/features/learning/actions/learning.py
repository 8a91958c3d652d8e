"""Learn mode: record a chore, read its story, have it built, and review what was built."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.skills import SkillSlot
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import as_title
from autoclawd.app.features.learning.values import CapabilityDraft, ChoreRecording, Habit
from autoclawd.app.features.workflows.values.workflows import Workflow, WorkflowSource, WorkflowStep, WorkflowStepKind
from autoclawd.app.services import Process

if TYPE_CHECKING:
    from autoclawd.app.capabilities.library import SkillLibrary
    from autoclawd.app.features.learning.builder import CapabilityBuilder
    from autoclawd.app.features.learning.habits import HabitFinder
    from autoclawd.app.features.learning.recorder import ChoreRecorder
    from autoclawd.app.features.webapps.storage.webapps import RoutineStore
    from autoclawd.app.features.workflows.library import WorkflowLibrary

LEARN = CommandGroup("learn", HelpSection.AUTOMATION, "Record a chore, and have a capability built from it.")


@action(LEARN, needs=Right.CONFIGURE)
def learn_start(
    process: Process,
    habits: HabitFinder,
    recorder: ChoreRecorder,
    *,
    name: Annotated[str, Field(description="What the chore is.")] = "",
    habit: Annotated[str | None, Field(description="The id of the habit that this records.")] = None,
) -> ChoreRecording:
    """Record a chore. The screen is read meanwhile, even if that is switched off."""
    process.require_app()
    name = as_title(checked_text(name, "The name")) if name.strip() else ""
    if habit:
        habits.settle(habit)
    return recorder.start(name)


@action(LEARN, needs=Right.CONFIGURE)
def learn_stop(recorder: ChoreRecorder) -> ChoreRecording:
    """Stop recording."""
    if stopped := recorder.stop():
        return stopped
    raise UserError("Nothing is being recorded. To begin: autoclawd learn start")


@action(LEARN, needs=Right.READ)
def learn_list(recorder: ChoreRecorder) -> list[ChoreRecording]:
    """List the recordings, newest first."""
    return recorder.store.newest()


@action(LEARN, needs=Right.READ)
def learn_show(recorder: ChoreRecorder, *, id: str) -> ChoreRecording:
    """Show a recording's steps and story."""
    return recorder.store.get(id)


@action(LEARN, needs=Right.CONFIGURE)
def learn_remove_step(builder: CapabilityBuilder, *, id: str, step: str) -> ChoreRecording:
    """Take a step out of a recording, with what was said during it."""
    return builder.remove_step(id, step)


@action(LEARN, needs=Right.CONFIGURE)
def learn_tell(
    recorder: ChoreRecorder,
    builder: CapabilityBuilder,
    process: Process,
    *,
    id: str,
    plain: Annotated[bool, Field(description="Do without the local model.")] = False,
) -> ChoreRecording:
    """Turn a recording into a timed story, stopping it first. Nothing is sent to Claude Code yet."""
    recorder.stop(id)
    told = builder.tell(id, is_plain=plain)
    return told if process.is_app else builder.settled(id)


@action(LEARN, needs=Right.CONFIGURE)
def learn_build(
    builder: CapabilityBuilder,
    process: Process,
    *,
    id: str,
    story: Annotated[str | None, Field(description="Sent in place of its own.")] = None,
) -> ChoreRecording:
    """Send a recording's story to Claude Code, which writes skills and triggers for you to review."""
    begun = builder.build(id, story)
    return begun if process.is_app else builder.settled(id)


@action(LEARN, needs=Right.READ)
def learn_review(builder: CapabilityBuilder, *, id: str) -> CapabilityDraft:
    """Show what was built from a recording, what it would be allowed, and what it cannot do."""
    return builder.draft(id)


@action(LEARN, needs=Right.CONFIGURE)
def learn_accept(builder: CapabilityBuilder, *, id: str) -> Capability:
    """Add what was built to the library, and allow it its grants and its routines."""
    return builder.accept(id)


@action(LEARN, needs=Right.CONFIGURE)
def learn_workflow(
    recorder: ChoreRecorder, library: SkillLibrary, routines: RoutineStore, workflows: WorkflowLibrary, *, id: str
) -> Workflow:
    """Make a workflow of what was learned from a recording, with a run for each step."""
    if (slug := recorder.store.get(id).capability) is None:
        raise UserError(f"Nothing has been learned from that recording yet. Review it: autoclawd learn review {id}")
    learned = library.capability(slug)
    steps = []
    slots: dict[str, SkillSlot] = {}
    for each in learned.steps:
        if each.skill:
            steps.append(
                WorkflowStep(
                    kind=WorkflowStepKind.SKILL, target=each.skill, name=each.name, instructions=each.description
                )
            )
        elif each.routine:
            routine = routines.get(each.routine)
            names = {name: re.sub(r"\W", "_", name) for name in routine.inputs}
            # The taught values are no defaults: forgetting does not reach the file of workflows.
            slots |= {slot: SkillSlot(slot, is_required=True) for slot in names.values()}
            inputs = {name: "{{" + slot + "}}" for name, slot in names.items()}
            steps.append(WorkflowStep(kind=WorkflowStepKind.ROUTINE, target=routine.id, name=each.name, inputs=inputs))
    workflow = Workflow(
        name=learned.name,
        description=learned.description,
        emoji=learned.emoji,
        source=WorkflowSource.LEARNED,
        inputs=tuple(slots.values()),
        steps=tuple(steps),
    )
    return workflows.save(workflow)


@action(LEARN, needs=Right.CONFIGURE)
def learn_remove(recorder: ChoreRecorder, builder: CapabilityBuilder, *, id: str) -> None:
    """Delete a recording. What was learned from it stays."""
    recorder.stop(id)
    builder.remove(id)


@action(LEARN, needs=Right.READ)
def learn_habits(habits: HabitFinder) -> list[Habit]:
    """List the sequences of apps and sites that recur over days."""
    return habits.current(now())


@action(LEARN, needs=Right.CONFIGURE)
def learn_decline(habits: HabitFinder, *, habit: str) -> None:
    """Never offer this habit again."""
    habits.settle(habit)
