"""Kaldi's log mel filter bank, as WeSpeaker's models were trained on it."""

import functools

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
BINS = 80
_LENGTH = 400
_STEP = 160
_FFT = 512
_PRE_EMPHASIS = 0.97
_LOWEST_HERTZ = 20


def filter_bank(audio: NDArray[np.float32]) -> NDArray[np.float32]:
    """One row for each 10 ms."""
    frames = np.lib.stride_tricks.sliding_window_view(audio * 32768, _LENGTH)[::_STEP]
    frames = frames - frames.mean(axis=1, keepdims=True)
    previous = np.concatenate([frames[:, :1], frames[:, :-1]], axis=1)
    power = np.abs(np.fft.rfft((frames - _PRE_EMPHASIS * previous) * np.hamming(_LENGTH), _FFT)) ** 2
    # A matrix product would wake NumPy's other threads, which then spin.
    energies = np.einsum("tf,bf->tb", power, _triangles())
    return np.asarray(np.log(np.maximum(energies, np.finfo(np.float32).eps)), np.float32)


@functools.cache
def _triangles() -> NDArray[np.float64]:
    mels = np.log1p(np.fft.rfftfreq(_FFT, 1 / RATE) / 700)
    edges = np.linspace(np.log1p(_LOWEST_HERTZ / 700), mels[-1], BINS + 2)
    return np.array([np.interp(mels, edges[place : place + 3], (0, 1, 0)) for place in range(BINS)])
