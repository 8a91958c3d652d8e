"""Says who spoke each part of an utterance, for the microphone, system audio and recordings alike."""

import logging
import threading
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.domain.memory import CONVERSATION_GAP
from autoclawd.app.domain.voices import OWNER_ID, OWNER_LABEL, VOICE_MODEL_PART, Attribution, VoiceMatch
from autoclawd.app.events import Bus, Event, Forgotten, HealthChanged, Publish, SettingsChanged, VoicesChanged
from autoclawd.app.hearing.speakers.models import VoiceModels
from autoclawd.app.loops import once, turns
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.voices import VoiceStore

if TYPE_CHECKING:
    from autoclawd.app.hearing.segmenter import Speech
    from autoclawd.app.hearing.speakers.diarization import Diarizer
    from autoclawd.app.hearing.speakers.known import KnownVoices
    from autoclawd.app.providers.whisper import Audio

log = logging.getLogger(__name__)

RETRY_SECONDS = 60
LONGEST_SAMPLE_SECONDS = 10


@dataclass
class SpeakerContext:
    """Who has spoken so far, in one recording or in the live conversation."""

    is_recording: bool = False
    diarizer: "Diarizer | None" = None
    heard_at: float = 0


class SpeakerRecognition:
    """Nothing of it is loaded unless a voice is enrolled or kept, or speakers are to be labelled."""

    def __init__(self, settings: SettingsFile, models: VoiceModels, store: VoiceStore, bus: Bus) -> None:
        self._settings = settings
        self._models = models
        self._store = store
        self._bus = bus
        self._has_heard = False
        self._problem: str | None = None
        self.known = once(self._build_known)
        bus.subscribe(self._notice)

    @property
    def is_enrolled(self) -> bool:
        return self._store.enrolment() is not None

    def is_wanted(self, *, is_recording: bool = False) -> bool:
        """A recording is also labelled if that takes no large download."""
        is_asked_for = self._settings.current.voice.label_speakers or bool(self._store.all())
        return is_asked_for or (is_recording and self._models.is_here)

    def prepare(self, stop: threading.Event) -> str | None:
        """Fetch and try the models. If they cannot be used, this says why, and the pill shows it."""
        try:
            self._models.download(stop)
            self.known().owner(self._models.finder().embedder.digest, None)
        except UserError as error:
            return self._report(str(error))
        return self._report(None)

    def preload(self) -> None:
        if self.is_wanted():
            self._models.finder()

    def split(
        self, speech: "Speech", context: SpeakerContext, began: float, microphone: str | None = None
    ) -> list["Speech"]:
        """Its turns, each with its attribution. `began` is in seconds, on a clock that the whole context shares."""
        from autoclawd.app.providers.filter_bank import RATE

        if not self.is_wanted(is_recording=context.is_recording):
            return [speech]
        try:
            finder = self._models.finder()
            owner = self.known().owner(finder.embedder.digest, microphone)
        except UserError as error:
            self._report(str(error))
            return [replace(speech, attribution=Attribution(voice=VoiceMatch.UNCHECKED if self.is_enrolled else None))]
        is_over = not context.is_recording and began - context.heard_at > CONVERSATION_GAP.total_seconds()
        if context.diarizer is None or is_over:
            context.diarizer = self.known().diarizer()
        context.heard_at = began + speech.seconds
        heard = finder.turns(speech.audio)
        found = self.known().attribute(context.diarizer, heard, began, owner, finder.embedder.digest)
        return [
            replace(
                speech,
                audio=speech.audio[turn.start : turn.end],
                start=speech.start + turn.start / RATE,
                attribution=who,
            )
            for turn, who in found
        ] or [replace(speech, attribution=Attribution(voice=VoiceMatch.UNSURE if owner else None))]

    def at_the_key(self) -> Attribution:
        """Whoever holds push-to-talk is the owner."""
        if enrolment := self._store.enrolment():
            return Attribution(speaker=enrolment.name or OWNER_LABEL, speaker_id=OWNER_ID, voice=VoiceMatch.OWNER)
        return Attribution()

    def learn(self, audio: "Audio", microphone: str) -> None:
        """Add what was said with push-to-talk to the owner's voice on this microphone, unless it was someone else."""
        if not self.is_enrolled:
            return
        from autoclawd.app.hearing.speakers.known import stored
        from autoclawd.app.providers.filter_bank import RATE

        try:
            finder = self._models.finder()
            owner = self.known().owner(finder.embedder.digest, microphone)
        except UserError as error:
            self._report(str(error))
            return
        if owner and (sample := owner.sample_from(finder.turns(audio[: LONGEST_SAMPLE_SECONDS * RATE]))):
            row = stored(sample, OWNER_ID, "", finder.embedder.digest)
            self._store.add_sample(replace(row, microphone=microphone))

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        """Finds a fault in the models before anyone speaks."""
        tried = None
        with self._bus.alarm(SettingsChanged, VoicesChanged, Forgotten) as changed:
            for turn in turns(changed, stop):
                wanted = self.is_wanted() and (self._models.names, self._store.enrolment())
                try:
                    if not wanted:
                        self._report(None)
                    elif wanted != tried or self._problem:
                        self.prepare(changed)
                    tried = wanted
                except Stopped:
                    continue
                turn.next_in = RETRY_SECONDS if self._problem else None

    def _report(self, cause: str | None) -> str | None:
        effect = "Voices cannot be checked, so what is heard asks before it runs."
        problem = cause and f"{effect if self.is_enrolled else 'Speakers cannot be told apart.'} {cause}"
        if problem != self._problem:
            self._problem = problem
            if problem:
                log.warning("%s", problem)
            self._bus.publish(HealthChanged(VOICE_MODEL_PART, problem))
        return problem

    def _build_known(self) -> "KnownVoices":
        from autoclawd.app.hearing.speakers.known import KnownVoices

        self._has_heard = True
        return KnownVoices(self._store)

    def _notice(self, event: Event) -> None:
        if isinstance(event, Forgotten) and self._has_heard:
            self.known().drop_all_but(self._store.still_heard())
