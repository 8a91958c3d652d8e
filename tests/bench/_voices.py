"""Real voices for the benchmark, from clones of two repositories, and the rooms and conversations made of them."""

import io
import subprocess

import numpy as np
from faster_whisper import decode_audio

from tests.bench import needed
from tests.fixtures.speech import RATE, hiss

RESEMBLYZER, PYANNOTE = "resemble-ai+Resemblyzer", "pyannote+pyannote-audio"
REVERBERATION_SECONDS, NOISE_DECIBELS = 0.5, 10


def _git(data, clone, *arguments):
    return subprocess.check_output(["git", "--git-dir", needed(data, f"clones/{clone}/repo"), *arguments])


def file_in(data, clone, path):
    return _git(data, clone, "show", f"HEAD:{path}")


def readings(data, folder):
    """LibriSpeech's clips by reader, without the silence around each."""
    found = {}
    for path in (
        _git(data, RESEMBLYZER, "ls-tree", "-r", "--name-only", "HEAD", f"audio_data/{folder}").decode().split()
    ):
        if path.endswith(".flac"):
            audio = decode_audio(io.BytesIO(file_in(data, RESEMBLYZER, path)))
            found.setdefault(path.rpartition("/")[2].partition("-")[0], []).append(_trimmed(audio))
    return found


def _trimmed(audio, step=320):
    levels = np.sqrt((audio[: len(audio) // step * step].reshape(-1, step) ** 2).mean(axis=1))
    loud = np.flatnonzero(levels > 0.1 * np.percentile(levels, 95))
    return audio[loud[0] * step : loud[-1] * step]


def pieces(clips, seconds, most):
    """The beginnings of the clips first, and then what follows those."""
    length = round(seconds * RATE)
    starts = range(0, max(map(len, clips)), length)
    return [clip[start : start + length] for start in starts for clip in clips if len(clip) >= start + length][:most]


def in_a_noisy_room(audio, noises, random):
    """The reverberation is as strong as the direct sound."""
    times = np.arange(round(REVERBERATION_SECONDS * RATE)) / RATE
    response = random.standard_normal(len(times)) * 10 ** (-3 * times / REVERBERATION_SECONDS)
    response /= np.linalg.norm(response)
    response[0] = 1
    size = len(audio) + len(response)
    heard = np.fft.irfft(np.fft.rfft(audio, size) * np.fft.rfft(response, size), size)[: len(audio)]
    noise = np.resize(noises[random.integers(len(noises))], len(audio))
    heard += noise * heard.std() / noise.std() / 10 ** (NOISE_DECIBELS / 20)
    return (heard * audio.std() / heard.std()).astype(np.float32)


def conversation(readers, random, count):
    """Turns of 1.5 to 5 s, up to a second apart. Gives the sound, and each turn's start, end and reader."""
    unread = {reader: np.concatenate(clips) for reader, clips in readers.items()}
    parts, turns, last = [], [], None
    for _ in range(count):
        last = random.choice([reader for reader in unread if reader != last])
        said, unread[last] = np.split(unread[last], [round(random.uniform(1.5, 5) * RATE)])
        start = sum(map(len, parts)) / RATE
        turns.append((start, start + len(said) / RATE, last))
        parts += [said * np.float32(0.05 / said.std()), hiss(random.uniform(0, 1))]
    return np.concatenate(parts), turns


def _activity(turns, frames):
    names = sorted({name for *_, name in turns if name})
    active = np.zeros((len(names), frames), bool)
    for start, end, name in turns:
        if name:
            active[names.index(name), round(start * 100) : round(end * 100)] = True
    return names, active


def compared(reference, found):
    """The diarization error, with overlap and no collar, and for each turn whether most of it went to its speaker."""
    frames = round(100 * max(end for _, end, _ in reference + found))
    (names, true), (_, given) = _activity(reference, frames), _activity(found, frames)
    shared = (true[:, None] & given[None]).sum(axis=2)
    agreed, pairs = 0, {}
    while shared.any():
        person, label = np.unravel_index(shared.argmax(), shared.shape)
        agreed, pairs[names[person]] = agreed + shared[person, label], given[label]
        shared[person], shared[:, label] = 0, 0
    error = (np.maximum(true.sum(axis=0), given.sum(axis=0)).sum() - agreed) / true.sum()
    return error, [
        name in pairs and pairs[name][round(start * 100) : round(end * 100)].mean() > 0.5
        for start, end, name in reference
    ]
