"""What a time phrase says, before it is placed in the past or the future."""

from dataclasses import dataclass, replace
from datetime import time
from enum import StrEnum
from typing import Any

from autoclawd.app.domain.times.lengths import Length


class NotUnderstood(ValueError):
    """The words contradict each other, or leave out something that only the speaker knows."""


class SpanEdge(StrEnum):
    """The part of a week, a month or a year that a phrase such as "the end of May" means."""

    START = "start"
    MIDDLE = "middle"
    END = "end"


@dataclass(frozen=True)
class ClockTime:
    """A time of day. Unless it `is_certain`, it may be twelve hours later. `minute` is negative in "ten to four"."""

    hour: int
    minute: int = 0
    is_certain: bool = False


@dataclass(frozen=True)
class DayPart:
    """A stretch of the day in hours, which may end after midnight, and when a reminder for it fires."""

    first_hour: int
    last_hour: int
    usual: time


@dataclass(frozen=True)
class CalendarSpan:
    """A week, weekend, month, quarter or year, counted from the present one. "The month" has no count."""

    unit: str
    count: int | None = None


@dataclass(frozen=True, kw_only=True)
class TimeFields:
    """Each field is None unless the words gave it."""

    days_ahead: int | None = None
    weekdays: tuple[int, ...] | None = None
    # Of a weekday or a month: -1 for "last", 0 for "this", 1 for "next", and 2 for "after next".
    which: int | None = None
    # "The first Monday" is 1, and "the last day" -1.
    nth: int | None = None
    week_of_month: int | None = None
    day: int | None = None
    month: int | None = None
    quarter: int | None = None
    year: int | None = None
    days_after_easter: int | None = None
    span: CalendarSpan | None = None
    edge: SpanEdge | None = None
    # "In two days" and "two days ago" count from now, and "two days before" from what follows it.
    from_now: Length | None = None
    shift: Length | None = None
    # "For two days", and "the last two days".
    lasting: Length | None = None
    lately: Length | None = None
    clock: ClockTime | None = None
    # "At half past", with no hour.
    minute_of_hour: int | None = None
    day_part: DayPart | None = None
    zone: str | None = None
    every: tuple[int, str] | None = None
    times: int | None = None
    starting: "TimeFields | None" = None
    until: "TimeFields | None" = None

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def has(self, *names: str) -> bool:
        return not self.given.keys().isdisjoint(names)

    def only(self, *names: str) -> "TimeFields":
        return TimeFields(**{name: value for name, value in self.given.items() if name in names})

    def __or__(self, other: "TimeFields") -> "TimeFields":
        mine = self.given
        theirs = other.given
        if self.every and other.every and (1, "day") in (self.every, other.every) and self.weekdays != other.weekdays:
            # "Every morning on weekdays"
            mine["every"] = theirs["every"] = max(self.every, other.every, key=lambda every: every != (1, "day"))
        elif self.every and other.every and (1, "week") in (self.every, other.every):
            # "Every two weeks on Mondays", and "every hour on weekdays"
            mine["every"] = theirs["every"] = max(self.every, other.every, key=lambda every: every != (1, "week"))
        if self.day_part and other.day_part:
            # "First thing in the morning", and "tonight after dinner"
            narrow, wide = sorted((self.day_part, other.day_part), key=lambda part: part.last_hour - part.first_hour)
            if narrow.first_hour < wide.last_hour and wide.first_hour < narrow.last_hour:
                mine["day_part"] = theirs["day_part"] = narrow
        if any(mine.get(name, value) != value for name, value in theirs.items()):
            raise NotUnderstood
        return replace(self, **theirs)


CALENDAR_FIELDS = ("nth", "week_of_month", "day", "month", "quarter", "year", "days_after_easter")
DAY_FIELDS = (*CALENDAR_FIELDS, "days_ahead", "weekdays", "which", "span", "edge")
CLOCK_FIELDS = ("clock", "day_part")
