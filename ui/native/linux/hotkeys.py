"""Global hotkeys on X11: pynput reports keys going down and up, and grabs keep the chords from other applications."""

from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from threading import Event
from typing import Any

from pynput.keyboard import Listener
from Xlib import X
from Xlib.display import Display
from Xlib.error import ConnectionClosedError, DisplayError

from autoclawd.app.domain.hotkeys import Chord
from autoclawd.ui.native.hotkeys import ChordDispatcher, OnChange
from autoclawd.ui.native.linux.grabs import Grabs

_WAIT_SECONDS = 2


class X11Hotkeys:
    """Reports presses and releases of the bound chords on an X display."""

    def __init__(self, bindings: Mapping[str, Chord], on_change: OnChange, caveat: str | None) -> None:
        self._board = ChordDispatcher(bindings, on_change)
        self._listener: _KeyCodeListener | None = None
        with closing(Display()) as display:
            can_record = display.has_extension("RECORD")
        if not can_record:
            self.problem: str | None = "Hotkeys need the X server's RECORD extension. Turn it on and log in again."
            return
        self._grabs = Grabs(self._board.chords)
        for chord in self._grabs.taken:
            self._board.refuse(chord)
        for chord in self._grabs.missing:
            self._board.refuse(chord, "needs a key that this keyboard layout lacks")
        self.problem = " ".join(filter(None, (caveat, self._board.problem))) or None
        self._listener = _KeyCodeListener(self._on_key)
        self._listener.start()
        self._listener.is_recording.wait(_WAIT_SECONDS)

    def close(self) -> None:
        listener, self._listener = self._listener, None
        if listener is None:
            return
        with suppress(ConnectionClosedError, DisplayError):  # The server may have gone first, at log-out.
            listener.stop()
            listener.join(_WAIT_SECONDS)
            self._grabs.close()
        self._board.release_all()

    def _on_key(self, event: Any) -> None:
        self._grabs.catch_up()
        if event.type == X.KeyRelease:
            self._board.release_modifiers(self._grabs.modifiers_at(event.detail))
            for key in self._grabs.keys_at(event.detail):
                self._board.release_key(key)
        elif chord := self._grabs.chord_pressed(event):
            self._board.press(chord)


class _KeyCodeListener(Listener):  # type: ignore[misc]
    """pynput's own callbacks give characters, in which shift+1 goes down as "!" and may come up as "1"."""

    def __init__(self, on_key: Callable[[Any], None]) -> None:
        super().__init__()
        self.name = "hotkeys"
        self.is_recording = Event()
        self._on_key = on_key

    def _handler(self, events: Any) -> None:
        # pynput calls itself ready before it asks to record. The server's first reply says that it has begun.
        is_first = not self.is_recording.is_set()
        self.is_recording.set()
        if self.running:
            super()._handler(events)
        elif is_first:
            self._stop_platform()

    def _handle_message(self, display: Any, event: Any, injected: bool) -> None:
        self._on_key(event)

    def _stop_platform(self) -> None:
        # pynput asks on the recording connection, which the server does not read, and so ends only at the next key.
        if not self.is_recording.is_set():
            return  # There is nothing to stop yet. The first reply comes back here.
        with closing(Display()) as display:
            display.record_disable_context(self._context)
            display.sync()
