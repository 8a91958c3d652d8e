"""When something is due, by the clock on the wall. Each time on that clock comes once, whatever summer time does."""

import heapq
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile

from cronsim import CronSim, CronSimError

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.text import plain
from autoclawd.app.domain.times.dues import read_dues
from autoclawd.app.domain.times.fields import CLOCK_FIELDS, TimeFields
from autoclawd.app.domain.times.joining import joined_weekdays
from autoclawd.app.domain.times.phrases import TimePhrase, whole_phrase
from autoclawd.app.domain.times.repeats import DAY_CODES, Repeat
from autoclawd.app.domain.times.zones import moment_at, wall_clock

# Later than this, a time counts as missed.
GRACE = timedelta(minutes=5)
# A clock that has gone back by more than this was wrong, and waiting for it would stop a job for good.
LONGEST_STEP_BACK = timedelta(days=1)
SUMMER_TIME = timedelta(hours=1)
MOST_COUNTED = 10_000
LONGEST_WHEN = 200
EXAMPLES = '"daily at 9:00", "mon, fri at 5pm", "every 2 hours", "tomorrow at 3", "2030-01-31 9:00" or a cron line'

_CRON_LINE = re.compile(r"[\d*][\d*/,-]* [\d*][\d*/,-]* [\d*l?]\S* \S+ \S+")
_WHOLE = {"minute": 60, "hour": 24}
# Any moment will do, for words that mean the same whenever they are said.
_SOME_MONDAY = datetime(2024, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, kw_only=True)
class DueCalculation:
    """What has come due. All times up to `through` are dealt with by it."""

    through: datetime
    should_run: bool = False
    is_late: bool = False
    missed: tuple[datetime, ...] = ()


def parse(text: str, said: datetime | None = None) -> str:
    """As it is stored, one line for each series: a cron line, a moment in ISO 8601, or "MOMENT|ZONE|RRULE".

    Without `said`, words such as "tomorrow" and "every other day", which count from when they were said, are refused.
    """
    words = plain(text[: LONGEST_WHEN + 1])
    if len(text) <= LONGEST_WHEN:
        with suppress(ValueError, OverflowError, OSError, CronSimError, StopIteration):
            if _CRON_LINE.fullmatch(words.lower()):
                next(CronSim(words.lower(), datetime.now()))  # noqa: DTZ005
                return words.lower()
            if moment := re.fullmatch(r"(\d{4}-\d\d-\d\d)(?:T| | AT )(\d\d?):([\d:.Z+-]+)", words.upper()):
                return _written(datetime.fromisoformat(f"{moment[1]}T{int(moment[2]):02}:{moment[3]}"))
            # In a job's code or a setting, 6:30 is written and not spoken, and so is on a clock of 24 hours.
            spelled = words if said else re.sub(r"(?i)\b\d[:.]\d\d\b(?! ?[ap])", r"0\g<0>", words)
            if phrase := whole_phrase(spelled):
                return "\n".join(dict.fromkeys(_lines(phrase, said)))
    raise UserError(f"{words[:60]!r} is not a time that can be scheduled. Write it like {EXAMPLES}.")


def to_come(words: str) -> str:
    if not any(times_after(when := parse(words, now()), now())):
        raise UserError("That time has passed. Name one that is still to come.")
    return when


def _lines(phrase: TimePhrase, said: datetime | None) -> Iterator[str]:
    if not re.match(r"(?i)once (?!an? |per |every )", phrase.text):
        phrase = replace(phrase, times=tuple(_as_series(phrase.times)))
    for fields in phrase.times:
        if line := _every_so_often(fields):
            yield line
            continue
        dues = read_dues([replace(phrase, times=(fields,))], said or _SOME_MONDAY).dues
        if not dues:
            raise ValueError
        for due in dues:
            if due.is_all_day:
                raise UserError(f"At what time? Add it, as in {phrase.text + ' at 9:00'!r}.")
            line = _as_cron(due.repeat) if due.repeat and not fields.has("starting", "which", "span") else None
            is_fixed = fields.has("day", "nth", "edge", "weekdays") or fields.every == (1, "day")
            if said is None and not (line and is_fixed):
                raise UserError(f"{phrase.text!r} counts from a day that is not given. Write it like {EXAMPLES}.")
            series = f"|{due.repeat.zone or ''}|{due.repeat.rule}" if due.repeat else ""
            yield line or _written(due.at) + series


def _as_series(times: Sequence[TimeFields]) -> list[TimeFields]:
    """In a schedule, a bare time of day is daily and bare weekdays are weekly."""
    series: list[TimeFields] = []
    for fields in times:
        if fields.given.keys() <= {"weekdays", "zone", *CLOCK_FIELDS}:
            fields = replace(fields, every=(1, "week" if fields.weekdays else "day"))
        series.append(fields)
    return joined_weekdays(series)


def _every_so_often(fields: TimeFields) -> str | None:
    """An interval that divides the clock falls on its round times."""
    count, unit = fields.every or (1, "")
    if unit not in _WHOLE or _WHOLE[unit] % count or fields.given.keys() - {"every", "weekdays"}:
        return None
    step = "*" if count == 1 else f"*/{count}"
    return f"{f'0 {step}' if unit == 'hour' else f'{step} *'} * * {_cron_days(fields.weekdays or ())}"


def _as_cron(repeat: Repeat) -> str | None:
    terms = repeat.terms
    if repeat.zone or "BYMINUTE" not in terms or terms.keys() & {"INTERVAL", "UNTIL", "BYSETPOS"}:
        return None
    weekdays = [DAY_CODES.index(code) for code in terms["BYDAY"].split(",")] if "BYDAY" in terms else []
    day = terms.get("BYMONTHDAY", "*").replace("-1", "l")
    month = terms.get("BYMONTH", "*")
    return f"{terms['BYMINUTE']} {terms['BYHOUR']} {day} {month} {_cron_days(weekdays)}"


def _cron_days(weekdays: Sequence[int]) -> str:
    listed = ",".join(str((day + 1) % 7) for day in weekdays) or "*"
    return {"1,2,3,4,5": "1-5", "6,0": "0,6"}.get(listed, listed)


def _written(moment: datetime) -> str:
    return moment.astimezone().isoformat(timespec="seconds")


def _series(line: str) -> tuple[datetime, Repeat | None]:
    first, *rule = line.split("|")
    return datetime.fromisoformat(first).astimezone(), Repeat(rule[1], rule[0] or None) if rule else None


def in_words(when: str) -> str:
    return "; ".join(map(_line_in_words, when.splitlines()))


def _line_in_words(line: str) -> str:
    if " " in line:
        return CronSim(line, datetime.min).explain()  # noqa: DTZ901
    first, repeat = _series(line)
    if repeat is None:
        return f"Once, on {first:%Y-%m-%d at %H:%M}"
    return f"{repeat.in_words()}, from {wall_clock(first, repeat.zone):%Y-%m-%d at %H:%M}"


def times_after(when: str, moment: datetime) -> Iterator[datetime]:
    for each in heapq.merge(*(_times_of(line, moment) for line in when.splitlines())):
        if each > moment:
            moment = each
            yield moment


def _times_of(line: str, moment: datetime) -> Iterator[datetime]:
    if " " in line:
        return map(moment_at, CronSim(line, wall_clock(moment) - SUMMER_TIME))
    first, repeat = _series(line)
    return repeat.times(first, moment) if repeat else iter([first])


def reckon(
    when: str, through: datetime, moment: datetime, *, skips_missed: bool, is_busy: bool = False
) -> DueCalculation | None:
    """None if there is nothing to do or to note. However many times have passed, there is one run at most."""
    if through - moment > LONGEST_STEP_BACK and (" " in when or "|" in when):
        return DueCalculation(through=moment)
    due = tuple(islice(takewhile(lambda each: each <= moment, times_after(when, through)), MOST_COUNTED))
    if not due:
        return None
    is_late = next(times_after(when, moment - GRACE), moment + GRACE) > moment
    should_run = not (is_busy or (is_late and skips_missed))
    return DueCalculation(
        through=moment, should_run=should_run, is_late=is_late, missed=due[:-1] if should_run else due
    )
