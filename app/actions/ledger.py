"""What was spent, what left the machine, and how much was finished with no click."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.actions.tasks import TASKS
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.spending import OutboundRequest, SpendingReport, UnattendedCounts

if TYPE_CHECKING:
    from autoclawd.app.ledger import Ledger
    from autoclawd.app.storage.runs import RunStore

SPENDING = CommandGroup("spending", HelpSection.SETUP, "What was spent, and what left this machine.")

Days = Annotated[int, Field(ge=1, le=3650, description="This many local days, ending with today.")]


@action(
    SPENDING, needs=Right.READ, chat=ChatOffer(ToolGroup.STATS, "Adding up spending", "today total_usd days projects")
)
def spending_show(ledger: Ledger, *, days: Days = 30) -> SpendingReport:
    """Show what was spent, by day, project and task."""
    return ledger.report(days)


@action(SPENDING, needs=Right.READ)
def spending_sent(ledger: Ledger, *, days: Days = 30) -> list[OutboundRequest]:
    """List everything that left this machine, newest first."""
    return ledger.departures(days)


@action(TASKS, needs=Right.READ, chat=ChatOffer(ToolGroup.STATS, "Counting finished tasks", is_ours=True))
def tasks_unattended(runs: RunStore) -> UnattendedCounts:
    """Count the finished tasks, and those of them that needed no click before review."""
    return runs.unattended()
