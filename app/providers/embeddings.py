"""Sentences as vectors, by a small model on onnxruntime. `python -m ... NAME` is the child that downloads it."""

import os
import shutil
import sys
import threading
from pathlib import Path
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.providers.onnx_sessions import open_session
from autoclawd.app.system.children import child, end_with_parent

TOKENIZER = "tokenizer.json"
# The first is a quarter of the size in memory, and finds as much.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
MOST_TOKENS = 256
# English vocabularies have about 30,000 pieces, and multilingual ones over 100,000.
LARGEST_ENGLISH_VOCABULARY = 60_000
PATIENCE_SECONDS = 10


def model_folder(model: str) -> Path:
    """The folder that holds, or will hold, the model."""
    import platformdirs

    folder = Path(os.path.expanduser(model))  # noqa: PTH111
    cached = platformdirs.user_cache_path("autoclawd") / "search" / quote(model.replace("/", "--"), safe="")
    return folder if folder.is_absolute() else cached


def download(model: str, stop: threading.Event) -> None:
    """Unless it is there already, or is a folder of the user's."""
    if model_folder(model).is_dir() or Path(os.path.expanduser(model)).is_absolute():  # noqa: PTH111
        return
    with child(__name__, model) as process:
        while process.poll() is None:
            if stop.wait(0.05):
                raise Stopped
    if not model_folder(model).is_dir():
        raise UserError(
            f"The search model {model} could not be downloaded. Check the connection to huggingface.co "
            "and search.model, which may also be a folder."
        )


class EmbeddingModel:
    """Turns texts into vectors that lie close together when their meanings do."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        try:
            weights = next(folder / name for name in WEIGHTS if (folder / name).is_file())
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(MOST_TOKENS)
            self._session = open_session(weights)
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.embed("Does it work?")
        except Exception as error:  # Neither library has a narrower class.
            raise UserError(
                f"{folder} is not a whole sentence model, with {TOKENIZER} and {WEIGHTS[1]}. "
                "Check search.model, or delete a damaged download."
            ) from error
        self._is_multilingual = self._tokenizer.get_vocab_size() > LARGEST_ENGLISH_VOCABULARY

    def can_read(self, text: str) -> bool:
        """To an English model, all text in another script means much the same."""
        letters = [each for each in text if each.isalpha()]
        return bool(letters) and (self._is_multilingual or 2 * sum(map(str.isascii, letters)) > len(letters))

    def embed(self, text: str) -> NDArray[np.float32]:
        """Of length 1. Texts go singly, because a quantised model's vectors vary with the rest of a batch."""
        ids = np.array([self._tokenizer.encode(text[: 10 * MOST_TOKENS]).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, {name: given[name] for name in self._inputs})[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean, axis=0), np.float32)


def _fetch(model: str) -> None:
    from filelock import FileLock
    from huggingface_hub import hf_hub_download, model_info

    target = model_folder(model)
    draft = target.with_name(f"{target.name}.download")
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.exists():
            found = model_info(model, revision="main", timeout=PATIENCE_SECONDS)
            files = {each.rfilename for each in found.siblings or ()}
            for name in (next(name for name in WEIGHTS if name in files), TOKENIZER):
                hf_hub_download(model, name, revision=found.sha, local_dir=draft)
            shutil.rmtree(draft / ".cache", ignore_errors=True)
            draft.rename(target)


if __name__ == "__main__":
    end_with_parent()
    _fetch(sys.argv[1])
