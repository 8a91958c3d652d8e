"""What the two uses of ScreenCaptureKit share."""

import queue
from collections.abc import Callable
from typing import Any

_ANSWER_SECONDS = 4
RECORDING_PANE = "Screen & System Audio Recording"


def awaited(call: Callable[[Callable[..., None]], None]) -> tuple[Any, ...]:
    """What a completion handler is given, less the error that comes last."""
    answers: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()
    call(lambda *values: answers.put(values))
    *values, error = answers.get(timeout=_ANSWER_SECONDS)
    if error is not None:
        raise PermissionError
    return tuple(values)
