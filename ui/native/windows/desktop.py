"""Windows on Microsoft Windows, through user32."""

import ctypes
import sys
import threading
from collections.abc import Callable, Mapping
from ctypes.wintypes import HWND

from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from autoclawd.app.domain.hotkeys import Chord
from autoclawd.ui.native.hotkeys import Hotkeys, NoHotkeys, OnChange
from autoclawd.ui.native.raising import show_and_raise

assert sys.platform == "win32"

_GWL_EXSTYLE = -20
_WS_EX_TOOLWINDOW, _WS_EX_APPWINDOW, _WS_EX_NOACTIVATE = 0x80, 0x40000, 0x8000000
_WDA_NONE, _WDA_EXCLUDEFROMCAPTURE = 0x0, 0x11
_HWND_TOPMOST = HWND(-1)
_SWP_NOSIZE, _SWP_NOMOVE, _SWP_NOACTIVATE, _SWP_FRAMECHANGED = 0x1, 0x2, 0x10, 0x20

_user32 = ctypes.WinDLL("user32")
_user32.GetForegroundWindow.restype = HWND


class Win32WindowSystem:
    """Floats and raises windows through user32, and binds hotkeys with a keyboard hook."""

    def prepare(self) -> None:
        """Qt's defaults are right here."""

    def become_accessory(self) -> None:
        """The taskbar lists windows, not applications, so there is nothing to leave."""

    def on_reopen(self, callback: Callable[[], object]) -> None:
        """That starts a second process here, which asks the first for its dashboard."""

    def has_compositor(self) -> bool:
        return True

    def float_above(self, window: QWidget) -> None:
        if not _is_native():
            return
        handle = HWND(int(window.winId()))
        # A tool window has no taskbar button, and belongs to no one virtual desktop.
        style = _user32.GetWindowLongW(handle, _GWL_EXSTYLE) & ~_WS_EX_APPWINDOW
        _user32.SetWindowLongW(handle, _GWL_EXSTYLE, style | _WS_EX_TOOLWINDOW | _WS_EX_NOACTIVATE)
        in_place = _SWP_NOSIZE | _SWP_NOMOVE | _SWP_NOACTIVATE | _SWP_FRAMECHANGED
        _user32.SetWindowPos(handle, _HWND_TOPMOST, 0, 0, 0, 0, in_place)

    def hide_from_capture(self, window: QWidget, is_hidden: bool) -> None:
        # Windows 10 may refuse this for a translucent window.
        if _is_native():
            affinity = _WDA_EXCLUDEFROMCAPTURE if is_hidden else _WDA_NONE
            _user32.SetWindowDisplayAffinity(HWND(int(window.winId())), affinity)

    def blur_behind(self, window: QWidget, area: QRect | None, radius: int, is_dark: bool) -> bool:
        # Acrylic and Mica fill a window's whole rectangle, including the margin that holds its shadow.
        return False

    def bring_forward(self, window: QWidget) -> None:
        show_and_raise(window)
        if not _is_native():
            return
        handle = HWND(int(window.winId()))
        front = HWND(_user32.GetForegroundWindow())
        if front.value == handle.value:
            return
        # Only the thread in front may give the foreground away, so share its input for a moment.
        # Sharing that of a hung one would hang this one too.
        threads = (threading.get_native_id(), _user32.GetWindowThreadProcessId(front, None))
        is_attached = not _user32.IsHungAppWindow(front) and _user32.AttachThreadInput(*threads, True)
        try:
            _user32.BringWindowToTop(handle)
            _user32.SetForegroundWindow(handle)
            _user32.SetFocus(handle)
        finally:
            if is_attached:
                _user32.AttachThreadInput(*threads, False)

    def hotkeys(self, bindings: Mapping[str, Chord], on_change: OnChange) -> Hotkeys:
        if not bindings:
            return NoHotkeys()
        from autoclawd.ui.native.windows.hotkeys import HookHotkeys

        return HookHotkeys(bindings, on_change)


def _is_native() -> bool:
    return QGuiApplication.platformName() == "windows"
