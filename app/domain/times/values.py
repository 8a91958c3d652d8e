"""A due time, and what came of reading one."""

from dataclasses import dataclass, replace
from datetime import datetime, time

from autoclawd.app.domain.times.repeats import Repeat
from autoclawd.app.domain.times.zones import moment_at, wall_clock

# When the reminder fires for a day with no hour.
MORNING = time(9)
EVENING = time(17)


@dataclass(frozen=True)
class Due:
    """With `is_all_day` only a day was named, and `at` is when its reminder fires.

    Work may start before a deadline ("by Friday"). It waits for any other due time ("on Friday").
    """

    at: datetime
    is_all_day: bool = False
    repeat: Repeat | None = None
    is_deadline: bool = False

    def following(self, moment: datetime) -> "Due | None":
        """Its next time after both this one and `moment`, if it repeats."""
        if self.repeat is None:
            return None
        first = moment_at(datetime.combine(wall_clock(self.at).date(), MORNING)) if self.is_all_day else self.at
        at = next(self.repeat.times(first, max(self.at, moment)), None)
        return replace(self, at=at) if at else None

    def latest_by(self, moment: datetime) -> "Due":
        """The last time of its series that has come by then."""
        due = self
        for at in self.repeat.times(self.at, self.at) if self.repeat else ():
            if at > moment:
                break
            due = replace(due, at=at)
        return due


@dataclass(frozen=True)
class DueReading:
    """The due times that some phrases give, or else the words that were not understood. It is false with neither."""

    dues: tuple[Due, ...] = ()
    unclear: str | None = None

    def __bool__(self) -> bool:
        return bool(self.dues or self.unclear)
