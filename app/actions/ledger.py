"""What was spent, what left the machine, and how much was finished with no click."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.spending import OutboundRequest, SpendingReport, UnattendedCounts
from autoclawd.app.registry import action

Days = Annotated[int, Field(ge=1, le=3650, description="This many local days, ending with today.")]


@action(needs=Right.READ)
def spending_show(context: Context, days: Days = 30) -> SpendingReport:
    """Show what was spent, by day, project and task."""
    return context.ledger.report(days)


@action(needs=Right.READ)
def spending_sent(context: Context, days: Days = 30) -> list[OutboundRequest]:
    """List everything that left this machine, newest first."""
    return context.ledger.departures(days)


@action(needs=Right.READ)
def tasks_unattended(context: Context) -> UnattendedCounts:
    """Count the finished tasks, and those of them that needed no click before review."""
    return context.workshop.runs.unattended()
