"""One loop for each switch, which holds nothing of the system's open while it is off or paused."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, HealthChanged, HearingRequested, Publish, SettingsChanged
from autoclawd.app.features.surroundings.clipboard import ClipboardHistory
from autoclawd.app.features.surroundings.places import Arrivals, PlaceNames
from autoclawd.app.features.surroundings.snippets import SoundSnippets
from autoclawd.app.features.surroundings.songs import SongHistory, is_song
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.ledger import Ledger
from autoclawd.app.loops import Loop, once, turns
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.platform import Platform
from autoclawd.app.system.senses import Watch

if TYPE_CHECKING:
    from autoclawd.app.features.surroundings.fingerprints import SongFingerprinter

T = TypeVar("T")
# It is given whether it is still wanted, and what to call when it is seen to work.
Work = Callable[[Callable[[], bool], Callable[[], None], threading.Event], None]

# No event tells of the lock, of quiet hours or of a pause running out.
TICK_SECONDS = 0.5
RETRY_SECONDS = 15


def _glance(open_watch: Callable[[], Watch[T]]) -> list[T]:
    with closing(open_watch()) as watch:
        return watch.look(0)


def _following(open_watch: Callable[[], Watch[T]], notice: Callable[[Sequence[T], datetime], None]) -> Work:
    def follow(is_wanted: Callable[[], bool], works: Callable[[], None], stop: threading.Event) -> None:
        try:
            with closing(open_watch()) as watch:
                while True:
                    seen = watch.look(TICK_SECONDS)
                    # Asked after the look, so that nothing that came in a pause is kept.
                    if not is_wanted():
                        return
                    works()
                    notice(seen, now())
        finally:
            notice([], now())

    return follow


class SurroundingsWatchers:
    """Runs the loops that watch the clipboard, the place and the music."""

    def __init__(
        self,
        *,
        platform: Platform,
        snippets: SoundSnippets,
        database: Database,
        settings: SettingsFile,
        ledger: Ledger,
        hearing: HearingSwitch,
        bus: Bus,
    ) -> None:
        senses = platform.senses()
        self._senses = senses
        self._settings = settings
        self._hearing = hearing
        self._bus = bus
        self.places = PlaceNames(settings)
        observations = ObservationStore(database)
        songs = SongHistory(observations)

        @once
        def fingerprints() -> "SongFingerprinter":
            from autoclawd.app.features.surroundings.fingerprints import SongFingerprinter

            return SongFingerprinter(snippets, songs, ledger)

        def recognise(is_wanted: Callable[[], bool], works: Callable[[], None], stop: threading.Event) -> None:
            if fingerprints().try_one(lambda: not stop.wait(TICK_SECONDS) and is_wanted(), stop):
                works()

        self._work: dict[str, Work] = {
            "clipboard": _following(senses.clipboard, ClipboardHistory(observations).notice),
            "place": _following(senses.networks, Arrivals(self.places, observations, FlagStore(database)).notice),
            "song": _following(senses.players, songs.notice),
            "fingerprint": recognise,
        }

    def loops(self) -> dict[str, Loop]:
        return {part: partial(self._loop, part) for part in self._work}

    def networks(self) -> list[bytes]:
        return _glance(self._senses.networks)

    def probe(self, part: str) -> str:
        """What the system says now, without its words. What is off is not asked."""
        if not self._is_on(part):
            return "Switched off."
        if self._hearing.pause_in_force(now()):
            return "Stopped while hearing is paused."
        match part:
            case "clipboard":
                _glance(self._senses.clipboard)
                return "It can be watched."
            case "song":
                return "A song is playing." if any(map(is_song, _glance(self._senses.players))) else "None is playing."
            case "place" if networks := self.networks():
                return "Named." if self.places.of(networks) else "Not named yet. Run: autoclawd places name NAME"
            case "place":
                return "On no Wi-Fi network."
        from autoclawd.app.features.surroundings.fingerprints import require_extra

        require_extra()
        if not self._settings.current.hearing.enabled:
            raise UserError("It uses only sound that is already being heard. Run: autoclawd hearing resume")
        return "shazamio is installed. Shazam was not tried."

    def _is_on(self, part: str) -> bool:
        return bool(self._settings.get(f"surroundings.{part}"))

    def _loop(self, part: str, publish: Publish, stop: threading.Event) -> None:
        problem: str | None = None

        def report(found: str | None = None) -> None:
            nonlocal problem
            if found != problem:
                problem = found
                publish(HealthChanged(part, problem))

        def is_wanted() -> bool:
            return not stop.is_set() and self._is_on(part) and not self._hearing.pause_in_force(now())

        with self._bus.alarm(SettingsChanged, HearingRequested) as alarm:
            for turn in turns(alarm, stop):
                try:
                    if is_wanted():
                        self._work[part](is_wanted, report, stop)
                    else:
                        report()
                except UserError as error:
                    report(str(error))
                if problem:
                    turn.next_in = RETRY_SECONDS
                else:
                    turn.next_in = TICK_SECONDS if self._is_on(part) else None
