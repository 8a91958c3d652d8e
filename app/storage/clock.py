"""A clock that leaps ahead would make everything old at once. What erases by age asks here for the time."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from autoclawd.app.events import HealthChanged, Publish
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.flags import FlagStore

# Longer than a weekend away. A holiday looks just like a wrong clock, and only delays erasing.
LEAP = timedelta(days=4)
DOUBTED_FOR = timedelta(days=1)
_NOTED_EVERY = timedelta(hours=1)
_BELIEVED = "clock.believed"
_LEAPT_TO = "clock.leapt_to"


@dataclass(frozen=True)
class TrustedClock:
    """Keeps a system clock that has jumped ahead from expiring what is still new."""

    database: Database
    publish: Publish

    def believed(self, moment: datetime) -> datetime:
        """The moment itself, unless it is far from the last. Then, for a day, the earlier of the two."""
        flags = FlagStore(self.database)
        with self.database.write():
            last, leapt_to = (flags.get(name) for name in (_BELIEVED, _LEAPT_TO))
            before, since = (datetime.fromisoformat(each) if each else moment for each in (last, leapt_to))
            if not timedelta() <= moment - since < LEAP:
                since = moment
            is_doubted = abs(moment - before) > LEAP and moment - since < DOUBTED_FOR
            flags.set(_LEAPT_TO, since.isoformat() if is_doubted else None)
            if not is_doubted and (last is None or abs(moment - before) > _NOTED_EVERY):
                flags.set(_BELIEVED, moment.isoformat())
        self.publish(HealthChanged("clock", _warning(before, moment, since + DOUBTED_FOR) if is_doubted else None))
        return min(before, moment) if is_doubted else moment


def _warning(before: datetime, moment: datetime, until: datetime) -> str:
    held = f" Nothing more is erased for its age until {until:%Y-%m-%d %H:%M}." if moment > before else ""
    return f"The date has gone from {before:%Y-%m-%d} to {moment:%Y-%m-%d}. If that is wrong, correct the clock.{held}"
