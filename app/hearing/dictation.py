"""Types what was said with the dictation key held into the app in front."""

import time
from collections.abc import Callable

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.hearing import Hold
from autoclawd.app.domain.observations import Words
from autoclawd.app.domain.stamps import now
from autoclawd.app.hearing.presence import Presence
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.system.front_window import FrontWindow
from autoclawd.app.system.keyboard import Keyboard
from autoclawd.app.system.platform import Platform

KEYS_UP_SECONDS, LOOK_SECONDS = 3, 0.02
# Later than this after the key came up, the user has moved on, and the words would land in something else.
LATEST_SECONDS = 20
# Within this time, more words for the same window go on from the last.
GOES_ON_SECONDS = 60


class Dictation:
    """`tidied` cleans words and gives them the project's spelling. The clipboard is never used."""

    def __init__(
        self, platform: Platform, switch: HearingSwitch, presence: Presence, tidied: Callable[[Words], str]
    ) -> None:
        self._platform = platform
        self._switch = switch
        self._presence = presence
        self._tidied = tidied
        self._meant_for: FrontWindow | None = None
        self._released_at = 0.0
        self._last: tuple[FrontWindow | None, float] | None = None

    def hold(self, is_held: bool) -> None:
        self._switch.talk(is_held, now(), Hold.DICTATION)
        self._released_at = time.monotonic()
        self._meant_for = self._platform.front_window()

    def type(self, words: Words) -> None:
        """Raises UserError if nothing could be typed."""
        # A line break would send a message or run a command.
        text = " ".join(self._tidied(words).split())
        if not text:
            return
        keyboard = self._platform.keyboard()
        _wait_for_keys_up(keyboard)
        window, moment = self._platform.front_window(), time.monotonic()
        if self._presence.is_locked or _app_of(window) != _app_of(self._meant_for):
            raise UserError("Another app came to the front.")
        if moment - self._released_at > LATEST_SECONDS:
            raise UserError("It took too long.")
        goes_on = self._last and self._last[0] == window and moment - self._last[1] < GOES_ON_SECONDS
        keyboard.type(f" {text}" if goes_on else text)
        self._last = window, moment


def _app_of(window: FrontWindow | None) -> str | None:
    return window.app if window else None


def _wait_for_keys_up(keyboard: Keyboard) -> None:
    deadline = time.monotonic() + KEYS_UP_SECONDS
    while keyboard.is_key_held():
        if time.monotonic() > deadline:
            raise UserError("A key was still held down.")
        time.sleep(LOOK_SECONDS)
