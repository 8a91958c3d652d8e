"""Rules for what comes again: "every other Friday", "weekly"."""

import re

from autoclawd.app.domain.times.fields import NotUnderstood, TimeFields
from autoclawd.app.domain.times.grammar.terms import (
    KIND_OF_DAY,
    MONTH,
    NOT_A_CLOCK,
    PART,
    PARTS,
    TH,
    WEEKDAY,
    Reader,
    always,
    date_of,
    unclear,
    weekdays_of,
)
from autoclawd.app.domain.times.lengths import LENGTH, UNIT, length_of

_UNIT_OF_ADVERB = {
    "hourly": "hour",
    "daily": "day",
    "everyday": "day",
    "weekly": "week",
    "fortnightly": "fortnight",
} | {
    "monthly": "month",
    "quarterly": "quarter",
    "yearly": "year",
    "annually": "year",
}

_EVERY = r"(?:once )?every (?:single )?(?:(?P<other>other|alternate|2nd) |(?P<count>\d{1,3})(?:st|nd|rd|th)? )?"


def _interval(found: re.Match[str], unit: str) -> tuple[int, str]:
    said = found.groupdict()
    count = 2 if said.get("other") else int(said.get("count") or 1)
    if not count:
        raise NotUnderstood
    factor, unit = {"fortnight": (2, "week"), "quarter": (3, "month")}.get(unit, (1, unit))
    return count * factor, unit


def _every_weekday(found: re.Match[str]) -> TimeFields:
    # "Every second Tuesday" is fortnightly to some, and monthly to others.
    if found["count"] or found["other"] == "2nd":
        raise NotUnderstood
    return TimeFields(every=_interval(found, "week"), weekdays=weekdays_of(found["days"]))


def _every_length(found: re.Match[str]) -> TimeFields:
    length = length_of(found[1])
    if length.is_rough or length.working_days or length.seconds % 60 or not length.span:
        raise NotUnderstood
    if length.is_on_the_clock:
        return TimeFields(every=(int(length.span.total_seconds() // 60), "minute"))
    return TimeFields(
        every=(length.months, "month") if length.months and not length.days else (length.span.days, "day")
    )


REPEATS: dict[str, Reader] = {
    f"{_EVERY}(?P<unit>minute|hour|day|week|fortnight|month|quarter|year)": lambda found: TimeFields(
        every=_interval(found, found["unit"])
    ),
    f"every ({LENGTH})": _every_length,
    "once (?:a|an|per) (hour|day|week|fortnight|month|quarter|year)": lambda found: TimeFields(
        every=_interval(found, found[1])
    ),
    f"{_EVERY}(?P<days>(?:{WEEKDAY})s?(?: (?:to|through|-) (?:{WEEKDAY}))?|weekends?|{KIND_OF_DAY}s?)": _every_weekday,
    f"{_EVERY}(?P<part>{PART})": lambda found: TimeFields(every=_interval(found, "day"), day_part=PARTS[found["part"]]),
    rf"every (?P<month>{MONTH})(?: (?:the )?(?P<day>\d\d?){TH}?{NOT_A_CLOCK})?": lambda found: (
        date_of(found) | TimeFields(every=(1, "year"))
    ),
    rf"every (\d\d?){TH}(?= of\b| at\b| and\b| [.,]|$)": lambda found: TimeFields(
        day=int(found[1]), every=(1, "month")
    ),
    rf"(?:twice|thrice|\d+ times) (?:(?:a|an|per|every) {UNIT}|{'|'.join(_UNIT_OF_ADVERB)})": unclear,
    "bi ?(?:weekly|monthly)": unclear,
    f"(?:{WEEKDAY}) (?:through|-) (?:{WEEKDAY})|monday to friday": lambda found: TimeFields(
        weekdays=weekdays_of(found[0])
    ),
}

ADVERBS: dict[str, Reader] = {
    "|".join(_UNIT_OF_ADVERB): lambda found: TimeFields(every=_interval(found, _UNIT_OF_ADVERB[found[0]])),
    "nightly": always(TimeFields(every=(1, "day"), day_part=PARTS["night"])),
    f"(?:{WEEKDAY}|weekend|weekday|workday)s|weekday": lambda found: TimeFields(
        every=(1, "week"), weekdays=weekdays_of(found[0])
    ),
    f"(?:{WEEKDAY}) ({PART})s": lambda found: TimeFields(
        every=(1, "week"), weekdays=weekdays_of(found[0]), day_part=PARTS[found[1]]
    ),
}
