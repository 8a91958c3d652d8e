"""The capture loops, for the microphone and for system audio. They open, watch and close the devices."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from itertools import chain
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.domain.hearing import Gap, HearingMode, HearingState, HearingStatus, Hold
from autoclawd.app.domain.observations import Source, UtterancePurpose
from autoclawd.app.domain.sound import MICROPHONE_SILENT, Overrun, SoundFault
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, HealthChanged, HearingRequested, LevelMeasured, Publish, SettingsChanged
from autoclawd.app.hearing.backlog import TOO_SLOW, SpeechBacklog
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.hearing.switch import OFF, OPENING, STARTING, HearingSwitch
from autoclawd.app.hearing.transcriber import Transcriber
from autoclawd.app.hearing.transcription_loop import TranscriptionLoop
from autoclawd.app.loops import turns
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.sound_pipe import BLOCK_SECONDS

if TYPE_CHECKING:
    from autoclawd.app.hearing.stream import SoundStream
    from autoclawd.app.providers.whisper import Audio

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.7
RETRY_MODEL_SECONDS = 60
SILENT_AFTER_SECONDS = 2
SHORTEST_GAP_SECONDS = 1.5
AT_REST_AFTER_SECONDS = 10
CAUGHT_UP = timedelta(seconds=BLOCK_SECONDS)

_SILENT = "The microphone gives only zeros. If it stays so when you speak, unmute it or permit AutoClawd to use it."
_PURPOSES = {
    HearingMode.AMBIENT: UtterancePurpose.RUN,
    HearingMode.TRANSCRIBE: UtterancePurpose.TRANSCRIBE,
    HearingMode.SEARCH: UtterancePurpose.ANSWER,
}
_BEHIND = "Speech comes faster than it can be transcribed. Close busy programs, or choose a smaller speech model."


class Listener:
    """Keeps the microphone and system audio open while hearing is on, and closed otherwise."""

    def __init__(
        self,
        sound: SoundDevices,
        switch: HearingSwitch,
        backlog: SpeechBacklog,
        transcription: TranscriptionLoop,
        transcriber: Transcriber,
        settings: SettingsFile,
        bus: Bus,
        tap: Callable[[Source, "Audio"], None],
    ) -> None:
        self._sound = sound
        self._switch = switch
        self._backlog = backlog
        self._transcription = transcription
        self._transcriber = transcriber
        self._settings = settings
        self._bus = bus
        self._tap = tap
        self._heard_at: datetime | None = None
        self._fault = ""

    def microphone(self, publish: Publish, stop: threading.Event) -> None:
        self._switch.report(STARTING)
        with self._bus.alarm(SettingsChanged, HearingRequested) as changed:
            try:
                for turn in turns(changed, stop):
                    if reason := self._reason_to_close(now()):
                        self._end_gap(now() if self._fault else None)
                        self._heard_at = None
                        self._switch.report(reason)
                        turn.next_in = RETRY_SECONDS
                    else:
                        turn.next_in = self._try_microphone(publish, changed, stop)
            finally:
                self._switch.report(OFF if stop.is_set() else HearingStatus(HearingState.FAILED, "Hearing failed"))

    def system_audio(self, publish: Publish, stop: threading.Event) -> None:
        problem = None
        with self._bus.alarm(SettingsChanged, HearingRequested) as changed:
            for turn in turns(changed, stop):
                earlier = problem
                problem = None
                if self._wants_system_audio(now()):
                    try:
                        self._hear_system_audio(publish, stop)
                    except SoundFault as fault:
                        problem = str(fault)
                if problem or earlier:
                    publish(HealthChanged("system audio", problem))
                turn.next_in = RETRY_SECONDS if problem or self._is_system_audio_on() else None

    def _reason_to_close(self, moment: datetime) -> HearingStatus | None:
        is_key_down = self._switch.is_talking(moment) and not self._switch.is_speaking
        return None if is_key_down else self._switch.reason_not_to_listen(moment)

    def _is_at_rest(self) -> bool:
        is_quiet = time.monotonic() - self._backlog.spoken_at > AT_REST_AFTER_SECONDS
        return is_quiet and not self._switch.is_talking(now())

    def _is_system_audio_on(self) -> bool:
        return self._settings.current.hearing.system_audio or self._switch.is_held_open

    def _wants_system_audio(self, moment: datetime) -> bool:
        is_possible = self._is_system_audio_on() and self._transcriber.is_ready
        return is_possible and self._switch.reason_not_to_listen(moment) is None

    def _try_microphone(self, publish: Publish, changed: threading.Event, stop: threading.Event) -> float:
        """Listen until something changes. Returns the seconds to wait before the next try."""

        def progress(fraction: float) -> None:
            self._switch.report(HearingStatus(HearingState.STARTING, f"Getting the model {fraction:.0%}"))

        def no_model(problem: str) -> None:
            self._fail("No speech model", problem)

        def prepare() -> None:
            self._transcriber.prepare(progress, changed, keep_trying=no_model)

        is_talking = self._switch.is_talking(now())
        if self._switch.status.state is not HearingState.FAILED:
            self._switch.report(OPENING if is_talking else STARTING)
        try:
            # Someone who holds the key is speaking already, so the device comes first and the model second.
            if not (is_talking and self._transcriber.is_on_disk):
                prepare()
            self._hear_microphone(publish, stop, prepare)
        except Stopped:
            pass
        except SoundFault as fault:
            self._fail(fault.summary, str(fault))
            return RETRY_SECONDS
        except UserError as error:
            no_model(str(error))
            return RETRY_MODEL_SECONDS
        return 0

    def _hear_microphone(self, publish: Publish, stop: threading.Event, prepare: Callable[[], None]) -> None:
        chosen = self._choices()
        with closing(self._sound.microphone(chosen[0], stop, self._is_at_rest)) as blocks:
            if (first := next(blocks, None)) is None:
                return
            opened_at = now()
            # Within a stream a late block has only waited, and nothing is lost.
            self._end_gap(opened_at)
            if self._switch.is_talking(opened_at):
                self._switch.report(self._listening(opened_at))
            # The blocks wait meanwhile.
            prepare()
            with self._streaming(Source.MICROPHONE) as stream:
                try:
                    for block, moment in _with_times(chain([first], blocks), opened_at):
                        if self._reason_to_close(moment) or chosen != self._choices() or self._transcriber.is_lost:
                            return
                        self._hear_block(stream, block, moment, publish)
                finally:
                    if stream.level:
                        publish(LevelMeasured(0))

    def _hear_block(self, stream: "SoundStream", block: "Audio", moment: datetime, publish: Publish) -> None:
        level = stream.level
        self._heard_at = moment
        hold = self._switch.hold_at(moment)
        stream.feed(block, moment, self._purpose(hold), hold=hold, is_playing=self._sound.is_playing())
        if stream.is_pausing and self._switch.is_let_go(moment):
            # The last word has come already.
            self._switch.end_hold()
            stream.release()
        self._tap(Source.MICROPHONE, block)
        self._switch.report(self._status(stream, moment))
        if level or stream.level:
            publish(LevelMeasured(stream.level))

    def _hear_system_audio(self, publish: Publish, stop: threading.Event) -> None:
        sound = self._sound.system_audio(stop, self._is_at_rest)
        with self._streaming(Source.SYSTEM_AUDIO) as stream, closing(sound) as blocks:
            try:
                for block in blocks:
                    if not self._wants_system_audio(moment := now()):
                        return
                    if not self._switch.status.has_system_audio:
                        self._switch.amend(has_system_audio=True)
                        publish(HealthChanged("system audio", None))
                    stream.feed(block, moment, self._purpose(), hold=None, is_playing=False)
                    self._tap(Source.SYSTEM_AUDIO, block)
            finally:
                self._switch.amend(has_system_audio=False)

    @contextmanager
    def _streaming(self, source: Source) -> Iterator["SoundStream"]:
        from autoclawd.app.hearing.stream import SoundStream

        stream = SoundStream(source, self._backlog)
        self._backlog.set_open(source, True)
        try:
            yield stream
        except Overrun as lost:
            self._backlog.put_gap(Gap(at=lost.since, seconds=(now() - lost.since).total_seconds(), cause=TOO_SLOW))
        finally:
            stream.flush()
            self._backlog.set_open(source, False)

    def _choices(self) -> tuple[str, str, str]:
        """The settings that call for opening the microphone afresh."""
        hearing = self._settings.current.hearing
        return hearing.microphone, hearing.model_in_use, hearing.language

    def _purpose(self, hold: Hold | None = None) -> UtterancePurpose:
        # "Now I need to download it" explains a recording, and is no task.
        if self._switch.status.is_learning or hold is Hold.DICTATION:
            return UtterancePurpose.TRANSCRIBE
        hearing = self._settings.current.hearing
        is_ambient = hearing.enabled and hearing.mode is HearingMode.AMBIENT
        # Whoever asked only for a meeting's notes has not asked for anything to run.
        if self._switch.is_held_open and not (is_ambient or hold):
            return UtterancePurpose.PROPOSE
        return _PURPOSES[hearing.mode]

    def _status(self, stream: "SoundStream", moment: datetime) -> HearingStatus:
        remote = self._transcriber.remote_host
        if stream.seconds_of_zeros > SILENT_AFTER_SECONDS:
            return HearingStatus(HearingState.IMPAIRED, MICROPHONE_SILENT, _SILENT, remote=remote)
        if self._backlog.is_behind:
            return HearingStatus(HearingState.IMPAIRED, "Falling behind", _BEHIND, remote=remote)
        return self._listening(moment)

    def _listening(self, moment: datetime) -> HearingStatus:
        hold, remote = self._switch.hold_at(moment), self._transcriber.remote_host
        is_addressed = hold is not None or self._transcription.is_awake(moment)
        summary = "Dictating" if hold is Hold.DICTATION else "Go ahead" if is_addressed else "Listening"
        return HearingStatus(HearingState.LISTENING, summary, is_addressed=is_addressed, remote=remote)

    def _fail(self, summary: str, detail: str) -> None:
        if summary != self._fault:
            log.warning("Hearing stopped: %s", summary)
        self._fault = summary
        self._heard_at = self._heard_at or now()
        self._switch.report(HearingStatus(HearingState.FAILED, summary, detail, remote=self._transcriber.remote_host))

    def _end_gap(self, moment: datetime | None) -> None:
        """Note the time since the last block, if there was much of it."""
        if moment and self._heard_at and (seconds := (moment - self._heard_at).total_seconds()) > SHORTEST_GAP_SECONDS:
            cause = self._fault or "Asleep, or changing device"
            self._backlog.put_gap(Gap(at=self._heard_at, seconds=seconds, cause=cause))
        self._heard_at = moment
        self._fault = ""


def _with_times(blocks: Iterator["Audio"], opened_at: datetime) -> Iterator[tuple["Audio", datetime]]:
    """Blocks that waited while the model was loaded have the times at which they came, when the key was still down."""
    from autoclawd.app.hearing.capture import RATE

    moment = opened_at
    for block in blocks:
        yield block, min(moment, now())
        moment += timedelta(seconds=len(block) / RATE)
        if now() - moment < CAUGHT_UP:
            break
    yield from ((block, now()) for block in blocks)
