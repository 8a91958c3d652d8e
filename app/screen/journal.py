"""Stores the new text of what was seen and, if asked to, a picture now and then."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.observations import Observation, ObservationKind, Source
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.events import Bus, Event, Forgotten, Publish, ScreenSeen
from autoclawd.app.loops import turns
from autoclawd.app.screen.watcher import ScreenWatcher
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home, write_atomically
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.settings_file import SettingsFile

# The timeline shows this much as one entry.
STRETCH = timedelta(minutes=30)
PASSAGES_RECALLED = 1000
_MOST_WAITING = 100


class ScreenJournal:
    """Turns what the screen shows into observations."""

    def __init__(
        self,
        home: Home,
        database: Database,
        settings: SettingsFile,
        watcher: ScreenWatcher,
        on_stored: Callable[[list[Observation]], None],
        bus: Bus,
    ) -> None:
        self._home = home
        self._database = database
        self._settings = settings
        self._bus = bus
        self._watcher = watcher
        self._on_stored = on_stored
        self._observations = ObservationStore(database)
        self._news: deque[ScreenSeen | Forgotten] = deque(maxlen=_MOST_WAITING)
        self._stretch: tuple[str, datetime] | None = None
        self._pictured: tuple[ScreenView, datetime] | None = None
        bus.subscribe(self._notice)

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.alarm(ScreenSeen, Forgotten) as alarm:
            for _ in turns(alarm, stop):
                if any(isinstance(event, ScreenSeen) for event in self._news.copy()):
                    self._follow(alarm, stop)

    def _follow(self, alarm: threading.Event, stop: threading.Event) -> None:
        from autoclawd.app.screen.novelty import NewLineFilter, NewLines

        def store(batch: NewLines | None) -> None:
            if batch:
                self._store(batch.view, list(batch.passages()))

        stored = self._observations.newest(PASSAGES_RECALLED, [Source.SCREEN])
        novelty = NewLineFilter([line for each in reversed(stored) for line in each.text.splitlines()])
        del stored

        def take_news() -> None:
            while self._news:
                event = self._news.popleft()
                if isinstance(event, ScreenSeen):
                    # A hold, as Learn mode takes, is no consent to a history of the screen.
                    store(novelty.take(event.view if self._settings.current.screen.enabled else None))
                else:
                    novelty.finish()

        for turn in turns(alarm, stop):
            take_news()
            if novelty.batch and novelty.batch.due <= now():
                store(novelty.finish())
            moments = [each for each in (novelty.batch and novelty.batch.due, self._picture_if_due()) if each]
            turn.next_in = (min(moments) - now()).total_seconds() if moments else None
        take_news()
        store(novelty.finish())

    def _notice(self, event: Event) -> None:
        if isinstance(event, ScreenSeen | Forgotten):
            self._news.append(event)

    def _is_forgetting(self) -> bool:
        """What was seen before then, and is not stored yet, may be among what was to go."""
        return any(isinstance(event, Forgotten) for event in self._news.copy())

    def _store(self, view: ScreenView, passages: list[str]) -> None:
        if self._stretch is None or not timedelta() <= view.at - self._stretch[1] < STRETCH:
            self._stretch = new_id(), view.at
        with self._database.write():
            if self._is_forgetting():
                return
            stored = [
                self._observations.note_screen(ObservationKind.SCREEN, text, view, self._stretch[0])
                for text in passages
            ]
        self._on_stored(stored)

    def _picture_if_due(self) -> datetime | None:
        """Gives when to look again, if a view is waiting for its picture."""
        view = self._watcher.view
        chosen = self._settings.current.screen
        if not (view and chosen.enabled and chosen.screenshot_minutes) or (
            self._pictured and self._pictured[0] is view
        ):
            return None
        if self._pictured and (due := self._pictured[1] + timedelta(minutes=chosen.screenshot_minutes)) > now():
            return due
        self._pictured = view, now()
        with suppress(UserError):
            if taken := self._watcher.ask("screenshot"):
                shown = taken[0].view(now())
                # Its words are kept beside it, so that forgetting one of them finds the picture.
                with self._database.write():
                    noted = self._observations.note_screen(
                        ObservationKind.SCREENSHOT, shown.label, shown, new_id(), shown.text
                    )
                    self._home.screenshots.mkdir(exist_ok=True)
                    write_atomically(self._home.screenshot_of(noted.id), taken[1])
        return None
