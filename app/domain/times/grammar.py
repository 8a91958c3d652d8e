"""The parts of which a time phrase is made. Each rule reads words as `words` spells them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import time
from enum import Enum, auto
from functools import cache

from autoclawd.app.domain.times.fields import Clock, DayPart, Edge, NotUnderstood, Span, TimeFields
from autoclawd.app.domain.times.lengths import LENGTH, UNIT, length_of
from autoclawd.app.domain.times.words import MONTHS, WEEKDAYS
from autoclawd.app.domain.times.zones import ABBREVIATIONS, zone_named


class Role(Enum):
    """What a part needs around it to be about time."""

    SURE = auto()
    # A number, which is an hour after "at".
    HOUR = auto()
    # "May", "the third", "morning": a time after a preposition, or beside another part.
    LOOSE = auto()
    # "Weekly", "Mondays": a time unless a noun follows.
    ADVERB = auto()
    # A zone, or "sharp": only after another part.
    TRAILING = auto()
    # "At", "on", "around".
    LEAD = auto()
    # "And", "or", "to", a comma.
    JOIN = auto()
    # A word of time that no rule reads. It spoils the phrase that it touches.
    STRAY = auto()


Reader = Callable[[re.Match[str]], TimeFields | None]


@dataclass(frozen=True)
class Rule:
    """`read` gives None if the words are not this part after all, and raises ValueError if they make no sense."""

    role: Role
    pattern: re.Pattern[str]
    read: Reader


WORKING_DAYS, WEEKEND, ALL_DAYS = (0, 1, 2, 3, 4), (5, 6), tuple(range(7))
END_OF_DAY = DayPart(16, 24, time(17))
_PARTS = {
    "morning": DayPart(0, 12, time(9)),
    "afternoon": DayPart(12, 18, time(15)),
    "evening": DayPart(17, 24, time(18)),
    "night": DayPart(18, 30, time(20)),
}
_NARROW_PARTS = {
    "(?:1th thing|(?:the )?(?:start|beginning) of (?:the )?(?:work ?)?day)": DayPart(5, 10, time(9)),
    "(?:before work|(?:at|over|after|during) breakfast|breakfast time)": DayPart(5, 10, time(8)),
    "early (?:in the )?morning": DayPart(0, 9, time(7)),
    "mid ?morning": DayPart(9, 12, time(10, 30)),
    "(?:late (?:in the )?morning|before lunch(?: ?time)?)": DayPart(9, 13, time(11, 30)),
    "(?:lunch ?time|(?:at|by|over|during|around|until) (?:my )?lunch(?: break| ?time)?)": DayPart(11, 14, time(12)),
    "(?:after lunch(?: ?time)?|early (?:in the )?afternoon)": DayPart(12, 16, time(13, 30)),
    "mid ?afternoon": DayPart(14, 17, time(15)),
    "late (?:in the )?afternoon": DayPart(15, 19, time(16, 30)),
    "(?:(?:the )?(?:end|close) of (?:the )?(?:(?:work|working|business) ?)?(?:day|business|play)|eod|cob)": END_OF_DAY,
    "(?:after work|early (?:in the )?evening|before (?:dinner|supper))": DayPart(17, 21, time(18)),
    "(?:(?:dinner|supper) ?time|(?:at|by|over|during) (?:dinner|supper))": DayPart(17, 22, time(19)),
    "after (?:dinner|supper)": DayPart(19, 24, time(20)),
    "(?:bed ?time|before bed|late (?:in the )?evening|late (?:at )?night|last thing)": DayPart(21, 27, time(22)),
}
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
_ADVERBS = {"hourly": "hour", "daily": "day", "everyday": "day", "weekly": "week", "fortnightly": "fortnight"} | {
    "monthly": "month",
    "quarterly": "quarter",
    "yearly": "year",
    "annually": "year",
}
_WHICH = {"last": -1, "past": -1, "previous": -1, "next": 1, "following": 1}
_EDGES = dict.fromkeys(("start", "beginning", "early"), Edge.START) | {"mid": Edge.MIDDLE, "middle": Edge.MIDDLE}

_WEEKDAY, _MONTH, _PART = "|".join(WEEKDAYS), "|".join(MONTHS), "|".join(_PARTS)
_TH = "(?:st|nd|rd|th)"
_YEAR = r"(?:(?: ,| of)? (?P<year>(?:19|20)\d\d|20 [1-9]\d)(?! [ap]m))?"
_NOT_A_CLOCK = rf"(?! (?:[ap]m|oclock|{UNIT})\b)"
_THIS = r"(?P<which>(?:this |the )?(?:coming|upcoming|past|next|last)|this|current|the current|(?:the )?previous)"
_SPAN = "(?P<unit>weekend|week|month|quarter|year)"
_KIND_OF_DAY = r"(?:(?:working|business|work|week) ?day)"
_OF_A_MONTH = rf" (?:of|in|every) (?:\w+ ){{0,2}}(?:month|quarter|year|{_MONTH})\b"
_HOUR = r"(?P<hour>\d\d?)(?:(?:[:.]| | - | : )(?P<minute>\d\d)(?::\d\d)?)?"
_HALF = r"(?: (?P<half>[ap])m)"
_ANY_CLOCK = r"(?:\d\d?(?:[:. ]\d\d)?(?: oclock)?(?: [ap]m)?|noon|midnight)"
_EVERY = r"(?:once )?every (?:single )?(?:(?P<other>other|alternate|2nd) |(?P<count>\d{1,3})(?:st|nd|rd|th)? )?"


def _which(found: re.Match[str]) -> int:
    return _WHICH.get(found["which"].split()[-1], 0)


def _clock(hour: str, minute: str | None = None, half: str | None = None) -> Clock:
    if hour in ("noon", "midnight"):
        return Clock(12 if hour == "noon" else 24, int(minute or 0), is_certain=True)
    hours, minutes = int(hour), int(minute or 0)
    if hours > 24 or minutes > 59 or (half == "a" and hours > 12) or (half == "p" and not hours):
        raise NotUnderstood
    if half and hours > 12 and minute is None:
        raise NotUnderstood
    if half:
        return Clock(hours % 12 + 12 * (half == "p"), minutes, is_certain=True)
    return Clock(hours, minutes, is_certain=hours > 12 or hour.startswith("0"))


def _on_the_clock(found: re.Match[str]) -> TimeFields:
    said = found.groupdict()
    return TimeFields(clock=_clock(said["hour"], said.get("minute"), said.get("half")))


def _past_or_to(found: re.Match[str]) -> TimeFields | None:
    amount = found["amount"].removeprefix("a ")
    minutes = {"half": 30, "quarter": 15}.get(amount) or int(amount.split()[0])
    if amount.isdigit() and found["way"] != "past" and minutes not in (5, 10, 20, 25):
        return None
    clock = _clock(found["hour"], str(minutes), found["half"])
    sign = 1 if found["way"] in (None, "past", "after") else -1
    return TimeFields(clock=Clock(clock.hour, sign * minutes, clock.is_certain))


def with_half_of(clock: Clock, later: Clock) -> Clock:
    """In "from 8 to 10 pm", the eight is in the evening too."""
    if clock.is_certain or not later.is_certain or clock.hour % 12 > later.hour % 12:
        return clock
    return Clock(clock.hour % 12 + 12 * (later.hour >= 12), clock.minute, is_certain=True)


def _between(found: re.Match[str]) -> TimeFields:
    pattern = r"(\d+|noon|midnight)(?:[:. ](\d\d))?(?: oclock)?(?: ([ap])m)?"
    first, last = (_clock(*re.findall(pattern, found[name])[0]) for name in ("first", "last"))
    return TimeFields(clock=with_half_of(first, last), until=TimeFields(clock=last))


def _date(found: re.Match[str]) -> TimeFields:
    said = found.groupdict()
    month, day, year = said["month"], said.get("day"), said.get("year")
    return TimeFields(
        month=int(month) if month.isdigit() else MONTHS.index(month) + 1,
        day=int(day) if day else None,
        year=int(year.replace(" ", "")) if year else None,
    )


def _iso_moment(found: re.Match[str]) -> TimeFields:
    return _date(found) | TimeFields(clock=_clock(found["hour"].zfill(2), found["minute"]))


def _slashed(found: re.Match[str]) -> TimeFields:
    """3/4 is in March in some countries and in April in others."""
    month, day = sorted((int(found[1]), int(found[2])))
    if day <= 12 and day != month:
        raise NotUnderstood
    return TimeFields(
        month=month,
        day=day,
        year=int(found[3].rjust(4, "0").replace("00", "20", len(found[3]) == 2)) if found[3] else None,
    )


def _weekdays(words: str) -> tuple[int, ...]:
    named = [WEEKDAYS.index(name) for name in re.findall(_WEEKDAY, words)]
    if len(named) == 2:
        return tuple(sorted((named[0] + n) % 7 for n in range((named[1] - named[0]) % 7 + 1)))
    return tuple(named) or (WEEKEND if "weekend" in words else ALL_DAYS if words == "day" else WORKING_DAYS)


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
    return TimeFields(every=_interval(found, "week"), weekdays=_weekdays(found["days"]))


def _every_length(found: re.Match[str]) -> TimeFields:
    length = length_of(found[1])
    if length.is_rough or length.working_days or length.seconds % 60 or not length.span:
        raise NotUnderstood
    if length.is_on_the_clock:
        return TimeFields(every=(int(length.span.total_seconds() // 60), "minute"))
    return TimeFields(
        every=(length.months, "month") if length.months and not length.days else (length.span.days, "day")
    )


def _nth(found: re.Match[str]) -> TimeFields:
    nth = -1 if found["nth"] == "last" else int(found["nth"][:-2])
    return TimeFields(nth=nth, weekdays=_weekdays(found["days"]), every=(1, "month") if found["every"] else None)


def _offset_zone(found: re.Match[str]) -> TimeFields:
    if int(found[2]) > 14:
        raise NotUnderstood
    return TimeFields(zone=f"UTC{'+' if found[1] in ('+', 'plus') else '-'}{found[2]:0>2}:{found[3] or '00'}")


def _place_zone(found: re.Match[str]) -> TimeFields | None:
    return TimeFields(zone=zone) if (zone := zone_named(found[1])) else None


def _unclear(_: re.Match[str]) -> TimeFields:
    raise NotUnderstood


def _always(fields: TimeFields) -> Reader:
    return lambda _: fields


_NOTHING = _always(TimeFields())

_DAYS: dict[str, Reader] = {
    "today|later today|(?:the )?rest of today": _always(TimeFields(days_ahead=0)),
    "tomorrow": _always(TimeFields(days_ahead=1)),
    "yesterday": _always(TimeFields(days_ahead=-1)),
    "(?:the )?day after tomorrow": _always(TimeFields(days_ahead=2)),
    "(?:the )?day before yesterday": _always(TimeFields(days_ahead=-2)),
    "tonight": _always(TimeFields(days_ahead=0, day_part=_PARTS["night"])),
    "last night": _always(TimeFields(days_ahead=-1, day_part=_PARTS["night"])),
    f"this ({_PART})": lambda found: TimeFields(days_ahead=0, day_part=_PARTS[found[1]]),
    f"(?:in|during) the ({_PART})|at (night)": lambda found: TimeFields(day_part=_PARTS[found[1] or found[2]]),
    _WEEKDAY: lambda found: TimeFields(weekdays=_weekdays(found[0])),
    f"{_THIS} (?:{_WEEKDAY})(?!{_OF_A_MONTH})": lambda found: TimeFields(
        weekdays=_weekdays(found[0]), which=_which(found)
    ),
    f"(?:the )?(?:{_WEEKDAY}) after next(?! week)": lambda found: TimeFields(weekdays=_weekdays(found[0]), which=2),
    f"(?:{_WEEKDAY}) (week|fortnight)": lambda found: TimeFields(
        weekdays=_weekdays(found[0]), shift=length_of(found[1])
    ),
    f"(?:the )?next {_KIND_OF_DAY}": _always(TimeFields(from_now=length_of("working day"))),
    rf"(?:the |(?P<every>every ))?(?P<nth>[1-5]{_TH}|last) (?P<days>{_WEEKDAY}|day|{_KIND_OF_DAY})"
    rf"(?={_OF_A_MONTH})": _nth,
    f"{_THIS} {_SPAN}(?! of)": lambda found: TimeFields(span=Span(found["unit"], _which(found))),
    f"(?:the )?{_SPAN} (after next|before last)": lambda found: TimeFields(
        span=Span(found["unit"], 2 if "next" in found[2] else -2)
    ),
    f"(?:the )?(start|beginning|middle|end) of(?: the)? {_SPAN}(?! (?:after next|before last))": lambda found: (
        TimeFields(edge=_EDGES.get(found[1], Edge.END), span=Span(found["unit"]))
    ),
    f"(?:the )?(start|beginning|middle|end|early|mid|late)(?: of| in)?"
    rf"(?= (?:this|next|last|every|the \w+ after|{_MONTH}|20\d\d)\b)(?! this (?:{_PART}))": lambda found: TimeFields(
        edge=_EDGES.get(found[1], Edge.END)
    ),
    "(week|month|quarter|year) end": lambda found: TimeFields(edge=Edge.END, span=Span(found[1])),
    "eo([wmqy])": lambda found: TimeFields(
        edge=Edge.END, span=Span({"w": "week", "m": "month", "q": "quarter", "y": "year"}[found[1]])
    ),
    "mid ?(week|month)": lambda found: TimeFields(edge=Edge.MIDDLE, span=Span(found[1])),
    "of (?:the|a) (month|quarter|year)": lambda found: TimeFields(span=Span(found[1])),
    rf"(?P<month>{_MONTH}) (?:the )?(?P<day>\d\d?){_TH}?{_NOT_A_CLOCK}{_YEAR}": _date,
    rf"(?:the )?(?P<day>\d\d?){_TH}? (?:(?:day )?of )?(?P<month>{_MONTH})(?! \d\d?{_TH}){_YEAR}": _date,
    rf"(?P<month>{_MONTH})(?: ,| of)? (?P<year>(?:19|20)\d\d)": _date,
    f"{_THIS} (?P<month>{_MONTH})(?! \\d\\d?{_TH}?\\b)": lambda found: _date(found) | TimeFields(which=_which(found)),
    r"(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)": _date,
    r"(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)(?: at)? (?P<hour>\d\d?):(?P<minute>\d\d)(?! [ap]m)": _iso_moment,
    r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})": _slashed,
}
_CLOCKS: dict[str, Reader] = {
    f"{_HOUR}(?: oclock)?{_HALF}": _on_the_clock,
    rf"(?P<hour>\d\d?)(?P<minute>\d\d){_HALF}": _on_the_clock,
    f"{_HOUR} oclock": _on_the_clock,
    rf"{_HOUR}(?= (?:in the|this) (?:{_PART})| at night)": _on_the_clock,
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?": _on_the_clock,
    "(?:12(?::00)? (?:oclock )?|high )?(?P<hour>noon|midnight)": _on_the_clock,
    rf"(?P<amount>half|(?:a )?quarter|\d\d?(?: minute)?) (?P<way>past|after|to|before|until|of)"
    rf" (?P<hour>1[0-2]|[1-9]|noon|midnight)(?: oclock)?{_HALF}?(?! {UNIT}\b)": _past_or_to,
    rf"(?P<amount>half)(?P<way>x)? (?P<hour>1[0-2]|[1-9]){_HALF}?(?! {UNIT}\b)": _past_or_to,
    rf"(?:from|between) (?P<first>{_ANY_CLOCK}) (?:to|until|and|-) (?P<last>{_ANY_CLOCK})"
    rf"(?! (?:{UNIT}|{_MONTH})\b)": _between,
    rf"(?P<first>{_ANY_CLOCK}) (?:-|to|until) (?P<last>\d\d?(?:[:.]\d\d(?: [ap]m)?| [ap]m))": _between,
    "(?:at )?(?:the )?top of the hour": _unclear,
    **{pattern: _always(TimeFields(day_part=part)) for pattern, part in _NARROW_PARTS.items()},
}
_ROUGHLY = "(?:(?:about|around|roughly|like|approximately|exactly|just|another) )?"
_LENGTHS: dict[str, Reader] = {
    rf"(?:in|within|after) {_ROUGHLY}({LENGTH})(?: 's| ')?(?: time| from now)?(?! (?:ago|from|before|after)\b)": (
        lambda found: TimeFields(from_now=length_of(found[1]))
    ),
    rf"(?:in|within|over) the next ({LENGTH}|hour|half hour)": lambda found: TimeFields(from_now=length_of(found[1])),
    "within the (hour)": lambda found: TimeFields(from_now=length_of(found[1])),
    rf"({LENGTH}) (?:from (?:right )?now|hence)": lambda found: TimeFields(from_now=length_of(found[1])),
    rf"({LENGTH}) (?:or so )?(?:ago|back)": lambda found: TimeFields(from_now=-length_of(found[1])),
    rf"({LENGTH}|the (?:day|week)) (from|after|before)": lambda found: TimeFields(
        shift=-length_of(found[1]) if found[2] == "before" else length_of(found[1])
    ),
    rf"((?:a|\d) (?:week|fortnight))(?: on)?(?= (?:today|tomorrow|{_WEEKDAY})\b)": lambda found: TimeFields(
        shift=length_of(found[1])
    ),
    rf"for {_ROUGHLY}(?:the next )?({LENGTH})(?! (?:ago|from|before|after)\b)": lambda found: TimeFields(
        lasting=length_of(found[1])
    ),
    rf"for the next ({UNIT})": lambda found: TimeFields(lasting=length_of(found[1])),
    rf"(?:the )?(?:last|past|previous) ({LENGTH})": lambda found: TimeFields(lately=length_of(found[1])),
    rf"(?:the last|(?:the )?past|last(?= hour| minute)) ({UNIT})(?! of)": lambda found: TimeFields(
        lately=length_of(found[1])
    ),
}
_REPEATS: dict[str, Reader] = {
    f"{_EVERY}(?P<unit>minute|hour|day|week|fortnight|month|quarter|year)": lambda found: TimeFields(
        every=_interval(found, found["unit"])
    ),
    f"every ({LENGTH})": _every_length,
    "once (?:a|an|per) (hour|day|week|fortnight|month|quarter|year)": lambda found: TimeFields(
        every=_interval(found, found[1])
    ),
    f"{_EVERY}(?P<days>(?:{_WEEKDAY})s?(?: (?:to|through|-) (?:{_WEEKDAY}))?"
    f"|weekends?|{_KIND_OF_DAY}s?)": _every_weekday,
    f"{_EVERY}(?P<part>{_PART})": lambda found: TimeFields(
        every=_interval(found, "day"), day_part=_PARTS[found["part"]]
    ),
    rf"every (?P<month>{_MONTH})(?: (?:the )?(?P<day>\d\d?){_TH}?{_NOT_A_CLOCK})?": lambda found: (
        _date(found) | TimeFields(every=(1, "year"))
    ),
    rf"every (\d\d?){_TH}(?= of\b| at\b|$)": lambda found: TimeFields(day=int(found[1]), every=(1, "month")),
    rf"(?:twice|thrice|\d+ times) (?:(?:a|an|per|every) {UNIT}|{'|'.join(_ADVERBS)})|bi ?(?:weekly|monthly)": _unclear,
    f"(?:{_WEEKDAY}) (?:through|-) (?:{_WEEKDAY})|monday to friday": lambda found: TimeFields(
        weekdays=_weekdays(found[0])
    ),
}
_VAGUE = (
    r"later(?: on)?|soon|shortly|someday|some day|at some point|in a (?:little |short )?(?:bit|while|moment|sec)"
    r"|1 of these day|in the (?:spring|summer|autumn|fall|winter)|(?:this|next) (?:spring|summer|autumn|fall|winter)"
    r"|(?:at|by|before|after) (?:sunrise|sunset|dawn|dusk|dark)|every (?:so often|now and (?:then|again))"
    r"|(?:this|next) sprint|(?:the )?end of (?:the|this|next) sprint"
)
_LOOSE: dict[str, Reader] = {
    rf"(?:the )?(\d\d?){_TH}": lambda found: TimeFields(day=int(found[1])),
    f"(?P<month>{_MONTH})": _date,
    r"(?:19|20)\d\d": lambda found: TimeFields(year=int(found[0])),
    r"(\d\d?)/(\d\d?)(?:/(\d\d))?": _slashed,
    f"(?:the )?({_PART})s?": lambda found: TimeFields(day_part=_PARTS[found[1]]),
    "(?:the )?weekend": _always(TimeFields(span=Span("weekend"))),
    **{pattern: _always(fields) for pattern, fields in _HOLIDAYS.items()},
}
_ADVERB: dict[str, Reader] = {
    "|".join(_ADVERBS): lambda found: TimeFields(every=_interval(found, _ADVERBS[found[0]])),
    "nightly": _always(TimeFields(every=(1, "day"), day_part=_PARTS["night"])),
    f"(?:{_WEEKDAY}|weekend|weekday|workday)s|weekday": lambda found: TimeFields(
        every=(1, "week"), weekdays=_weekdays(found[0])
    ),
    f"(?:{_WEEKDAY}) ({_PART})s": lambda found: TimeFields(
        every=(1, "week"), weekdays=_weekdays(found[0]), day_part=_PARTS[found[1]]
    ),
    _VAGUE: _unclear,
}
_HOURS: dict[str, Reader] = {
    f"{_HOUR}(?! {UNIT}\\b)": _on_the_clock,
    r"(?P<hour>\d\d?)(?P<minute>\d\d)(?: hour)?": _on_the_clock,
    r"(?P<hour>0\d|1\d|2[0-3]) hundred(?: hour)?": _on_the_clock,
}
_TRAILING: dict[str, Reader] = {
    "|".join(ABBREVIATIONS): lambda found: TimeFields(zone=ABBREVIATIONS[found[0]]),
    r"(?:utc|gmt) (\+|-|plus|minus) (\d\d?)(?::([0-5]\d))?": _offset_zone,
    **{rf"(?:in )?((?:[a-z]+ ){{{count}}}[a-z]+) time(?: zone)?": _place_zone for count in range(3)},
    "sharp|ish|- ish|or so|on the dot|exactly|at the latest|latest|(?:my|our|local) time|o clock": _NOTHING,
    "on the hour": _always(TimeFields(clock=Clock(0, is_certain=True))),
    r"(?:for )?(\d{1,3}) (?:times|occurrences)": lambda found: TimeFields(times=int(found[1])),
    r"(?!(?:on|in|next|this|that|the|a|any|some|every|to|about) )[a-z]+ time": _unclear,
}
_LEAD = (
    r"(?:due )?(?:at|on|by|before|for)|due|no later than|in|of|from|since|after|during|over|within|until|between|around"
    r"|about|roughly|approximately|like|say|maybe|some ?time|any ?time|once|(?:later|earlier)(?: on)?(?= t| in)"
    r"|(?:starting|beginning)(?: on| from| in| at)?|(?:just|right) (?:before|after)|ending(?: on)?|(?:at )?this time"
    r"|(?:at )?(?:the )?same time"
)
_STRAY = rf"{LENGTH}|(?:the )?{UNIT}|every|other|next|following|half|quarter|past|early|late|[ap]m|oclock|ago|twice"


@cache
def rules() -> list[Rule]:
    """The longest match wins, and of equals the first."""
    tables = (
        *((Role.SURE, table) for table in (_LENGTHS, _DAYS, _CLOCKS, _REPEATS)),
        (Role.LEAD, {_LEAD: _NOTHING}),
        (Role.ADVERB, _ADVERB),
        (Role.LOOSE, _LOOSE),
        (Role.HOUR, _HOURS),
        (Role.TRAILING, _TRAILING),
        (Role.JOIN, {", and|and(?: again| then| also)?|or|,|to|through|-|(?:but )?not|except(?: for)?": _NOTHING}),
        (Role.STRAY, {_STRAY: _unclear}),
    )
    return [
        Rule(role, re.compile(rf"(?:{pattern})(?![^ ])"), read)
        for role, table in tables
        for pattern, read in table.items()
    ]
