"""Cuts a stream of sound into utterances."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from autoclawd.app.domain.voices import Attribution
from autoclawd.app.hearing.voice_detector import FRAME, FRAME_SECONDS, frames_in, loudness
from autoclawd.app.providers.whisper import RATE, Audio

BEGINS = 0.5
GOES_ON = 0.35
LEAD = frames_in(0.35)
TAIL = frames_in(0.25)
ENDING_PAUSE = frames_in(0.6)
SHORTEST = frames_in(0.15)
# Whisper needs a few seconds of silence after the words, in a window of 30.
LONGEST = frames_in(25)
# Utterances with no more than this between them are one turn. With their leads and tails, it is a silence of 1.2 s.
BREATH_SECONDS = 0.6


@dataclass(frozen=True)
class Speech:
    """`start` is in seconds from the start of the stream.

    While it is unfinished, `is_pausing` means that this is all of it, unless the speaker goes on.
    """

    audio: Audio
    start: float
    is_pausing: bool = False
    attribution: Attribution = field(default_factory=Attribution)

    @property
    def seconds(self) -> float:
        return len(self.audio) / RATE

    @property
    def end(self) -> float:
        return self.start + self.seconds

    def between(self, first: float, last: float) -> Audio:
        """Its sound between two times, in seconds from its own start."""
        return self.audio[max(0, round(first * RATE)) : round(last * RATE)]


class Segmenter:
    """Finds where speech starts and ends in sound that is fed to it block by block."""

    def __init__(self, detect: Callable[[Audio], float]) -> None:
        self._detect = detect
        self._rest: Audio = np.zeros(0, np.float32)
        self._frames: list[Audio] = []
        self._probabilities: list[float] = []
        self._first = 0
        self._quiet = 0
        self.is_in_speech = False
        # While push-to-talk is held, a pause ends nothing.
        self.is_held = False

    def feed(self, block: Audio) -> Iterator[Speech]:
        """Take the next block, of any length, and give the utterances that it completes."""
        audio = np.concatenate([self._rest, block])
        whole = len(audio) - len(audio) % FRAME
        self._rest = audio[whole:]
        for frame in audio[:whole].reshape(-1, FRAME):
            yield from self._step(frame)

    def unfinished(self) -> Speech | None:
        """None until there is enough of it to be kept, so that a click starts no work."""
        if not (self.is_in_speech and self._is_long_enough(len(self._frames))):
            return None
        frames = self._frames[: len(self._frames) - max(0, self._quiet - TAIL)]
        return Speech(np.concatenate(frames), self._first * FRAME_SECONDS, self._quiet >= TAIL)

    def flush(self) -> Iterator[Speech]:
        """The stream has ended, perhaps in the middle of a word."""
        if self.is_in_speech:
            self.is_in_speech = False
            yield from self._take(len(self._frames) - max(0, self._quiet - TAIL))
        self._drop(len(self._frames))

    def _step(self, frame: Audio) -> Iterator[Speech]:
        probability = self._detect(frame)
        self._frames.append(frame)
        self._probabilities.append(probability)
        if not self.is_in_speech:
            self.is_in_speech = probability >= BEGINS
            self._quiet = 0
            self._drop(max(0, len(self._frames) - LEAD))
            return
        self._quiet = 0 if probability >= GOES_ON else self._quiet + 1
        if self._quiet >= (LONGEST // 4 if self.is_held else ENDING_PAUSE):
            self.is_in_speech = False
            yield from self._take(len(self._frames) - self._quiet + TAIL)
        elif len(self._frames) >= LONGEST:
            yield from self._take(self._best_pause())

    def _best_pause(self) -> int:
        """The middle of the quietest stretch in the second half, where a cut is least likely to split a word."""
        half = len(self._frames) // 2
        width = frames_in(0.2)
        levels = [loudness(frame) for frame in self._frames[half:]]
        return half + int(np.convolve(levels, np.ones(width), "valid").argmin()) + width // 2

    def _take(self, count: int) -> Iterator[Speech]:
        speech = Speech(np.concatenate(self._frames[:count]), self._first * FRAME_SECONDS)
        is_kept = self._is_long_enough(count)
        self._drop(count)
        if is_kept:
            yield speech

    def _is_long_enough(self, count: int) -> bool:
        return sum(probability >= BEGINS for probability in self._probabilities[:count]) >= SHORTEST

    def _drop(self, count: int) -> None:
        del self._frames[:count], self._probabilities[:count]
        self._first += count
