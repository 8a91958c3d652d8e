"""Typing on X11, through the XTEST extension."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from Xlib import XK, X
from Xlib.display import Display
from Xlib.error import ConnectionClosedError, DisplayError, XError
from Xlib.protocol.event import ClientMessage

from autoclawd.app.domain.errors import UserError

# How long an app is given to read its keys: if it cannot say when it has, and at most if it can.
_SETTLING_SECONDS, _PATIENCE_SECONDS = 0.2, 3
_UNICODE_KEYSYMS = 0x01000000
_GROUP_SHIFT = 13


class X11Keyboard:
    """Presses the keys of the active layout, and borrows unused ones for other characters."""

    def is_key_held(self) -> bool:
        # While the hotkey's own letter is down, its grab would take whatever is typed.
        with _opened() as display:
            return any(display.query_keymap())

    def type(self, text: str) -> None:
        with _opened() as display:
            if not display.has_extension("XTEST"):
                raise UserError("Dictation needs the X server's XTEST extension. Turn it on and log in again.")
            if os.environ.get("WAYLAND_DISPLAY") and display.get_input_focus().focus in (X.NONE, X.PointerRoot):
                raise UserError("On Wayland, dictation can type only into apps that run through XWayland.")
            state = display.screen().root.query_pointer().mask
            with _without_caps_lock(display, state), closing(_Layout(display, state >> _GROUP_SHIFT & 3)) as layout:
                for character in text:
                    _tap(display, *layout.keys_for(character))


class _Layout:
    """The keys of the active layout. A character that it lacks is put on an unused key for a moment."""

    def __init__(self, display: Any, group: int) -> None:
        self._display = display
        first, last = display.display.info.min_keycode, display.display.info.max_keycode
        rows = dict(enumerate(display.get_keyboard_mapping(first, last - first + 1), first))
        shift = display.keysym_to_keycode(XK.XK_Shift_L)
        self._keys: dict[int, tuple[int, ...]] = {}
        # Only the first two layouts have fixed columns in this table.
        for level in (1, 0) if group < 2 else ():
            for keycode, row in reversed(rows.items()):
                self._keys[row[2 * group + level]] = (shift, keycode) if level else (keycode,)
        self._unused = [keycode for keycode, row in rows.items() if not any(row)]
        self._borrowed: dict[int, int] = {}

    def keys_for(self, character: str) -> tuple[int, ...]:
        code = ord(character)
        keysym = code if code < 0x100 else _UNICODE_KEYSYMS + code
        if keysym in self._keys:
            return self._keys[keysym]
        if keysym not in self._borrowed:
            if not self._unused:
                raise UserError(f"The keyboard layout has no {character}, and no free key to put it on.")
            if len(self._borrowed) == len(self._unused):
                self.close()
            self._borrowed[keysym] = self._unused[len(self._borrowed)]
            self._display.change_keyboard_mapping(self._borrowed[keysym], [(keysym, keysym)])
        return (self._borrowed[keysym],)

    def close(self) -> None:
        """Give the borrowed keys back."""
        if self._borrowed:
            _wait_until_read(self._display)
        while self._borrowed:
            self._display.change_keyboard_mapping(self._borrowed.popitem()[1], [(X.NoSymbol, X.NoSymbol)])


def _wait_until_read(display: Any) -> None:
    """An app looks a key up only when it comes to it. It answers a ping after the keys that came before."""
    root = display.screen().root
    protocols, ping, active = map(display.intern_atom, ("WM_PROTOCOLS", "_NET_WM_PING", "_NET_ACTIVE_WINDOW"))
    seconds = _SETTLING_SECONDS
    # The window may close at any moment.
    with suppress(XError):
        found = root.get_full_property(active, X.AnyPropertyType)
        window = display.create_resource_object("window", found.value[0]) if found else root
        if ping in window.get_wm_protocols():
            root.change_attributes(event_mask=X.SubstructureNotifyMask)
            window.send_event(
                ClientMessage(window=window, client_type=protocols, data=(32, [ping, 0, window.id, 0, 0]))
            )
            seconds = _PATIENCE_SECONDS
    display.sync()
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if not display.pending_events():
            time.sleep(0.005)
        elif (event := display.next_event()).type == X.ClientMessage and event.data[1][0] == ping:
            return


@contextmanager
def _opened() -> Iterator[Any]:
    try:
        with closing(Display()) as display:
            yield display
            display.sync()
    except (ConnectionClosedError, DisplayError):
        raise UserError("Dictation needs an X11 display. Start AutoClawd from a desktop.") from None


@contextmanager
def _without_caps_lock(display: Any, state: int) -> Iterator[None]:
    keys = [display.keysym_to_keycode(XK.XK_Caps_Lock)] if state & X.LockMask else []
    _tap(display, *filter(None, keys))
    try:
        yield
    finally:
        _tap(display, *filter(None, keys))


def _tap(display: Any, *keycodes: int) -> None:
    for keycode in keycodes:
        display.xtest_fake_input(X.KeyPress, keycode)
    for keycode in reversed(keycodes):
        display.xtest_fake_input(X.KeyRelease, keycode)
