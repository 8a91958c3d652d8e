"""Runs a program that uses the network, for a limited time."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from autoclawd.app.domain.errors import Stopped, UserError


def run_bounded(
    command: Sequence[str | Path],
    *,
    cwd: Path,
    environment: Mapping[str, str],
    seconds: int,
    stop: threading.Event,
    check: Callable[[], None] = lambda: None,
) -> str | None:
    """None if it succeeded, and otherwise its output. `check` is called meanwhile, and ends it by raising."""
    deadline = time.monotonic() + seconds
    with (
        tempfile.TemporaryFile() as output,
        # With a session of its own it has no terminal, and so cannot wait for a password.
        subprocess.Popen(
            command,
            cwd=cwd,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        ) as process,
    ):
        try:
            while process.poll() is None:
                if stop.is_set():
                    raise Stopped
                if time.monotonic() > deadline:
                    raise UserError(f"That is over the limit of {seconds // 60} minutes. Check the network, and retry.")
                check()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.3)
        finally:
            if process.poll() is None:
                _kill_with_children(process)
        check()
        output.seek(0)
        return output.read().decode(errors="replace").strip() if process.returncode else None


def _kill_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
