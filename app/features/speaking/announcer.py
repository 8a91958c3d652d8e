"""The loop that says answers and reminders aloud, with the microphone closed, and only when that disturbs nobody."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from autoclawd.app import events
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.speaking.settings import SpeakingSettings
from autoclawd.app.features.speaking.wording import aloud, answer_aloud
from autoclawd.app.hearing.backlog import SpeechBacklog
from autoclawd.app.hearing.presence import Presence
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.loops import turns
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.platform import Platform

MOST_WAITING = 5
# How long it waits for people to stop talking. After that, the screen alone has it.
PATIENCE_SECONDS = 15
CLOSING_SECONDS, LOOK_SECONDS = 2, 0.05
# The last word is still in buffers and in the room when the system says that it is over.
ECHO_SECONDS = 0.4


@dataclass(frozen=True)
class Announcement:
    """Something to say. `at` is on the clock of `time.monotonic`."""

    text: str
    is_reminder: bool = False
    at: float = field(default_factory=time.monotonic)


class Announcer:
    """Speaks what the pill answers and the reminders that fire, as far as the settings ask for it."""

    def __init__(
        self,
        settings: SettingsFile,
        platform: Platform,
        sound: SoundDevices,
        switch: HearingSwitch,
        backlog: SpeechBacklog,
        presence: Presence,
        bus: events.Bus,
    ) -> None:
        self._settings = settings
        self._platform = platform
        self._sound = sound
        self._switch = switch
        self._backlog = backlog
        self._presence = presence
        self._bus = bus
        self._waiting: deque[Announcement] = deque(maxlen=MOST_WAITING)
        self._question_on_pill: str | None = None
        self._hushed = threading.Event()
        self._has_failed = False
        bus.subscribe(self._notice)

    def loop(self, publish: events.Publish, stop: threading.Event) -> None:
        with self._bus.alarm(events.Replied, events.AnswerWritten, events.ReminderFired) as alarm:
            for turn in turns(alarm, stop):
                self._hushed.clear()
                if self._waiting:
                    self._announce(self._waiting.popleft(), publish, stop)
                    turn.next_in = 0

    def hush(self) -> None:
        self._waiting.clear()
        self._hushed.set()

    def _notice(self, event: events.Event) -> None:
        match event:
            case events.QuestionAsked(answer):
                # Answers for the dashboard, the command line and the phone come without this.
                self._question_on_pill = answer.id
            case events.AnswerWritten(answer, is_whole=True) if answer.id == self._question_on_pill:
                self._waiting.append(Announcement(answer_aloud(answer)))
            case events.Replied(answer):
                self._waiting.append(Announcement(answer_aloud(answer)))
            case events.ReminderFired(task):
                self._waiting.append(Announcement(aloud(f"Reminder: {task.title}"), is_reminder=True))
            case events.Forgotten():
                self.hush()

    def _announce(self, announcement: Announcement, publish: events.Publish, stop: threading.Event) -> None:
        def must_be_silent() -> bool:
            return stop.is_set() or self._hushed.is_set() or not self._may_say(announcement)

        def is_interrupted() -> bool:
            return must_be_silent() or self._switch.is_talking(now())

        if not announcement.text or must_be_silent():
            return
        if not _wait_until(self._is_quiet, announcement.at + PATIENCE_SECONDS, stop) or must_be_silent():
            return
        with self._switch.speaking():
            if _wait_until(lambda: not self._backlog.is_open, time.monotonic() + CLOSING_SECONDS, stop):
                self._say(announcement.text, is_interrupted, publish)
                stop.wait(ECHO_SECONDS)
        if self._switch.is_talking(now()):
            self._waiting.clear()

    def _say(self, text: str, is_interrupted: Callable[[], bool], publish: events.Publish) -> None:
        problem = None
        try:
            self._platform.voice().say(text, is_interrupted)
        except UserError as error:
            problem = str(error)
        if problem or self._has_failed:
            publish(events.HealthChanged("spoken replies", problem))
        self._has_failed = bool(problem)

    def _may_say(self, announcement: Announcement) -> bool:
        wanted = self._settings.of(SpeakingSettings)
        if announcement.is_reminder:
            is_wanted = wanted.reminders and not self._switch.pause_in_force(now())
        else:
            is_wanted = wanted.answers
        # To speak is to close the microphone, which a meeting's notes are holding open.
        has_company = self._presence.is_presenting or self._switch.is_held_open
        return is_wanted and not (has_company or self._presence.is_locked or self._sound.is_in_a_call())

    def _is_quiet(self) -> bool:
        return not (self._switch.is_talking(now()) or self._backlog.untranscribed(Source.MICROPHONE))


def _wait_until(is_so: Callable[[], bool], deadline: float, stop: threading.Event) -> bool:
    while time.monotonic() < deadline:
        if is_so():
            return True
        if stop.wait(LOOK_SECONDS):
            break
    return False
