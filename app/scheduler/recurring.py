"""A job that a part of the app repeats by itself."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, Publish, SettingsChanged
from autoclawd.app.loops import turns
from autoclawd.app.scheduler.times import parse, reckon, times_after
from autoclawd.app.storage.flags import FlagStore

# The wall clock jumps when the machine wakes or its zone changes, and no timer follows that.
LONGEST_SLEEP_SECONDS = 30


def seconds_until(times: Iterable[datetime | None]) -> float | None:
    """How long a loop may sleep. With nothing to wait for, until it is woken."""
    soonest = min(filter(None, times), default=None)
    return None if soonest is None else min(max(0, (soonest - now()).total_seconds()), LONGEST_SLEEP_SECONDS)


@dataclass(frozen=True, kw_only=True)
class Recurring:
    """Hand `loop` to the app's loops. `when` gives words such as "daily at 18:00", or None while the job is off.

    It is asked again whenever a setting changes. The job never runs twice for one time, even across restarts.
    """

    name: str
    when: Callable[[], str | None]
    job: Callable[[], object]
    flags: FlagStore
    bus: Bus
    skips_missed: bool = False

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self.bus.alarm(SettingsChanged) as alarm:
            for turn in turns(alarm, stop):
                turn.next_in = seconds_until([self.tick(now())])

    def tick(self, moment: datetime) -> datetime | None:
        """Returns when it is next due."""
        flag = f"recurring.{self.name}"
        stored, _, noted_for = (self.flags.get(flag) or "").partition(" ")
        if not (words := self.when()):
            if stored:
                self.flags.set(flag, None)
            return None
        when = parse(words)
        through = datetime.fromisoformat(stored) if noted_for == when else moment
        found = reckon(when, through, moment, skips_missed=self.skips_missed)
        if found or noted_for != when:
            through = moment
            self.flags.set(flag, f"{through.isoformat()} {when}")
        if found and found.should_run:
            self.job()
        return next(times_after(when, through), None)
