"""Presses of the mouse, on X11 and on Windows."""

from collections import deque
from typing import Any

from autoclawd.app.domain.stamps import now
from autoclawd.app.system.controls import WAITING_EVENTS, Press


class Presses:
    """It listens for as long as its process lives."""

    def __init__(self) -> None:
        from pynput import mouse

        self._waiting: deque[Press] = deque(maxlen=WAITING_EVENTS)

        def note(x: float, y: float, button: Any, is_down: bool) -> None:
            if is_down and button == mouse.Button.left:
                self._waiting.append(Press(now(), round(x), round(y)))

        mouse.Listener(on_click=note).start()

    def take(self) -> list[Press]:
        return [self._waiting.popleft() for _ in range(len(self._waiting))]
