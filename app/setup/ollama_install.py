"""Installs Ollama's own stand-alone build in a folder of the user's."""

import hashlib
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

import httpx

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.setup.jobs import Progress
from autoclawd.app.system.ollama_builds import archive_name, unpacker

PATIENCE_SECONDS = 30
_BY_HAND = "or install it yourself from ollama.com."


def install(releases: str, target: Path, progress: Progress, cancelled: threading.Event) -> None:
    """The target is whole, or is not there."""
    name = archive_name()
    tar = unpacker()
    target.parent.mkdir(parents=True, exist_ok=True)
    # Quit does not wait for a download to tidy up.
    for left in target.parent.glob("ollama-download-*"):
        shutil.rmtree(left, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="ollama-download-", dir=target.parent) as scratch:
        archive = Path(scratch, name)
        unpacked = Path(scratch, "unpacked")
        try:
            with httpx.Client(base_url=releases, follow_redirects=True, timeout=PATIENCE_SECONDS) as client:
                sums = client.get("sha256sum.txt").raise_for_status().text
                digest = _download(client, archive, progress, cancelled)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else type(error).__name__
            raise UserError(f"Ollama could not be downloaded ({cause}). Check the network, {_BY_HAND}") from None
        if not any(line.startswith(digest) and line.rstrip().endswith(name) for line in sums.splitlines()):
            raise UserError(f"The download does not match Ollama's checksum, and was dropped. Try again, {_BY_HAND}")
        unpacked.mkdir()
        if subprocess.run([tar, "-xf", archive, "-C", unpacked], capture_output=True, check=False).returncode:
            raise UserError(f"Ollama could not be unpacked in {target.parent}. Check the free space, {_BY_HAND}")
        if cancelled.is_set():
            raise Stopped
        shutil.rmtree(target, ignore_errors=True)
        unpacked.rename(target)


def _download(client: httpx.Client, archive: Path, progress: Progress, cancelled: threading.Event) -> str:
    digest = hashlib.sha256()
    with client.stream("GET", archive.name) as response, archive.open("wb") as file:
        size = int(response.raise_for_status().headers.get("Content-Length", 0))
        for block in response.iter_bytes():
            if cancelled.is_set():
                raise Stopped
            file.write(block)
            digest.update(block)
            if size:
                progress(file.tell() / size)
    return digest.hexdigest()
