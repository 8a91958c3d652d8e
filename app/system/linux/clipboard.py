"""The X11 clipboard, of whose changes XFixes tells."""

import os
import queue
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from autoclawd.app.domain.errors import UserError
from autoclawd.app.loops import spawn_thread
from autoclawd.app.system.senses import LONGEST_COPY, digest

OPENING_SECONDS = 5
HANDOVER_SECONDS = 1
_MOST_BYTES = 4 * LONGEST_COPY
_MARKS = ("x-kde-passwordManagerHint", "text/x-kde-passwordManagerHint")
_FILES = ("x-special/gnome-copied-files", "application/x-kde-cutselection")
_ENCODINGS = {"UTF8_STRING": "utf-8", "text/plain;charset=utf-8": "utf-8", "STRING": "latin-1"}
_NO_DISPLAY = "The clipboard needs an X11 or XWayland display. Start AutoClawd from a desktop, or switch Clipboard off."


class X11Clipboard:
    """Xlib has no time limits, so it waits on a thread of its own, which closing the socket ends."""

    def __init__(self) -> None:
        self._copies: queue.Queue[str] = queue.Queue(64)
        self._socket: socket.socket | None = None
        self._has_opened = threading.Event()
        self._has_ended = threading.Event()
        if os.environ.get("DISPLAY"):
            spawn_thread("x11 clipboard", self._listen)
            if self._has_opened.wait(OPENING_SECONDS) and not self._has_ended.is_set():
                return
        self.close()
        raise UserError(_NO_DISPLAY)

    def look(self, seconds: float) -> list[str]:
        if self._has_ended.is_set():
            raise UserError(_NO_DISPLAY)
        with suppress(queue.Empty):
            return [self._copies.get(timeout=seconds)]
        return []

    def close(self) -> None:
        self._has_ended.set()
        if self._socket is not None:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _listen(self) -> None:
        from Xlib.display import Display

        # The top of a thread: whatever ends it, the next look says so.
        with suppress(Exception):
            display = Display()
            with display.display.socket as self._socket:
                reader = _Reader(display)
                self._has_opened.set()
                for text in () if self._has_ended.is_set() else reader.copies():
                    with suppress(queue.Full):
                        self._copies.put_nowait(text)
        self._has_ended.set()
        self._has_opened.set()


class _Reader:
    """Asks each new owner for its formats, and then for its text. A silent owner holds nothing up."""

    def __init__(self, display: Any) -> None:
        from Xlib import X
        from Xlib.ext import xfixes

        self._display = display
        self._atom = display.get_atom
        self._window = display.screen().root.create_window(0, 0, 1, 1, 0, 0, event_mask=X.PropertyChangeMask)
        self._asked = 0
        self._target = ""
        self._property = 0
        self._parts: dict[int, bytes] = {}
        self._last = ""
        self._is_new = False
        self._is_marked = False
        self._dropped_at = 0.0
        display.xfixes_query_version()
        changes = (
            xfixes.XFixesSetSelectionOwnerNotifyMask
            | xfixes.XFixesSelectionWindowDestroyNotifyMask
            | xfixes.XFixesSelectionClientCloseNotifyMask
        )
        display.xfixes_select_selection_input(self._window, self._atom("CLIPBOARD"), changes)
        # What is there already is read only to know it again: a clipboard manager takes it over when its app quits.
        self._ask("TARGETS")
        display.sync()

    def copies(self) -> Iterator[str]:
        from Xlib import X

        while True:
            event = self._display.next_event()
            whole = None
            if event.type == X.SelectionNotify and event.property:
                whole = self._answered(event.property)
            elif event.type == X.PropertyNotify and event.state == X.PropertyNewValue and event.atom in self._parts:
                whole = self._continued(event.atom)
            elif event.type == self._display.extension_event.SetSelectionOwnerNotify[0]:
                self._owner_changed(event.owner.id != X.NONE)
            if whole is not None and len(whole) <= _MOST_BYTES:
                text = whole.decode(_ENCODINGS[self._target], errors="replace")
                previous = self._last
                self._last = digest(text)
                if self._is_new and previous != self._last:
                    yield text

    def _owner_changed(self, is_owned: bool) -> None:
        self._property = 0
        if not is_owned:
            self._dropped_at = time.monotonic()
            return
        # Some clipboard managers put back what a password manager has just cleared, and leave its mark off.
        self._is_new = not (self._is_marked and time.monotonic() - self._dropped_at < HANDOVER_SECONDS)
        self._ask("TARGETS")

    def _ask(self, target: str) -> None:
        # Each question has its own property, so that a late answer is not taken for the next owner's.
        self._asked += 1
        self._property = self._atom(f"AUTOCLAWD_CLIPBOARD_{self._asked % 64}")
        self._target = target
        self._parts.pop(self._property, None)
        self._window.convert_selection(self._atom("CLIPBOARD"), self._atom(target), self._property, 0)

    def _take(self, name: int) -> Any:
        """Deleting it tells the owner to go on. The server does so itself only when all of it was read."""
        found = self._window.get_property(name, 0, 0, _MOST_BYTES // 4 + 1, delete=True)
        if found and found.bytes_after:
            self._window.delete_property(name)
        return found

    def _answered(self, name: int) -> bytes | None:
        if not (found := self._take(name)):
            return None
        if found.property_type == self._atom("INCR"):
            self._parts[name] = b""
        elif name == self._property and self._target == "TARGETS":
            self._choose(set(found.value))
        elif name == self._property:
            return bytes(found.value)
        return None

    def _choose(self, offered: set[int]) -> None:
        self._is_marked = any(self._atom(mark) in offered for mark in _MARKS)
        texts = [target for target in _ENCODINGS if self._atom(target) in offered]
        if texts and not self._is_marked and not any(self._atom(kind) in offered for kind in _FILES):
            self._ask(texts[0])

    def _continued(self, name: int) -> bytes | None:
        """A transfer in parts is followed to its end even when unwanted, because some owners serve no one till then."""
        if not (found := self._take(name)):
            return None
        if len(found.value):
            self._parts[name] = (self._parts[name] + bytes(found.value))[: _MOST_BYTES + 1]
            return None
        whole = self._parts.pop(name)
        return whole if name == self._property and self._target != "TARGETS" else None
