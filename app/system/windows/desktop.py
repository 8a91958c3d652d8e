"""Windows from Win32, their text from UI Automation, and their pixels from mss."""

import ctypes
import sys
from collections.abc import Callable
from contextlib import suppress
from ctypes import byref, sizeof, wintypes
from functools import lru_cache
from typing import Any, TypeVar

import psutil
from comtypes import COMError

from autoclawd.app.domain.screen import Box, TextPiece
from autoclawd.app.system.desktop import Controls, Outline, Pixels, Window, WindowContent
from autoclawd.app.system.grabbing import Grabber
from autoclawd.app.system.windows import controls, uia

assert sys.platform == "win32"

T = TypeVar("T")

_PER_MONITOR_AWARE_V2 = wintypes.HANDLE(-4)
_EXTENDED_FRAME_BOUNDS = 9
_CLOAKED = 14
_GWL_EXSTYLE = -20
_WS_EX_TRANSPARENT = 0x20
_WS_EX_LAYERED = 0x80000
_VIRTUAL_SCREEN = (76, 77, 78, 79)

_user = ctypes.WinDLL("user32")
_dwm = ctypes.WinDLL("dwmapi")
_kernel = ctypes.WinDLL("kernel32")
_user.GetForegroundWindow.restype = wintypes.HWND
_Visitor = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)


class _LastInput(ctypes.Structure):
    _fields_ = (("size", wintypes.UINT), ("ticks", wintypes.DWORD))


class WindowsDesktop:
    """The `Desktop` on Windows."""

    def __init__(self) -> None:
        # Then boxes, trees and pictures all count in real pixels, on every monitor.
        _user.SetProcessDpiAwarenessContext(_PER_MONITOR_AWARE_V2)
        self._grabber = Grabber()
        self._automation = uia.UiAutomation()

    def shortfall(self) -> str | None:
        return None

    def windows(self) -> list[Window]:
        ids: list[int] = []

        def visit(id: int, _: int) -> bool:
            ids.append(id)
            return True

        _user.EnumWindows(_Visitor(visit), 0)
        front = _user.GetForegroundWindow()
        return [window for id in ids if (window := _described(id, id == front))]

    def may_have_changed(self, window: Window) -> bool:
        return True

    def outline(self, window: Window) -> Outline:
        return _answer(self._automation.outline, window) or Outline()

    def content(self, window: Window) -> WindowContent:
        return _answer(self._automation.content, window) or WindowContent()

    def selection(self, window: Window) -> list[TextPiece]:
        return _answer(self._automation.selection, window) or []

    def controls(self) -> Controls:
        return controls.UiaControls(self._automation.client)

    def grab(self, window: Window) -> "Pixels | None":
        return self._grabber.grab(window.box, Box(*map(_user.GetSystemMetrics, _VIRTUAL_SCREEN)))

    def pointer(self) -> tuple[int, int]:
        at = wintypes.POINT()
        _user.GetCursorPos(byref(at))
        return at.x, at.y

    def idle_seconds(self) -> float:
        last = _LastInput(sizeof(_LastInput))
        return float((_kernel.GetTickCount() - last.ticks) % 2**32 / 1000) if _user.GetLastInputInfo(byref(last)) else 0


def _answer(ask: Callable[[Window], T], window: Window) -> T | None:
    # A null pointer raises ValueError.
    with suppress(COMError, ValueError):
        return ask(window)
    return None


def _attribute(handle: wintypes.HWND, name: int, into: Any) -> Any:
    _dwm.DwmGetWindowAttribute(handle, name, byref(into), sizeof(into))
    return into


def _described(id: int, is_focused: bool) -> Window | None:
    handle = wintypes.HWND(id)
    # A cloaked window is on another desktop, or suspended.
    if (
        not _user.IsWindowVisible(handle)
        or _user.IsIconic(handle)
        or _attribute(handle, _CLOAKED, wintypes.DWORD()).value
    ):
        return None
    style = _user.GetWindowLongW(handle, _GWL_EXSTYLE)
    at = _attribute(handle, _EXTENDED_FRAME_BOUNDS, wintypes.RECT())
    # Graphics drivers keep a clear overlay over everything, which clicks pass through.
    if style & _WS_EX_TRANSPARENT and style & _WS_EX_LAYERED:
        return None
    pid = wintypes.DWORD()
    title = ctypes.create_unicode_buffer(512)
    _user.GetWindowThreadProcessId(handle, byref(pid))
    _user.GetWindowTextW(handle, title, len(title))
    app = _program(id, pid.value)
    return Window(
        id=id,
        box=Box(at.left, at.top, at.right - at.left, at.bottom - at.top),
        pid=pid.value,
        # Apps from the Store share one host, and are told apart by their titles.
        app=title.value if app == "ApplicationFrameHost" else app,
        title=title.value,
        is_focused=is_focused,
        is_opaque=not style & _WS_EX_LAYERED,
    )


@lru_cache(256)
def _program(window: int, pid: int) -> str:
    """`window` is in the key because process ids are used again."""
    with suppress(psutil.Error):
        return psutil.Process(pid).name().removesuffix(".exe")
    return ""
