"""The X11 windows that show, and whether one was drawn in. The server is asked again only after it has sent news."""

from contextlib import suppress
from typing import Any

import psutil
from Xlib import X
from Xlib.display import Display
from Xlib.error import XError
from Xlib.ext import damage

from autoclawd.app.domain.screen import Box
from autoclawd.app.system.desktop import Window

_OPAQUE = 0xFFFFFFFF
_WITH_ALPHA = 32


class WindowStack:
    """Lists X11's visible windows from the top down, and notices drawing in them."""

    def __init__(self) -> None:
        self._display = Display()
        # Windows close between any two requests.
        self._display.set_error_handler(lambda *_: None)
        self._root = self._display.screen().root
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask | X.PropertyChangeMask)
        self._display.damage_query_version()
        self._noise = {self._display.get_atom("_NET_WM_USER_TIME")}
        self._windows: list[Window] | None = None
        self._watched: tuple[int, int] | None = None
        self._is_damaged = True
        self.origins: dict[int, Box] = {}

    def windows(self) -> list[Window]:
        self._take_news()
        while self._windows is None:
            # With a window missing, what it covers would count as showing. Its closing is news, so this ends.
            with suppress(XError):
                self._windows = self._list()
        return self._windows

    def was_drawn_in(self, window: Window) -> bool:
        if self._watched is None or self._watched[0] != window.id:
            if self._watched:
                self._display.damage_destroy(self._watched[1])
            drawable = self._display.create_resource_object("window", window.id)
            self._watched = (window.id, drawable.damage_create(damage.DamageReportNonEmpty))
            self._is_damaged = True
        self._take_news()
        is_damaged = self._is_damaged
        self._is_damaged = False
        if is_damaged:
            self._display.damage_subtract(self._watched[1])
            self._display.sync()
        return is_damaged

    def screen(self) -> Box:
        size = self._root.get_geometry()
        return Box(0, 0, size.width, size.height)

    def pointer(self) -> tuple[int, int]:
        at = self._root.query_pointer()
        return at.root_x, at.root_y

    def idle_seconds(self) -> float:
        has_clock = self._display.has_extension("MIT-SCREEN-SAVER")
        return float(self._root.screensaver_query_info().idle / 1000) if has_clock else 0

    def _take_news(self) -> None:
        # After a round trip, all that happened before it has arrived.
        self._display.sync()
        while self._display.pending_events():
            event = self._display.next_event()
            if event.type == self._display.extension_event.DamageNotify:
                self._is_damaged = True
            elif event.type != X.PropertyNotify or event.atom not in self._noise:
                self._windows = None

    def _list(self) -> list[Window]:
        clients = {}
        for id in self._property(self._root, "_NET_CLIENT_LIST"):
            with suppress(XError):
                client = self._display.create_resource_object("window", id)
                clients[self._frame_of(client).id] = client
        focused = self._property(self._root, "_NET_ACTIVE_WINDOW")
        self.origins = {}
        found = []
        for frame in reversed(self._root.query_tree().children):
            state = frame.get_attributes()
            if state.map_state != X.IsViewable or state.win_class == X.InputOnly:
                continue
            at = frame.get_geometry()
            whole = Box(at.x, at.y, at.width + 2 * at.border_width, at.height + 2 * at.border_width)
            client = clients.get(frame.id)
            found.append(
                self._described(client, whole, client.id in focused) if client else Window(id=frame.id, box=whole)
            )
        return found

    def _frame_of(self, window: Any) -> Any:
        parent = window.query_tree().parent
        return window if parent.id == self._root.id else self._frame_of(parent)

    def _described(self, client: Any, whole: Box, is_focused: bool) -> Window:
        client.change_attributes(event_mask=X.PropertyChangeMask)
        size = client.get_geometry()
        corner = self._root.translate_coords(client, 0, 0)
        self.origins[client.id] = Box(corner.x, corner.y, size.width, size.height)
        # The shadow that a program draws round its own window shows what is behind.
        left, right, top, bottom = [*self._property(client, "_GTK_FRAME_EXTENTS"), 0, 0, 0, 0][:4]
        pid = next(iter(self._property(client, "_NET_WM_PID")), 0)
        title = self._property(client, "_NET_WM_NAME") or self._property(client, "WM_NAME")
        # The first is an instance's name, in which Chromium puts the path of its profile.
        instance, kind = [*bytes(self._property(client, "WM_CLASS")).decode(errors="replace").split("\0"), ""][:2]
        program = _program(pid)
        opacity = next(iter(self._property(client, "_NET_WM_WINDOW_OPACITY")), _OPAQUE)
        is_solid = size.depth != _WITH_ALPHA or len(self._property(client, "_NET_WM_OPAQUE_REGION")) > 0
        return Window(
            id=client.id,
            box=Box(whole.x + left, whole.y + top, whole.width - left - right, whole.height - top - bottom),
            pid=pid,
            app=kind or program or "Unnamed",
            aliases=(instance.partition(" (")[0], program),
            title=bytes(title).decode(errors="replace"),
            is_focused=is_focused,
            is_opaque=is_solid and opacity == _OPAQUE,
        )

    def _property(self, window: Any, name: str) -> Any:
        found = window.get_property(self._display.get_atom(name), X.AnyPropertyType, 0, 1024)
        return found.value if found else ()


def _program(pid: int) -> str:
    with suppress(psutil.Error):
        return psutil.Process(pid).name() if pid else ""
    return ""
