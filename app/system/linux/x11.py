"""Whether there is an X server, and what it knows of the window in front."""

import ctypes
import os
import select
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, TypeVar

from autoclawd.app.loops import spawn_thread
from autoclawd.app.system.front_window import FrontWindow

T = TypeVar("T")

ANSWER_SECONDS = 0.5
FIRST_ANSWER_SECONDS = 2
OPENING_SECONDS = 5
RECONNECT_SECONDS = 5


def can_open_display() -> bool:
    """Asks libxcb, as Qt will: python-xlib refuses some authority files that it accepts."""
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return False
    xcb.xcb_connect.restype = ctypes.c_void_p
    answer: Future[bool] = Future()

    def connect() -> None:
        connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
        has_error = xcb.xcb_connection_has_error(connection)
        xcb.xcb_disconnect(connection)
        answer.set_result(not has_error)

    spawn_thread("x11", connect)
    return bool(wait([answer], OPENING_SECONDS).done) and answer.result()


class X11:
    """Xlib has no time limits, so each question is put on a thread, and only one is ever left waiting."""

    def __init__(self) -> None:
        self._display: Any = None
        self._retry_at = 0.0
        self._answer: Future[Any] | None = None
        self._was_full_screen: bool | None = None

    def is_full_screen(self) -> bool:
        """It is asked every second, so the last answer stands until the server tells of a change."""
        if self._was_full_screen is None or select.select([self._display], [], [], 0)[0]:
            self._was_full_screen = None
            return bool(self._ask(self._follow_full_screen, ANSWER_SECONDS))
        return self._was_full_screen

    def front_window(self) -> FrontWindow | None:
        return self._ask(self._front_window, FIRST_ANSWER_SECONDS)

    def close(self) -> None:
        if self._display is not None:
            self._ask(self._disconnect, ANSWER_SECONDS)

    def _ask(self, question: Callable[[], T], seconds: float) -> T | None:
        is_waiting = self._answer is not None and not self._answer.done()
        if is_waiting or not os.environ.get("DISPLAY") or time.monotonic() < self._retry_at:
            return None
        answer: Future[T | None] = Future()
        self._answer = answer
        spawn_thread("x11", lambda: answer.set_result(self._put(question)))
        return answer.result() if wait([answer], seconds).done else None

    def _put(self, question: Callable[[], T]) -> T | None:
        from Xlib.display import Display
        from Xlib.error import XError

        try:
            if self._display is None:
                self._display = Display()
            return question()
        except XError:
            # The window closed between two questions.
            return None
        except Exception:  # noqa: BLE001
            self._disconnect()
            self._retry_at = time.monotonic() + RECONNECT_SECONDS
            return None

    def _disconnect(self) -> bool:
        display = self._display
        self._display = self._was_full_screen = None
        if display is not None:
            with suppress(Exception):
                display.close()
        return True

    def _property(self, window: Any, name: str) -> Any:
        found = window.get_property(self._display.get_atom(name), 0, 0, 256)
        return found.value if found else ()

    def _active(self) -> Any:
        """The window in front, unless it is ours."""
        active = self._property(self._display.screen().root, "_NET_ACTIVE_WINDOW")
        window = self._display.create_resource_object("window", active[0]) if any(active) else None
        return None if window is None or os.getpid() in self._property(window, "_NET_WM_PID") else window

    def _follow_full_screen(self) -> bool:
        from Xlib.error import CatchError
        from Xlib.X import PropertyChangeMask

        self._take_events()
        self._display.screen().root.change_attributes(event_mask=PropertyChangeMask)
        if (window := self._active()) is not None:
            window.change_attributes(CatchError(), event_mask=PropertyChangeMask)
        is_full_screen = self._is_full_screen(window)
        # A change during the questions may have outdated their answers.
        self._was_full_screen = None if self._take_events() else is_full_screen
        return is_full_screen

    def _take_events(self) -> list[Any]:
        return [self._display.next_event() for _ in range(self._display.pending_events())]

    def _is_full_screen(self, window: Any) -> bool:
        atom = self._display.get_atom
        return (
            window is not None
            and atom("_NET_WM_STATE_FULLSCREEN") in self._property(window, "_NET_WM_STATE")
            and atom("_NET_WM_WINDOW_TYPE_DESKTOP") not in self._property(window, "_NET_WM_WINDOW_TYPE")
        )

    def _front_window(self) -> FrontWindow | None:
        if (window := self._active()) is None:
            return None
        title = self._property(window, "_NET_WM_NAME") or self._property(window, "WM_NAME")
        return FrontWindow(" ".join(window.get_wm_class() or ()), bytes(title).decode(errors="replace"))
