"""Windows under an X11 window manager, which is asked in the terms of the EWMH specification."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from autoclawd.app.domain.hotkeys import Chord
from autoclawd.ui.native.hotkeys import Hotkeys, NoHotkeys, OnChange
from autoclawd.ui.native.raising import show_and_raise

_ALL_WORKSPACES = 0xFFFFFFFF
_ADD_STATE = 1
# A pager acts for the user, so its requests are exempt from focus-stealing prevention.
_FROM_PAGER = 2

_WAYLAND = "Bind autoclawd commands in your desktop's keyboard settings instead."


class LinuxWindowSystem:
    """Floats and raises windows through an X11 window manager, and binds hotkeys there."""

    def prepare(self) -> None:
        # A Wayland window can neither place itself nor stay on top. Qt tries the platforms in this order.
        if _is_wayland_session() and os.environ.get("DISPLAY") and not os.environ.get("QT_QPA_PLATFORM"):
            os.environ["QT_QPA_PLATFORM"] = "xcb;wayland"

    def become_accessory(self) -> None:
        """A taskbar lists windows, not applications, so there is nothing to leave."""

    def on_reopen(self, callback: Callable[[], object]) -> None:
        """That starts a second process here, which asks the first for its dashboard."""

    def has_compositor(self) -> bool:
        if not _is_on_x11():
            return True
        if self._display is None:
            return False
        selection = self._display.get_atom(f"_NET_WM_CM_S{self._display.get_default_screen()}")
        return bool(self._display.get_selection_owner(selection))

    def float_above(self, window: QWidget) -> None:
        if not (_is_on_x11() and self._display):
            return
        self._request(window, "_NET_WM_DESKTOP", _ALL_WORKSPACES, _FROM_PAGER)
        for state in ("ABOVE", "STICKY", "SKIP_TASKBAR", "SKIP_PAGER"):
            atom = self._display.get_atom(f"_NET_WM_STATE_{state}")
            self._request(window, "_NET_WM_STATE", _ADD_STATE, atom, 0, _FROM_PAGER)

    def hide_from_capture(self, window: QWidget, is_hidden: bool) -> None:
        """X11 has no way to ask: any client can read the whole screen."""

    def blur_behind(self, window: QWidget, area: QRect | None, radius: int, is_dark: bool) -> bool:
        return False

    def bring_forward(self, window: QWidget) -> None:
        show_and_raise(window)
        if not (_is_on_x11() and self._display):
            return
        # Some window managers will not activate a window that is on another workspace.
        current = self._number(self._display.screen().root.id, "_NET_CURRENT_DESKTOP")
        own = self._number(int(window.winId()), "_NET_WM_DESKTOP")
        if current is not None and own not in (None, current, _ALL_WORKSPACES):
            self._request(window, "_NET_WM_DESKTOP", current, _FROM_PAGER)
        self._request(window, "_NET_ACTIVE_WINDOW", _FROM_PAGER)

    def hotkeys(self, bindings: Mapping[str, Chord], on_change: OnChange) -> Hotkeys:
        if not bindings:
            return NoHotkeys()
        is_wayland = _is_wayland_session()
        if is_wayland and not os.environ.get("DISPLAY"):
            return NoHotkeys(f"Wayland gives applications no global hotkeys. {_WAYLAND}")
        try:
            from autoclawd.ui.native.linux.hotkeys import X11Hotkeys
        except ImportError:  # How pynput reports a display that it cannot open.
            return NoHotkeys("Hotkeys need an X display, and none answers. Check the DISPLAY variable.")
        caveat = f"On Wayland, hotkeys may work only while an X11 window has the focus. {_WAYLAND}"
        return X11Hotkeys(bindings, on_change, caveat if is_wayland else None)

    @cached_property
    def _display(self) -> Any:
        """None if the server lets in Qt but not python-xlib, which passes over wildcard entries in Xauthority."""
        from Xlib.display import Display
        from Xlib.error import DisplayError

        try:
            return Display()
        except DisplayError:
            return None

    def _number(self, window_id: int, name: str) -> int | None:
        from Xlib import Xatom

        window = self._display.create_resource_object("window", window_id)
        reply = window.get_full_property(self._display.get_atom(name), Xatom.CARDINAL)
        return int(reply.value[0]) if reply and len(reply.value) else None

    def _request(self, window: QWidget, kind: str, *values: int) -> None:
        from Xlib import X
        from Xlib.protocol.event import ClientMessage

        data = (32, [*values, 0, 0, 0, 0][:5])
        message = ClientMessage(window=int(window.winId()), client_type=self._display.get_atom(kind), data=data)
        self._display.screen().root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._display.flush()


def _is_on_x11() -> bool:
    return QGuiApplication.platformName() == "xcb"


def _is_wayland_session() -> bool:
    return os.environ.get("XDG_SESSION_TYPE") == "wayland" or bool(os.environ.get("WAYLAND_DISPLAY"))
