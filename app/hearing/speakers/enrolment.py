"""Learns a voice from the microphone or from recordings. The sound is in memory only while that takes."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.domain.voices import OWNER_ID
from autoclawd.app.events import LevelMeasured, Publish
from autoclawd.app.hearing.recordings import RecordingFile
from autoclawd.app.hearing.segmenter import Segmenter, Speech
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.hearing.speakers.diarization import Diarizer
from autoclawd.app.hearing.speakers.known import KnownVoices, stored
from autoclawd.app.hearing.speakers.models import VoiceModels
from autoclawd.app.hearing.speakers.owner import calibrated_threshold
from autoclawd.app.hearing.speakers.turns import SpeakerTurn, TurnFinder, Voiceprint, pooled
from autoclawd.app.hearing.stream import scaled
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.hearing.voice_detector import VoiceDetector, loudness
from autoclawd.app.providers.whisper import RATE, Audio
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.voices import VoiceStore

WANTED_SECONDS = 20
FEWEST_SECONDS = 8
MOST_SECONDS = 60
# The microphone is closed after this long a silence.
PATIENCE_SECONDS = 10
_FINISHING_SECONDS = 5
MOST_FILES = 12
SMALLEST_SHARE = 0.75
_SURELY_THE_OWNER = 0.2
# Speaker models are trained to take a voice at another speed for another person.
_OTHER_SPEEDS = (0.8, 1.25)
_CALIBRATION_SECONDS = 6


@dataclass(frozen=True)
class Enrolment:
    """Gathers one person's speech, and stores its voiceprint."""

    settings: SettingsFile
    models: VoiceModels
    store: VoiceStore
    sound: SoundDevices
    switch: HearingSwitch
    publish: Publish

    def from_microphone(self, progress: Callable[[float], None], cancelled: threading.Event) -> list[Speech]:
        """Ordinary hearing lets go of the microphone meanwhile, so none of this is written down or obeyed."""
        segmenter = Segmenter(VoiceDetector())
        said: list[Speech] = []
        quiet = 0.0
        pause = self.switch.pause_in_force(now())
        device = self.settings.current.hearing.microphone
        try:
            with self.switch.testing(), closing(self.sound.microphone(device, cancelled)) as blocks:
                for block in blocks:
                    self.publish(LevelMeasured(scaled(loudness(block))))
                    said += segmenter.feed(block)
                    unfinished = segmenter.unfinished()
                    seconds = sum(each.seconds for each in (*said, unfinished) if each)
                    quiet = 0 if unfinished else quiet + len(block) / RATE
                    progress(seconds / WANTED_SECONDS)
                    if self.switch.pause_in_force(now()) != pause:
                        raise UserError("Hearing was paused, so your voice was not learned. Try again.")
                    # It waits for the end of the sentence, which would otherwise be overheard.
                    is_enough = seconds >= WANTED_SECONDS + (_FINISHING_SECONDS if unfinished else 0)
                    if is_enough or quiet > PATIENCE_SECONDS:
                        break
        finally:
            self.publish(LevelMeasured(0))
        return [*said, *segmenter.flush()]

    def from_files(self, files: Sequence[Path], cancelled: threading.Event) -> list[Speech]:
        """Each file gives an equal share, from its beginning."""
        if len(files) > MOST_FILES:
            raise UserError(f"Give at most {MOST_FILES} recordings. About {WANTED_SECONDS} s of speech is enough.")
        said: list[Speech] = []
        for recording in list(map(RecordingFile, files)):
            seconds = 0.0
            for speech in _utterances(recording.blocks(), cancelled):
                said.append(speech)
                seconds += speech.seconds
                if seconds >= MOST_SECONDS / len(files):
                    break
        return said

    def enrol_owner(self, said: Sequence[Speech], cancelled: threading.Event) -> None:
        finder = self.models.finder()
        earlier = self.store.enrolment()
        voiceprint, threshold = learnt_voice(finder, said)
        row = stored(voiceprint, OWNER_ID, earlier.name if earlier else "", finder.embedder.digest)
        if not cancelled.is_set():
            self.store.put(replace(row, threshold=threshold))

    def enrol_other(self, name: str, said: Sequence[Speech]) -> None:
        finder = self.models.finder()
        voiceprint = pooled(_one_voice(finder, said)[0])
        owner = KnownVoices(self.store).owner(finder.embedder.digest, None)
        if owner and owner.cosine(voiceprint) >= owner.threshold + _SURELY_THE_OWNER:
            raise UserError(f"That sounds like your own voice. Give a recording of {name} alone.")
        self.store.put(stored(voiceprint, new_id(), name, finder.embedder.digest))


def learnt_voice(finder: TurnFinder, said: Sequence[Speech]) -> tuple[Voiceprint, float]:
    """With the cosine from which speech is taken to be in it."""
    windows, sound = _one_voice(finder, said)
    strangers = [pooled(finder.windows(_at_speed(sound, speed))) for speed in _OTHER_SPEEDS]
    return pooled(windows), calibrated_threshold(windows, strangers)


def _utterances(blocks: Iterable[Audio], cancelled: threading.Event) -> Iterator[Speech]:
    segmenter = Segmenter(VoiceDetector())
    for block in blocks:
        if cancelled.is_set():
            raise Stopped
        yield from segmenter.feed(block)
    yield from segmenter.flush()


def _one_voice(finder: TurnFinder, said: Sequence[Speech]) -> tuple[list[Voiceprint], Audio]:
    """The windows of the one who spoke most, and some of their sound. Anyone else's would pass for theirs."""
    diarizer = Diarizer({})
    spoken: dict[str, list[tuple[SpeakerTurn, Audio]]] = {}
    for speech in said:
        for turn, who in diarizer.attribute(finder.turns(speech.audio), speech.start, None):
            if who.speaker_id:
                spoken.setdefault(who.speaker_id, []).append((turn, speech.audio[turn.start : turn.end]))
    seconds = {id: sum(turn.voiceprint.seconds for turn, _ in turns) for id, turns in spoken.items()}
    if sum(seconds.values()) < FEWEST_SECONDS:
        raise UserError(
            f"That was {sum(seconds.values()):.0f} s of speech, which is too little to know a voice by. "
            f"Try again with about {WANTED_SECONDS} s."
        )
    main = max(seconds, key=seconds.__getitem__)
    if seconds[main] < max(FEWEST_SECONDS * SMALLEST_SHARE, SMALLEST_SHARE * sum(seconds.values())):
        raise UserError("That sounds like more than one person. Try again with one voice, in a quiet place.")
    sound = np.concatenate([audio for _, audio in spoken[main]])[: _CALIBRATION_SECONDS * RATE]
    return [window for turn, _ in spoken[main] for window in turn.windows], sound


def _at_speed(audio: Audio, speed: float) -> Audio:
    return np.asarray(np.interp(np.arange(0, len(audio) - 1, speed), np.arange(len(audio)), audio), np.float32)
