"""Lengths of time, such as "an hour and a half"."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

_SECONDS = {"second": 1, "minute": 60, "hour": 3600}
_DAYS = {"day": 1, "night": 1, "week": 7, "fortnight": 14}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_AMOUNTS = {"couple": 2, "few": 3, "several": 3, "3 quarter": 0.75, "quarter": 0.25, "half": 0.5, "1/2": 0.5}
_AMOUNTS |= {"1/4": 0.25, "3/4": 0.75}

UNIT = r"(?:second|minute|hour|(?:(?:working|business|work) )?day|week|fortnight|month|year)"
_AMOUNT = (
    r"(?:(?:3 quarter|(?:a |1 )?quarter|(?:a )?half|1/2|[13]/4)(?: of)?(?: an?)?|(?:a )?(?:couple(?: of)?|few)|several"
    r"|\d{1,5}(?:\.\d\d?)?|an?|another)"
)
_FRACTION = r"(?: and (?:an? )?(?:half|quarter))?"
_ONE = rf"{_AMOUNT}{_FRACTION}(?: more)? {UNIT}{_FRACTION}"
LENGTH = rf"{_ONE}(?:(?: ,| and)? {_ONE}){{0,2}}"


@dataclass(frozen=True)
class Length:
    """Months and days are counted on the calendar, and seconds as they pass. `unit` is the smallest one named."""

    unit: str
    months: int = 0
    days: int = 0
    working_days: int = 0
    seconds: float = 0
    is_rough: bool = False

    def __neg__(self) -> "Length":
        return replace(
            self, months=-self.months, days=-self.days, working_days=-self.working_days, seconds=-self.seconds
        )

    @property
    def is_on_the_clock(self) -> bool:
        return self.unit in _SECONDS

    @property
    def span(self) -> timedelta:
        """With a month at its longest."""
        return timedelta(31 * self.months - self.months // 2 + self.days + self.working_days, self.seconds)

    def after(self, day: date) -> date:
        day += relativedelta(months=self.months, days=self.days)
        step = timedelta(1 if self.working_days > 0 else -1)
        for _ in range(abs(self.working_days)):
            day += step
            while day.weekday() > 4:
                day += step
        return day


def length_of(words: str) -> Length:
    """Of words that match LENGTH, or a unit alone."""
    months = days = working_days = seconds = 0.0
    unit = ""
    for found in re.finditer(rf"(.*?)\b({UNIT})({_FRACTION})", words):
        unit = found[2]
        amount = _amount(f"{found[1]} {found[3]}")
        months += amount * _MONTHS.get(unit, 0)
        days += amount * _DAYS.get(unit, 0)
        seconds += amount * _SECONDS.get(unit, 0)
        working_days += amount * (" " in unit)
    days += months % 1 * 30
    if unit == "day" and days % 1:
        unit = "hour"
        seconds = seconds + days % 1 * 86400
    is_rough = bool(re.search("few|several", words))
    return Length(unit.split()[-1], int(months), int(days), int(working_days), seconds, is_rough)


def _amount(words: str) -> float:
    whole, *fraction = re.split(r"and (?:an? )?(?=half|quarter)", words.strip())
    named = next((value for name, value in _AMOUNTS.items() if name in whole), None)
    number = re.search(r"[\d.]+", whole)
    return (named or (float(number[0]) if number else 1)) + sum(_AMOUNTS[each.split()[0]] for each in fraction)
