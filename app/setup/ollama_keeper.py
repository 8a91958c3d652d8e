"""A child process that runs Ollama for exactly as long as the app lives: `python -m ... LOG COMMAND...`.

Its input closes when the app lets go of it or dies, however that happens. It also ends when Ollama does.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from autoclawd.app.system.children import wait_for_parent

ENDING_SECONDS = 5


def keep(log: Path, command: Sequence[str]) -> None:
    # The app blanks what Ollama is not to see.
    variables = {name: value for name, value in os.environ.items() if value}
    with log.open("w") as output:
        try:
            ollama = psutil.Popen(command, env=variables, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        except OSError as error:
            print(error, file=output)
            return
    is_over = threading.Event()

    def watch(wait: Callable[[], object]) -> None:
        wait()
        is_over.set()

    for wait in (wait_for_parent, ollama.wait):
        threading.Thread(target=watch, args=(wait,), daemon=True).start()
    is_over.wait()
    _end(ollama)


def _end(ollama: psutil.Process) -> None:
    """With its children: a model runs in a process of its own, and `ollama` may be a script around the real one."""
    family = [ollama]
    with suppress(psutil.Error):
        family += ollama.children(recursive=True)
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for process in family:
            with suppress(psutil.Error):
                end(process)
        _, family = psutil.wait_procs(family, ENDING_SECONDS)


if __name__ == "__main__":
    keep(Path(sys.argv[1]), sys.argv[2:])
    if sys.platform != "win32":
        # Those whose parent ended first are nobody's children, but are still in the group that this process leads.
        os.killpg(os.getpid(), signal.SIGKILL)
