"""Reminders and schedules that come again, as iCalendar recurrence rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from dateutil.rrule import rrulestr

from autoclawd.app.domain.times.words import MONTHS, WEEKDAYS
from autoclawd.app.domain.times.zones import moment_at, wall_clock

FREQUENCIES = {"minute": "MINUTELY", "hour": "HOURLY", "day": "DAILY"} | {
    "week": "WEEKLY",
    "month": "MONTHLY",
    "year": "YEARLY",
}
DAY_CODES = [name[:2].upper() for name in WEEKDAYS]
_KINDS_OF_DAY = {"MO,TU,WE,TH,FR": "weekday", "MO,TU,WE,TH,FR,SA,SU": "day"}
_STEPS = {"MINUTELY": timedelta(minutes=1), "HOURLY": timedelta(hours=1)}


@dataclass(frozen=True)
class Repeat:
    """`rule` is an RRULE on the clock of `zone`, or of this computer. Its intervals count from the present due time."""

    rule: str
    zone: str | None = None

    @classmethod
    def of(cls, terms: dict[str, str], zone: str | None) -> "Repeat":
        return cls(";".join(f"{name}={value}" for name, value in terms.items()), zone)

    @property
    def terms(self) -> dict[str, str]:
        return dict(term.split("=") for term in self.rule.split(";"))

    def times(self, first: datetime, after: datetime) -> Iterator[datetime]:
        """Those later than `after`, of the series that begins at `first`."""
        start = wall_clock(first, self.zone).replace(microsecond=0)
        terms = self.terms
        # An hour early, for the one that summer time repeats.
        since = wall_clock(after, self.zone) - timedelta(hours=1)
        if terms["FREQ"] in _STEPS and since > start:
            # Counting a year of minutes one by one would take seconds.
            step = _STEPS[terms["FREQ"]] * int(terms.get("INTERVAL", 1))
            start += (since - start) // step * step
        for wall in rrulestr(self.rule, dtstart=start).xafter(since):
            if (moment := moment_at(wall, self.zone)) > after:
                after = moment
                yield after

    def in_words(self) -> str:
        """Without the time of day, which stands beside it."""
        terms = self.terms
        unit = next(unit for unit, frequency in FREQUENCIES.items() if frequency == terms["FREQ"])
        count = int(terms.get("INTERVAL", 1))
        days = _days_in_words(terms)
        every = f"Every {unit}" if count == 1 else f"Every {count} {unit}s"
        words = every
        if days:
            words = f"Every {days}" if every == "Every week" else f"{every} on {days}"
        if unit in ("minute", "hour") and (hours := terms.get("BYHOUR", "").split(","))[0]:
            words += f" from {hours[0]}:00 to {hours[-1]}:00"
        if "UNTIL" in terms:
            until = date.fromisoformat(terms["UNTIL"][:8])
            words += f" until {until.day} {until:%b %Y}"
        return f"{words} ({self.zone} time)" if self.zone else words


def _days_in_words(terms: dict[str, str]) -> str:
    month = f" of {MONTHS[int(terms['BYMONTH']) - 1].title()}" if "BYMONTH" in terms else ""
    if "BYMONTHDAY" in terms:
        day = int(terms["BYMONTHDAY"].split(",")[-1])
        return f"the {'last day' if day < 0 else _ordinal(day)}{month}"
    if "BYDAY" not in terms:
        return ""
    *others, last = (WEEKDAYS[DAY_CODES.index(code)].title() for code in terms["BYDAY"].split(","))
    days = _KINDS_OF_DAY.get(terms["BYDAY"]) or (f"{', '.join(others)} and {last}" if others else last)
    if "BYSETPOS" in terms:
        return f"the {_ordinal(int(terms['BYSETPOS']))} {days}{month}"
    return f"{days}s" if days == "weekday" and (terms["FREQ"] != "WEEKLY" or "INTERVAL" in terms) else days + month


def _ordinal(number: int) -> str:
    suffix = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return "last" if number < 0 else f"{number}{suffix}"
