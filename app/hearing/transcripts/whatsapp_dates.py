"""The dates in a WhatsApp export, which are written in the phone's own way and do not say which that is."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import YEARS
from autoclawd.app.hearing.transcripts.values import TranscriptText

_BEFORE_NOON = (
    r"[aA]\.? ?[mM]\.?|vorm\.|morgens|ÖÖ|π\.μ\.|上午|早上|清晨|凌晨|午前|오전|ص|SA"
    "|PG|da manhã|da madrugada|du matin"
)
_AFTER_NOON = (
    r"[pP]\.? ?[mM]\.?|nachm\.|nachmittags|abends|ÖS|μ\.μ\.|下午|傍晚|晚上|午後|오후|م|CH"
    "|PTG|da tarde|da noite|du soir"
)
_MIDDAY = "mittags|中午"
_NIGHT = "nachts"
_HALF = f"{_BEFORE_NOON}|{_AFTER_NOON}|{_MIDDAY}|{_NIGHT}"
DATE = r"(?P<date>\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4})(?:\.| г\.)?"
TIME = rf"(?:(?P<before>{_HALF}) ?)?(?P<time>\d{{1,2}}[:.]\d\d(?:[:.]\d\d)?)(?: ?(?P<after>{_HALF}))?"

# The places of the year, the month and the day.
_DAY_FIRST = (2, 1, 0)
_MONTH_FIRST = (2, 0, 1)
_YEAR_FIRST = (0, 1, 2)
_AMERICAN = re.compile(r"[1-9]\d?/[1-9]\d?/\d\d")
_BUDDHIST_ERA = 543
# The phone may have been in another time zone.
_AHEAD = timedelta(days=1)
_JUST_EXPORTED = timedelta(days=3)


def moments_of(stamps: Sequence[re.Match[str]], text: TranscriptText) -> tuple[list[datetime], tuple[str, ...]]:
    """With a warning if the file leaves open whether "2/3/26" is in February or in March."""
    readings = _readings(stamps)
    if not readings:
        wrong = next((each for each in stamps if not _readings([each])), stamps[-1])
        raise UserError(f"{text.path} has a date that fits no order of day and month: {wrong[0][:30]!r}. Correct it.")
    if said_at := text.said_at:
        return min(readings, key=lambda moments: abs(moments[0] - said_at)), ()
    faults: tuple[Callable[[list[datetime]], int], ...] = (
        lambda moments: max(moments) > text.saved_at + _AHEAD,
        lambda moments: sum(later < earlier - _AHEAD for earlier, later in pairwise(moments)),
        lambda moments: text.saved_at - max(moments) > _JUST_EXPORTED,
    )
    for fault in faults:
        least = min(map(fault, readings))
        readings = [moments for moments in readings if fault(moments) == least]
    # Days in a row are likelier than the same day of several months.
    likeliest = min(readings, key=lambda moments: (max(moments) - min(moments)).days)
    if all(moments == likeliest for moments in readings):
        return likeliest, ()
    first = likeliest[0]
    return likeliest, (
        f"{stamps[0]['date']} in {text.path.name} was read as {first.day} {first:%B %Y}. "
        "If that is wrong, forget the chat and import it with `hear --at DATE`.",
    )


def _readings(stamps: Sequence[re.Match[str]]) -> list[list[datetime]]:
    """Each order in which all are real dates, the one that is usual for this way of writing them first."""
    date = stamps[0]["date"]
    if re.match(r"\d{4}", date):
        orders = [_YEAR_FIRST]
    elif "/" not in date:
        orders = [_DAY_FIRST]
    elif all(_AMERICAN.fullmatch(each["date"]) and "." not in (each["after"] or "") for each in stamps):
        orders = [_MONTH_FIRST, _DAY_FIRST]
    else:
        orders = [_DAY_FIRST, _MONTH_FIRST]
    readings: list[list[datetime]] = []
    for order in (*orders, _MONTH_FIRST, _YEAR_FIRST):
        if order in orders or not readings:
            with suppress(ValueError):
                readings.append([_moment(stamp, order) for stamp in stamps])
    return readings


def _moment(stamp: re.Match[str], order: tuple[int, int, int]) -> datetime:
    numbers = [int(each) for each in re.findall(r"\d+", stamp["date"])]
    year, month, day = (numbers[place] for place in order)
    if year < 100:
        year += 2000
    elif year > 2500:
        year -= _BUDDHIST_ERA
    if year not in YEARS:
        raise ValueError(year)
    hour, minute, second = [*map(int, re.findall(r"\d+", stamp["time"])), 0][:3]
    return datetime(year, month, day, _hour(hour, stamp["before"] or stamp["after"]), minute, second).astimezone()


def _hour(hour: int, half: str | None) -> int:
    if half is None or hour > 12:
        return hour
    if re.fullmatch(_MIDDAY, half):
        return hour if hour > 6 else hour + 12
    is_late = hour in range(7, 12) if half == _NIGHT else bool(re.fullmatch(_AFTER_NOON, half))
    return hour % 12 + 12 * is_late
