"""What is on the screen, as far as it may be read."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


@dataclass(frozen=True, kw_only=True)
class ScreenView:
    """The window in front, with secrets redacted. `text` is all that shows, and `new_text` what did not show before."""

    at: datetime
    app: str | None = None
    title: str | None = None
    url: str | None = None
    text: str = ""
    new_text: str = ""

    @property
    def label(self) -> str:
        app = None if (self.app or "") in (self.title or "") else self.app
        return " · ".join(filter(None, (app, self.title, self.url)))


@dataclass(frozen=True, kw_only=True)
class ShownWindows:
    """What was asked for, by window. `notes` says why one, or all of them, was left out."""

    windows: tuple[ScreenView, ...] = ()
    notes: tuple[str, ...] = ()
    pointer: tuple[int, int] | None = None


@dataclass(frozen=True)
class Box:
    """In the system's own screen coordinates, which are negative on a monitor left of or above the first."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    def __and__(self, other: "Box") -> "Box":
        x, y = max(self.x, other.x), max(self.y, other.y)
        return Box(x, y, max(0, min(self.right, other.right) - x), max(0, min(self.bottom, other.bottom) - y))

    def meets(self, other: "Box") -> bool:
        return (self & other).area > 0

    def is_mostly_in(self, other: "Box") -> bool:
        return 2 * (self & other).area > self.area

    def moved(self, x: int, y: int) -> "Box":
        return Box(self.x + x, self.y + y, self.width, self.height)

    def scaled(self, by: float) -> "Box":
        return Box(round(self.x * by), round(self.y * by), round(self.width * by), round(self.height * by))

    def grown(self, x: int, y: int) -> "Box":
        return Box(self.x - x, self.y - y, self.width + 2 * x, self.height + 2 * y)


@dataclass(frozen=True)
class TextPiece:
    """A run of text, and where it stands."""

    text: str
    box: Box


class ScreenState(StrEnum):
    """Whether the screen is being read, and if not, why."""

    OFF = "off"
    PAUSED = "paused"
    READING = "reading"
    # Switched on, but the window in front may not be read.
    WITHHELD = "withheld"
    FAILED = "failed"

    @property
    def is_open(self) -> bool:
        return self in (ScreenState.READING, ScreenState.WITHHELD)


@dataclass(frozen=True)
class ScreenStatus:
    """`summary` is short enough for a menu; `detail` names the cause and the cure."""

    state: ScreenState
    summary: str
    detail: str = ""


SCREEN_OFF = ScreenStatus(ScreenState.OFF, "Screen off", "The owner can switch it on: autoclawd screen on")
# With an utterance's id after it, this is the session of the screen that was showing while it was said.
SAID_OVER = "said over "
