"""Splits an utterance into turns, each in one voice.

The segmentation network finds most changes of speaker. It runs similar voices together, so each turn is also embedded
in short windows, and split again where they disagree.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from autoclawd.app.providers.filter_bank import RATE
from autoclawd.app.providers.voice_models import (
    CHUNK_SECONDS,
    FRAME_OFFSET,
    FRAME_SAMPLES,
    SpeakerEmbedder,
    SpeakerSegmenter,
    Vector,
    unit,
)

if TYPE_CHECKING:
    from autoclawd.app.providers.whisper import Audio

WINDOW_SECONDS = 1.5
# Less is a murmur of assent, or the network's doubt at the edge of a word.
SHORTEST_TURN_SECONDS = 0.3
LONGEST_PAUSE_SECONDS = 0.8
LONGEST_SILENCE_SECONDS = 1.2
CHUNK_OVERLAP_SECONDS = 2
# The two sides of a turn are two people if their similarity is below this. Where one side is a single window, a noisy
# room alone can make them that unlike, and the lower figure holds.
TWO_VOICES, TWO_VOICES_IN_A_WINDOW = 0.46, 0.32
# The noise in a vector equals its signal at this much speech.
_NOISY_SECONDS = 0.6
_NOBODY = -1
_SEVERAL = -2
_FAINT = 100


@dataclass(frozen=True, kw_only=True)
class Voiceprint:
    """What a voice is like. `total` is the sum of its windows' vectors, each weighted by its seconds."""

    total: Vector
    seconds: float

    def __add__(self, other: "Voiceprint") -> "Voiceprint":
        return Voiceprint(total=self.total + other.total, seconds=self.seconds + other.seconds)

    def cosine(self, other: "Voiceprint") -> float:
        return float(unit(self.total) @ unit(other.total))

    def similarity(self, other: "Voiceprint") -> float:
        """The cosine to expect if both were long. Short speech is less like any voice, its own included."""
        noise = (1 + _NOISY_SECONDS / self.seconds) * (1 + _NOISY_SECONDS / other.seconds)
        return self.cosine(other) * float(np.sqrt(noise))


def pooled(prints: Sequence[Voiceprint]) -> Voiceprint:
    return sum(prints[1:], prints[0])


@dataclass(frozen=True, kw_only=True)
class SpeakerTurn:
    """`start` and `end` are samples of the utterance. Its `windows` hold what was spoken by one person alone.

    Turns of one utterance with the same `label` are one speaker, in the segmentation network's view.
    """

    start: int
    end: int
    label: int | None
    windows: tuple[Voiceprint, ...]
    overlap_seconds: float

    @property
    def voiceprint(self) -> Voiceprint:
        return pooled(self.windows)

    def joined(self, following: "SpeakerTurn") -> "SpeakerTurn":
        overlap = self.overlap_seconds + following.overlap_seconds
        return replace(self, end=following.end, windows=self.windows + following.windows, overlap_seconds=overlap)


@dataclass(frozen=True)
class TurnFinder:
    """Holds the two networks."""

    segmenter: SpeakerSegmenter
    embedder: SpeakerEmbedder

    def turns(self, audio: "Audio") -> list[SpeakerTurn]:
        """They cover all of the sound, without gaps. There are none if nobody is heard alone for long enough."""
        labels = self._labels(audio)
        found = (self._turn(audio, labels, *run) for run in _runs(labels))
        turns = [part for turn in found if turn for part in self._split(audio, labels, turn)]
        edges = pairwise([0, *(turn.start for turn in turns[1:]), len(audio)])
        return [replace(turn, start=start, end=end) for turn, (start, end) in zip(turns, edges, strict=False)]

    def windows(self, speech: "Audio") -> tuple[Voiceprint, ...]:
        parts = np.array_split(speech, max(1, round(len(speech) / RATE / WINDOW_SECONDS)))
        return tuple(
            Voiceprint(total=self.embedder.embed(part) * (len(part) / RATE), seconds=len(part) / RATE) for part in parts
        )

    def _labels(self, audio: "Audio") -> NDArray[np.int8]:
        """Who speaks in each sample. A speaker keeps a number from one chunk to the next only by speaking in both."""
        labels = np.full(len(audio), _NOBODY, np.int8)
        length = CHUNK_SECONDS * RATE
        overlap = CHUNK_OVERLAP_SECONDS * RATE
        for count, start in enumerate(range(0, max(1, len(audio) - overlap), length - overlap)):
            chunk = audio[start : start + length]
            activity = self.segmenter.activity(np.pad(chunk, (0, max(0, 2 * RATE - len(chunk)))))
            speaking = (activity > 0.5).sum(axis=1)
            frames = np.select([speaking == 0, speaking > 1], [_NOBODY, _SEVERAL], activity.argmax(axis=1) + 3 * count)
            places = np.round((np.arange(len(chunk)) - FRAME_OFFSET) / FRAME_SAMPLES).astype(int)
            own = frames[places.clip(0, len(frames) - 1)]
            if count:
                _carry_over(own, labels[start : start + overlap])
            skipped = overlap // 2 if count else 0
            labels[start + skipped : start + len(chunk)] = own[skipped:]
        return _with_faint_speech(_with_pauses(labels))

    def _turn(
        self, audio: "Audio", labels: NDArray[np.int8], start: int, end: int, label: int | None
    ) -> SpeakerTurn | None:
        speech = audio[start:end][labels[start:end] == label]
        if len(speech) < SHORTEST_TURN_SECONDS * RATE:
            return None
        others = (labels[start:end] != label) & (labels[start:end] != _NOBODY)
        return SpeakerTurn(
            start=start, end=end, label=label, windows=self.windows(speech), overlap_seconds=others.sum() / RATE
        )

    def _split(self, audio: "Audio", labels: NDArray[np.int8], turn: SpeakerTurn) -> list[SpeakerTurn]:
        spoken = turn.start + np.flatnonzero(labels[turn.start : turn.end] == turn.label)
        length = len(spoken) // len(turn.windows)
        # Either window may hold some of both voices, and people take their turn at a pause.
        edges = [count * length for count in _changes(turn.windows)]
        cuts = [_quietest(audio, spoken[edge - length // 2], spoken[edge + length // 2]) for edge in edges]
        if not cuts:
            return [turn]
        parts = [self._turn(audio, labels, *span, turn.label) for span in pairwise([turn.start, *cuts, turn.end])]
        # With the same label, a short part would be taken for the speaker that it was just parted from.
        return [replace(part, label=None) for part in parts if part]


def _changes(windows: Sequence[Voiceprint]) -> list[int]:
    """The windows at which another voice begins. Neighbours are joined, the most alike first, while any are alike."""
    groups = dict(enumerate(windows))
    while len(groups) > 1:
        alike = [(groups[a].similarity(groups[b]), a, b) for a, b in pairwise(groups)]
        alike = [(value, a, b) for value, a, b in alike if value >= _least_alike(groups[a], groups[b])]
        if not alike:
            break
        _, first, second = max(alike)
        groups[first] += groups.pop(second)
    return list(groups)[1:]


def _least_alike(first: Voiceprint, second: Voiceprint) -> float:
    seconds = min(first.seconds, second.seconds)
    return float(np.interp(seconds, (WINDOW_SECONDS, 2 * WINDOW_SECONDS), (TWO_VOICES_IN_A_WINDOW, TWO_VOICES)))


def _carry_over(own: NDArray[np.int64], earlier: NDArray[np.int8]) -> None:
    """Give a chunk's speakers the numbers that they had where the chunk before overlaps it."""
    for label in np.unique(earlier[earlier >= 0]):
        shared = own[: len(earlier)][earlier == label]
        shared = shared[shared > earlier.max()]
        if len(shared) >= SHORTEST_TURN_SECONDS * RATE:
            own[own == np.bincount(shared).argmax()] = label


def _with_pauses(labels: NDArray[np.int8]) -> NDArray[np.int8]:
    """A short pause within one speaker's words is part of them."""
    for before, after in _gaps(labels):
        if labels[before] == labels[after] and after - before < LONGEST_PAUSE_SECONDS * RATE:
            labels[before:after] = labels[before]
    return labels


def _with_faint_speech(labels: NDArray[np.int8]) -> NDArray[np.int8]:
    """A longer silence would have ended the utterance. So this is a voice that the network missed."""
    for before, after in _gaps(np.pad(labels, 1)):
        if after - before > LONGEST_SILENCE_SECONDS * RATE:
            labels[before : after - 1] = _FAINT
    return labels


def _gaps(labels: NDArray[np.int8]) -> list[tuple[int, int]]:
    """The samples on either side of each stretch in which nobody speaks."""
    heard = np.flatnonzero(labels != _NOBODY)
    return [(heard[place], heard[place + 1]) for place in np.flatnonzero(np.diff(heard) > 1)]


def _runs(labels: NDArray[np.int8]) -> Iterator[tuple[int, int, int]]:
    """The start, end and label of each turn. Silence and overlap between two turns are halved."""
    spoken = np.flatnonzero(labels >= 0)
    stretches = np.split(spoken, np.flatnonzero(np.diff(labels[spoken])) + 1)
    stretches = [each for each in stretches if len(each) >= SHORTEST_TURN_SECONDS * RATE]
    start = 0
    for before, after in pairwise(stretches):
        if labels[before[0]] != labels[after[0]]:
            end = int(before[-1] + after[0]) // 2
            yield start, end, int(labels[before[0]])
            start = end
    if stretches:
        yield start, len(labels), int(labels[stretches[-1][0]])


def _quietest(audio: "Audio", first: int, last: int) -> int:
    width = RATE // 8
    starts = range(first, last - width, width // 4)
    return min(starts, key=lambda start: float(np.abs(audio[start : start + width]).sum())) + width // 2
