"""Stretches of the sound that hearing already has open. Nothing is gathered unless one is being waited for."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from autoclawd.app.domain.observations import Source

if TYPE_CHECKING:
    from autoclawd.app.providers.whisper import Audio

# A source that is silent for longer was closed meanwhile.
_BREAK_SECONDS = 2


class SoundSnippets:
    """Hands a few seconds of what is being heard to whoever waits for them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._samples = 0
        self._gathered: dict[Source, tuple[float, list[Audio]]] = {}
        self._whole: list[Audio] = []

    def hear(self, source: Source, block: "Audio") -> None:
        if not self._samples:
            return
        with self._lock:
            if not self._samples:
                return
            heard_at, blocks = self._gathered.get(source, (0.0, []))
            blocks = [*blocks, block] if time.monotonic() - heard_at < _BREAK_SECONDS else [block]
            self._gathered[source] = time.monotonic(), blocks
            if sum(map(len, blocks)) >= self._samples:
                import numpy as np

                self._whole = [*self._whole[-1:], np.concatenate(blocks)[: self._samples]]
                del self._gathered[source]

    def first(self, samples: int, is_fit: Callable[["Audio"], bool], goes_on: Callable[[], bool]) -> "Audio | None":
        """The first fit stretch from any source. `goes_on` waits a moment, and says whether it is still wanted."""
        self._samples = samples
        try:
            while goes_on():
                with self._lock:
                    whole = self._whole
                    self._whole = []
                for audio in filter(is_fit, whole):
                    return audio
            return None
        finally:
            with self._lock:
                self._samples = 0
                self._gathered = {}
                self._whole = []
