"""Periods: time phrases as stretches of the past, for search, or of the future, for what is due."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.times.days import dates_from, day_to_come, days_of_span, hours_into_day, is_on_the_calendar
from autoclawd.app.domain.times.fields import (
    CLOCK_FIELDS,
    DAY_FIELDS,
    CalendarSpan,
    NotUnderstood,
    SpanEdge,
    TimeFields,
)
from autoclawd.app.domain.times.lengths import Length
from autoclawd.app.domain.times.phrases import TimePhrase, find_times, whole_phrase
from autoclawd.app.domain.times.zones import moment_at, wall_clock

LONGEST_TYPED = 200
# How far off "at three" may be, and "six hours ago".
NEAR_A_CLOCK = timedelta(minutes=45)
NEAR_HOURS_AGO = timedelta(hours=1)
_DAY = timedelta(1)
_COUNT = r"(\d{1,2}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|forty|fifty)"
_UNIT = "(minute|hour|day|week)"
_LOOSE = {
    r"(?:just now|(?:a few )?moments ago|(?<!half )(?<!of )a (?:moment|second|minute) ago)": "in the last 5 minutes",
    r"a (?:little|short) while (?:ago|back)": "in the last 2 hours",
    rf"an? {_UNIT} or (two|three) ago": r"from \2 \1s ago to 1 \1 ago",
    rf"(?:between )?{_COUNT}(?: or | to | and ){_COUNT} {_UNIT}s ago": r"from \2 \3s ago to \1 \3s ago",
}

Days = tuple[date, date]
Stretch = tuple[datetime, datetime]


@dataclass(frozen=True)
class Period:
    """`until` is not included. `phrase` is the words that name it, and `rest` the text without them."""

    since: datetime | None
    until: datetime | None
    phrase: str = ""
    rest: str = ""
    names_no_day: bool = False

    @property
    def is_relative(self) -> bool:
        return bool(re.search(r"\b(yesterday|today|tonight|this|last|past|ago)\b", self.phrase, re.IGNORECASE))


def find_period(text: str, now: datetime) -> Period | None:
    """The first period of the past that the text names."""
    text = _spelled_out(" ".join(text.split()))
    periods = [period for phrase in find_times(text) if (period := _period(text, phrase, now, _past))]
    return min(periods, key=lambda period: period.names_no_day, default=None)


def find_coming_period(text: str, now: datetime) -> Period | None:
    """The first period that the text names, of today or later. "By Monday" has no start."""
    text = " ".join(text.split())
    return next(filter(None, (_period(text, phrase, now, _coming) for phrase in find_times(text))), None)


def parse_period(text: str, now: datetime) -> Period:
    """A typed period, all of which has to be understood. A moment in ISO 8601 begins and ends at once."""
    phrase = whole_phrase(text) if len(text) <= LONGEST_TYPED else None
    period = phrase and _period(text, phrase, now, _past)
    with suppress(ValueError, OverflowError, OSError):
        if not re.fullmatch(r"[\d-]+", text.strip()):
            moment = datetime.fromisoformat(text.strip()).astimezone()
            return Period(moment, moment)
    if period:
        return period
    raise UserError(f"{text[:60]!r} is not a time. Write one like 'yesterday', 'last Tuesday', 'March' or 2030-01-31.")


def _spelled_out(text: str) -> str:
    """Loose ways to name the recent past, as the periods that they mean."""
    for loose, exact in _LOOSE.items():
        text = re.sub(rf"(?i)\b{loose}\b", exact, text)
    return text


def _period(
    text: str, phrase: TimePhrase, now: datetime, place: Callable[[TimeFields, datetime], Stretch]
) -> Period | None:
    if not phrase.is_understood or phrase.has("every", "lasting", "times", "starting", "minute_of_hour"):
        return None
    # 31 February, or a year that the system's clock cannot place.
    with suppress(ValueError, OverflowError, OSError):
        stretches = [each for fields in phrase.times for each in _both_ends(fields, now, place)]
        start, end = min(start for start, _ in stretches), max(end for _, end in stretches)
        if phrase.has("clock") and phrase.lead.endswith(("since", "after", "before", "until", "by")):
            start = end = start + (end - start) / 2
        edges = {"since": (start, None), "after": (end, None), "before": (None, start), "until": (None, end)}
        edges |= {"by": (None, end)} if place is _coming else {}
        since, until = edges.get(phrase.lead.rpartition(" ")[2], (start, end))
        named = re.sub(rf"(?i)^{re.escape(phrase.lead)} ", "", phrase.text)
        rest = text[: phrase.start] + re.sub(r"^['’]s\b", "", text[phrase.end :])
        return Period(since, until, named, rest.strip(), not phrase.has(*DAY_FIELDS, "from_now", "lately"))
    return None


def _both_ends(fields: TimeFields, now: datetime, place: Callable[[TimeFields, datetime], Stretch]) -> list[Stretch]:
    if fields.until is None:
        return [place(fields, now)]
    until = fields.until
    if until.has(*DAY_FIELDS, "from_now"):
        # "From the 3rd to the 5th of May"
        fields |= until.only(*(name for name in ("month", "year") if fields.day and not fields.has(name)))
        last = place(until, now)
        first = place(fields, now)
        return [first if first <= last else place(fields, last[1] - timedelta(seconds=1)), last]
    first, last = place(fields, now), place(replace(fields, clock=until.clock, day_part=until.day_part), now)
    return [(first[0] + NEAR_A_CLOCK, last[1] - NEAR_A_CLOCK)] if fields.clock and until.clock else [first, last]


def _past(fields: TimeFields, now: datetime) -> Stretch:
    now = now.astimezone()
    ago = fields.from_now
    if fields.lately:
        return now - fields.lately.span, now
    if ago and ago.span >= timedelta():
        raise NotUnderstood
    if ago and ago.is_on_the_clock:
        distance = -ago.span
        near = distance * 0.75 if ago.is_rough else min(distance / 2, max(NEAR_HOURS_AGO, distance / 6))
        return now - distance - near, now - distance + near
    today = wall_clock(now, fields.zone).date()
    if not fields.has(*DAY_FIELDS, "from_now"):
        if not fields.clock or fields.shift:
            raise NotUnderstood
        stretch = _hours_of((today, today), fields)
        return stretch if stretch[0] <= now else _hours_of((today - _DAY, today - _DAY), fields)
    days = _days_ago(ago, fields, today) if ago else _past_days(fields, today)
    return _hours_of(_shifted(_at_edge(days, fields.edge), fields.shift), fields)


def _days_ago(ago: Length, fields: TimeFields, today: date) -> Days:
    day = ago.after(today)
    unit = "week" if ago.unit == "fortnight" else ago.unit
    if fields.weekdays:
        day += timedelta(fields.weekdays[0] - day.weekday())
    if ago.is_rough:
        return day + ago.span, day - ago.span / 2
    return (
        (day, day)
        if unit == "day" or fields.weekdays or fields.days_ahead == 0
        else days_of_span(CalendarSpan(unit), day)
    )


def _past_days(fields: TimeFields, today: date) -> Days:
    span = fields.span
    if any(count and count > 0 for count in (fields.days_ahead, fields.which, span and span.count)):
        raise NotUnderstood
    if fields.days_ahead is not None:
        day = today + timedelta(fields.days_ahead)
        return day, day
    if is_on_the_calendar(fields):
        for first, last in dates_from(fields, today, -1):
            if fields.year or last < today or (first <= today and fields.which != -1):
                return first, last
    elif fields.weekdays:
        back = today.weekday() - fields.weekdays[0]
        is_in_a_week = span is not None and span.unit == "week"
        back = back - 7 * (span.count or 0) if span and is_in_a_week else back % 7 or 7 * (fields.which == -1)
        day = today - timedelta(back)
        return day, day + timedelta(len(fields.weekdays) - 1)
    elif span and span.unit == "weekend" and today.weekday() < 5:
        # On a weekday, both "this" and "last" mean the one that has gone.
        return days_of_span(CalendarSpan("weekend", min(-1, span.count or 0)), today)
    elif span:
        days = days_of_span(span, today)
        return days_of_span(CalendarSpan(span.unit, -1), today) if _at_edge(days, fields.edge)[0] > today else days
    raise NotUnderstood


def _coming(fields: TimeFields, now: datetime) -> Stretch:
    now, today = now.astimezone(), wall_clock(now, fields.zone).date()
    if fields.from_now and fields.from_now.span > timedelta() and not fields.has(*DAY_FIELDS, *CLOCK_FIELDS):
        # What is due "in the next three days" is due by then.
        last_day = fields.from_now.after(today)
        return now, now + fields.from_now.span if fields.from_now.is_on_the_clock else _hours_of(
            (today, last_day), fields
        )[1]
    if fields.span and not (is_on_the_calendar(fields) or fields.weekdays or fields.edge):
        days = days_of_span(fields.span, today)
    elif fields.has("month", "year") and not fields.has("day", "nth", "edge"):
        days = next(each for each in (*dates_from(fields, today, 1), (today - _DAY, date.max)) if each[1] >= today)
    elif fields.weekdays == (today.weekday(),) and fields.only(*DAY_FIELDS).given.keys() == {"weekdays"}:
        days = today, today
    elif day := day_to_come(fields, today):
        days = day, day
    elif fields.has(*CLOCK_FIELDS):
        days = today, today
    else:
        raise NotUnderstood
    if days[1] < today or fields.lately:
        raise NotUnderstood
    return _hours_of(_shifted(days, fields.shift), fields)


def _at_edge(days: Days, edge: SpanEdge | None) -> Days:
    first, last = days
    third = timedelta((last - first).days // 3)
    edges = {
        SpanEdge.START: (first, first + third),
        SpanEdge.MIDDLE: (first + third, last - third),
        SpanEdge.END: (last - third, last),
    }
    return edges[edge] if edge else days


def _shifted(days: Days, shift: Length | None) -> Days:
    """ "The week before 9 June" is seven days, and "two days before" it is one."""
    if shift is None:
        return days
    if shift.is_on_the_clock:
        raise NotUnderstood
    base = days[0] if shift.span < timedelta() else days[1]
    day = shift.after(base)
    return (day, day) if shift.unit == "day" else (min(day, base), max(day, base))


def _hours_of(days: Days, fields: TimeFields) -> Stretch:
    first, last = (datetime.combine(day, time()) for day in days)
    start, end = first, last + _DAY
    if first == last and fields.clock:
        at = first + (hours_into_day(fields.clock, fields.day_part) or timedelta())
        start, end = at - NEAR_A_CLOCK, at + NEAR_A_CLOCK
    elif first == last and (part := fields.day_part):
        start, end = first + timedelta(hours=part.first_hour), first + timedelta(hours=part.last_hour)
    return moment_at(start, fields.zone), moment_at(end, fields.zone)
