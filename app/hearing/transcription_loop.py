"""The loop that turns captured speech into stored utterances, each with the origin that it has earned."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from autoclawd.app.domain.answers import Answer
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.hearing import Gap
from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.observations import Observation, Provenance, Source, UtterancePurpose
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.spoken_secrets import unfinished_without_secrets
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.domain.voices import VoiceMatch
from autoclawd.app.events import (
    Bus,
    Event,
    Forgotten,
    PartialHeard,
    Publish,
    Replied,
    SessionEnded,
    UtteranceHeard,
)
from autoclawd.app.hearing.attention import AttentionWindow
from autoclawd.app.hearing.backlog import CapturedSpeech, SpeechBacklog
from autoclawd.app.hearing.dictation import Dictation
from autoclawd.app.hearing.echoes import EchoFilter
from autoclawd.app.hearing.forgotten import ForgottenSpeech
from autoclawd.app.hearing.kept_audio import KeptAudio
from autoclawd.app.hearing.partials import Partials
from autoclawd.app.hearing.presence import Presence
from autoclawd.app.hearing.speakers.live import LiveSpeakers
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.hearing.transcriber import SpeechContext, SpeechModelLost, Transcriber
from autoclawd.app.hearing.utterances import UtterancePiece, origin_of, sound_of, words_of
from autoclawd.app.hearing.wake_phrase import find_address
from autoclawd.app.storage.database import DatabaseUnusable
from autoclawd.app.storage.gaps import GapStore
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.settings_file import SettingsFile

log = logging.getLogger(__name__)

NO_WORDS = "I heard no words. Hold the keys down for as long as you speak."
FINISHING_SECONDS = 4
RETRY_STORING_SECONDS = 1.0
PARTIAL_REST_ON_BATTERY_SECONDS = 1.5


class TranscriptionLoop:
    """Takes speech from the backlog, transcribes it and stores the words."""

    def __init__(
        self,
        backlog: SpeechBacklog,
        forgotten: ForgottenSpeech,
        transcriber: Transcriber,
        speakers: LiveSpeakers,
        dictation: Dictation,
        switch: HearingSwitch,
        presence: Presence,
        observations: ObservationStore,
        gaps: GapStore,
        audio: KeptAudio,
        settings: SettingsFile,
        bus: Bus,
        is_question: Callable[[str], bool],
    ) -> None:
        self._is_question = is_question
        self._backlog = backlog
        self._forgotten = forgotten
        self._transcriber = transcriber
        self._speakers = speakers
        self._dictation = dictation
        self._switch = switch
        self._presence = presence
        self._observations = observations
        self._gaps = gaps
        self._audio = audio
        self._settings = settings
        self._leaks = EchoFilter(backlog, transcriber)
        self._partials = Partials(transcriber)
        self._threads = {source: SpeechContext() for source in (Source.MICROPHONE, Source.SYSTEM_AUDIO)}
        self._session: str | None = None
        self._written_at = self._partial_at = 0.0
        self._attention = AttentionWindow()
        self._held: list[UtterancePiece] = []
        self._unstored: deque[list[UtterancePiece]] = deque()
        self._unstored_gaps: list[Gap] = []
        bus.subscribe(self._notice)

    def is_awake(self, moment: datetime) -> bool:
        return self._attention.is_awake(moment)

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        while not stop.is_set():
            # First, so that while nothing can be stored or transcribed, speech waits in the backlog.
            if not self._store_waiting(publish) or self._transcriber.is_lost:
                stop.wait(RETRY_STORING_SECONDS)
            elif captured := self._backlog.take(timeout=0.5):
                self._commit(captured, publish)
            else:
                if not self._held:
                    self._forgotten.expire()
                with suppress(SpeechModelLost):
                    self._show_partial(publish)
                self._end_session_if_quiet(publish)
        # What was said just before quitting is still written down, if that is quick.
        deadline = time.monotonic() + FINISHING_SECONDS
        while not (self._backlog.is_spent or self._transcriber.is_lost) and time.monotonic() < deadline:
            if captured := self._backlog.take(timeout=0.1):
                self._commit(captured, publish)
        self._store_hold(publish)
        self._backlog.drop_all("AutoClawd was quit")
        self._store_waiting(publish)

    def _commit(self, captured: CapturedSpeech, publish: Publish) -> None:
        is_from_microphone = captured.source is Source.MICROPHONE
        if captured.ends_hold and not (self._held or self._forgotten.covers(captured)):
            publish(_reply(captured, NO_WORDS))
        # Other speech ends a hold too, in case its own end was dropped from a full backlog.
        if captured.ends_hold or (is_from_microphone and not captured.is_push_to_talk):
            self._store_hold(publish)
        if captured.ends_hold:
            return
        try:
            turns = [] if self._forgotten.covers(captured) else self._speakers.turns(captured)
            pieces = list(filter(None, map(self._transcribed, turns)))
        except SpeechModelLost:
            self._backlog.put_back(captured)
            return
        except Exception:
            self._note_loss([captured])
            raise
        if captured.is_push_to_talk:
            self._held += pieces
        elif pieces:
            self._unstored.extend([piece] for piece in pieces)
            self._store_waiting(publish)
        was_on_show = is_from_microphone and self._partials.finish()
        if (was_on_show and not pieces) or (pieces and captured.is_push_to_talk):
            self._show_so_far("", publish)

    def _note_loss(self, speech: Sequence[CapturedSpeech]) -> None:
        for each in speech:
            self._backlog.put_gap(Gap(at=each.at, seconds=each.speech.seconds, cause="Transcription failed"))

    def _transcribed(self, captured: CapturedSpeech) -> UtterancePiece | None:
        words = self._transcriber.transcribe(captured.speech.audio, self._threads[captured.source])
        if words and self._forgotten.covers(captured, words.raw):
            self._drop_context()
            return None
        own = self._leaks.sift(captured, words.raw if words else "")
        if not (words and own.text):
            return None
        origin = Origin.OBSERVED if own.is_mixed else self._origin(captured, own.text)
        if find_address(own.text, self._settings.current.voice):
            # With the wake phrase in its prompt, Whisper hears it in noise.
            self._threads[captured.source].context = ""
        return self._speakers.attributed(UtterancePiece(captured, replace(words, raw=own.text), origin))

    def _store_hold(self, publish: Publish) -> None:
        held = self._held
        self._held = []
        if held and not (held[0].captured.is_dictation and self._type(held, publish)):
            self._unstored.append(held)
            self._store_waiting(publish)

    def _type(self, held: Sequence[UtterancePiece], publish: Publish) -> bool:
        """False if it could not be typed. It is then stored like any transcript, so that it is not lost."""
        try:
            self._dictation.type(words_of(held))
        except UserError as error:
            publish(_reply(held[0].captured, f"It was not typed. {error} Your words are in the Timeline."))
            return False
        self._threads[Source.MICROPHONE].context = ""
        self._show_so_far("", publish)
        return True

    def _store_waiting(self, publish: Publish) -> bool:
        """False while the disk takes nothing. The database reports that itself, and what is unstored is kept."""
        try:
            while self._unstored:
                with self._forgotten.lock:
                    self._store_oldest(publish)
            self._store_gaps()
        except DatabaseUnusable:
            return False
        return True

    def _store_oldest(self, publish: Publish) -> None:
        pieces = self._unforgotten(self._unstored.popleft())
        if not pieces:
            return
        try:
            stored = self._store(pieces)
        except DatabaseUnusable:
            self._unstored.appendleft(pieces)
            raise
        except Exception:
            self._note_loss([piece.captured for piece in pieces])
            raise
        self._written_at = time.monotonic()
        try:
            stored = self._audio.keep(stored, sound_of(pieces))
        finally:
            publish(UtteranceHeard(stored))
        self._speakers.learn(pieces)

    def _unforgotten(self, pieces: Sequence[UtterancePiece]) -> list[UtterancePiece]:
        return [piece for piece in pieces if not self._forgotten.covers(piece.captured, piece.words.raw)]

    def _store(self, pieces: Sequence[UtterancePiece]) -> Observation:
        first = pieces[0].captured
        self._session = self._session or new_id()
        provenance = Provenance(
            origin=origin_of(pieces), source=first.source, session=self._session, purpose=first.purpose, at=first.at
        )
        [stored] = self._observations.add([words_of(pieces)], provenance)
        return stored

    def _origin(self, captured: CapturedSpeech, text: str) -> Origin:
        if captured.source is Source.SYSTEM_AUDIO:
            return Origin.OBSERVED
        if captured.is_push_to_talk or captured.is_doubtful:
            self._attention.end()
            return Origin.OWNER if captured.is_push_to_talk else Origin.OBSERVED
        if captured.speech.attribution.voice is VoiceMatch.OTHER:
            # Or a guest's "Hey Dot" would make an order of whatever the owner says next.
            return Origin.OVERHEARD
        address = find_address(text, self._settings.current.voice)
        is_addressed = self._attention.hear(address, captured.at, captured.ends_at)
        # Choosing Search mode stands in for the wake phrase, but only before a question.
        is_asked = captured.purpose is UtterancePurpose.ANSWER and self._is_question(text)
        return Origin.ADDRESSED if is_addressed or is_asked else Origin.OVERHEARD

    def _show_so_far(self, unfinished: str, publish: Publish) -> None:
        """The earlier parts of a hold stay on show until all of it is stored."""
        text = " ".join([*(piece.words.raw for piece in self._unforgotten(self._held)), unfinished]).strip()
        publish(PartialHeard(unfinished_without_secrets(self._threads[Source.MICROPHONE].context, text)))

    def _show_partial(self, publish: Publish) -> None:
        unfinished = self._backlog.unfinished(Source.MICROPHONE)
        is_resting = (
            self._presence.is_on_battery and time.monotonic() - self._partial_at < PARTIAL_REST_ON_BATTERY_SECONDS
        )
        if unfinished and self._forgotten.covers(unfinished):
            if self._partials.finish():
                self._show_so_far("", publish)
        elif unfinished and unfinished.is_dictation:
            # The words are awaited in the other app, and a look for the pill would only be in their way.
            self._partials.anticipate(unfinished.speech)
        elif unfinished and self._switch.shows_partials and not is_resting:
            if text := self._partials.extend(unfinished.speech, self._threads[Source.MICROPHONE]):
                self._show_so_far(text, publish)
            self._partial_at = time.monotonic()
        elif not self._backlog.untranscribed(Source.MICROPHONE) and self._partials.finish():
            self._show_so_far("", publish)

    def _end_session_if_quiet(self, publish: Publish) -> None:
        quiet = time.monotonic() - max(self._backlog.spoken_at, self._written_at)
        if self._session and not self._held and quiet > self._settings.current.hearing.silence_seconds:
            publish(SessionEnded())

    def _notice(self, event: Event) -> None:
        if isinstance(event, SessionEnded):
            self._session = None
            self._drop_context()
        elif isinstance(event, Forgotten):
            # Whisper is prompted with the last words, and may write them again.
            self._drop_context()

    def _drop_context(self) -> None:
        self._threads = {source: thread.following() for source, thread in self._threads.items()}

    def _store_gaps(self) -> None:
        self._unstored_gaps += self._backlog.take_gaps()
        while self._unstored_gaps:
            gap = self._unstored_gaps[0]
            self._gaps.add(gap)
            del self._unstored_gaps[0]
            log.warning("%.0f s were not heard: %s", gap.seconds, gap.cause)


def _reply(captured: CapturedSpeech, text: str) -> Replied:
    question = "Dictation" if captured.is_dictation else "Push-to-talk"
    return Replied(Answer(id=new_id(), at=captured.at, question=question, answer=text, intent=Intent.OTHER))
