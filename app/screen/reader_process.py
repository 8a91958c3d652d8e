"""The reader's process. Ending it gives OCR's memory back, and frees the app from a desktop that has hung.

It also keeps OpenCV, some builds of which bring a Qt of their own, away from ours.
"""

import os
import pickle
import sys
import threading
import traceback
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from typing import Any

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.children import child

ANSWER_SECONDS = 180
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_ENDED = "The screen's reader stopped before it had answered. Try again, or run: autoclawd doctor"


class ScreenReaderProcess:
    """Starts the process that reads the screen, and passes calls to it."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._stack = ExitStack()
        self._lock = threading.Lock()
        self._process = self._stack.enter_context(child(__name__, variables={**environment, **_ONE_THREAD}))

    def ask(self, method: str, *arguments: object) -> Any:
        """Calls that method of its `DesktopReader`."""
        assert self._process.stdin and self._process.stdout
        with self._lock:
            watchdog = threading.Timer(ANSWER_SECONDS, self.interrupt)
            watchdog.start()
            try:
                self._process.stdin.write(pickle.dumps((method, arguments)))
                self._process.stdin.flush()
                answer = pickle.load(self._process.stdout)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                raise UserError(_ENDED) from None
            finally:
                watchdog.cancel()
        if isinstance(answer, Exception):
            raise answer
        return answer

    def interrupt(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.interrupt()
        with self._lock, suppress(OSError):
            self._stack.close()


def _serve() -> None:
    from autoclawd.app.screen.desktop_reader import DesktopReader
    from autoclawd.app.system.platform import this_platform

    # Whatever a library prints must not get among the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    reader = DesktopReader(this_platform())
    while True:
        method, arguments = pickle.load(sys.stdin.buffer)
        try:
            answer = getattr(reader, method)(*arguments)
        except UserError as error:
            answer = error
        except Exception:  # noqa: BLE001
            answer = RuntimeError(traceback.format_exc())
        answers.write(pickle.dumps(answer))
        answers.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        _serve()
