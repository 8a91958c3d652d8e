"""The patterns and readers that several kinds of rule share."""

import re
from collections.abc import Callable
from datetime import time

from autoclawd.app.domain.times.fields import ClockTime, DayPart, NotUnderstood, SpanEdge, TimeFields
from autoclawd.app.domain.times.lengths import UNIT
from autoclawd.app.domain.times.words import MONTHS, WEEKDAYS

Reader = Callable[[re.Match[str]], TimeFields | None]

WORKING_DAYS = (0, 1, 2, 3, 4)
WEEKEND = (5, 6)
ALL_DAYS = tuple(range(7))
END_OF_DAY = DayPart(16, 24, time(17))
LUNCH = DayPart(11, 14, time(12))
PARTS = {
    "morning": DayPart(0, 12, time(9)),
    "afternoon": DayPart(12, 18, time(15)),
    "evening": DayPart(17, 24, time(18)),
    "night": DayPart(18, 30, time(20)),
}

EDGES = dict.fromkeys(("start", "beginning", "early"), SpanEdge.START) | {
    "mid": SpanEdge.MIDDLE,
    "middle": SpanEdge.MIDDLE,
}

WEEKDAY = "|".join(WEEKDAYS)
MONTH = "|".join(MONTHS)
PART = "|".join(PARTS)
TH = "(?:st|nd|rd|th)"

NOT_A_CLOCK = rf"(?! (?:[ap]m|oclock|{UNIT})\b)"

KIND_OF_DAY = r"(?:(?:working|business|work|week) ?day)"


def clock_of(hour: str, minute: str | None = None, half: str | None = None) -> ClockTime:
    if hour in ("noon", "midnight"):
        return ClockTime(12 if hour == "noon" else 24, int(minute or 0), is_certain=True)
    hours = int(hour)
    minutes = int(minute or 0)
    if hours > 24 or minutes > 59 or (half == "a" and hours > 12) or (half == "p" and not hours):
        raise NotUnderstood
    if half and hours > 12 and minute is None:
        raise NotUnderstood
    if half:
        return ClockTime(hours % 12 + 12 * (half == "p"), minutes, is_certain=True)
    return ClockTime(hours, minutes, is_certain=hours > 12 or hour.startswith("0"))


def date_of(found: re.Match[str]) -> TimeFields:
    said = found.groupdict()
    month = said["month"]
    day = said.get("day")
    year = said.get("year")
    return TimeFields(
        month=int(month) if month.isdigit() else MONTHS.index(month) + 1,
        day=int(day) if day else None,
        year=int(year.replace(" ", "")) if year else None,
    )


def weekdays_of(words: str) -> tuple[int, ...]:
    named = [WEEKDAYS.index(name) for name in re.findall(WEEKDAY, words)]
    if len(named) == 2:
        return tuple(sorted((named[0] + n) % 7 for n in range((named[1] - named[0]) % 7 + 1)))
    if named:
        return tuple(named)
    if "weekend" in words:
        return WEEKEND
    return ALL_DAYS if words == "day" else WORKING_DAYS


def unclear(_: re.Match[str]) -> TimeFields:
    raise NotUnderstood


def always(fields: TimeFields) -> Reader:
    return lambda _: fields


NOTHING = always(TimeFields())
