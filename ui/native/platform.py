"""What the windows need from the operating system and cannot get from Qt."""

import sys
from collections.abc import Callable, Mapping
from typing import Protocol

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QWidget

from autoclawd.app.domain.hotkeys import Chord
from autoclawd.ui.native.hotkeys import Hotkeys, OnChange


class WindowSystem(Protocol):
    """What each operating system does for the windows that Qt cannot. Every method is called on the window thread."""

    def prepare(self) -> None:
        """Set what Qt reads as it starts. Call it before the QApplication exists."""

    def become_accessory(self) -> None:
        """Leave the Dock, where there is one. Call it once the QApplication exists."""

    def on_reopen(self, callback: Callable[[], object]) -> None:
        """Call back when the user opens the app while it runs. Call it once the event loop has started."""

    def has_compositor(self) -> bool:
        """Whether the clear parts of a translucent window show what is behind them, rather than black."""

    def float_above(self, window: QWidget) -> None:
        """Keep a window on every workspace, out of the taskbar and away from the focus. Call it after each show."""

    def hide_from_capture(self, window: QWidget, is_hidden: bool) -> None:
        """Ask that screen shares, recordings and screenshots leave a window out, or no longer. It may be ignored."""

    def blur_behind(self, window: QWidget, area: QRect | None, radius: int, is_dark: bool) -> bool:
        """Put, move or (with no area) remove a blur behind a rounded part of a window. True if there is one now."""

    def bring_forward(self, window: QWidget) -> None:
        """Show and raise a window and give it the keyboard, although another application is in front."""

    def hotkeys(self, bindings: Mapping[str, Chord], on_change: OnChange) -> Hotkeys:
        """Call `on_change(name, is_down)`, from any thread, once as a chord is pressed and once as any of it is let go.

        The chords do not reach the application in front. Close the old hotkeys before binding the same chords again.
        """


def hotkey_libraries() -> tuple[str, ...]:
    """Those that `hotkeys` will import."""
    return () if sys.platform == "darwin" else ("pynput.keyboard",)


def this_desktop() -> WindowSystem:
    if sys.platform == "darwin":
        from autoclawd.ui.native.macos.desktop import MacWindowSystem

        return MacWindowSystem()
    elif sys.platform == "win32":
        from autoclawd.ui.native.windows.desktop import Win32WindowSystem

        return Win32WindowSystem()
    else:
        from autoclawd.ui.native.linux.desktop import LinuxWindowSystem

        return LinuxWindowSystem()
