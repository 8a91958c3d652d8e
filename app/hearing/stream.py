"""One open source of sound: its blocks become utterances in the backlog, each with what was true meanwhile."""

import math
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from autoclawd.app.domain.hearing import Hold
from autoclawd.app.domain.observations import Source, UtterancePurpose
from autoclawd.app.hearing.backlog import CapturedSpeech, SpeechBacklog
from autoclawd.app.hearing.segmenter import Segmenter, Speech
from autoclawd.app.hearing.voice_detector import VoiceDetector, loudness
from autoclawd.app.providers.whisper import RATE, Audio

# Sound is still in the room, and in buffers, for a moment after the system says that it has stopped.
PLAYING_LINGERS_SECONDS = 1.0


class SoundStream:
    """Cuts one source's sound into utterances, and puts them in the backlog."""

    def __init__(self, source: Source, backlog: SpeechBacklog) -> None:
        self._source = source
        self._backlog = backlog
        self._segmenter = Segmenter(VoiceDetector())
        self._seconds = 0.0
        self._played_until = -math.inf
        self._began: datetime | None = None
        self._purpose = UtterancePurpose.TRANSCRIBE
        self._hold: Hold | None = None
        self.level = 0.0
        self.is_pausing = False
        self.seconds_of_zeros = 0.0

    def feed(
        self, block: Audio, now: datetime, purpose: UtterancePurpose, *, hold: Hold | None, is_playing: bool
    ) -> None:
        if hold != self._hold:
            # Words from before the key went down, or after it came up, are not the owner's.
            self.flush()
            self._hold = hold
            self._segmenter.is_held = hold is not None
        self._seconds += len(block) / RATE
        self._began = now - timedelta(seconds=self._seconds)
        self._purpose = purpose
        if is_playing:
            self._played_until = self._seconds + PLAYING_LINGERS_SECONDS
        for speech in self._segmenter.feed(block):
            self._backlog.put(self._captured(speech))
        unfinished = self._segmenter.unfinished()
        self._backlog.put_unfinished(self._source, self._captured(unfinished) if unfinished else None)
        self.is_pausing = unfinished is not None and unfinished.is_pausing
        self.level = scaled(loudness(block)) if unfinished else 0.0
        self.seconds_of_zeros = 0.0 if block.any() else self.seconds_of_zeros + len(block) / RATE

    def release(self) -> None:
        """End the hold now, and not with the next block."""
        self.flush()
        self._hold = None
        self._segmenter.is_held = False

    def flush(self) -> None:
        for speech in self._segmenter.flush():
            self._backlog.put(self._captured(speech))
        if self._hold:
            nothing = Speech(np.zeros(0, np.float32), self._seconds)
            self._backlog.put(replace(self._captured(nothing), ends_hold=True))
        self._backlog.put_unfinished(self._source, None)

    def _captured(self, speech: Speech) -> CapturedSpeech:
        assert self._began
        return CapturedSpeech(
            speech=speech,
            source=self._source,
            at=self._began + timedelta(seconds=speech.start),
            purpose=self._purpose,
            is_push_to_talk=self._hold is not None,
            is_dictation=self._hold is Hold.DICTATION,
            is_doubtful=self._played_until > speech.start,
        )


def scaled(level: float) -> float:
    """From -55 dB to -15 dB, as 0 to 1."""
    return min(1.0, max(0.01, (20 * math.log10(level + 1e-9) + 55) / 40))
