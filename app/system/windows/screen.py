"""What Win32 knows: whether the session is locked, and what window is in front."""

import ctypes
import os
import sys
from ctypes import byref, wintypes

import psutil

from autoclawd.app.system.front_window import FrontWindow

assert sys.platform == "win32"

_CURRENT_SESSION = wintypes.DWORD(-1)
_WTS_SESSION_INFO_EX = 25
_WTS_SESSIONSTATE_LOCK = 0
_MONITOR_DEFAULTTONEAREST = 2
_GWL_STYLE = -16
_WS_CAPTION = 0x00C00000
# Explorer's two, and the desktop window itself, which is in front when no shell is.
_DESKTOP_CLASSES = ("Progman", "WorkerW", "#32769")

_wtsapi = ctypes.WinDLL("wtsapi32")
_user = ctypes.WinDLL("user32")
_user.GetForegroundWindow.restype = wintypes.HWND
_user.MonitorFromWindow.restype = wintypes.HMONITOR


class _SessionInfo(ctypes.Structure):
    """The start of WTSINFOEXW. Its union holds 64-bit times, so it begins at the eighth byte."""

    _fields_ = (
        ("level", wintypes.DWORD),
        ("padding", wintypes.DWORD),
        ("id", wintypes.ULONG),
        ("state", ctypes.c_int),
        ("flags", wintypes.LONG),
    )


class _MonitorInfo(ctypes.Structure):
    _fields_ = (("size", wintypes.DWORD), ("whole", wintypes.RECT), ("work", wintypes.RECT), ("flags", wintypes.DWORD))


def is_locked() -> bool:
    info = ctypes.POINTER(_SessionInfo)()
    size = wintypes.DWORD()
    if not _wtsapi.WTSQuerySessionInformationW(None, _CURRENT_SESSION, _WTS_SESSION_INFO_EX, byref(info), byref(size)):
        return False
    try:
        return bool(info.contents.level == 1 and info.contents.flags == _WTS_SESSIONSTATE_LOCK)
    finally:
        _wtsapi.WTSFreeMemory(info)


def front_window() -> FrontWindow | None:
    if not (window := wintypes.HWND(_user.GetForegroundWindow())):
        return None
    pid = wintypes.DWORD()
    title = ctypes.create_unicode_buffer(512)
    _user.GetWindowThreadProcessId(window, byref(pid))
    if pid.value == os.getpid():
        return None
    _user.GetWindowTextW(window, title, len(title))
    try:
        return FrontWindow(psutil.Process(pid.value).name(), title.value)
    except psutil.Error:
        return None


def is_full_screen() -> bool:
    if not (window := wintypes.HWND(_user.GetForegroundWindow())):
        return False
    pid = wintypes.DWORD()
    kind = ctypes.create_unicode_buffer(64)
    _user.GetWindowThreadProcessId(window, byref(pid))
    _user.GetClassNameW(window, kind, len(kind))
    # A maximised window covers a monitor that has no taskbar, but keeps its caption.
    has_caption = _user.GetWindowLongW(window, _GWL_STYLE) & _WS_CAPTION == _WS_CAPTION
    if pid.value == os.getpid() or kind.value in _DESKTOP_CLASSES or has_caption:
        return False
    box = wintypes.RECT()
    info = _MonitorInfo(ctypes.sizeof(_MonitorInfo))
    monitor = wintypes.HMONITOR(_user.MonitorFromWindow(window, _MONITOR_DEFAULTTONEAREST))
    if not (_user.GetWindowRect(window, byref(box)) and _user.GetMonitorInfoW(monitor, byref(info))):
        return False
    whole = info.whole
    return bool(
        box.left <= whole.left and box.top <= whole.top and box.right >= whole.right and box.bottom >= whole.bottom
    )
