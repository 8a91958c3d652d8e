import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta


@dataclass(frozen=True)
class QuietHours:
    """A stretch of each day by the local clock, which may cross midnight."""

    start: time
    end: time

    @classmethod
    def parse(cls, text: str) -> "QuietHours":
        clock = r"([01]?\d|2[0-3])[:.]([0-5]\d)"
        found = re.fullmatch(rf"\s*{clock}\s*[-–]\s*{clock}\s*", text)
        hours = found and cls(time(int(found[1]), int(found[2])), time(int(found[3]), int(found[4])))
        if not hours or hours.start == hours.end:
            raise ValueError("write two different times, as in 22:00-07:00")
        return hours

    def end_after(self, moment: datetime) -> datetime | None:
        """When the quiet ends, if that moment is within it."""
        local = moment.astimezone()
        has_started = local.time() >= self.start
        has_ended = local.time() >= self.end
        if not (has_started and not has_ended if self.start < self.end else has_started or not has_ended):
            return None
        return datetime.combine(local.date() + timedelta(days=has_ended), self.end).astimezone()


def quieter(ours: str, theirs: str) -> str:
    """Two stretches cannot both be kept, so `theirs` is taken only if it covers all of `ours`."""
    if not (ours and theirs):
        return ours or theirs
    present = QuietHours.parse(ours)
    other = QuietHours.parse(theirs)
    start = datetime.combine(date(2000, 1, 1), other.start)

    def after_start(moment: time) -> timedelta:
        return (datetime.combine(start, moment) - start) % timedelta(days=1)

    is_covered = after_start(present.start) < after_start(present.end) <= after_start(other.end)
    return theirs if is_covered else ours
