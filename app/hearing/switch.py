"""Whether the microphone should be open, and whether it really is."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from autoclawd.app.domain.hearing import HearingState, HearingStatus, Hold
from autoclawd.app.domain.quiet_hours import QuietHours
from autoclawd.app.events import HearingChanged, HearingRequested, Publish
from autoclawd.app.hearing.presence import Presence
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.settings_file import SettingsFile

_PAUSED_UNTIL = "hearing.paused_until"
_AWAKE_UNTIL = "hearing.awake_until"
_RESUMED = "resumed"
# In case the key's release is never seen, so that the room does not go on speaking as the owner.
LONGEST_TALK = timedelta(minutes=2)
# The last word is still on its way from the device when the key is let go.
TALK_TAIL = timedelta(seconds=0.25)

OFF = HearingStatus(HearingState.OFF, "Microphone off")
STARTING = HearingStatus(HearingState.STARTING, "Starting")
OPENING = HearingStatus(HearingState.STARTING, "Wait for the microphone")
# Not a pause, or the key that pauses would resume.
SPEAKING = HearingStatus(HearingState.STARTING, "Speaking")
TESTING = HearingStatus(HearingState.LISTENING, "Testing")


class HearingSwitch:
    """`status` is reported only by the loops that hold the devices, so it never runs ahead of the truth."""

    def __init__(self, settings: SettingsFile, flags: FlagStore, presence: Presence, publish: Publish) -> None:
        self._settings = settings
        self._flags = flags
        self._presence = presence
        self._publish = publish
        self._lock = threading.Lock()
        self._known: dict[str, str | None] = {}
        self._hold: tuple[Hold, datetime] | None = None
        self._playbacks: list[None] = []
        self.is_speaking = False
        self._tests: list[None] = []
        self._is_paused_while_held = False
        self.is_held_open = False
        self.shows_partials = False
        self.status = OFF

    def reason_not_to_listen(self, now: datetime) -> HearingStatus | None:
        """Push-to-talk aside."""
        if self._tests:
            return TESTING
        if not (self._settings.current.hearing.enabled or self.is_held_open):
            return OFF
        playback = HearingStatus(HearingState.PAUSED, "Playing back") if self._playbacks else None
        is_lifted = self.is_held_open and not self._is_paused_while_held
        pause = self._pause_for_the_lock() if is_lifted else self.pause_in_force(now)
        return pause or (SPEAKING if self.is_speaking else playback)

    def pause_in_force(self, now: datetime) -> HearingStatus | None:
        """The user's pause, the lock or quiet hours, whether or not the microphone is switched on."""
        until = self._flag(_PAUSED_UNTIL)
        if until == _RESUMED:
            return HearingStatus(HearingState.PAUSED, "Paused")
        if until and now < (end := datetime.fromisoformat(until)):
            return HearingStatus(HearingState.PAUSED, f"Paused until {end.astimezone():%H:%M}")
        if locked := self._pause_for_the_lock():
            return locked
        if (quiet := self._end_of_quiet_hours(now)) and quiet.isoformat() != self._flag(_AWAKE_UNTIL):
            return HearingStatus(HearingState.PAUSED, f"Quiet until {quiet:%H:%M}")
        return None

    def hold_at(self, now: datetime) -> Hold | None:
        hold = self._hold
        return hold[0] if hold and now < hold[1] and not self._presence.is_locked else None

    def is_talking(self, now: datetime) -> bool:
        return self.hold_at(now) is not None

    def talk(self, is_held: bool, now: datetime, hold: Hold = Hold.TALK) -> None:
        if is_held or self.hold_at(now) is hold:
            self._hold = hold, now + (LONGEST_TALK if is_held else TALK_TAIL)
            self._publish(HearingRequested())

    def hold_open(self, is_held: bool) -> None:
        """Hear the microphone and system audio, whatever the switch, quiet hours and any earlier pause say."""
        self._is_paused_while_held = False
        self.is_held_open = is_held
        self._publish(HearingRequested())

    def is_let_go(self, now: datetime) -> bool:
        """Whether a key has just come up, and only the wait for its last word is left."""
        return self.is_talking(now) and not self.is_talking(now + TALK_TAIL)

    def end_hold(self) -> None:
        self._hold = None

    def pause(self, until: datetime | None, *, may_shorten: bool) -> None:
        """A shorter pause would open the microphone sooner, which takes more right than closing it."""
        self._is_paused_while_held = True
        current = self._flag(_PAUSED_UNTIL)
        is_shorter = until and current and (current == _RESUMED or until < datetime.fromisoformat(current))
        if may_shorten or not is_shorter:
            self._set_flag(_PAUSED_UNTIL, until.isoformat() if until else _RESUMED)

    @contextmanager
    def playing_back(self) -> Iterator[None]:
        """Nothing is heard meanwhile, or an old utterance would be stored, and obeyed, a second time."""
        self._playbacks.append(None)
        try:
            yield
        finally:
            self._playbacks.pop()

    @contextmanager
    def speaking(self) -> Iterator[None]:
        """Even push-to-talk waits, or our own words would be the owner's. Whoever speaks has to stop for it."""
        self.is_speaking = True
        try:
            yield
        finally:
            self.is_speaking = False
            self._publish(HearingRequested())

    @contextmanager
    def testing(self) -> Iterator[None]:
        """Set-up has the microphone. The pill shows it as open, and the listener lets go, so nothing is stored."""
        self._tests.append(None)
        self._publish(HearingRequested())
        try:
            yield
        finally:
            self._tests.pop()
            self._publish(HearingRequested())

    def resume(self, now: datetime) -> None:
        """In quiet hours, this lifts them until they next begin."""
        quiet = self._end_of_quiet_hours(now)
        self._set_flag(_AWAKE_UNTIL, quiet.isoformat() if quiet else None)
        self._set_flag(_PAUSED_UNTIL, None)

    def report(self, microphone: HearingStatus) -> None:
        self.amend(
            state=microphone.state,
            summary=microphone.summary,
            detail=microphone.detail,
            is_addressed=microphone.is_addressed,
            remote=microphone.remote,
        )

    def amend(self, **changes: Any) -> None:
        with self._lock:
            if self.status != (status := replace(self.status, **changes)):
                self.status = status
                self._publish(HearingChanged(status))

    def _pause_for_the_lock(self) -> HearingStatus | None:
        is_paused = self._presence.is_locked and self._settings.current.privacy.pause_when_locked
        return HearingStatus(HearingState.PAUSED, "Paused while locked") if is_paused else None

    def _end_of_quiet_hours(self, now: datetime) -> datetime | None:
        hours = self._settings.current.privacy.quiet_hours
        return QuietHours.parse(hours).end_after(now) if hours else None

    def _flag(self, name: str) -> str | None:
        """Kept in memory, because it is asked for with every block of sound."""
        if name not in self._known:
            self._known.setdefault(name, self._flags.get(name))
        return self._known[name]

    def _set_flag(self, name: str, value: str | None) -> None:
        # In force before it is stored, so that a full disk cannot keep the microphone open.
        self._known[name] = value
        self._publish(HearingRequested())
        self._flags.set(name, value)
