"""Loads faster-whisper's model, on the best device and without holding up the window thread."""

import json
import logging
import os
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.feature_extractor import FeatureExtractor
from threadpoolctl import threadpool_limits
from tokenizers import AddedToken, Tokenizer
from tokenizers.models import BPE

log = logging.getLogger(__name__)


def load_model(folder: Path) -> Any:
    # After each spectrogram's one small product, NumPy's other threads would spin for a tenth of a second.
    threadpool_limits(1, "blas")
    if ctranslate2.get_cuda_device_count():
        try:
            whisper = _Model(folder, device="cuda")
            # A missing cuBLAS or cuDNN shows only on first use.
            whisper.encode(whisper.feature_extractor(np.zeros(whisper.feature_extractor.sampling_rate, np.float32)))
            return whisper
        except (RuntimeError, ValueError):
            log.exception("The CUDA device cannot be used, so the CPU will be")
    threads = max(1, min(4, (os.cpu_count() or 2) // 2))
    return _Model(folder, device="cpu", compute_type="int8", intra_threads=threads)


def read_tokenizer(file: Path) -> Tokenizer:
    """What `Tokenizer.from_file` gives, in steps. That one call holds the interpreter's lock for 100 ms."""
    whole = json.loads(file.read_bytes())
    model = {name: value for name, value in whole["model"].items() if name != "type" and value is not None}
    model["merges"] = [tuple(pair.split(" ") if isinstance(pair, str) else pair) for pair in model["merges"]]
    empty = {"model": {"type": "BPE", "vocab": {}, "merges": []}, "added_tokens": []}
    tokenizer = Tokenizer.from_str(json.dumps(whole | empty))
    tokenizer.model = BPE(**model)
    added = sorted(whole["added_tokens"], key=lambda token: token["id"])
    tokenizer.add_tokens([AddedToken(**{name: each[name] for name in each.keys() - {"id"}}) for each in added])
    return tokenizer


class _Model(WhisperModel):  # type: ignore[misc]
    """The parts that `Whisper` uses. faster-whisper's own constructor cannot be given a tokenizer."""

    def __init__(self, folder: Path, **options: Any) -> None:
        self.logger = log
        self.model = ctranslate2.models.Whisper(str(folder), **options)
        self.hf_tokenizer = read_tokenizer(folder / "tokenizer.json")
        self.feature_extractor = FeatureExtractor(**self._get_feature_kwargs(str(folder)))
        self.frames_per_second = self.feature_extractor.sampling_rate // self.feature_extractor.hop_length
        self.max_length = 448
