"""Songs told by their sound, when no player names one."""

import threading
from collections.abc import Callable
from datetime import timedelta
from importlib.util import find_spec

import numpy as np

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.surroundings.snippets import SoundSnippets
from autoclawd.app.features.surroundings.songs import SongHistory
from autoclawd.app.ledger import Ledger
from autoclawd.app.providers.whisper import RATE, Audio
from autoclawd.app.system.bundle import extra_cure

SNIPPET_SECONDS = 12
SHORTEST_REST = timedelta(minutes=2)
LONGEST_REST = timedelta(minutes=30)
_FRAME = 512
_QUIETEST = 0.003


def require_extra() -> None:
    if not find_spec("shazamio"):
        raise UserError(f"Songs by sound need shazamio. {extra_cure('fingerprint')}")


def may_be_music(audio: Audio) -> bool:
    """Talk keeps falling quiet between its words, and music does not. Steady noise passes too."""
    levels = np.sqrt(np.mean(audio[: len(audio) // _FRAME * _FRAME].reshape(-1, _FRAME) ** 2, axis=1))
    low, high = np.percentile(levels, (15, 85))
    return bool(high > _QUIETEST and low > high / 4)


class SongFingerprinter:
    """Names the song in a stretch of sound by its fingerprint."""

    def __init__(self, snippets: SoundSnippets, songs: SongHistory, ledger: Ledger) -> None:
        self._snippets = snippets
        self._songs = songs
        self._ledger = ledger
        self._rest = SHORTEST_REST
        self._next_at = now()

    def try_one(self, goes_on: Callable[[], bool], stop: threading.Event) -> bool:
        """Whether Shazam answered. Each miss doubles the rest, so that a fan is not sent all day."""
        require_extra()
        if now() < self._next_at:
            return False
        audio = self._snippets.first(
            SNIPPET_SECONDS * RATE, lambda audio: not self._songs.is_playing and may_be_music(audio), goes_on
        )
        if audio is None:
            return False
        from autoclawd.app.features.surroundings.shazam import recognise

        self._next_at = now() + self._rest
        self._rest = min(2 * self._rest, LONGEST_REST)
        if track := recognise(audio, self._departing, stop):
            self._next_at = now() + SHORTEST_REST
            self._rest = SHORTEST_REST
            self._songs.keep(track, now() - timedelta(seconds=SNIPPET_SECONDS))
        return True

    def _departing(self, host: str) -> None:
        self._ledger.settle(self._ledger.reserve(SpendingPurpose.SONG, host, 0), 0)
