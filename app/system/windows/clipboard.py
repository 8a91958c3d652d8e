"""The Win32 clipboard."""

import ctypes
import sys
from ctypes import wintypes

from autoclawd.app.system.senses import LONGEST_COPY

assert sys.platform == "win32"

_CF_UNICODETEXT = 13
_MOST_BYTES = 4 * LONGEST_COPY + 2
# Any data in these is a mark. The second is KeePass's, and older than Windows' own.
_MARKS = ("ExcludeClipboardContentFromMonitorProcessing", "Clipboard Viewer Ignore")
# This one holds a DWORD, and is a mark when that is zero.
_HISTORY = "CanIncludeInClipboardHistory"

_user = ctypes.WinDLL("user32")
_kernel = ctypes.WinDLL("kernel32")
_user.GetClipboardData.restype = wintypes.HANDLE
_kernel.GlobalLock.restype = wintypes.LPVOID
_kernel.GlobalSize.restype = ctypes.c_size_t


def count() -> int:
    return int(_user.GetClipboardSequenceNumber())


def copied() -> list[str] | None:
    """None while another app has it open."""
    if not _user.OpenClipboard(None):
        return None
    try:
        history = _user.RegisterClipboardFormatW(_HISTORY)
        is_marked = any(_user.IsClipboardFormatAvailable(_user.RegisterClipboardFormatW(mark)) for mark in _MARKS)
        if is_marked or (_user.IsClipboardFormatAvailable(history) and not any(_data(history)[:4])):
            return []
        # The block may be larger than its text, which ends at the first zero.
        text, end, _ = _data(_CF_UNICODETEXT).decode("utf-16-le", errors="replace").partition("\0")
        return [text] if text and end else []
    finally:
        _user.CloseClipboard()


def _data(kind: int) -> bytes:
    handle = wintypes.HANDLE(_user.GetClipboardData(kind))
    if not (handle and (start := _kernel.GlobalLock(handle))):
        return b""
    try:
        return ctypes.string_at(start, min(_kernel.GlobalSize(handle), _MOST_BYTES))
    finally:
        _kernel.GlobalUnlock(handle)
