"""What the system tells of the user's surroundings. Every fault is a `UserError` that names its cure."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")

LONGEST_COPY = 10_000


def digest(content: str | bytes) -> str:
    """Tells a thing again without holding its words."""
    return hashlib.sha256(content if isinstance(content, bytes) else content.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True, kw_only=True)
class Track:
    """What a player says that it plays.

    `seconds` is 0 when unknown. `address` is a file's or a page's URL, or the player's own id for it.
    """

    player: str
    title: str
    artist: str
    album: str
    seconds: float = 0
    address: str = ""
    is_video: bool = False


class Watch(Protocol[T]):
    """It belongs to the thread that opened it."""

    def look(self, seconds: float) -> list[T]:
        """Waits at most so long for news."""

    def close(self) -> None: ...


class Senses(Protocol):
    """One system's way to watch the clipboard, the Wi-Fi networks and the music players."""

    def clipboard(self) -> Watch[str]:
        """Gives the texts copied since the last look. What is marked as secret is never read."""

    def networks(self) -> Watch[bytes]:
        """Gives the names of the Wi-Fi networks that are joined now."""

    def players(self) -> Watch[Track]:
        """Gives what is playing now."""


class Polled(Generic[T]):
    """For a state of which the system sends no news to a thread without an event loop."""

    def __init__(self, read: Callable[[], list[T]], every_seconds: float) -> None:
        self._read = read
        self._every = every_seconds
        self._state = read()
        self._read_at = time.monotonic()

    def look(self, seconds: float) -> list[T]:
        time.sleep(seconds)
        if time.monotonic() - self._read_at >= self._every:
            self._state = self._read()
            self._read_at = time.monotonic()
        return self._state

    def close(self) -> None:
        """Nothing is held open."""


class PolledClipboard:
    """`count` changes with each copy, and is cheap. `read` gives None while the clipboard is busy."""

    def __init__(self, count: Callable[[], int], read: Callable[[], list[str] | None]) -> None:
        self._count = count
        self._read = read
        self._seen = count()

    def look(self, seconds: float) -> list[str]:
        time.sleep(seconds)
        if (count := self._count()) == self._seen:
            return []
        # After a second copy in between, the marks that were read may not be those of the text.
        if (texts := self._read()) is None or self._count() != count:
            return []
        self._seen = count
        return texts

    def close(self) -> None:
        """Nothing is held open."""
