"""Global hotkeys on Windows, through pynput's keyboard hook. RegisterHotKey reports no release, and fires on AltGr."""

import ctypes
import sys
from collections.abc import Mapping
from typing import Any

from pynput.keyboard import Listener

from autoclawd.app.domain.hotkeys import Chord, Modifier
from autoclawd.ui.native.hotkeys import ChordDispatcher, OnChange
from autoclawd.ui.native.windows.keys import KEY_CODES, KeyFilter

assert sys.platform == "win32"

_WM_KEYDOWN, _WM_SYSKEYDOWN = 0x100, 0x104
_KEYEVENTF_KEYUP = 0x2
_UNASSIGNED_KEY = 0xE8
_MODIFIER_BITS = {Modifier.ALT: 0x1, Modifier.CTRL: 0x2, Modifier.SHIFT: 0x4, Modifier.CMD: 0x8}
_PROBE_ID = 0xAC1D
_ERROR_HOTKEY_ALREADY_REGISTERED = 1409

_user32 = ctypes.WinDLL("user32", use_last_error=True)


class HookHotkeys:
    """Reports presses and releases of the bound chords on Windows."""

    def __init__(self, bindings: Mapping[str, Chord], on_change: OnChange) -> None:
        self._board = ChordDispatcher(bindings, on_change)
        free = []
        for chord in self._board.chords:
            if _is_taken(chord):
                self._board.refuse(chord)
            else:
                free.append(chord)
        self.problem = self._board.problem
        self._filter = KeyFilter(self._board, free, _is_down, _type_unassigned_key)
        self._listener = Listener(win32_event_filter=self._on_event)
        self._listener.start()
        self._listener.wait()

    def close(self) -> None:
        if self._listener.running:
            self._listener.stop()
            self._listener.join()
        self._board.release_all()

    def _on_event(self, message: int, event: Any) -> bool:
        if self._filter.swallows(event.vkCode, message in (_WM_KEYDOWN, _WM_SYSKEYDOWN)):
            self._listener.suppress_event()
        # False stops pynput from working out which character was typed.
        return False


def _is_taken(chord: Chord) -> bool:
    """Windows has no list of hotkeys, but refuses to register one twice."""
    modifiers = sum(_MODIFIER_BITS[modifier] for modifier in chord.modifiers)
    if not _user32.RegisterHotKey(None, _PROBE_ID, modifiers, KEY_CODES[chord.key]):
        return ctypes.get_last_error() == _ERROR_HOTKEY_ALREADY_REGISTERED
    _user32.UnregisterHotKey(None, _PROBE_ID)
    return False


def _is_down(code: int) -> bool:
    return bool(_user32.GetAsyncKeyState(code) & 0x8000)


def _type_unassigned_key() -> None:
    for flags in (0, _KEYEVENTF_KEYUP):
        _user32.keybd_event(_UNASSIGNED_KEY, 0, flags, None)
