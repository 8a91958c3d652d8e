"""Windows from X11, their text from AT-SPI, and their pixels from mss."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from Xlib.error import DisplayError

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.screen import TextPiece
from autoclawd.app.system.desktop import Outline, Pixels, Window, WindowContent
from autoclawd.app.system.grabbing import Grabber
from autoclawd.app.system.linux.atspi import Atspi
from autoclawd.app.system.linux.controls import AtspiControls
from autoclawd.app.system.linux.stack import WindowStack
from autoclawd.app.system.linux.tree import AtspiTree

T = TypeVar("T")

_NO_DISPLAY = "There is no X display to read. Start AutoClawd from a desktop, or run: autoclawd screen off"
_WAYLAND = (
    "On Wayland only apps that run through XWayland are read, and only by accessibility. "
    "For the rest, log in to an X11 session."
)
_NO_ATSPI = "AT-SPI does not answer, so browsers are not read. Run: sudo apt-get install at-spi2-core"


class LinuxDesktop:
    """The `Desktop` of an X11 session."""

    def __init__(self) -> None:
        try:
            self._stack = WindowStack()
        except (DisplayError, OSError):
            raise UserError(_NO_DISPLAY) from None
        self._grabber = None if os.environ.get("WAYLAND_DISPLAY") else Grabber()
        self._atspi: Atspi | None = None
        self._connect()

    def shortfall(self) -> str | None:
        if self._atspi is None:
            return _NO_ATSPI
        return _WAYLAND if self._grabber is None else None

    def windows(self) -> list[Window]:
        return self._stack.windows()

    def may_have_changed(self, window: Window) -> bool:
        return self._stack.was_drawn_in(window)

    def outline(self, window: Window) -> Outline:
        return self._from_tree(window, AtspiTree.outline) or Outline()

    def content(self, window: Window) -> WindowContent:
        return self._from_tree(window, AtspiTree.content) or WindowContent()

    def selection(self, window: Window) -> list[TextPiece]:
        return self._from_tree(window, AtspiTree.selection) or []

    def controls(self) -> AtspiControls:
        if (atspi := self._connect()) is None:
            raise UserError(_NO_ATSPI)
        return AtspiControls(atspi, lambda window: self._from_tree(window, lambda tree: tree))

    def grab(self, window: Window) -> "Pixels | None":
        return self._grabber.grab(window.box, self._stack.screen()) if self._grabber else None

    def pointer(self) -> tuple[int, int]:
        return self._stack.pointer()

    def idle_seconds(self) -> float:
        return self._stack.idle_seconds()

    def _connect(self) -> Atspi | None:
        with suppress(OSError, KeyError, ValueError, RuntimeError):
            self._atspi = self._atspi or Atspi()
        return self._atspi

    def _from_tree(self, window: Window, read: Callable[[AtspiTree], T]) -> T | None:
        try:
            atspi = self._connect()
            origin = self._stack.origins.get(window.id)
            tree = AtspiTree.of(atspi, window, origin) if atspi and origin else None
            return read(tree) if tree else None
        except TimeoutError:
            return None
        except OSError:
            self._atspi = None
            return None
