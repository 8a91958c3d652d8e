"""Notices a sequence of apps and sites that recurs over days."""

import hashlib
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, Event, Publish, ScreenSeen
from autoclawd.app.features.learning.events import HabitNoticed
from autoclawd.app.features.learning.settings import LearningSettings
from autoclawd.app.features.learning.storage.visits import Visit, VisitStore
from autoclawd.app.features.learning.values import Habit, site_or_app
from autoclawd.app.loops import turns
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.settings_file import SettingsFile

WATCHED = timedelta(days=14)
LONGEST_STEP = timedelta(minutes=10)
LENGTHS = range(3, 7)
FEWEST_DAYS = 3
# Going round editor, terminal and browser all day is a way of working, not a chore.
MOST_A_DAY = 3
# Among a few busy apps every order turns up by chance. In a chore, the first place leads to the rest.
LEAST_SHARE = 0.6
LOOK_EVERY = timedelta(hours=1)
_OFFERED = "offered"
_DECLINED = "declined"


def find_habits(visits: Sequence[Visit]) -> list[Habit]:
    """The longest first. One that is part of another is left out."""
    begun = Counter(visit.place for visit in visits)
    days: dict[tuple[str, ...], list[date]] = defaultdict(list)
    for day, places in _chains(visits):
        days[places].append(day)
    found: list[Habit] = []
    for places, when in sorted(days.items(), key=lambda pair: (-len(pair[0]), -len(pair[1]))):
        count = len(set(when))
        is_chore = count >= FEWEST_DAYS and LEAST_SHARE * begun[places[0]] <= len(when) <= MOST_A_DAY * count
        if is_chore and not any(len(set(places) & set(other.places)) > 1 for other in found):
            found.append(Habit(id=hashlib.sha256(repr(places).encode()).hexdigest()[:8], places=places, days=count))
    return found


def _chains(visits: Sequence[Visit]) -> Iterator[tuple[date, tuple[str, ...]]]:
    for start, first in enumerate(visits):
        places = [first.place]
        last = first
        for visit in visits[start + 1 : start + LENGTHS[-1]]:
            if visit.place in places or visit.at - last.at > LONGEST_STEP:
                break
            last = visit
            places.append(visit.place)
            if len(places) in LENGTHS:
                yield first.at.date(), tuple(places)


class HabitFinder:
    """Notes which apps and sites come to the front, and offers to learn a sequence that recurs."""

    def __init__(self, visits: VisitStore, flags: FlagStore, settings: SettingsFile, bus: Bus) -> None:
        self._visits = visits
        self._flags = flags
        self._settings = settings
        self._bus = bus
        self._arrivals: deque[Visit] = deque(maxlen=100)
        self._last: Visit | None = None
        bus.subscribe(self._notice)

    def current(self, moment: datetime) -> list[Habit]:
        found = find_habits(self._visits.since(moment - WATCHED))
        return [habit for habit in found if self._flags.get(f"habit.{habit.id}") != _DECLINED]

    def settle(self, id: str) -> None:
        """It is being learned, or is not wanted. Either way it is not offered again."""
        if id not in (habit.id for habit in self.current(now())):
            raise NotFound(f"There is no habit {id[:40]!r}. `autoclawd learn habits` shows their ids.")
        self._flags.set(f"habit.{id}", _DECLINED)

    def offer_one(self, moment: datetime, publish: Publish) -> None:
        """Each is announced once."""
        self._visits.drop_before(moment - WATCHED)
        for habit in self.current(moment):
            if self._flags.get(f"habit.{habit.id}") is None:
                self._flags.set(f"habit.{habit.id}", _OFFERED)
                return publish(HabitNoticed(habit))

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        self._visits.drop_before(now() - WATCHED)
        looked_at = now() - LOOK_EVERY
        with self._bus.alarm(ScreenSeen) as seen:
            for _ in turns(seen, stop):
                if arrivals := [self._arrivals.popleft() for _ in range(len(self._arrivals))]:
                    self._visits.add(arrivals)
                    if now() - looked_at >= LOOK_EVERY:
                        looked_at = now()
                        self.offer_one(looked_at, publish)

    def _notice(self, event: Event) -> None:
        if isinstance(event, ScreenSeen) and event.view and self._settings.of(LearningSettings).notice_habits:
            place = site_or_app(event.view.url, event.view.app)
            last = self._last
            self._last = Visit(event.view.at, place)
            if place and (last is None or last.place != place or event.view.at - last.at > LONGEST_STEP):
                self._arrivals.append(self._last)
