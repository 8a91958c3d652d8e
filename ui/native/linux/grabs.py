"""Passive key grabs, which keep a chord from the application in front and reveal that another has taken it."""

from collections import deque
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

from Xlib import XK, X
from Xlib.display import Display
from Xlib.error import BadAccess, CatchError

from autoclawd.app.domain.hotkeys import FUNCTION_KEYS, Chord, Modifier

_INDEXES = {
    Modifier.CTRL: X.ControlMapIndex,
    Modifier.ALT: X.Mod1MapIndex,
    Modifier.SHIFT: X.ShiftMapIndex,
    Modifier.CMD: X.Mod4MapIndex,
}
# A grab names its modifiers exactly, so there is one for each state of Caps Lock and Num Lock.
_LOCKS = (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask)
_SIGNIFICANT = 0xFF & ~(X.LockMask | X.Mod2Mask)


class Grabs:
    """Keeps the bound chords from reaching the application in front, on X11.

    Chords are held by key code, so Shift and the active layout do not change which key is meant.
    """

    def __init__(self, chords: Sequence[Chord]) -> None:
        self._chords = chords
        self._display = Display()
        self._grabbed: dict[tuple[int, int], Chord] = {}
        self._delivered: deque[tuple[int, int]] = deque(maxlen=256)
        self.missing: list[Chord] = []
        self.taken: list[Chord] = []
        self._grab_all()

    def chord_pressed(self, press: Any) -> Chord | None:
        """The chord of a key press that the server gave to these grabs.

        It gives them none while another client has the keyboard, as a lock screen does.
        """
        chord = self._grabbed.get((press.detail, press.state & _SIGNIFICANT))
        if chord is None:
            return None
        self._display.sync()
        self.catch_up()
        return chord if (press.detail, press.time) in self._delivered else None

    def keys_at(self, keycode: int) -> set[str]:
        return {chord.key for (code, _), chord in self._grabbed.items() if code == keycode}

    def modifiers_at(self, keycode: int) -> set[Modifier]:
        return {modifier for modifier, index in _INDEXES.items() if keycode in self._modifier_codes[index]}

    def catch_up(self) -> None:
        """Read what the server has sent, and follow the keys if the layout has moved them."""
        is_remapped = False
        while self._display.pending_events():
            event = self._display.next_event()
            if event.type == X.KeyPress and (event.detail, event.state & _SIGNIFICANT) in self._grabbed:
                self._delivered.append((event.detail, event.time))
            elif event.type == X.MappingNotify:
                self._display.refresh_keyboard_mapping(event)
                is_remapped = True
        if is_remapped:
            self._grab_all()

    def close(self) -> None:
        # The server notices a closed connection late, and the same chords may be wanted again at once.
        self._display.screen().root.ungrab_key(X.AnyKey, X.AnyModifier)
        self._display.sync()
        self._display.close()

    def _grab_all(self) -> None:
        self._modifier_codes = self._display.get_modifier_mapping()
        places = {chord: (self._keycode(chord.key), _mask(chord)) for chord in self._chords}
        for place in self._grabbed.keys() - places.values():
            self._ungrab(*place)
        self.missing = [chord for chord, (keycode, _) in places.items() if not keycode]
        self._grabbed = {place: chord for chord, place in places.items() if place[0] and self._grab(*place)}
        self.taken = [chord for chord in places if chord not in (*self.missing, *self._grabbed.values())]

    def _grab(self, keycode: int, mask: int) -> bool:
        refusal = CatchError(BadAccess)
        for locks in _LOCKS:
            self._display.screen().root.grab_key(
                keycode, mask | locks, False, X.GrabModeAsync, X.GrabModeAsync, onerror=refusal
            )
        self._display.sync()
        if refusal.get_error():
            self._ungrab(keycode, mask)
        return not refusal.get_error()

    def _ungrab(self, keycode: int, mask: int) -> None:
        for locks in _LOCKS:
            self._display.screen().root.ungrab_key(keycode, mask | locks)
        self._display.flush()

    def _keycode(self, key: str) -> int:
        return int(self._display.keysym_to_keycode(XK.string_to_keysym(key.upper() if key in FUNCTION_KEYS else key)))


def _mask(chord: Chord) -> int:
    return reduce(or_, (1 << _INDEXES[modifier] for modifier in chord.modifiers), 0)
