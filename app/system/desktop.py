"""What the system shows of other programs' windows. It judges nothing: `app/screen` decides what may be read."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeAlias

from autoclawd.app.domain.screen import Box, TextPiece
from autoclawd.app.system.controls import Control, ControlEvent, Press

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# Rows of blue, green, red and one unused byte.
Pixels: TypeAlias = "NDArray[np.uint8]"

MOST_ELEMENTS = 2500
LONGEST_TEXT = 4000


@dataclass(frozen=True, kw_only=True)
class Window:
    """`aliases` are the app's other names. A menu, a tooltip or a banner has no `app`, and only ever covers."""

    id: int
    box: Box
    pid: int = 0
    app: str = ""
    aliases: tuple[str, ...] = ()
    title: str = ""
    is_focused: bool = False
    is_opaque: bool = True


@dataclass(frozen=True)
class BrowserPage:
    """A page that a browser's window shows, and where it lies on the screen."""

    url: str
    box: Box
    title: str = ""


@dataclass(frozen=True)
class Outline:
    """Enough to judge a window by. `name` is its accessible name, and `pages` has the outermost first."""

    name: str = ""
    pages: tuple[BrowserPage, ...] = ()


@dataclass(frozen=True)
class FocusedField:
    """A box to type in. That of a password is never asked for its text."""

    label: str
    piece: TextPiece
    is_password: bool = False


@dataclass(frozen=True)
class WindowContent:
    """In reading order. `painted` are the areas whose text the tree does not have."""

    items: tuple[TextPiece | FocusedField, ...] = ()
    painted: tuple[Box, ...] = ()


class Controls(Protocol):
    """It judges nothing. A control that has gone, or a program that does not answer, gives None."""

    def events(self, front: Window | None, seconds: float) -> list[ControlEvent]:
        """Those since it was last asked, or else the first to come in that time. They may be of any program."""

    def presses(self) -> list[Press]:
        """Those since it was last asked. The keyboard is not listened to."""

    def at(self, window: Window, x: int, y: int) -> Control | None: ...

    def control(self, window: Window, handle: Hashable) -> Control | None:
        """Only if it is in that window, or in a menu of its app."""

    def value(self, control: Control) -> str | None:
        """A toggle's is ON or OFF. A password's is only its length."""


class Desktop(Protocol):
    """It lives in the reader's process, on one thread. A fault that the user can mend is a `UserError`."""

    def shortfall(self) -> str | None:
        """What cannot be read here, and the cure."""

    def windows(self) -> list[Window]:
        """All that show, on every monitor, topmost first."""

    def may_have_changed(self, window: Window) -> bool:
        """False only if nothing was drawn in it since this was last asked."""

    def outline(self, window: Window) -> Outline: ...

    def content(self, window: Window) -> WindowContent:
        """What its accessibility tree says is showing: of a browser, only the page."""

    def selection(self, window: Window) -> list[TextPiece]:
        """The selected text, outside password fields."""

    def controls(self) -> Controls:
        """It starts listening for events, and is asked for once."""

    def grab(self, window: Window) -> "Pixels | None":
        """Its box, at the monitor's own resolution. Whatever lies over it may be in the picture."""

    def pointer(self) -> tuple[int, int]: ...

    def idle_seconds(self) -> float:
        """Since the last key or move of the mouse."""
