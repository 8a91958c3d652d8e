"""How often a guest may ask, judged by when the messages were sent, so that a backlog is treated no differently."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from autoclawd.app.features.whatsapp.values import MessageOutcome

WINDOW = timedelta(minutes=1)
_RAN = (MessageOutcome.STARTED, MessageOutcome.DONE, MessageOutcome.FAILED)

Attempt = tuple[str, MessageOutcome, datetime]


def held_back(
    attempts: Sequence[Attempt], at: datetime, command: str, *, per_minute: int, cooldown_seconds: float
) -> tuple[MessageOutcome, str] | None:
    """With what to tell them. They are told once, or a flood would be answered by a flood."""
    recent = [outcome for _, outcome, when in attempts if at - when < WINDOW]
    if sum(outcome is not MessageOutcome.LIMITED for outcome in recent) >= per_minute:
        return (
            MessageOutcome.LIMITED,
            "" if MessageOutcome.LIMITED in recent else "That is too many at once. Wait a minute.",
        )
    same = [(outcome, when) for name, outcome, when in attempts if name == command]
    ran = [when for outcome, when in same if outcome in _RAN]
    if cooldown_seconds and ran and (left := cooldown_seconds - (at - ran[-1]).total_seconds()) > 0:
        is_told = same[-1][0] is MessageOutcome.COOLING
        return MessageOutcome.COOLING, "" if is_told else f"Wait {math.ceil(left)} s before using {command} again."
    return None
