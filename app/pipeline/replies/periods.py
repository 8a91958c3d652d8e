"""The stretch of time that a question asks about."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from autoclawd.app.domain.times.periods import find_coming_period, find_period

# Elsewhere "my week" and "the afternoon" are no times, but in a question about oneself they are this one.
_MINE = re.compile(r"\b(?:my|our|the) (?=(?:morning|afternoon|evening|weekend|week|month|year)\b)", re.IGNORECASE)
_MY_DAY = re.compile(r"\b(?:my|our|the) day\b", re.IGNORECASE)
_LONG_AGO = timedelta(days=3650)


@dataclass(frozen=True)
class AskedPeriod:
    """`until` is not included. `rest` is the question without the words that name the period."""

    since: datetime
    until: datetime
    rest: str


def past(text: str, now: datetime) -> AskedPeriod | None:
    period = find_period(text, now) or find_period(_with_times_named(text), now)
    return AskedPeriod(period.since or now - _LONG_AGO, period.until or now, period.rest) if period else None


def last_day(text: str, now: datetime) -> date | None:
    """Of the coming days that the text names."""
    period = find_coming_period(text, now) or find_coming_period(_with_times_named(text), now)
    return (period.until - timedelta(seconds=1)).date() if period and period.until else None


def _with_times_named(text: str) -> str:
    return _MY_DAY.sub("today", _MINE.sub("this ", text))
