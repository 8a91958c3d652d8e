"""A child process that downloads and converts a speech model: `python -m ... SOURCE TARGET [--keep-trying]`.

It prints one JSON object a line: `{"fraction": ...}` as it goes, `{"waiting": ...}` between tries, and
 `{"error": ...}` if it fails.
"""

import json
import shutil
import sys
import time
from pathlib import Path
from typing import Any

from filelock import FileLock

from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.system.children import end_with_parent

FILES = ["*.json", "vocabulary.*", "model.bin", "model.safetensors", "model-*.safetensors"]
# The small files come first, and would each make the bar run to its end.
SMALLEST_WEIGHTS_BYTES = 10_000_000
RETRY_SECONDS = 2
PATIENCE_SECONDS = 15


class _NotDownloaded(UserError):
    @property
    def may_pass(self) -> bool:
        """No connection, or a hub that is down; as against a refusal, which asking every few seconds would not mend."""
        cause = self.__cause__
        while cause and not hasattr(cause, "response"):
            cause = cause.__cause__
        if response := getattr(cause, "response", None):
            return bool(response.status_code >= 500)
        return getattr(self.__cause__, "errno", None) is None


def _say(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def _download(name: str, folder: Path) -> None:
    from huggingface_hub import errors, model_info, snapshot_download
    from tqdm.auto import tqdm

    class Progress(tqdm):  # type: ignore[type-arg]
        """Reports a download's progress to the parent process, in place of drawing a bar."""

        def display(self, *_: Any, **__: Any) -> None:
            if self.total and self.total > SMALLEST_WEIGHTS_BYTES:
                _say(fraction=0.95 * self.n / self.total)

    try:
        # Left to ask by itself, it passes off half a download as the whole when the hub does not answer.
        revision = model_info(name, revision="main", timeout=PATIENCE_SECONDS).sha
        snapshot_download(name, revision=revision, local_dir=folder, allow_patterns=FILES, tqdm_class=Progress)
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise UserError(f"{name} is neither a folder nor a model on huggingface.co. Check hearing.model.") from None
    except Exception as error:
        raise _NotDownloaded(
            f"The speech model {name} could not be downloaded ({type(error).__name__}). Check the connection "
            "to huggingface.co and the free space, or set hearing.model to a folder that holds a model."
        ) from error


def fetch(source: str, target: Path) -> None:
    from autoclawd.app.providers.whisper_convert import convert

    # The download is kept until it has been used, so that a second try goes on where the first stopped.
    download, draft = (target.with_name(f"{target.name}.{stage}") for stage in ("download", "draft"))
    folder = Path(source)
    if not folder.is_absolute():
        folder = download
        _download(source, folder)
    shutil.rmtree(draft, ignore_errors=True)
    if (folder / "model.bin").is_file():
        folder.rename(draft)
    else:
        try:
            convert(folder, draft)
        except (FileNotFoundError, KeyError, ValueError):
            raise UserError(
                f"{source} is not a whole Whisper model in safetensors or CTranslate2 form. Check hearing.model."
            ) from None
    draft.rename(target)
    shutil.rmtree(download, ignore_errors=True)


def main(source: str, target: Path, keeps_trying: bool) -> None:
    end_with_parent()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            while not target.exists():
                try:
                    fetch(source, target)
                except _NotDownloaded as error:
                    if not (keeps_trying and error.may_pass):
                        raise
                    _say(waiting=str(error))
                    time.sleep(RETRY_SECONDS)
    except Exception as error:  # noqa: BLE001
        _say(error=explain(error))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), "--keep-trying" in sys.argv[3:])
