"""The stand-up."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import HelpSection
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.meetings.values import StandUp

if TYPE_CHECKING:
    from autoclawd.app.features.meetings.stand_up import StandUpWriter

_SINCE = "As in 'Tuesday' or 'last week'. Otherwise the last working day."


@action(HelpSection.EVERYDAY, needs=Right.READ)
def standup(writer: StandUpWriter, *, since: Annotated[str | None, Field(description=_SINCE)] = None) -> StandUp:
    """Write your stand-up: what is finished, open and blocked, from tasks, meetings and your own commits."""
    from autoclawd.app.domain.times.periods import parse_period
    from autoclawd.app.features.meetings.stand_up import last_working_day

    start = parse_period(since, now()).since if since else last_working_day(now())
    if start is None:
        raise UserError("That time has no beginning. Give one like 'Tuesday' or 'last week'.")
    return writer.write(start, now())[0]
