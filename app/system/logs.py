"""Rotating log files, one for each subsystem. They hold no keys and no heard text.

Our own messages name ids and counts only. What we do not control, an exception's message or a library's
arguments, may quote anything, so it is left out.
"""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path

FILE_BYTES = 1_000_000
OLD_FILES = 3


def _is_ours(record: logging.LogRecord) -> bool:
    return record.name.startswith("autoclawd.")


def _subsystem(record: logging.LogRecord) -> str:
    if not _is_ours(record):
        return "libraries"
    _, layer, *rest = record.name.replace(".features.", ".").split(".")
    return rest[0] if layer == "app" and rest else layer


class _Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage() if _is_ours(record) else f"at {record.filename}:{record.lineno}"
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {message}"]
        error = record.exc_info[1] if record.exc_info else None
        while error is not None:
            frames = traceback.format_tb(error.__traceback__)
            lines += [*(frame.rstrip() for frame in frames), type(error).__qualname__]
            error = error.__cause__
        return "\n".join(lines)


class _BySubsystem(logging.Handler):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._files: dict[str, logging.Handler] = {}

    def emit(self, record: logging.LogRecord) -> None:
        name = _subsystem(record)
        if name not in self._files:
            path = self._folder / f"{name}.log"
            self._files[name] = RotatingFileHandler(path, "a", FILE_BYTES, OLD_FILES, "utf-8", delay=True)
            self._files[name].setFormatter(_Discreet())
        self._files[name].emit(record)

    def close(self) -> None:
        for file in self._files.values():
            file.close()
        super().close()


@contextmanager
def logging_to(folder: Path) -> Iterator[None]:
    folder.mkdir(exist_ok=True)
    handler = _BySubsystem(folder)
    # When a log cannot be written, logging would otherwise print the record, arguments and all.
    logging.raiseExceptions = False
    logging.getLogger("autoclawd").setLevel(logging.INFO)
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        handler.close()
