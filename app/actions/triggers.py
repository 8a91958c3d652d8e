"""Starting things when a file arrives in a folder, or when a webhook is called. Only the owner sets these up."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.actions.recipes import EachRunsContext, EachRunsProject, Inputs, Target
from autoclawd.app.actions.schedules import schedules_warnings
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.schedules import Schedulable, StartArguments
from autoclawd.app.domain.triggers import Trigger

if TYPE_CHECKING:
    from autoclawd.app.capabilities.starting.triggers import TriggerRunner

TRIGGERS = CommandGroup("triggers", HelpSection.AUTOMATION, "Start things when a file arrives, or by a webhook.")

Grant = Annotated[bool, Field(description="Let it start this version unasked. Until then it starts nothing.")]


@action(TRIGGERS, needs=Right.CONFIGURE, warnings=schedules_warnings)
def triggers_folder(
    triggers: TriggerRunner,
    *,
    kind: Schedulable,
    target: Target,
    folder: Path,
    pattern: Annotated[str, Field(max_length=200, description="Only files with such a name, as in *.pdf.")] = "*",
    inputs: Inputs = None,
    context: EachRunsContext = None,
    project: EachRunsProject = None,
    grant: Grant = False,
) -> Trigger:
    """Start a skill, a capability, a workflow or a routine on each file that arrives in a folder."""
    given = StartArguments(inputs=inputs, context=context, project=project)
    return triggers.add(kind, target, given, folder=folder, pattern=pattern, grant=grant)


@action(TRIGGERS, needs=Right.CONFIGURE, warnings=schedules_warnings)
def triggers_webhook(
    triggers: TriggerRunner,
    *,
    kind: Schedulable,
    target: Target,
    inputs: Inputs = None,
    context: EachRunsContext = None,
    project: EachRunsProject = None,
    grant: Grant = False,
) -> Trigger:
    """Make a local webhook that starts a skill, a capability, a workflow or a routine. Its token is shown once."""
    given = StartArguments(inputs=inputs, context=context, project=project)
    return triggers.add(kind, target, given, grant=grant)


@action(TRIGGERS, needs=Right.READ)
def triggers_list(triggers: TriggerRunner) -> list[Trigger]:
    """List the watched folders and the webhooks, with what each last started."""
    return triggers.all()


@action(TRIGGERS, needs=Right.CONFIGURE)
def triggers_grant(triggers: TriggerRunner, *, id: str) -> Trigger:
    """Let a trigger start its target unasked, until that is edited."""
    return triggers.grant(id)


@action(TRIGGERS, needs=Right.CONFIGURE)
def triggers_revoke(triggers: TriggerRunner, *, id: str) -> Trigger:
    """Stop a trigger until it is granted again."""
    return triggers.revoke(id)


@action(TRIGGERS, needs=Right.CONFIGURE)
def triggers_token(triggers: TriggerRunner, *, id: str) -> Trigger:
    """Give a webhook a new token. The old one stops working."""
    return triggers.new_token(id)


@action(TRIGGERS, needs=Right.CONFIGURE)
def triggers_remove(triggers: TriggerRunner, *, id: str) -> None:
    """Remove a trigger. What it has started goes on."""
    triggers.remove(id)
