"""When the words of a file were said: by what it says of itself, and never later than it was saved."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from dateutil import parser

from autoclawd.app.domain.limits import YEARS
from autoclawd.app.domain.stamps import now

# The clocks of a phone and a computer differ, and some file systems round their times.
SLACK = timedelta(minutes=2)
_NOON = time(12)
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b"
_NAMED_DAY = re.compile(rf"(?i)\b{MONTH}\.? \d|\d(?:st|nd|rd|th|\.)? {MONTH}|\d{{4}}[-/]\d\d?[-/]\d")


@dataclass(frozen=True)
class StatedTime:
    """What a file says of when it began, in local time. Any part may be missing."""

    day: date | None = None
    clock: time | None = None
    has_year: bool = True

    @classmethod
    def of(cls, moment: datetime) -> "StatedTime":
        """A recorder whose clock was never set says nothing."""
        if moment.year not in YEARS:
            return cls()
        local = moment.astimezone()
        return cls(local.date(), local.time())

    def __or__(self, other: "StatedTime") -> "StatedTime":
        """What this one lacks is taken from the other."""
        dated = self if self.day else other
        return StatedTime(dated.day, self.clock or other.clock, dated.has_year)


def stated_in(line: str) -> StatedTime | None:
    """For a line that is a date and no more. "3/4/2026" is not read, because it can be either of two days."""
    if len(line) > 60 or not _NAMED_DAY.search(line):
        return None
    try:
        # What the line leaves out comes from the default, so it differs between these two.
        one, other = (
            parser.parse(re.sub(r"[•·|]", " ", line), default=datetime(year, 1, 1, hour, tzinfo=UTC), ignoretz=True)
            for year, hour in ((2000, 0), (2004, 1))
        )
    except (ValueError, ArithmeticError):
        return None
    if one.year not in YEARS:
        return None
    return StatedTime(one.date(), one.time() if one.hour == other.hour else None, has_year=one.year == other.year)


def saved_at(file: Path) -> datetime:
    """Archives, and recorders whose clock was never set, date their files at about 1970. Those count as saved now."""
    saved = file.stat().st_mtime
    earliest = datetime(YEARS[0] + 1, 1, 1, tzinfo=UTC).timestamp()
    return (datetime.fromtimestamp(saved, UTC) if earliest <= saved < now().timestamp() else now()).astimezone()


def beginning(stated: StatedTime, seconds: float, saved: datetime) -> datetime:
    """When talk of this length began. With nothing to go by, it ended as its file was saved."""
    latest = (saved - timedelta(seconds=seconds)).astimezone()
    # A time with no day has to fit whole. With a day, it may be that the file was stamped as it ended.
    limit = saved if stated.day else latest
    for day in _days(stated, saved.date()):
        if stated.clock is None and day == saved.date():
            break
        began = datetime.combine(day, stated.clock or _NOON).astimezone()
        if began <= limit + SLACK:
            return min(began, latest)
    return latest


def _days(stated: StatedTime, last: date) -> Iterator[date]:
    """Those that it may mean, the latest first."""
    if stated.day and stated.has_year:
        yield stated.day
    elif stated.day:
        for year in (last.year, last.year - 1):
            with suppress(ValueError):
                yield stated.day.replace(year=year)
    elif stated.clock:
        yield from (last - timedelta(days) for days in range(3))
