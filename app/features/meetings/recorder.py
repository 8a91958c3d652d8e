"""Offers notes when a call begins, and keeps the microphone and system audio open until the meeting ends."""

import threading
from contextlib import suppress
from datetime import datetime, timedelta

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.sound import SoundFault
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, Event, Publish, SettingsChanged, UtteranceHeard
from autoclawd.app.features.meetings.calls import CallTracker
from autoclawd.app.features.meetings.events import CallNoticed, MeetingEnded, MeetingStarted
from autoclawd.app.features.meetings.settings import MeetingSettings
from autoclawd.app.features.meetings.store import MeetingStore
from autoclawd.app.features.meetings.values import CONSENT, LIVE, Meeting, MeetingStatus
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.settings_file import SettingsFile

POLL_SECONDS = 2
# A meeting that nobody ends must not keep the microphone open for good.
LONGEST_SILENCE = timedelta(minutes=20)
LONGEST_MEETING = timedelta(hours=8)
_REMINDED = "meetings.reminded_of_consent"


class MeetingRecorder:
    """There is one live meeting at most. It changes no setting, so a crash leaves nothing switched on."""

    def __init__(
        self,
        store: MeetingStore,
        switch: HearingSwitch,
        sound: SoundDevices,
        settings: SettingsFile,
        flags: FlagStore,
        bus: Bus,
    ) -> None:
        self._store = store
        self._switch = switch
        self._sound = sound
        self._settings = settings
        self._flags = flags
        self._bus = bus
        self._lock = threading.RLock()
        self._tracker = CallTracker()
        self._live: Meeting | None = None
        self._heard_at = now()
        self._is_switched_off = False

    def start(self, title: str = "") -> tuple[Meeting, str]:
        """With the reminder about consent, the first time. If a call is under way, the meeting ends with it."""
        with self._lock:
            if self._live:
                raise UserError("Notes are being taken already. End that meeting with: autoclawd meetings stop")
            with self._store.transaction():
                app = next(reversed(self._tracker.calls), "")
                meeting = self._store.add(
                    MeetingStatus.RECORDING, LIVE, now(), title=title, is_named=bool(title), app=app
                )
                reminder = "" if self._flags.get(_REMINDED) else CONSENT
                self._flags.set(_REMINDED, "yes")
            self._live = meeting
            self._heard_at = now()
            self._is_switched_off = False
            self._switch.hold_open(True)
            self._bus.publish(MeetingStarted(meeting.id, reminder))
            return meeting, reminder

    def stop(self) -> Meeting:
        with self._lock:
            live, self._live = self._live, None
            if live is None:
                raise UserError("No notes are being taken. Begin with: autoclawd meetings start")
            self._switch.hold_open(False)
            try:
                return self._store.amend(live.id, status=MeetingStatus.DUE, ended_at=now())
            finally:
                self._bus.publish(MeetingEnded(live.id))

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        self._end_those_left_open()
        try:
            with self._bus.subscribed(self._notice):
                while not stop.wait(POLL_SECONDS):
                    self.look(now())
        finally:
            with suppress(UserError):
                self.stop()

    def look(self, moment: datetime) -> None:
        settings = self._settings.of(MeetingSettings)
        ignored = {app.casefold() for app in settings.ignored_apps}
        apps: list[str] = []
        if settings.notice_calls or (self._live and self._live.app):
            with suppress(SoundFault):
                apps = [app for app in self._sound.apps_on_the_microphone() if app.casefold() not in ignored]
        with self._lock:
            begun = self._tracker.see(apps, moment)
            if self._live and self._is_over(self._live, moment):
                with suppress(NotFound):
                    self.stop()
            if begun and not self._live and settings.notice_calls:
                self._bus.publish(CallNoticed(begun[0]))

    def _is_over(self, live: Meeting, moment: datetime) -> bool:
        # A restore takes the meeting away.
        if self._is_switched_off or live.id not in {each.id for each in self._store.newest(MeetingStatus.RECORDING)}:
            return True
        if live.app and live.app not in self._tracker.calls:
            return True
        return moment - self._heard_at > LONGEST_SILENCE or moment - live.started_at > LONGEST_MEETING

    def _notice(self, event: Event) -> None:
        if isinstance(event, UtteranceHeard):
            self._heard_at = now()
        elif event == SettingsChanged("hearing.enabled") and not self._settings.current.hearing.enabled:
            self._is_switched_off = True
            self._switch.hold_open(False)

    def _end_those_left_open(self) -> None:
        with self._lock:
            for meeting in self._store.newest(MeetingStatus.RECORDING):
                if not (self._live and self._live.id == meeting.id):
                    ended_at = max((line.at for line in self._store.lines(meeting)), default=meeting.started_at)
                    self._store.amend(meeting.id, status=MeetingStatus.DUE, ended_at=ended_at)
                    self._bus.publish(MeetingEnded(meeting.id))
