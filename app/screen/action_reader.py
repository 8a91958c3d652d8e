"""Turns presses of the mouse and accessibility events into what the user did.

Only the control that has the focus or was pressed is followed, so what a page changes by itself is no action. A field
is told once, as it was left.
"""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import datetime, timedelta

from autoclawd.app.domain.exclusions import is_browser
from autoclawd.app.domain.screen import Box, ScreenView
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.user_actions import ActionKind, PlacedAction, UserAction, without_secrets
from autoclawd.app.screen.scene import Refusal, ScreenGate
from autoclawd.app.screen.windows import WindowReader, sight_of
from autoclawd.app.system.controls import ON, TOGGLES, Control, ControlChange, ControlEvent, ControlKind, Press
from autoclawd.app.system.desktop import Desktop, Window

TURN_SECONDS = 0.04
# A click may take its page away before we can ask what was there, so that is asked while the pointer comes to it.
_HOVER_EVERY = timedelta(seconds=0.3)
_HOVER_HOLDS = timedelta(seconds=1)
_POINTER_RESTS_AFTER = timedelta(seconds=3)
# Events this close together tell of one deed.
_TOGETHER = timedelta(seconds=1)
_VALUED = (*TOGGLES, ControlKind.LIST, ControlKind.SLIDER, ControlKind.FIELD, ControlKind.PASSWORD)
_CHOICES = (ControlKind.MENU_ITEM, ControlKind.OPTION)


@dataclass
class _Sighting:
    """A control that may be read. `before` is its value when it was first seen, or last told."""

    control: Control
    window: Window
    view: ScreenView
    before: str | None
    value: str | None
    changed_at: datetime


class ActionReader:
    """Tells what was clicked, chosen and changed in the windows that the gate admits."""

    def __init__(self, desktop: Desktop, windows: WindowReader) -> None:
        self._desktop = desktop
        self._controls = desktop.controls()
        self._windows = windows
        self._gate: ScreenGate | None = None
        self._followed: dict[Hashable, _Sighting] = {}
        self._changed: dict[Hashable, datetime] = {}
        self._hovered: _Sighting | None = None
        self._in_menu: _Sighting | None = None
        self._clicked: tuple[Hashable, datetime] | None = None
        self._pointer = (0, 0)
        self._moved_at = self._hovered_at = now()
        self._done: list[PlacedAction] = []

    def read(self, gate: ScreenGate, seconds: float, is_last: bool) -> list[PlacedAction]:
        """Returns as soon as there is any. If it `is_last`, a field that is still being filled is told too."""
        if gate != self._gate:
            self._gate = gate
            self._followed.clear()
            self._hovered = self._in_menu = None
        until = time.monotonic() + seconds
        while True:
            self._turn()
            if self._done or time.monotonic() >= until:
                break
        if is_last:
            self._leave()
        done = self._done
        self._done = []
        return done

    def _turn(self) -> None:
        events = self._controls.events(self._front(), TURN_SECONDS)
        for press in self._controls.presses():
            self._press(press)
        self._changed = {handle: at for handle, at in self._changed.items() if now() - at < _TOGETHER}
        self._changed |= {each.handle: now() for each in events if each.change is ControlChange.CHANGED}
        for event in dict.fromkeys(events):
            if event.change is not ControlChange.CHANGED:
                self._notice(event)
        for each in self._followed.values():
            self._refresh(each)
        self._hover()

    def _press(self, press: Press) -> None:
        point = Box(press.x, press.y, 1, 1)
        window = self._window_at(point)
        menu_item = self._in_menu
        self._in_menu = None
        # A menu is a window with no app, and has gone by now if the click was quick.
        if menu_item or (window and not window.app):
            is_of_a_list = any(each.control.kind is ControlKind.LIST for each in self._followed.values())
            if menu_item and not is_of_a_list and menu_item.control.box.meets(point):
                return self._click(menu_item, press.at)
            if window and not window.app:
                return
        seen = self._hovered
        self._hovered = None
        if not (seen and seen.control.box.meets(point) and abs(press.at - seen.view.at) < _HOVER_HOLDS):
            seen = self._sight(window, lambda window: self._controls.at(window, press.x, press.y))
        elif window is None or window.id != seen.window.id:
            # As when it has closed its dialog. Anything else that lay there would have been hovered over instead.
            seen = None if seen.window in self._desktop.windows() else seen
        self._leave(but=seen)
        if seen and seen.control.kind in _VALUED:
            self._followed.setdefault(seen.control.handle, seen)
        elif seen:
            self._click(seen, press.at)

    def _notice(self, event: ControlEvent) -> None:
        if event.handle in self._followed:
            return
        seen = self._sight(self._front(), lambda window: self._controls.control(window, event.handle))
        if seen is None or seen.control.handle in self._followed:
            return
        kind = seen.control.kind
        if event.change is ControlChange.INVOKED:
            if kind not in _VALUED:
                self._leave()
                self._click(seen, now())
        elif kind in _CHOICES:
            self._in_menu = seen if kind is ControlKind.MENU_ITEM else None
        else:
            self._in_menu = None
            self._leave()
            if kind in _VALUED:
                self._followed[seen.control.handle] = seen
            # A click on its label has changed it before it has the focus.
            if kind in TOGGLES and event.handle in self._changed:
                self._tell_value(seen)

    def _hover(self) -> None:
        moment = now()
        if (pointer := self._desktop.pointer()) != self._pointer:
            self._pointer = pointer
            self._moved_at = moment
        if moment - self._moved_at < _POINTER_RESTS_AFTER and moment - self._hovered_at >= _HOVER_EVERY:
            window = self._window_at(Box(*pointer, 1, 1))
            self._hovered = self._sight(window, lambda window: self._controls.at(window, *pointer))
            self._hovered_at = now()

    def _sight(self, window: Window | None, find: Callable[[Window], Control | None]) -> _Sighting | None:
        """The window may have gone to another page meanwhile, so the control is judged by its own pages too."""
        assert self._gate
        if window is None or isinstance(scene := self._windows.admit(self._gate, window), Refusal):
            return None
        control = find(window)
        if control is None or any(map(self._gate.exclusions.has_url, control.pages)):
            return None
        # The address bar and the tabs may name excluded sites.
        if is_browser((window.app, *window.aliases)) and scene.url not in control.pages:
            return None
        value = self._controls.value(control) if control.kind in _VALUED else None
        return _Sighting(control, window, sight_of(scene, []).view(now()), value, value, now())

    def _refresh(self, seen: _Sighting) -> None:
        value = self._controls.value(seen.control)
        if value is not None and value != seen.value:
            seen.value = value
            seen.changed_at = now()
            if seen.control.kind in TOGGLES:
                self._tell_value(seen)

    def _leave(self, but: _Sighting | None = None) -> None:
        for handle in list(self._followed):
            if but is None or handle != but.control.handle:
                seen = self._followed.pop(handle)
                self._refresh(seen)
                if seen.value != seen.before:
                    self._tell_value(seen)

    def _click(self, seen: _Sighting, at: datetime) -> None:
        control = seen.control
        last = self._clicked
        self._clicked = (control.handle, at)
        if last and last[0] == control.handle and at - last[1] < _TOGETHER:
            return
        if control.kind is ControlKind.OPTION:
            self._tell(seen, UserAction(at=at, kind=ActionKind.CHOSE, value=control.name))
        elif control.name or control.kind is not ControlKind.TEXT:
            self._tell(seen, UserAction(at=at, kind=ActionKind.CLICKED, control=control.kind.value, name=control.name))

    def _tell_value(self, seen: _Sighting) -> None:
        control = seen.control
        value = seen.value or ""
        seen.before = seen.value
        match control.kind:
            case ControlKind.CHECKBOX:
                kind, value = ActionKind.TICKED if value == ON else ActionKind.UNTICKED, ""
            case ControlKind.RADIO if value == ON:
                return self._tell(seen, UserAction(at=seen.changed_at, kind=ActionKind.CHOSE, value=control.name))
            case ControlKind.RADIO:
                return
            case ControlKind.LIST if not value.strip():
                return
            case ControlKind.LIST | ControlKind.SLIDER:
                kind = ActionKind.CHOSE
            case ControlKind.PASSWORD:
                kind = ActionKind.WITHHELD
            case _:
                kind = ActionKind.ENTERED
        action = UserAction(at=seen.changed_at, kind=kind, control=control.kind.value, name=control.name, value=value)
        self._tell(seen, action)

    def _tell(self, seen: _Sighting, action: UserAction) -> None:
        self._done.append(PlacedAction(without_secrets(action), seen.view))

    def _front(self) -> Window | None:
        return next((window for window in self._desktop.windows() if window.is_focused), None)

    def _window_at(self, point: Box) -> Window | None:
        return next((window for window in self._desktop.windows() if window.box.meets(point)), None)
