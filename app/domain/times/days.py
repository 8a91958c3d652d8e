"""The calendar: which days the fields of a phrase name. A week begins on Monday."""

from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from autoclawd.app.domain.times.fields import (
    CALENDAR_FIELDS,
    DAY_FIELDS,
    CalendarSpan,
    ClockTime,
    DayPart,
    NotUnderstood,
    SpanEdge,
    TimeFields,
)

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
# A date with no year is within one. Easter moves by a month.
_MONTHS_SEARCHED = 14
# With no other sign, an hour before this one is in the afternoon.
FIRST_MORNING_HOUR = 7

Days = tuple[date, date]


def days_of_span(span: CalendarSpan, today: date) -> Days:
    """Its first and its last day."""
    count = span.count or 0
    if span.unit in ("week", "weekend"):
        monday = today + timedelta(7 * count - today.weekday())
        return monday + timedelta(5 if span.unit == "weekend" else 0), monday + timedelta(6)
    size = _MONTHS_IN[span.unit]
    first = date(today.year, (today.month - 1) // size * size + 1, 1) + relativedelta(months=size * count)
    return first, first + relativedelta(months=size, days=-1)


def dates_from(fields: TimeFields, today: date, step: int) -> Iterator[Days]:
    """The dates, months or years that fit, going forwards from today's month or, with a `step` of -1, backwards."""
    first = days_of_span(CalendarSpan("quarter" if fields.quarter else "month"), today)[0]
    count = _MONTHS_SEARCHED
    if fields.year or (fields.span and fields.span.count is not None):
        within = days_of_span(CalendarSpan("year"), date(fields.year, 1, 1)) if fields.year else None
        first, last = within or days_of_span(fields.span or CalendarSpan("month"), today)
        count = (last.year - first.year) * 12 + last.month - first.month + 1
        step = 1
        if not fields.has(*set(CALENDAR_FIELDS) - {"year"}):
            yield first, last
            return
    for month in (first + relativedelta(months=step * n) for n in range(count)):
        if fields.quarter:
            if month.month == 3 * fields.quarter - 2 and not fields.has("nth", "day", "week_of_month"):
                yield days_of_span(CalendarSpan("quarter"), month)
        elif fields.month in (None, month.month) and _is_the_month_for_nth(fields, month):
            with suppress(ValueError, IndexError):
                yield _days_in_month(fields, month)


def _is_the_month_for_nth(fields: TimeFields, month: date) -> bool:
    """The last day of a quarter is in its last month."""
    nth = fields.nth or fields.week_of_month
    if not (nth and fields.span) or fields.month:
        return True
    first, last = days_of_span(CalendarSpan(fields.span.unit), month)
    return month.month == (last if nth < 0 else first).month


def _days_in_month(fields: TimeFields, month: date) -> Days:
    days = [month + timedelta(n) for n in range(monthrange(month.year, month.month)[1])]
    if fields.days_after_easter is not None:
        day = days[days.index(easter(month.year) + timedelta(fields.days_after_easter))]
    elif fields.week_of_month:
        week = days[-7:] if fields.week_of_month < 0 else days[7 * (fields.week_of_month - 1) :][:7]
        return week[0], week[-1]
    elif fields.nth:
        day = [each for each in days if each.weekday() in (fields.weekdays or ())][fields.nth - (fields.nth > 0)]
    elif fields.day is not None:
        day = month.replace(day=fields.day)
    else:
        return days[0], days[-1]
    return day, day


def is_on_the_calendar(fields: TimeFields) -> bool:
    return fields.has(*CALENDAR_FIELDS)


def day_to_come(fields: TimeFields, today: date) -> date | None:
    """The day that a due time names, if it names one."""
    counted = fields.from_now if fields.from_now and fields.from_now.span else None
    if counted and not counted.is_on_the_clock:
        day = counted.after(today)
        if fields.weekdays and counted.unit in ("week", "fortnight"):
            day += timedelta(fields.weekdays[0] - day.weekday())
        if fields.only(*DAY_FIELDS).given.keys() - {"weekdays"} and fields.days_ahead != 0:
            raise NotUnderstood
    elif fields.days_ahead is not None:
        day = today + timedelta(fields.days_ahead)
        if fields.day not in (None, day.day) or fields.has("span", "edge"):
            raise NotUnderstood
    elif is_on_the_calendar(fields):
        day = _date_to_come(fields, today)
    elif fields.weekdays:
        day = _weekday_to_come(fields, today)
    elif fields.span:
        days = days_of_span(fields.span, today)
        if fields.span.unit == "week" and fields.span.count is None and today.weekday() > 4:
            days = days_of_span(CalendarSpan("week", 1), today)
        day = _day_within(days, fields.edge, today)
    elif fields.edge:
        raise NotUnderstood
    else:
        return None
    # "Friday the 14th", when the 14th is a Saturday
    if fields.weekdays and day.weekday() not in fields.weekdays:
        raise NotUnderstood
    return day


def _date_to_come(fields: TimeFields, today: date) -> date:
    for first, last in dates_from(fields, today, 1):
        if first > today or (last >= today and fields.which != 1):
            if first != last and fields.weekdays:
                break
            return first if first == last else _day_within((first, last), fields.edge, today)
    raise NotUnderstood


def _weekday_to_come(fields: TimeFields, today: date) -> date:
    assert fields.weekdays
    if len(fields.weekdays) > 1 or fields.edge or (fields.span and fields.span.unit not in ("week", "weekend")):
        raise NotUnderstood
    ahead = fields.weekdays[0] - today.weekday()
    weeks = (fields.span.count or 0) if fields.span else fields.which
    if weeks == 2 and not fields.span and ahead > 0:
        # While this week's is still to come, people disagree on which is "the Friday after next".
        raise NotUnderstood
    if fields.span or weeks:
        return today + timedelta(ahead + 7 * (weeks or 0))
    return today + timedelta(ahead % 7 or (0 if weeks == 0 else 7))


def _day_within(days: Days, edge: SpanEdge | None, today: date) -> date:
    """A stretch that has begun is due at its end, and one to come at its start. A week's work ends on Friday."""
    first, last = days
    length = (last - first).days + 1
    if length > 100 and edge is None and first > today:
        raise NotUnderstood
    end = last - timedelta(2) if length == 7 and last.weekday() == 6 else last
    middle = first + timedelta(14 if 7 < length < 32 else (end - first).days // 2)
    if edge is None:
        return max(today, first if first > today or length == 2 else end)
    day = {SpanEdge.START: first, SpanEdge.MIDDLE: middle, SpanEdge.END: end}[edge]
    if day < today and edge is not SpanEdge.END:
        raise NotUnderstood
    return max(today, day)


def hours_into_day(clock: ClockTime | None, part: DayPart | None) -> timedelta | None:
    """Counted from midnight, and so more than a day for "tonight at one"."""
    if clock is None:
        return since_midnight(part.usual) if part else None
    hour = clock.hour
    if part:
        hours = (hour, hour + 24) if clock.is_certain else (hour % 12, hour % 12 + 12, hour % 12 + 24)
        hour = min(hours, key=lambda each: abs(each - (part.first_hour + part.last_hour) / 2))
        if not part.first_hour - 2 <= hour <= part.last_hour + 2:
            raise NotUnderstood
    elif not clock.is_certain and hour < FIRST_MORNING_HOUR:
        hour += 12
    return timedelta(hours=hour, minutes=clock.minute)


def since_midnight(clock: time) -> timedelta:
    return timedelta(hours=clock.hour, minutes=clock.minute)
