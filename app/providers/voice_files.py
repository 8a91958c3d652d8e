"""Where a voice model is on disk, and getting it there. `python -m ... NAME` is the child that downloads it."""

import os
import shutil
import sys
import threading
from pathlib import Path
from urllib.parse import quote

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.system.children import child, end_with_parent

PATIENCE_SECONDS = 10


def model_file(model: str) -> Path:
    """The file that holds, or will hold, the model."""
    import platformdirs

    if _is_a_path(model):
        return Path(os.path.expanduser(model))  # noqa: PTH111
    return platformdirs.user_cache_path("autoclawd") / "voice" / f"{quote(model.replace('/', '--'), safe='')}.onnx"


def download(model: str, stop: threading.Event) -> None:
    """Unless it is there already, or is a file of the user's."""
    if _is_a_path(model) or model_file(model).is_file():
        return
    with child(__name__, model) as process:
        while process.poll() is None:
            if stop.wait(0.05):
                raise Stopped
    if not model_file(model).is_file():
        raise UserError(
            f"The voice model {model} could not be downloaded. Check the connection to huggingface.co, "
            "or give an ONNX file in the voice settings."
        )


def _is_a_path(model: str) -> bool:
    return model.startswith("~") or Path(model).is_absolute() or Path(model).suffix in (".onnx", ".ort")


def _fetch(model: str) -> None:
    from filelock import FileLock
    from huggingface_hub import hf_hub_download, model_info

    target = model_file(model)
    draft = target.with_suffix(".download")
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.exists():
            found = model_info(model, revision="main", timeout=PATIENCE_SECONDS)
            # Quantised variants have longer names.
            name = min((each.rfilename for each in found.siblings or () if each.rfilename.endswith(".onnx")), key=len)
            Path(hf_hub_download(model, name, revision=found.sha, local_dir=draft)).rename(target)
            shutil.rmtree(draft)


if __name__ == "__main__":
    end_with_parent()
    _fetch(sys.argv[1])
