"""Rules for times of day and their zones."""

import re
from datetime import time

from autoclawd.app.domain.times.fields import ClockTime, DayPart, NotUnderstood, SpanEdge, TimeFields
from autoclawd.app.domain.times.grammar.terms import (
    EDGES,
    END_OF_DAY,
    LUNCH,
    MONTH,
    NOTHING,
    PART,
    PARTS,
    TH,
    Reader,
    always,
    clock_of,
    unclear,
)
from autoclawd.app.domain.times.lengths import UNIT
from autoclawd.app.domain.times.zones import ABBREVIATIONS, zone_named

_HALVES = {"a": PARTS["morning"], "p": DayPart(12, 24, time(15))}
_NARROW_PARTS = {
    f"1{TH} thing|(?:the )?(?:start|beginning) of (?:the )?(?:work ?)?day": DayPart(5, 10, time(9)),
    "(?:before work|(?:at|over|after|during) breakfast|breakfast time)": DayPart(5, 10, time(8)),
    "early (?:in the )?morning": DayPart(0, 9, time(7)),
    "mid ?morning": DayPart(9, 12, time(10, 30)),
    "(?:late (?:in the )?morning|before lunch(?: ?time)?)": DayPart(9, 13, time(11, 30)),
    "(?:lunch ?time|(?:at|by|over|during|around|until) (?:my )?lunch(?: break| ?time)?)": LUNCH,
    "(?:after lunch(?: ?time)?|early (?:in the )?afternoon)": DayPart(12, 16, time(13, 30)),
    "mid ?afternoon": DayPart(14, 17, time(15)),
    "late (?:in the )?afternoon": DayPart(15, 19, time(16, 30)),
    "(?:the )?(?:end|close) of (?:the )?(?:(?:work|working|business) ?)?(?:day|business|play)": END_OF_DAY,
    "eod|cob|last thing": END_OF_DAY,
    "(?:after work|early (?:in the )?evening|before (?:dinner|supper))": DayPart(17, 21, time(18)),
    "(?:(?:dinner|supper) ?time|(?:at|by|over|during) (?:dinner|supper))": DayPart(17, 22, time(19)),
    "after (?:dinner|supper)": DayPart(19, 24, time(20)),
    "bed ?time|before bed|late (?:in the )?evening|late (?:at )?night|last thing at night": DayPart(21, 27, time(22)),
}

_HOUR = r"(?P<hour>\d\d?)(?:(?:[:.]| : | - (?!1[0-2])| )(?P<minute>\d\d)(?::\d\d)?)?"
_HALF = r"(?: (?P<half>[ap])m)"
_ANY_CLOCK = r"(?:\d\d?(?:[:. ]\d\d)?(?: oclock)?(?: [ap]m)?|noon|midnight)"


def _on_the_clock(found: re.Match[str]) -> TimeFields:
    said = found.groupdict()
    return TimeFields(clock=clock_of(said["hour"], said.get("minute"), said.get("half")))


def _past_or_to(found: re.Match[str]) -> TimeFields | None:
    # "Half nine" is half past.
    amount = found["amount"].removeprefix("a ")
    way = found.groupdict().get("way", "past")
    minutes = {"half": 30, "quarter": 15, "3 quarter": 45}.get(amount) or int(amount.split()[0])
    if amount.isdigit() and way != "past" and found["hour"].isdigit() and minutes not in (5, 10, 20, 25):
        return None
    clock = clock_of(found["hour"], str(minutes), found["half"])
    sign = 1 if way in ("past", "after") else -1
    return TimeFields(clock=ClockTime(clock.hour, sign * minutes, clock.is_certain))


def _of_the_hour(found: re.Match[str]) -> TimeFields:
    minutes = {"half": 30, "quarter": 15}.get(found[1].removeprefix("a ")) or int(found[1])
    return TimeFields(minute_of_hour=clock_of("0", str(minutes if found[2] == "past" else 60 - minutes)).minute)


def with_half_of(clock: ClockTime, later: ClockTime) -> ClockTime:
    """In "from 8 to 10 pm", the eight is in the evening too."""
    if clock.is_certain or not later.is_certain or clock.hour % 12 > later.hour % 12:
        return clock
    return ClockTime(clock.hour % 12 + 12 * (later.hour >= 12), clock.minute, is_certain=True)


def _between(found: re.Match[str]) -> TimeFields:
    pattern = r"(\d+|noon|midnight)(?:[:. ](\d\d))?(?: oclock)?(?: ([ap])m)?"
    first, last = (clock_of(*re.findall(pattern, found[name])[0]) for name in ("first", "last"))
    return TimeFields(clock=with_half_of(first, last), until=TimeFields(clock=last))


def _offset_zone(found: re.Match[str]) -> TimeFields:
    if int(found[2]) > 14:
        raise NotUnderstood
    return TimeFields(zone=f"UTC{'+' if found[1] in ('+', 'plus') else '-'}{found[2]:0>2}:{found[3] or '00'}")


def _place_zone(found: re.Match[str]) -> TimeFields | None:
    zone = zone_named(found[1])
    return TimeFields(zone=zone) if zone else None


CLOCKS: dict[str, Reader] = {
    f"{_HOUR}(?: oclock)?{_HALF}": _on_the_clock,
    rf"(?P<hour>\d\d?)(?P<minute>\d\d){_HALF}": _on_the_clock,
    f"{_HOUR} oclock": _on_the_clock,
    rf"{_HOUR}(?= (?:in the|this) (?:{PART})| at night)": _on_the_clock,
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?": _on_the_clock,
    "(?:12(?::00)? (?:oclock )?|high )?(?P<hour>noon|midnight)": _on_the_clock,
    rf"(?P<amount>half|(?:a |3 )?quarter|\d\d?(?: minute)?) (?P<way>past|after|to|before|until|of)"
    rf" (?P<hour>1[0-2]|[1-9]|noon|midnight)(?: oclock)?{_HALF}?(?! {UNIT}\b)": _past_or_to,
    rf"(?P<amount>half) (?P<hour>1[0-2]|[1-9]){_HALF}?(?! {UNIT}\b)": _past_or_to,
    rf"(?:from|between) (?P<first>{_ANY_CLOCK}) (?:to|until|and|-) (?P<last>{_ANY_CLOCK})"
    rf"(?! (?:of )?(?:{UNIT}|{MONTH})\b)": _between,
    rf"(?P<first>{_ANY_CLOCK}) (?:-|to|until) (?P<last>\d\d?(?:[:.]\d\d(?: [ap]m)?| [ap]m))": _between,
    "mid (day|night)": lambda found: TimeFields(clock=clock_of("noon" if found[1] == "day" else "midnight")),
    "(?:the )?top of the hour": always(TimeFields(minute_of_hour=0)),
    r"(half|(?:a )?quarter|(?<=at )\d\d?) (past|to(?= [.,!?]| to |$))": _of_the_hour,
    **{pattern: always(TimeFields(day_part=part)) for pattern, part in _NARROW_PARTS.items()},
}

HOURS: dict[str, Reader] = {
    f"{_HOUR}(?! {UNIT}\\b)": _on_the_clock,
    r"(?P<hour>\d\d?)(?P<minute>\d\d)(?: hour)?": _on_the_clock,
}
TRAILING: dict[str, Reader] = {
    "|".join(ABBREVIATIONS): lambda found: TimeFields(zone=ABBREVIATIONS[found[0]]),
    r"(?:utc|gmt) (\+|-|plus|minus) (\d\d?)(?::([0-5]\d))?": _offset_zone,
    **{rf"(?:in )?((?:[a-z]+ ){{{count}}}[a-z]+) (?:time(?: zone)?|timezone)": _place_zone for count in range(3)},
    "sharp|ish|- ish|or so|on the dot|exactly|at the latest|latest|(?:my|our|local) time|o clock": NOTHING,
    "(?:in the )?([ap])m": lambda found: TimeFields(day_part=_HALVES[found[1]]),
    "on the hour": always(TimeFields(minute_of_hour=0)),
    "at the (start|beginning|end)(?! of)": lambda found: TimeFields(edge=EDGES.get(found[1], SpanEdge.END)),
    r"(?:for )?(\d{1,3}) (?:times|occurrences)": lambda found: TimeFields(times=int(found[1])),
    r"(?!(?:on|in|next|this|that|the|a|any|some|every|to|about) )[a-z]+ time": unclear,
}
