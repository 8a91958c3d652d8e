"""Puts the parts of a phrase together: lists, ranges, and the bounds and exceptions of a series."""

import re
from dataclasses import replace
from datetime import time
from functools import reduce
from operator import or_

from autoclawd.app.domain.times.fields import CLOCK_FIELDS, DAY_FIELDS, DayPart, NotUnderstood, SpanEdge, TimeFields
from autoclawd.app.domain.times.grammar.clocks import with_half_of
from autoclawd.app.domain.times.grammar.rules import CORRECTION
from autoclawd.app.domain.times.grammar.terms import ALL_DAYS, END_OF_DAY
from autoclawd.app.domain.times.lengths import length_of
from autoclawd.app.domain.times.parts import TimePart

_BOUNDS = {"until": "until", "to": "until", "through": "until", "-": "until", "ending": "until"} | dict.fromkeys(
    ("starting", "beginning", "from"), "starting"
)


def joined(run: list[TimePart]) -> tuple[TimeFields, ...]:
    """One for each time in a list. Raises NotUnderstood if any part is unclear, or contradicts another."""
    if any(part.fields is None or part.text == "or" for part in run):
        raise NotUnderstood
    for place in reversed(range(1, len(run))):
        if re.fullmatch(CORRECTION, run[place].text):
            return _corrected(joined(run[:place]), joined(run[place + 1 :]))
    groups: list[list[TimeFields]] = [[]]
    bounds: dict[str, list[TimeFields]] = {"starting": [], "until": [], "except": []}
    current = groups[0]
    link = ""
    is_a_range = run[0].text == "between"
    repeats = any(part.has("every") for part in run)
    for part in run:
        assert part.fields is not None
        word = part.text.split()[0]
        if part.is_a_time:
            _check_link(link, part, current)
            is_listed = part.has("weekdays", "clock") and any(
                each.has(*part.fields.given.keys() - {"every"}) for each in current[-1:]
            )
            if is_listed and link in ("", ",") and current is groups[-1] and not part.has("day_part"):
                current = []
                groups.append(current)
            elif current is bounds["except"] and repeats and part.has(*CLOCK_FIELDS, "zone"):
                current = groups[-1]
            elif part.has("every", "times") and current is not groups[-1]:
                current = current if current is bounds["except"] else groups[-1]
            current.append(part.fields)
            link = ""
            continue
        link = part.text
        if "time" in link.split() and link not in ("some time", "any time"):
            current.append(TimeFields(from_now=length_of("0 minute")))
        elif "not" in link.split() or word == "except":
            current = bounds["except"]
        elif word in _BOUNDS and (current or repeats) and (word != "from" or repeats):
            current = bounds[_BOUNDS[word]]
        elif "and" in link.split() and is_a_range:
            current = bounds["until"]
        elif "and" in link.split() and current is groups[-1]:
            current = []
            groups.append(current)
    starting, until = (reduce(or_, bounds[name]) if bounds[name] else None for name in ("starting", "until"))
    shared = TimeFields(starting=starting, until=until)
    times = _completed([_with_edge_of_day(reduce(or_, group)) for group in groups if group])
    return tuple(_excepting(each | shared, bounds["except"]) for each in times)


def _corrected(first: tuple[TimeFields, ...], then: tuple[TimeFields, ...]) -> tuple[TimeFields, ...]:
    """ "Friday at three, no, four" keeps the day."""
    if len(first) > 1 or first[0].from_now:
        return then
    if first[0].has("which", "span", "month") and any(each.has(*DAY_FIELDS) and len(each.given) == 1 for each in then):
        # "Next Monday, no, Tuesday" may be this week's.
        raise NotUnderstood
    kept = first[0].only("day_part") if not then[0].has(*DAY_FIELDS, "day_part", "from_now") else TimeFields()
    return tuple(_completed_from(each, first[0]) | kept for each in then)


def _with_edge_of_day(fields: TimeFields) -> TimeFields:
    """ "Early tomorrow" and "late on Friday afternoon" are times of day."""
    if fields.edge is None or fields.has("span", "quarter") or not fields.has("days_ahead", "weekdays", "day"):
        return fields
    if part := fields.day_part:
        hours = {SpanEdge.START: -2, SpanEdge.MIDDLE: 0, SpanEdge.END: 2}[fields.edge]
        usual = min(max(part.usual.hour + hours, part.first_hour), 23)
        return replace(fields, edge=None, day_part=replace(part, usual=time(usual)))
    parts = {
        SpanEdge.START: DayPart(0, 12, time(8)),
        SpanEdge.MIDDLE: DayPart(10, 16, time(12)),
        SpanEdge.END: END_OF_DAY,
    }
    return replace(fields, edge=None, day_part=parts[fields.edge])


def _check_link(link: str, part: TimePart, earlier: list[TimeFields]) -> None:
    """ "The Monday after Christmas" is not the two of them put together."""
    if earlier and link.endswith(("after", "before")) and not part.has(*CLOCK_FIELDS):
        raise NotUnderstood


def _excepting(fields: TimeFields, exceptions: list[TimeFields]) -> TimeFields:
    """ "Friday, not Thursday" is Friday, and "every day except Sunday" is six days a week."""
    if not fields.every and any(each.given.keys() - fields.given.keys() for each in exceptions):
        raise NotUnderstood
    if not (exceptions and fields.every):
        return fields
    if fields.every not in ((1, "day"), (1, "week")):
        raise NotUnderstood
    days = set(fields.weekdays or ALL_DAYS)
    for each in exceptions:
        is_weekend = each.span is not None and each.span.unit == "weekend" and each.span.count is None
        if not is_weekend and (not each.weekdays or each.given.keys() - {"weekdays", "every"}):
            raise NotUnderstood
        days -= set(each.weekdays or (5, 6))
    if not days:
        raise NotUnderstood
    return replace(fields, every=(1, "week"), weekdays=tuple(sorted(days)))


def _completed(times: list[TimeFields]) -> list[TimeFields]:
    """In a list, each takes what it lacks from the others: "Monday and Thursday at nine"."""
    completed: list[TimeFields] = []
    for place, fields in enumerate(times):
        for other in (*reversed(times[:place]), *times[place + 1 :]):
            fields = _completed_from(fields, other)
        later = times[place + 1].clock if place + 1 < len(times) else None
        if fields.clock and later and not times[place + 1].has(*DAY_FIELDS):
            fields = replace(fields, clock=with_half_of(fields.clock, later))
        completed.append(fields)
    if not completed:
        raise NotUnderstood
    return joined_weekdays(completed)


def joined_weekdays(times: list[TimeFields]) -> list[TimeFields]:
    """ "Every Monday and Thursday" is one series."""
    series: list[TimeFields] = []
    for fields in times:
        last = series[-1] if series else None
        is_alike = last and replace(last, weekdays=None) == replace(fields, weekdays=None)
        if last and is_alike and last.every and last.weekdays and fields.weekdays and not fields.nth:
            fields = replace(series.pop(), weekdays=tuple(sorted({*last.weekdays, *fields.weekdays})))
        series.append(fields)
    return series


def _completed_from(fields: TimeFields, other: TimeFields) -> TimeFields:
    if fields.from_now and fields.from_now.is_on_the_clock:
        return fields
    names = ["zone", "times", "lasting"]
    if not fields.has("days_ahead", "from_now", "which"):
        names += ["every"]
    if not fields.has(*CLOCK_FIELDS):
        names += CLOCK_FIELDS
    if not fields.has(*DAY_FIELDS, "from_now"):
        names += [*DAY_FIELDS, *(["from_now"] if other.from_now and not other.from_now.is_on_the_clock else [])]
    elif fields.nth and other.nth:
        names += ["weekdays", "month", "year", "span"]
    elif fields.day and other.day:
        names += ["month", "year", "span"]
    elif fields.weekdays and other.weekdays and not fields.has("which", "span", "day"):
        names += ["span", "which"]
    return fields | other.only(*(name for name in names if not fields.has(name)))
