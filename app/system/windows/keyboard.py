"""Typing on Windows, with SendInput and its Unicode key events."""

import ctypes
import struct
import sys
from ctypes import wintypes

from autoclawd.app.domain.errors import UserError

assert sys.platform == "win32"

_INPUT_KEYBOARD, _KEYEVENTF_KEYUP, _KEYEVENTF_UNICODE = 1, 0x2, 0x4
# Shift, Ctrl, Alt and the two Windows keys.
_MODIFIERS = (0x10, 0x11, 0x12, 0x5B, 0x5C)
_IS_DOWN = 0x8000

_user = ctypes.WinDLL("user32")
_user.GetAsyncKeyState.restype = ctypes.c_short


class _KeyboardInput(ctypes.Structure):
    _fields_ = (
        ("wVk", wintypes.WORD),
        ("wScan", wintypes.WORD),
        ("dwFlags", wintypes.DWORD),
        ("time", wintypes.DWORD),
        ("dwExtraInfo", ctypes.c_size_t),
    )


class _Input(ctypes.Structure):
    """INPUT holds a union whose largest member, for the mouse, is eight bytes longer than this one."""

    _fields_ = (("type", wintypes.DWORD), ("ki", _KeyboardInput), ("rest", ctypes.c_byte * 8))


class WindowsKeyboard:
    """Sends characters, not keys, so the layout does not matter."""

    def is_key_held(self) -> bool:
        return any(_user.GetAsyncKeyState(key) & _IS_DOWN for key in _MODIFIERS)

    def type(self, text: str) -> None:
        events = [
            _Input(_INPUT_KEYBOARD, _KeyboardInput(0, unit, _KEYEVENTF_UNICODE | direction))
            for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le"))
            for direction in (0, _KEYEVENTF_KEYUP)
        ]
        if _user.SendInput(len(events), (_Input * len(events))(*events), ctypes.sizeof(_Input)) != len(events):
            raise UserError(
                "Windows did not let AutoClawd type. It cannot type into an app that runs as administrator."
            )
