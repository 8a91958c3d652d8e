"""Rules for days, weeks, months and holidays."""

import re
from datetime import datetime

from autoclawd.app.domain.times.fields import CalendarSpan, ClockTime, NotUnderstood, SpanEdge, TimeFields
from autoclawd.app.domain.times.grammar.terms import (
    EDGES,
    KIND_OF_DAY,
    LUNCH,
    MONTH,
    NOT_A_CLOCK,
    PART,
    PARTS,
    TH,
    WEEKDAY,
    Reader,
    always,
    clock_of,
    date_of,
    weekdays_of,
)
from autoclawd.app.domain.times.lengths import length_of

_HOLIDAYS = {
    "(?:christmas|xmas) eve": TimeFields(month=12, day=24),
    "(?:christmas|xmas)(?: day)?": TimeFields(month=12, day=25),
    "boxing day": TimeFields(month=12, day=26),
    "new year(?: 's)? eve": TimeFields(month=12, day=31),
    "new year(?: 's(?: day)?| day)": TimeFields(month=1, day=1),
    "valentine(?:s| 's)(?: day)?": TimeFields(month=2, day=14),
    "(?:st|saint)(?: \\.)? patrick(?:s| 's) day": TimeFields(month=3, day=17),
    "halloween": TimeFields(month=10, day=31),
    "thanksgiving(?: day)?": TimeFields(month=11, nth=4, weekdays=(3,)),
    "good friday": TimeFields(days_after_easter=-2),
    "easter(?: sunday)?": TimeFields(days_after_easter=0),
    "easter monday": TimeFields(days_after_easter=1),
}

_WHICH = {"last": -1, "past": -1, "previous": -1, "next": 1, "following": 1}

_YEAR = r"(?:(?: ,| of)? (?P<year>(?:19|20)\d\d|20 [1-9]\d)(?! [ap]m))?"

_THIS = r"(?P<which>(?:this |the )?(?:coming|upcoming|past|next|last|current|previous|following)|this)"
_SPAN = "(?P<unit>weekend|week|month|quarter|year)"

_OF_A_MONTH = rf" (?:of|in|every) (?:\w+ ){{0,2}}(?:month|quarter|year|{MONTH})\b"
_WITH_EDGES = (
    rf"this|last|every|(?:the )?(?:next|coming|following|current|\w+ after|[1-4]{TH} quarter)|q[1-4]|20\d\d"
    rf"|today|tonight|tomorrow|yesterday|{WEEKDAY}|{MONTH}"
)


def _which(found: re.Match[str]) -> int:
    word = found["which"].split()[-1]
    # The coming week is next week, but the coming Friday may be in this one.
    is_to_come = word.endswith("coming") and found.groupdict().get("unit") not in (None, "weekend")
    return _WHICH.get(word, int(is_to_come))


def _iso_moment(found: re.Match[str]) -> TimeFields:
    return date_of(found) | TimeFields(clock=clock_of(found["hour"].zfill(2), found["minute"]))


def _timestamp(found: re.Match[str]) -> TimeFields:
    at = datetime.fromisoformat(found[0].upper())
    zone = f"UTC{f'{at:%z}'[:3]}:{f'{at:%z}'[3:5]}" if at.tzinfo else None
    return TimeFields(year=at.year, month=at.month, day=at.day, clock=ClockTime(at.hour, at.minute, True), zone=zone)


def _slashed(found: re.Match[str]) -> TimeFields:
    """3/4 is in March in some countries and in April in others."""
    month, day = sorted((int(found[1]), int(found[2])))
    if day <= 12 and day != month:
        raise NotUnderstood
    year = f"20{found[3]}" if len(found[3]) == 2 else found[3]
    return TimeFields(month=month, day=day, year=int(year) if year else None)


def _nth(found: re.Match[str]) -> TimeFields:
    nth = -1 if found["nth"] == "last" else int(found["nth"][:-2])
    every = (1, "month") if found["every"] else None
    if found["days"] == "week":
        return TimeFields(week_of_month=nth, every=every)
    return TimeFields(nth=nth, weekdays=weekdays_of(found["days"].replace("weekend", "saturday")), every=every)


DAYS: dict[str, Reader] = {
    "today|later today|(?:the )?rest of today": always(TimeFields(days_ahead=0)),
    "tomorrow": always(TimeFields(days_ahead=1)),
    "yesterday": always(TimeFields(days_ahead=-1)),
    "(?:the )?day after tomorrow": always(TimeFields(days_ahead=2)),
    "(?:the )?day before yesterday": always(TimeFields(days_ahead=-2)),
    "tonight": always(TimeFields(days_ahead=0, day_part=PARTS["night"])),
    "last night": always(TimeFields(days_ahead=-1, day_part=PARTS["night"])),
    f"this ({PART})": lambda found: TimeFields(days_ahead=0, day_part=PARTS[found[1]]),
    f"(?:in|during) the ({PART})|at (night)": lambda found: TimeFields(day_part=PARTS[found[1] or found[2]]),
    WEEKDAY: lambda found: TimeFields(weekdays=weekdays_of(found[0])),
    f"{_THIS} (?:{WEEKDAY})(?!{_OF_A_MONTH})": lambda found: TimeFields(
        weekdays=weekdays_of(found[0]), which=_which(found)
    ),
    f"(?:the )?(?:{WEEKDAY}) after next(?! week)": lambda found: TimeFields(weekdays=weekdays_of(found[0]), which=2),
    f"(?:{WEEKDAY}) (week|fortnight)": lambda found: TimeFields(
        weekdays=weekdays_of(found[0]), shift=length_of(found[1])
    ),
    f"(?:the )?next {KIND_OF_DAY}": always(TimeFields(from_now=length_of("working day"))),
    rf"(?:the |(?P<every>every ))?(?P<nth>[1-5]{TH}|last) (?P<days>{WEEKDAY}|weekend|week|day|{KIND_OF_DAY})s?"
    rf"(?={_OF_A_MONTH})": _nth,
    f"{_THIS} {_SPAN}(?! of)": lambda found: TimeFields(span=CalendarSpan(found["unit"], _which(found))),
    f"(?:the )?{_SPAN} (after next|before last)": lambda found: TimeFields(
        span=CalendarSpan(found["unit"], 2 if "next" in found[2] else -2)
    ),
    f"(?:the )?(start|beginning|middle|end) of(?: the)? {_SPAN}(?! (?:after next|before last))": lambda found: (
        TimeFields(edge=EDGES.get(found[1], SpanEdge.END), span=CalendarSpan(found["unit"]))
    ),
    f"(?:the )?(early|mid|late|(?:start|beginning|middle|end)(?= of))(?: of| in| on)?"
    rf"(?= (?:{_WITH_EDGES})\b)": lambda found: TimeFields(edge=EDGES.get(found[1], SpanEdge.END)),
    "(?:the )?(week|month|quarter|year)(?: 's)? end": lambda found: TimeFields(
        edge=SpanEdge.END, span=CalendarSpan(found[1])
    ),
    "(?:the )?rest of (?:the|this) (week|month)": lambda found: TimeFields(span=CalendarSpan(found[1], 0)),
    f"(?:the )?([1-4]){TH} quarter(?! of the)": lambda found: TimeFields(quarter=int(found[1])),
    rf"(\d\d?) (?:{WEEKDAY})s from (?:now|today)": lambda found: TimeFields(
        weekdays=weekdays_of(found[0]), shift=length_of(f"{int(found[1]) - 1} week")
    ),
    "(?:the )?eo([wmqy])": lambda found: TimeFields(
        edge=SpanEdge.END, span=CalendarSpan({"w": "week", "m": "month", "q": "quarter", "y": "year"}[found[1]])
    ),
    "mid ?(week|month)": lambda found: TimeFields(edge=SpanEdge.MIDDLE, span=CalendarSpan(found[1])),
    "of (?:the|a) (month|quarter|year)": lambda found: TimeFields(span=CalendarSpan(found[1])),
    rf"(?P<month>{MONTH}) (?:the )?(?P<day>\d\d?){TH}?{NOT_A_CLOCK}{_YEAR}": date_of,
    rf"(?:the )?(?P<day>\d\d?){TH}? (?:(?:day )?of |\. )?(?P<month>{MONTH})(?! \d\d?{TH}){_YEAR}": date_of,
    rf"(?P<month>{MONTH})(?: ,| of)? (?P<year>(?:19|20)\d\d)": date_of,
    f"{_THIS} (?P<month>{MONTH})(?! \\d\\d?{TH}?\\b)": lambda found: date_of(found) | TimeFields(which=_which(found)),
    r"(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)": date_of,
    r"(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)(?: at)? (?P<hour>\d\d?):(?P<minute>\d\d)(?! [ap]m)": _iso_moment,
    r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})": _slashed,
    r"(\d\d?)/(\d\d?)/(\d\d)": _slashed,
    r"\d{4}-\d\d-\d\dt\S+": _timestamp,
}

LOOSE: dict[str, Reader] = {
    rf"(?:the )?(\d\d?){TH}(?: day)?": lambda found: TimeFields(day=int(found[1])),
    r"(?<=on |by )the (\d\d?)(?! \d| [ap]m| oclock)": lambda found: TimeFields(day=int(found[1])),
    f"(?P<month>{MONTH})": date_of,
    r"(?:19|20)\d\d": lambda found: TimeFields(year=int(found[0])),
    r"(\d\d?)/(\d\d?)()": _slashed,
    "q([1-4])": lambda found: TimeFields(quarter=int(found[1])),
    "lunch": always(TimeFields(day_part=LUNCH)),
    f"(?:the )?({PART})s?": lambda found: TimeFields(day_part=PARTS[found[1]]),
    "(?:the )?weekend": always(TimeFields(span=CalendarSpan("weekend"))),
    **{pattern: always(fields) for pattern, fields in _HOLIDAYS.items()},
}
