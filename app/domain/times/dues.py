"""Due times: time phrases placed in the future, counted from when they were said."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import reduce
from itertools import product
from operator import or_

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.times.days import day_to_come, hours_into_day, since_midnight
from autoclawd.app.domain.times.fields import CLOCK_FIELDS, DAY_FIELDS, ClockTime, NotUnderstood, TimeFields
from autoclawd.app.domain.times.grammar.terms import END_OF_DAY
from autoclawd.app.domain.times.lengths import length_of
from autoclawd.app.domain.times.phrases import TimePhrase, whole_phrase
from autoclawd.app.domain.times.repeats import DAY_CODES, Repeat
from autoclawd.app.domain.times.series import series_of
from autoclawd.app.domain.times.values import EVENING, MORNING, Due, DueReading
from autoclawd.app.domain.times.zones import moment_at, wall_clock

MOST_DUES = 12
LONGEST_TYPED = 200
_HALF_A_DAY = timedelta(hours=12)


def read_dues(phrases: Sequence[TimePhrase], said: datetime, earlier: Due | None = None) -> DueReading:
    """The phrases are read together. What they leave unsaid stays as it was `earlier`."""
    if not phrases:
        return DueReading()
    lead = phrases[0].lead
    with suppress(ValueError, OverflowError, OSError):
        if len(phrases) > MOST_DUES or sum(len(each.times) - 1 for each in phrases) >= MOST_DUES:
            raise NotUnderstood
        times = [reduce(or_, each) for each in product(*(phrase.times for phrase in phrases))]
        dues = {_due(each, lead, said, earlier) for fields in times for each in _by_weekday(fields)}
        if dues:
            in_order = sorted(dues, key=lambda due: due.at)
            return DueReading(tuple(_as_asked(due, phrases, earlier) for due in in_order))
    return DueReading(unclear=" … ".join(each.text for each in phrases)[:LONGEST_TYPED])


def parse_due(text: str, said: datetime) -> Due:
    """A typed due time, all of which has to be understood."""
    with suppress(ValueError, OverflowError, OSError):
        return _all_day(date.fromisoformat(text.strip()), said)
    with suppress(ValueError, OverflowError, OSError):
        return Due(datetime.fromisoformat(text.strip()).astimezone())
    phrase = whole_phrase(text) if len(text) <= LONGEST_TYPED else None
    match read_dues([phrase] if phrase else [], said).dues:
        case [due]:
            return due
        case [_, *_]:
            raise UserError(f"{text[:60]!r} is several times, and a task has one. Add a task for each.")
    examples = "'tomorrow at 3', 'every Friday' or 2030-01-31"
    raise UserError(f"{text[:60]!r} is not a due time. Write one like {examples}.")


def _as_asked(due: Due, phrases: Sequence[TimePhrase], earlier: Due | None) -> Due:
    """Whoever asks to be reminded wants nothing done until then, even "by Friday"."""
    if due.repeat or any(each.is_for_a_reminder for each in phrases):
        return replace(due, is_deadline=False)
    is_deadline = earlier.is_deadline if earlier else due.is_deadline
    return replace(due, is_deadline=is_deadline or any(each.is_deadline for each in phrases))


def _by_weekday(fields: TimeFields) -> list[TimeFields]:
    """ "Monday to Friday" is a reminder on each, unless it repeats."""
    if fields.every or fields.nth or not fields.weekdays:
        return [fields]
    return [replace(fields, weekdays=(each,)) for each in fields.weekdays]


def _due(fields: TimeFields, lead: str, said: datetime, earlier: Due | None) -> Due:
    kept = _kept(fields, earlier) if earlier else fields
    if kept.every:
        at, repeat = series_of(kept, said, MORNING)
        is_all_day = kept.every[1] not in ("minute", "hour") and "BYHOUR" not in repeat.terms
        return Due(at, is_all_day, repeat)
    due = _once(kept, lead, said, wall_clock(earlier.at, kept.zone).date() if earlier else None)
    return replace(due, repeat=_moved(earlier.repeat, fields, due)) if earlier and earlier.repeat else due


def _kept(fields: TimeFields, earlier: Due) -> TimeFields:
    """ "Make it Friday" keeps the hour, and "make it eight" keeps the evening."""
    before = wall_clock(earlier.at, fields.zone)
    if fields.from_now and not fields.from_now.span:
        # "Friday, same time"
        fields = replace(fields, from_now=None)
    if earlier.is_all_day or (fields.from_now and fields.from_now.is_on_the_clock) or fields.day_part:
        return fields
    if fields.every and fields.every[1] in ("minute", "hour"):
        return fields
    if fields.clock is None:
        return replace(fields, clock=ClockTime(before.hour, before.minute, is_certain=True))
    hours = (fields.clock.hour % 12, fields.clock.hour % 12 + 12)
    near = [hour for hour in hours if abs(hour - before.hour) <= 3]
    return (
        replace(fields, clock=ClockTime(near[0], fields.clock.minute, True))
        if near and not fields.clock.is_certain
        else fields
    )


def _moved(repeat: Repeat, fields: TimeFields, due: Due) -> Repeat:
    """A new hour or weekday is the whole series'. Any other change moves only the coming time."""
    terms = repeat.terms
    wall = wall_clock(due.at, repeat.zone)
    if fields.has(*CLOCK_FIELDS) and terms["FREQ"] not in ("MINUTELY", "HOURLY"):
        terms |= {"BYHOUR": str(wall.hour), "BYMINUTE": str(wall.minute)}
    if terms["FREQ"] == "WEEKLY" and fields.only(*DAY_FIELDS).given.keys() == {"weekdays"}:
        terms["BYDAY"] = DAY_CODES[wall.weekday()]
    return Repeat.of(terms, repeat.zone)


def _once(fields: TimeFields, lead: str, said: datetime, earlier_day: date | None) -> Due:
    is_a_range_of_days = fields.until is not None and fields.until.has(*DAY_FIELDS, "from_now")
    is_rough = any(each and each.is_rough for each in (fields.from_now, fields.shift))
    if is_a_range_of_days or is_rough or fields.has("lately", "times", "starting"):
        raise NotUnderstood
    if fields.until and not fields.has(*CLOCK_FIELDS):
        fields |= fields.until
    now = wall_clock(said, fields.zone)
    if fields.minute_of_hour is not None:
        if len(fields.given) > 1:
            raise NotUnderstood
        minutes = (fields.minute_of_hour - now.minute) % 60 or 60
        return Due((said + timedelta(minutes=minutes)).replace(second=0, microsecond=0).astimezone())
    day = day_to_come(fields, now.date())
    hours = hours_into_day(fields.clock, fields.day_part)
    if fields.from_now and fields.from_now.is_on_the_clock:
        if not fields.from_now.span and day and hours is None:
            # "This time tomorrow"
            hours = since_midnight(now.time())
            if fields.span and fields.span.count and fields.given.keys() == {"span", "from_now"}:
                day = length_of(f"{fields.span.count} {fields.span.unit}").after(now.date())
        elif fields.clock or day not in (None, now.date()) or fields.from_now.span <= timedelta():
            raise NotUnderstood
        else:
            return Due((said + fields.from_now.span).astimezone())
    if fields.shift and not fields.shift.is_on_the_clock:
        if day is None:
            raise NotUnderstood
        day = fields.shift.after(day)
    if day is not None and day < now.date():
        raise NotUnderstood
    if hours is None:
        if day is None or (fields.shift and fields.shift.is_on_the_clock):
            raise NotUnderstood
        return _on_a_day(day, fields, lead, said)
    at = _at_an_hour(fields, day or earlier_day, hours, now, may_move=day is None)
    if fields.shift and fields.shift.is_on_the_clock:
        at += fields.shift.span
    return Due(moment_at(at, fields.zone), is_deadline=fields.day_part == END_OF_DAY and at.date() == now.date())


def _on_a_day(day: date, fields: TimeFields, lead: str, said: datetime) -> Due:
    today = wall_clock(said).date()
    if lead.endswith("after"):
        if not (fields.span and fields.span.unit == "weekend"):
            raise NotUnderstood
        day += timedelta(7 - day.weekday())
    elif lead.endswith("before") and " or " not in lead and not fields.edge:
        day = max(today, day - timedelta(1))
    # Work for "today" or "this week" can start now.
    has_begun = day == today or (fields.span is not None and fields.span.unit != "weekend" and not fields.span.count)
    return replace(_all_day(day, said), is_deadline=has_begun and not fields.weekdays)


def _at_an_hour(fields: TimeFields, day: date | None, hours: timedelta, now: datetime, *, may_move: bool) -> datetime:
    at = datetime.combine(day or now.date(), time()) + hours
    # Said after midnight, "tonight at two" is in the night that has begun.
    if fields.days_ahead == 0 and fields.day_part and at - timedelta(1) > now:
        return at - timedelta(1)
    if at > now:
        return at
    clock = fields.clock
    part = fields.day_part
    # "At nine" is in the evening once the morning's is over.
    if clock and not (clock.is_certain or part) and hours < _HALF_A_DAY and at + _HALF_A_DAY > now:
        return at + _HALF_A_DAY
    if part and not clock and (not may_move or part == END_OF_DAY):
        # "This morning", said at ten, is halfway through what is left of it.
        left = datetime.combine(at.date(), time()) + timedelta(hours=min(24, part.last_hour)) - now
        if left > timedelta(minutes=2):
            return (now + left / 2).replace(second=0, microsecond=0)
    if not may_move:
        raise NotUnderstood
    at = datetime.combine(now.date(), at.time())
    return at if at > now else at + timedelta(1)


def _all_day(day: date, said: datetime) -> Due:
    times = (moment_at(datetime.combine(day, clock)) for clock in (MORNING, EVENING, time(21), time(23, 59)))
    return Due(
        next((each for each in times if each > said), moment_at(datetime.combine(day, EVENING))), is_all_day=True
    )
