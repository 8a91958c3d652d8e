import sys
from collections.abc import Callable

from PySide6.QtCore import QThread

# What Python gives its own threads on macOS. The system's 512 KB is too little for a deep import.
_MACOS_STACK_BYTES = 16 << 20


class Worker(QThread):
    """Runs one function. It has no event loop, so it is stopped by the flag that its function watches."""

    def __init__(self, name: str, work: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName(name)
        self._work = work
        if sys.platform == "darwin":
            self.setStackSize(_MACOS_STACK_BYTES)
        self.start()

    def run(self) -> None:
        self._work()

    def join(self) -> None:
        self.wait()
