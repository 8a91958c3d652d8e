"""The decisions of the Windows keyboard hook, fed with the key codes that Windows documents."""

import pytest

from autoclawd.app.domain.hotkeys import Chord
from autoclawd.ui.native.hotkeys import ChordDispatcher
from autoclawd.ui.native.windows.keys import KeyFilter

CTRL, ALT, RIGHT_ALT, SHIFT, P, ONE, F9 = 0xA2, 0xA4, 0xA5, 0xA0, 0x50, 0x31, 0x78


class Keyboard:
    def __init__(self, **chords):
        self.down, self.passed, self.heard, self.masks = set(), [], [], []
        bindings = {name: Chord.parse(text) for name, text in chords.items()}
        board = ChordDispatcher(bindings, lambda name, is_down: self.heard.append("-+"[is_down] + name))
        self._filter = KeyFilter(board, board.chords, self.down.__contains__, lambda: self.masks.append(True))

    def send(self, *events):
        """A negative code is a release."""
        for event in events:
            if not self._filter.swallows(abs(event), event > 0):
                self.passed.append(event)
                (self.down.add if event > 0 else self.down.discard)(abs(event))


@pytest.fixture
def keyboard():
    return Keyboard(talk="ctrl+alt+p", digit="ctrl+shift+1", bare="f9")


def test_a_held_chord_fires_once_and_only_its_modifiers_reach_the_application(keyboard):
    keyboard.send(CTRL, ALT, P, P, P, -ALT)
    assert keyboard.heard == ["+talk", "-talk"]
    keyboard.send(P, -P, -CTRL, P, -P)
    assert keyboard.heard == ["+talk", "-talk"]
    assert keyboard.passed == [CTRL, ALT, -ALT, -CTRL, P, -P]
    assert keyboard.masks == [True]


def test_digits_with_shift_and_bare_function_keys_fire(keyboard):
    keyboard.send(CTRL, SHIFT, ONE, -ONE, -SHIFT, -CTRL, F9, -F9)
    assert keyboard.heard == ["+digit", "-digit", "+bare", "-bare"]


@pytest.mark.parametrize("events", [[CTRL, RIGHT_ALT, P, -P], [CTRL, ALT, SHIFT, P, -P]])
def test_altgr_or_a_further_modifier_is_not_the_chord(keyboard, events):
    keyboard.send(*events)
    assert (keyboard.heard, keyboard.passed) == ([], events)


def test_a_release_that_the_hook_missed_is_noticed_at_the_next_key(keyboard):
    keyboard.send(CTRL, ALT, P)
    keyboard.down.clear()
    keyboard.send(ONE)
    assert keyboard.heard == ["+talk", "-talk"]
