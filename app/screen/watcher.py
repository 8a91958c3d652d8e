"""The loop that keeps a reader while the screen is to be read, and tells the app what it sees."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from typing import Any

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.exclusions import Exclusions
from autoclawd.app.domain.hearing import HearingStatus
from autoclawd.app.domain.screen import SCREEN_OFF, ScreenState, ScreenStatus, ScreenView
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.user_actions import PlacedAction
from autoclawd.app.events import (
    Bus,
    Event,
    Forgotten,
    HealthChanged,
    HearingRequested,
    Publish,
    ScreenChanged,
    ScreenRequested,
    ScreenSeen,
    SettingsChanged,
)
from autoclawd.app.loops import turns
from autoclawd.app.screen.lines import text_of
from autoclawd.app.screen.reader_process import ScreenReaderProcess
from autoclawd.app.screen.recent import RecentViews
from autoclawd.app.screen.scene import Refusal, SceneText, ScreenGate
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.permissions import ask_to_read_windows

TICK_SECONDS = 0.4
STILL_TICK_SECONDS = 0.8
STILL_AFTER_SECONDS = 10
RETRY_SECONDS = 15
_READING = ScreenStatus(ScreenState.READING, "Reading the screen")
_ORDERS = (SettingsChanged, HearingRequested, ScreenRequested)


class ScreenWatcher:
    """`status` is reported only by the loop, so it never runs ahead of the truth."""

    def __init__(
        self,
        settings: SettingsFile,
        environment: Mapping[str, str],
        pause: Callable[[datetime], HearingStatus | None],
        is_behind: Callable[[], bool],
        bus: Bus,
    ) -> None:
        self._settings = settings
        self._environment = environment
        self._bus = bus
        self._pause = pause
        self._is_behind = is_behind
        self._holders: set[str] = set()
        self._reader: ScreenReaderProcess | None = None
        self._problem: str | None = None
        self.status = SCREEN_OFF
        self.view: ScreenView | None = None
        self.recent = RecentViews()
        bus.subscribe(self._forget)

    def hold(self, by: str, is_held: bool) -> None:
        (self._holders.add if is_held else self._holders.discard)(by)
        self._bus.publish(ScreenRequested())

    def is_paused(self) -> bool:
        return self._pause(now()) is not None

    def reason_not_to_read(self) -> ScreenStatus | None:
        if not (self._settings.current.screen.enabled or self._holders):
            return SCREEN_OFF
        if pause := self._pause(now()):
            return ScreenStatus(ScreenState.PAUSED, "Screen paused", f"{pause.summary}, like the microphone.")
        return None

    def ask(self, method: str, *arguments: object) -> Any:
        """Of the reader, under the exclusions. If they or the switch change meanwhile, the answer is dropped."""
        while (reason := self.reason_not_to_read()) is None and (reader := self._reader):
            gate = self._gate()
            answer = reader.ask(method, gate, *arguments)
            if gate == self._gate() and not self.reason_not_to_read():
                return answer
        status = reason or self.status
        raise UserError(f"The screen is not being read. {status.summary}. {status.detail}".strip())

    def actions(self, is_wanted: Callable[[], bool]) -> Iterator[PlacedAction]:
        """What the user does, until it is no longer wanted or the screen is paused.

        It has a reader of its own, since a click cannot wait for OCR.
        """
        with closing(ScreenReaderProcess(self._environment)) as reader:
            is_last = False
            while not is_last:
                gate = self._gate()
                is_last = not is_wanted()
                done = reader.ask("actions", gate, 0 if is_last else TICK_SECONDS, is_last)
                if self.is_paused():
                    return
                if gate == self._gate():
                    yield from done

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        def interrupt(event: Event) -> None:
            if (reader := self._reader) and (
                stop.is_set() or (isinstance(event, _ORDERS) and self.reason_not_to_read())
            ):
                interrupted.set()
                reader.interrupt()

        interrupted = threading.Event()
        with self._bus.alarm(*_ORDERS) as alarm, self._bus.subscribed(interrupt):
            for turn in turns(alarm, stop):
                interrupted.clear()
                if reason := self.reason_not_to_read():
                    self._report(reason)
                    self._complain(None)
                    # No event tells of the lock, of quiet hours or of a pause running out.
                    turn.next_in = None if reason is SCREEN_OFF else STILL_TICK_SECONDS
                    continue
                turn.next_in = 0
                try:
                    self._follow(alarm, stop)
                except UserError as error:
                    if not (stop.is_set() or interrupted.is_set() or self.reason_not_to_read()):
                        self._report(ScreenStatus(ScreenState.FAILED, "Screen cannot be read", str(error)))
                        self._complain(str(error))
                        turn.next_in = RETRY_SECONDS

    def _follow(self, alarm: threading.Event, stop: threading.Event) -> None:
        ask_to_read_windows()
        try:
            with closing(ScreenReaderProcess(self._environment)) as self._reader:
                self._complain(self._reader.ask("shortfall"))
                self._report(_READING)
                changed = time.monotonic()
                for turn in turns(alarm, stop):
                    if (seen := self.ask("glance", self._is_behind())) is not None:
                        self._take(seen)
                        changed = time.monotonic()
                    is_still = time.monotonic() - changed >= STILL_AFTER_SECONDS
                    turn.next_in = STILL_TICK_SECONDS if is_still else TICK_SECONDS
        finally:
            self._reader = None
            self._show(None)
            self.recent.clear()

    def _forget(self, event: Event) -> None:
        if isinstance(event, Forgotten):
            self.recent.clear()
            self.recent.note(now(), self.view)

    def _gate(self) -> ScreenGate:
        chosen = self._settings.current.screen
        return ScreenGate(
            Exclusions(chosen.excluded_apps, chosen.excluded_sites, not chosen.private_windows), os.getpid()
        )

    def _take(self, seen: SceneText | Refusal) -> None:
        if isinstance(seen, SceneText):
            before = set(self.view.text.splitlines()) if self.view else set()
            new = text_of(line for line in seen.lines if line.text not in before)
            self._report(_READING)
            self._show(replace(seen.view(now()), new_text=new))
        elif seen is not Refusal.MOVING:
            self._report(ScreenStatus(ScreenState.WITHHELD, "Not reading this window", seen.value))
            self._show(None, is_ours=seen is Refusal.OURS)

    def _show(self, view: ScreenView | None, *, is_ours: bool = False) -> None:
        if view is None or _gist(self.view) != _gist(view):
            self.recent.note(now(), view, is_ours=is_ours)
        if _gist(self.view) != _gist(view):
            self.view = view
            self._bus.publish(ScreenSeen(view))

    def _report(self, status: ScreenStatus) -> None:
        if status != self.status:
            self.status = status
            self._bus.publish(ScreenChanged(status))

    def _complain(self, problem: str | None) -> None:
        if problem != self._problem:
            self._problem = problem
            self._bus.publish(HealthChanged("screen", problem))


def _gist(view: ScreenView | None) -> object:
    return view and (view.app, view.title, view.url, view.text)
