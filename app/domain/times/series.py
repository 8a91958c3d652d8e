"""Turns a phrase with "every" into a recurrence rule and its first time."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice

from autoclawd.app.domain.times.days import day_to_come, days_of_span, hours_into_day
from autoclawd.app.domain.times.fields import CLOCK_FIELDS, CalendarSpan, NotUnderstood, SpanEdge, TimeFields
from autoclawd.app.domain.times.repeats import DAY_CODES, FREQUENCIES, Repeat
from autoclawd.app.domain.times.zones import moment_at, wall_clock

_SHORTEST_MONTH = 28
_LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


def series_of(fields: TimeFields, said: datetime, usual: time) -> tuple[datetime, Repeat]:
    """A series of whole days has no hour in its rule, and its first time is at the `usual` one."""
    assert fields.every
    if fields.has("shift", "lately", "days_after_easter", "year", "quarter", "week_of_month"):
        raise NotUnderstood
    fields = _with_bounds(fields)
    now = wall_clock(said, fields.zone).replace(second=0, microsecond=0)
    begins = (day_to_come(fields.starting, now.date()) if fields.starting else None) or now.date()
    is_within_days = fields.every is not None and fields.every[1] in ("minute", "hour")
    terms, start = _by_the_clock(fields, now, begins) if is_within_days else _by_the_day(fields, now, begins, usual)
    # "Every other Friday" begins with the coming one.
    count = {} if is_within_days else {"INTERVAL": "1"}
    first = next(Repeat.of(terms | count, fields.zone).times(moment_at(start, fields.zone), said), None)
    if first is None:
        raise NotUnderstood
    if last := _last(fields, Repeat.of(terms, fields.zone), first, now, begins):
        if last < wall_clock(first, fields.zone):
            raise NotUnderstood
        terms["UNTIL"] = f"{last:%Y%m%dT%H%M%S}"
    return first, Repeat.of(terms, fields.zone)


def _with_bounds(fields: TimeFields) -> TimeFields:
    """In "every day from Monday at nine" the hour is the series', and "every day next week" has a start and an end."""
    for name in ("starting", "until"):
        bound = getattr(fields, name)
        is_the_end_of_each_day = name == "until" and bound and bound.given.keys() <= {*CLOCK_FIELDS, "zone"}
        if bound and not is_the_end_of_each_day and not fields.has(*CLOCK_FIELDS):
            fields |= bound.only(*CLOCK_FIELDS, "zone")
    if fields.has("days_ahead", "from_now", "which"):
        day = fields.only("days_ahead", "from_now", "which", *(["weekdays"] if fields.has("which") else []))
        is_only_that_day = fields.every is not None and fields.every[1] in ("minute", "hour")
        fields |= TimeFields(starting=day, until=day if is_only_that_day and not fields.until else None)
    return fields


def _frequency(count: int, unit: str) -> dict[str, str]:
    return {"FREQ": FREQUENCIES[unit]} | ({"INTERVAL": str(count)} if count > 1 else {})


def _by_the_clock(fields: TimeFields, now: datetime, begins: date) -> tuple[dict[str, str], datetime]:
    assert fields.every
    count, unit = fields.every
    if fields.has("day", "month", "nth", "span", "edge", "day_part"):
        raise NotUnderstood
    terms = _frequency(count, unit) | _weekdays(fields.weekdays)
    midnight = datetime.combine(begins, time())
    opens = hours_into_day(fields.clock, None)
    if fields.minute_of_hour is not None:
        opens = timedelta(minutes=fields.minute_of_hour)
    if opens is None:
        return terms, now if begins == now.date() else midnight
    if fields.until and fields.until.given.keys() == {"clock"}:
        closes = hours_into_day(fields.until.clock, None)
        if closes is None or closes <= opens or (count > 1 and (24 if unit == "hour" else 60) % count):
            raise NotUnderstood
        hours = range(opens.seconds // 3600, closes.seconds // 3600 + (unit == "hour") or 24)
        if not hours:
            raise NotUnderstood
        terms["BYHOUR"] = ",".join(map(str, hours))
    return terms, midnight + opens


def _by_the_day(fields: TimeFields, now: datetime, begins: date, usual: time) -> tuple[dict[str, str], datetime]:
    assert fields.every
    count, unit = fields.every
    weekdays = fields.weekdays
    day = fields.day
    month = fields.month
    nth = fields.nth
    if fields.minute_of_hour is not None:
        raise NotUnderstood
    if fields.span == CalendarSpan("weekend"):
        weekdays = (5, 6)
    elif fields.span and fields.span.count is not None:
        begins = max(begins, days_of_span(fields.span, now.date())[0])
    elif fields.span and fields.span.unit != unit:
        raise NotUnderstood
    if fields.edge and unit == "week":
        weekdays = ({SpanEdge.START: 0, SpanEdge.MIDDLE: 2, SpanEdge.END: 4}[fields.edge],)
    elif fields.edge and (count, unit) == (1, "month"):
        day = {SpanEdge.START: 1, SpanEdge.MIDDLE: 15, SpanEdge.END: -1}[fields.edge]
    elif fields.edge:
        raise NotUnderstood
    if unit == "day" and weekdays and count == 1:
        unit = "week"
    elif month and (day or nth) and count == 1:
        unit = "year"
    is_monthly = unit in ("month", "year")
    if bool(day or nth or month) > is_monthly or (weekdays and (unit == "day" or (is_monthly and not nth))):
        raise NotUnderstood
    if (
        (month and not (day or nth))
        or (day or 0) > _LONGEST_MONTHS[(month or 1) - 1]
        or (unit == "year" and (day or nth) and not month)
    ):
        raise NotUnderstood
    hours = hours_into_day(fields.clock, fields.day_part)
    if hours is not None and hours.days:
        # "Every Friday at midnight" is as Friday ends.
        hours = timedelta(hours=23, minutes=59) if hours == timedelta(1) and unit != "day" else hours
        weekdays = weekdays and tuple(sorted((each + hours.days) % 7 for each in weekdays))
    at = datetime.combine(begins, usual) if hours is None else datetime.combine(begins, time()) + hours % timedelta(1)
    terms = _frequency(count, unit) | _weekdays(weekdays or ((begins.weekday(),) if unit == "week" else None))
    if unit == "year":
        terms["BYMONTH"] = str(month or begins.month)
    if nth:
        terms["BYSETPOS"] = str(nth)
    elif is_monthly:
        terms |= _day_of_month(day or begins.day)
    if hours is not None:
        terms |= {"BYHOUR": str(at.hour), "BYMINUTE": str(at.minute)}
    return terms, at


def _weekdays(weekdays: tuple[int, ...] | None) -> dict[str, str]:
    return {"BYDAY": ",".join(DAY_CODES[each] for each in weekdays)} if weekdays else {}


def _day_of_month(day: int) -> dict[str, str]:
    """A month that is too short has it on its last day."""
    if day <= _SHORTEST_MONTH:
        return {"BYMONTHDAY": str(day)}
    return {"BYMONTHDAY": ",".join(map(str, range(_SHORTEST_MONTH, day + 1))), "BYSETPOS": "-1"}


def _last(fields: TimeFields, repeat: Repeat, first: datetime, now: datetime, begins: date) -> datetime | None:
    if fields.times is not None:
        return wall_clock([first, *islice(repeat.times(first, first), max(0, fields.times - 1))][-1], fields.zone)
    if fields.lasting:
        if fields.lasting.is_rough:
            raise NotUnderstood
        if fields.lasting.is_on_the_clock:
            return now + fields.lasting.span
        start = wall_clock(first, fields.zone)
        return datetime.combine(fields.lasting.after(start.date()), start.time()) - timedelta(seconds=1)
    if fields.span and fields.span.count is not None:
        return datetime.combine(days_of_span(fields.span, now.date())[1], time(23, 59))
    if not fields.until:
        return None
    until = (
        replace(fields.until, span=CalendarSpan("year"))
        if fields.until.edge and not fields.until.has("span", "month")
        else fields.until
    )
    if day := day_to_come(until, now.date()):
        return datetime.combine(day, time(23, 59))
    # With an hour to begin at, this is the end of each day's times, and not of the series.
    hours = None if fields.clock else hours_into_day(until.clock, until.day_part)
    return None if hours is None else datetime.combine(begins, time()) + hours
