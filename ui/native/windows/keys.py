"""What Windows' virtual key codes mean for the chords. Nothing here calls the system."""

import string
from collections.abc import Callable, Collection

from autoclawd.app.domain.hotkeys import FUNCTION_KEYS, Chord, Modifier
from autoclawd.ui.native.hotkeys import ChordDispatcher

KEY_CODES = {
    **{key: ord(key.upper()) for key in string.ascii_lowercase + string.digits},
    "space": 0x20,
    **{key: 0x70 + index for index, key in enumerate(FUNCTION_KEYS)},
}
_KEYS = {code: key for key, code in KEY_CODES.items()}

_LEFT_CTRL, _RIGHT_ALT = 0xA2, 0xA5
_MODIFIERS = {
    **dict.fromkeys((0xA0, 0xA1), Modifier.SHIFT),
    **dict.fromkeys((_LEFT_CTRL, 0xA3), Modifier.CTRL),
    **dict.fromkeys((0xA4, _RIGHT_ALT), Modifier.ALT),
    **dict.fromkeys((0x5B, 0x5C), Modifier.CMD),
}
# AltGr arrives as these two, and types characters such as @ and ą.
_ALT_GR = {_LEFT_CTRL, _RIGHT_ALT}


class KeyFilter:
    """Decides which of Windows' key events make a chord, and are kept from the application in front."""

    def __init__(
        self,
        board: ChordDispatcher,
        chords: Collection[Chord],
        is_down: Callable[[int], bool],
        mask: Callable[[], None],
    ) -> None:
        """`is_down` gives a key's state before the event in hand; `mask` types a key that means nothing."""
        self._board = board
        self._chords = {(chord.modifiers, chord.key): chord for chord in chords}
        self._keys = {chord.key for chord in chords}
        self._is_down = is_down
        self._mask = mask

    def swallows(self, code: int, is_press: bool) -> bool:
        """Take in a key event, and say whether to keep it from the application in front."""
        if self._board.held:
            # Checked at every event, because a release on the lock screen never comes here.
            down = self._modifier_codes() - (set() if is_press else {code})
            self._board.release_modifiers(set(Modifier) - {_MODIFIERS[each] for each in down})
        key = _KEYS.get(code)
        if key is None or key not in self._keys:
            return False
        if self._board.is_down(key):
            if not is_press:
                self._board.release_key(key)
            return True
        return is_press and self._press(key)

    def _press(self, key: str) -> bool:
        down = self._modifier_codes()
        chord = self._chords.get((frozenset(_MODIFIERS[code] for code in down), key))
        if chord is None or down >= _ALT_GR:
            return False
        # With the key swallowed the modifiers look tapped alone, which opens a menu or switches the layout.
        if chord.modifiers:
            self._mask()
        self._board.press(chord)
        return True

    def _modifier_codes(self) -> set[int]:
        return set(filter(self._is_down, _MODIFIERS))
