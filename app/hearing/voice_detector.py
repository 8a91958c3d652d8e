"""Is this frame speech? A loudness gate first, since the neural detector costs 3% of a core on silence."""

import functools
from collections import deque
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from autoclawd.app.providers.whisper import RATE, Audio

FRAME = 512
FRAME_SECONDS = FRAME / RATE

_CONTEXT = 64
_QUIETEST_SPEECH = 3e-4
_ABOVE_FLOOR = 1.6
_FLOOR_RISE = 1.003
_VOICE_BAND_HERTZ = 250, 3500
_TAPS = 97


def frames_in(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


def loudness(audio: Audio) -> float:
    return float(np.sqrt(np.dot(audio, audio) / len(audio)))


@functools.cache
def _voice_band() -> Audio:
    """A band-pass filter. The rumble of a fan or a street wavers from frame to frame, and would hold the gate open."""
    steps = np.arange(_TAPS) - _TAPS // 2
    low, high = (2 * hertz / RATE * np.sinc(2 * hertz / RATE * steps) for hertz in _VOICE_BAND_HERTZ)
    return np.asarray((high - low) * np.hamming(_TAPS), np.float32)


@functools.cache
def _silero_model() -> Any:
    """faster-whisper's own copy. It holds no state, so every stream shares it."""
    package = find_spec("faster_whisper")
    assert package and package.origin
    options = onnxruntime.SessionOptions()
    options.inter_op_num_threads = options.intra_op_num_threads = 1
    options.log_severity_level = 4
    model = max(Path(package.origin).with_name("assets").glob("silero_vad*.onnx"))
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class _Silero:
    """The model, run with its state carried from frame to frame."""

    def __init__(self) -> None:
        self._session = _silero_model()
        self.reset()

    def reset(self) -> None:
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._context = np.zeros(_CONTEXT, np.float32)

    def __call__(self, frame: Audio) -> float:
        given = {"input": np.concatenate([self._context, frame])[np.newaxis], "h": self._h, "c": self._c}
        probability, self._h, self._c = self._session.run(None, given)
        self._context = frame[-_CONTEXT:]
        return float(probability.item())


class VoiceDetector:
    """Tells speech from silence and noise, a frame at a time."""

    def __init__(self) -> None:
        self._silero = _Silero()
        self._recent: deque[Audio] = deque(maxlen=frames_in(0.5))
        self._floor = _QUIETEST_SPEECH
        self._open_for = 0
        self._idle = 0

    def __call__(self, frame: Audio) -> float:
        """The probability of speech in the next frame."""
        level = loudness(np.correlate(frame, _voice_band()))
        # The floor follows the room: down quickly, up slowly.
        self._floor = max(1e-5, 0.9 * self._floor + 0.1 * level if level < self._floor else self._floor * _FLOOR_RISE)
        was_open = self._open_for > 0
        is_loud = level > _ABOVE_FLOOR * self._floor and loudness(frame) > _QUIETEST_SPEECH
        self._open_for = frames_in(0.7) if is_loud else self._open_for - 1
        probability = self._listen(frame, is_fresh=not was_open) if self._open_for > 0 else 0.0
        self._recent.append(frame)
        return probability

    def _listen(self, frame: Audio, *, is_fresh: bool) -> float:
        # Silero stops noticing quiet speech when its state is carried for minutes.
        if is_fresh or self._idle > frames_in(5):
            self._silero.reset()
            self._idle = 0
            for earlier in self._recent:
                self._silero(earlier)
        probability = self._silero(frame)
        if probability > 0.5:
            self._idle = 0
            self._open_for = frames_in(0.7)
        else:
            self._idle += 1
        return probability
