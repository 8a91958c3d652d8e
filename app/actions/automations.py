"""Finding something to start, of whatever kind."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.actions.recipes import Limit
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, HelpSection, ToolGroup
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.domain.starting import Automation

if TYPE_CHECKING:
    from autoclawd.app.capabilities.starting.starters import Starters

DESCRIPTION_CHARACTERS = 160


@action(
    HelpSection.AUTOMATION,
    needs=Right.READ,
    tool="search_automations",
    chat=ChatOffer(ToolGroup.AUTOMATIONS, "Searching automations", "kind id name description inputs"),
)
def automations(
    starters: Starters,
    *,
    query: Annotated[str, Field(description="A few words. Without them, all are listed.")] = "",
    kind: Schedulable | None = None,
    limit: Limit = 200,
) -> list[Automation]:
    """Search all skills, capabilities, workflows and routines, best first, for the id with which one is started."""
    from autoclawd.app.memory.topics import best_matches

    found = starters.of(kind).automations() if kind else starters.automations()
    if query.strip():
        found = best_matches(found, query, lambda each: f"{each.id} {each.name}", lambda each: each.description)
    return [replace(each, description=each.description[:DESCRIPTION_CHARACTERS]) for each in found[:limit]]
