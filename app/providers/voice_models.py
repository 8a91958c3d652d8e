"""The two networks that tell voices apart, on onnxruntime: one finds who speaks when, and one what a voice is like."""

import hashlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from autoclawd.app.domain.errors import UserError
from autoclawd.app.providers.filter_bank import RATE, filter_bank
from autoclawd.app.providers.onnx_sessions import open_session

Vector = NDArray[np.float32]

CHUNK_SECONDS = 10
FRAME_SAMPLES = 270
# A frame stands for the middle of the 991 samples that it sees.
FRAME_OFFSET = 495
# The network chooses among nobody, one of three speakers, and two of them at once.
_SPEAKERS_IN_CLASS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32)
# Digital silence is far quieter than anything in training, and would outweigh the voice.
_DITHER = 1 / 32768


class SpeakerEmbedder:
    """WeSpeaker's network. Vectors can be compared only if they come from a file with the same `digest`."""

    def __init__(self, file: Path) -> None:
        try:
            self._session = open_session(file)
            self._features, *self._weights = (each.name for each in self._session.get_inputs())
            self.embed(np.zeros(RATE // 2, np.float32))
        except Exception as error:  # onnxruntime has no narrower class.
            raise UserError(
                f"{file} is not a speaker model. Check voice.model, or delete a damaged download."
            ) from error
        with file.open("rb") as opened:
            self.digest = hashlib.file_digest(opened, "sha256").hexdigest()

    def embed(self, audio: NDArray[np.float32]) -> Vector:
        """Of length 1."""
        noise = np.random.default_rng(0).standard_normal(len(audio), np.float32) * _DITHER
        features = filter_bank(audio + noise)
        given = {self._features: (features - features.mean(axis=0))[np.newaxis]}
        # pyannote's export of the network also takes a weight for each frame.
        given |= {name: np.ones((1, len(features)), np.float32) for name in self._weights}
        return unit(self._session.run(None, given)[0].ravel())


class SpeakerSegmenter:
    """pyannote's segmentation network. Its three speakers are numbered afresh for each chunk."""

    def __init__(self, file: Path) -> None:
        try:
            self._session = open_session(file)
            self._input = self._session.get_inputs()[0].name
            self.activity(np.zeros(RATE, np.float32))
        except Exception as error:  # onnxruntime has no narrower class.
            raise UserError(
                f"{file} is not a segmentation model. Check voice.segmentation_model, or delete a damaged download."
            ) from error

    def activity(self, chunk: NDArray[np.float32]) -> NDArray[np.float32]:
        """For each frame of up to ten seconds, the chance that each of three speakers is speaking."""
        [scores] = self._session.run(None, {self._input: chunk[np.newaxis, np.newaxis]})[0]
        return np.asarray(np.exp(scores) @ _SPEAKERS_IN_CLASS, np.float32)


def unit(vector: NDArray[np.floating]) -> Vector:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-12), np.float32)
