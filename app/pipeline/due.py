"""Due times in spoken English, counted from when the words were said, by the local clock."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.text import lowered
from autoclawd.app.domain.times.values import Due

MORNING, END_OF_DAY = time(9), time(17)

_COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_NUMBERS = {word: value for value, word in enumerate(_COUNTS, 1)} | {
    **{"a couple of": 2, "a": 1, "an": 1, "fifteen": 15, "twenty": 20, "thirty": 30},
    **{"forty five": 45, "forty-five": 45, "forty": 40, "fifty": 50, "ninety": 90},
}
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_MONTHS = "january february march april may june july august september october november december".split()
_PARTS = {"morning": 9, "noon": 12, "midday": 12, "lunchtime": 12, "afternoon": 15, "evening": 18, "night": 20}

_NUMBER = rf"\d{{1,3}}|{'|'.join(_NUMBERS)}"
_HOUR = rf"(?P<hour>\d{{1,2}}|{'|'.join(_COUNTS)})"
_MINUTE = r"(?:[:.](?P<minute>[0-5]\d)| (?P<spoken>fifteen|thirty|forty[ -]five))?"
_HALF = r"(?P<half>[ap])\.? ?m\b\.?"
_MONTH, _ORDINAL = "|".join(_MONTHS), rf"\d{{1,2}}(?:st|nd|rd|th)?|{'|'.join(_ORDINALS)}"
_BY = r"\b(?:(?:due )?(?:on|by|before|for|until) )?"
_CLAUSE_END = r"(?=\s*(?:$|[,!?]|\.(?!\d)|(?:on|to|and|with|tomorrow|today|tonight|this|next|in the|about|instead)\b))"

_AFTER = rf"\b(?:in|within) (?:(?P<half>half an hour)|(?P<count>{_NUMBER}) (?P<unit>minute|hour|day|week)s?)\b"
_DAYS = (
    rf"{_BY}(?P<named>the day after tomorrow|tomorrow|today|tonight|this (?=morning|afternoon|evening))",
    rf"{_BY}(?P<month>{_MONTH}) (?:the )?(?P<day>{_ORDINAL})\b",
    rf"{_BY}(?:the )?(?P<day>{_ORDINAL}) (?:of )?(?P<month>{_MONTH})\b",
    rf"{_BY}(?<!last )(?<!since )(?<!from )(?P<which>next |this )?(?P<weekday>{'|'.join(_WEEKDAYS)})\b"
    r"(?P<then> next week)?",
    rf"{_BY}(?P<span>next week|next month|(?:this|the) weekend|(?:the )?end of (?:the )?(?:day|week|month))\b",
    rf"\b(?:on|by|before|for) the (?P<day>{_ORDINAL}){_CLAUSE_END}",
)
_CLOCKS = (
    rf"\b(?:(?:at|by|before|for|around) )?(?P<past>half past )?{_HOUR}{_MINUTE} ?(?:{_HALF}|o'clock)",
    rf"\b(?:at|by|before|around) (?P<past>half past )?{_HOUR}{_MINUTE}{_CLAUSE_END}",
)
_PART = rf"\s*(?:(?:in the|at|by|before) )?\b(?P<part>{'|'.join(_PARTS)})\b"


@dataclass(frozen=True)
class When:
    """What was said of the day and the time, and the text without it."""

    day: date | None
    clock: time | None
    rest: str

    def due(self, said: datetime, earlier: Due | None = None) -> Due:
        """What was left unsaid stays as it was `earlier`."""
        said, before = said.astimezone(), earlier.at.astimezone() if earlier else None
        clock = self.clock
        if clock is None and earlier and before and not earlier.is_all_day:
            clock = before.time()
        day = self.day or (before.date() if before else said.date())
        if clock is None:
            is_morning_over = _local(day, MORNING) <= said
            return Due(_local(day, END_OF_DAY if is_morning_over else MORNING), is_all_day=True)
        at = _local(day, clock)
        return Due(_local(day + timedelta(1), clock) if at <= said and not self.day else at)


def _local(day: date, clock: time) -> datetime:
    return datetime.combine(day, clock).astimezone()


def _cut(text: str, found: re.Match[str]) -> str:
    return f"{text[: found.start()].rstrip()} {text[found.end() :].lstrip()}".strip()


def _first(patterns: tuple[str, ...], text: str) -> re.Match[str] | None:
    # "Friday's release" and "the Monday meeting" are things, not deadlines.
    found = (re.search(rf"(?<!the ){pattern}(?!'s)", text, re.IGNORECASE) for pattern in patterns)
    return next(filter(None, found), None)


def _number(word: str) -> int:
    word = lowered(word)
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else _NUMBERS.get(word) or int(re.sub(r"\D", "", word))


def find_when(text: str, said: datetime) -> When | None:
    said, day, part = said.astimezone(), None, None
    if found := _first((_AFTER,), text):
        length = (
            timedelta(minutes=30)
            if found["half"]
            else timedelta(**{f"{lowered(found['unit'])}s": _number(found["count"])})
        )
        text = _cut(text, found)
        if found["half"] or lowered(found["unit"]) in ("minute", "hour"):
            end = (said + length).astimezone()
            return When(end.date(), end.time(), text)
        day = said.date() + length
    elif (found := _first(_DAYS, text)) and (day := _day(found.groupdict(), said.date())):
        following = re.compile(_PART, re.IGNORECASE).match(text, found.end())
        part = "night" if lowered(found[0]).endswith("tonight") else following and lowered(following["part"])
        text = f"{text[: found.start()].rstrip()} {text[(following or found).end() :].lstrip()}".strip()
    if found := re.search(
        r"\b(?:in the (morning|afternoon|evening)|(?:at|by|before) (noon|midday|lunchtime))\b", text, re.IGNORECASE
    ):
        part, text = lowered(found[1] or found[2]), _cut(text, found)
    clock = time(_PARTS[part]) if part else None
    if (found := _first(_CLOCKS, text)) and (exact := _clock(found.groupdict(), part, said, day)):
        clock, text = exact, _cut(text, found)
    return When(day, clock, re.sub(r" ([,.!?])", r"\1", text)) if day or clock is not None else None


def parse_due(text: str, said: datetime) -> Due:
    """A typed due time, all of which has to be understood."""
    with suppress(ValueError, OverflowError, OSError):
        return When(date.fromisoformat(text.strip()), None, "").due(said)
    with suppress(ValueError, OverflowError, OSError):
        return Due(datetime.fromisoformat(text.strip()).astimezone())
    when = find_when(text[:100], said)
    if when is None or when.rest.strip(" .,"):
        raise UserError(f"{text[:60]!r} is not a due time. Write one like 'tomorrow at 3', 'Friday' or 2030-01-31.")
    return when.due(said)


def _day(found: dict[str, str | None], today: date) -> date | None:
    words = {name: lowered(text).strip() for name, text in found.items() if text}
    monday = today + timedelta(7 - today.weekday())
    if named := words.get("named"):
        return today + timedelta(2 if "after" in named else named == "tomorrow")
    if weekday := words.get("weekday"):
        number = _WEEKDAYS.index(weekday)
        is_next_week = words.get("which") == "next" or "then" in words
        return monday + timedelta(number) if is_next_week else today + timedelta((number - today.weekday() - 1) % 7 + 1)
    end_of_month = today.replace(day=calendar.monthrange(today.year, today.month)[1])
    match words.get("span", "").split()[-2:]:
        case ["next", unit]:
            return monday if unit == "week" else end_of_month + timedelta(1)
        case [_, unit]:
            ends = {"weekend": monday - timedelta(2), "week": monday - timedelta(3), "month": end_of_month}
            return max(today, ends.get(unit, today))
    for ahead in range(13):
        year, month = divmod(12 * today.year + today.month - 1 + ahead, 12)
        with suppress(ValueError):
            day = date(year, month + 1, _number(words["day"]))
            if day >= today and words.get("month") in (None, _MONTHS[month]):
                return day
    return None


def _clock(found: dict[str, str | None], part: str | None, said: datetime, day: date | None) -> time | None:
    hour, half = _number(found["hour"] or ""), (found.get("half") or "").lower()
    minute = 30 if found["past"] else _number(found["minute"] or found["spoken"] or "0")
    if hour > 23:
        return None
    if hour > 12 or (found["hour"] or "").startswith("0"):
        return time(hour, minute)
    early, late = time(hour % 12, minute), time(hour % 12 + 12, minute)
    if half or part:
        return early if half == "a" or (not half and part == "morning") else late
    # "At three" is in the afternoon, and "at nine" in the morning unless that is over.
    is_over = day in (None, said.date()) and early <= said.time() < late
    return late if hour % 12 < 7 or is_over else early
