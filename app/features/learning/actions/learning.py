"""Learn mode: record a chore, read its story, have it built, and review what was built."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import as_title
from autoclawd.app.features.learning.values import CapabilityDraft, ChoreRecording, Habit
from autoclawd.app.features.workflows.values.workflows import Workflow, WorkflowSource, WorkflowStep, WorkflowStepKind
from autoclawd.app.registry import action


@action(needs=Right.CONFIGURE)
def learn_start(
    context: Context,
    name: Annotated[str, Field(description="What the chore is.")] = "",
    habit: Annotated[str | None, Field(description="The id of the habit that this records.")] = None,
) -> ChoreRecording:
    """Record a chore. The screen is read meanwhile, even if that is switched off."""
    context.require_app()
    name = as_title(checked_text(name, "The name")) if name.strip() else ""
    if habit:
        context.learning().habits.settle(habit)
    return context.learning().recorder.start(name)


@action(needs=Right.CONFIGURE)
def learn_stop(context: Context) -> ChoreRecording:
    """Stop recording."""
    if stopped := context.learning().recorder.stop():
        return stopped
    raise UserError("Nothing is being recorded. To begin: autoclawd learn start")


@action(needs=Right.READ)
def learn_list(context: Context) -> list[ChoreRecording]:
    """List the recordings, newest first."""
    return context.learning().store.newest()


@action(needs=Right.READ)
def learn_show(context: Context, id: str) -> ChoreRecording:
    """Show a recording's steps and story."""
    return context.learning().store.get(id)


@action(needs=Right.CONFIGURE)
def learn_remove_step(context: Context, id: str, step: str) -> ChoreRecording:
    """Take a step out of a recording, with what was said during it."""
    return context.learning().builder.remove_step(id, step)


@action(needs=Right.CONFIGURE)
def learn_tell(
    context: Context, id: str, plain: Annotated[bool, Field(description="Do without the local model.")] = False
) -> ChoreRecording:
    """Turn a recording into a timed story, stopping it first. Nothing is sent to Claude Code yet."""
    learning = context.learning()
    learning.recorder.stop(id)
    told = learning.builder.tell(id, is_plain=plain)
    return told if context.is_app else learning.builder.settled(id)


@action(needs=Right.CONFIGURE)
def learn_build(
    context: Context, id: str, story: Annotated[str | None, Field(description="Sent in place of its own.")] = None
) -> ChoreRecording:
    """Send a recording's story to Claude Code, which writes skills and triggers for you to review."""
    begun = context.learning().builder.build(id, story)
    return begun if context.is_app else context.learning().builder.settled(id)


@action(needs=Right.READ)
def learn_review(context: Context, id: str) -> CapabilityDraft:
    """Show the steps, triggers, grants and skills that were built from a recording."""
    return context.learning().builder.draft(id)


@action(needs=Right.CONFIGURE)
def learn_accept(context: Context, id: str) -> Capability:
    """Add what was built to the library, and allow it its grants."""
    return context.learning().builder.accept(id)


@action(needs=Right.CONFIGURE)
def learn_workflow(context: Context, id: str) -> Workflow:
    """Make a workflow of what was learned from a recording, with a run for each step."""
    if (slug := context.learning().store.get(id).capability) is None:
        raise UserError(f"Nothing has been learned from that recording yet. Review it: autoclawd learn review {id}")
    learned = context.capabilities().library.capability(slug)
    steps = (
        WorkflowStep(kind=WorkflowStepKind.SKILL, target=each.skill, name=each.name, instructions=each.description)
        for each in learned.steps
        if each.skill
    )
    workflow = Workflow(
        name=learned.name,
        description=learned.description,
        emoji=learned.emoji,
        source=WorkflowSource.LEARNED,
        steps=tuple(steps),
    )
    return context.workflows().library.save(workflow)


@action(needs=Right.CONFIGURE)
def learn_remove(context: Context, id: str) -> None:
    """Delete a recording. What was learned from it stays."""
    context.learning().recorder.stop(id)
    context.learning().builder.remove(id)


@action(needs=Right.READ)
def learn_habits(context: Context) -> list[Habit]:
    """List the sequences of apps and sites that recur over days."""
    return context.learning().habits.current(now())


@action(needs=Right.CONFIGURE)
def learn_decline(context: Context, habit: str) -> None:
    """Never offer this habit again."""
    context.learning().habits.settle(habit)
