"""Controls and their events, from the Accessibility API. Its observers need this thread's run loop to be turned."""

import time
from collections import deque
from collections.abc import Hashable
from typing import Any

import ApplicationServices as ax
import objc
import Quartz

from autoclawd.app.domain.stamps import now
from autoclawd.app.system.controls import (
    MOST_ANCESTORS,
    NEAREST_ANCESTORS,
    OFF,
    ON,
    TOGGLES,
    WAITING_EVENTS,
    Control,
    ControlChange,
    ControlEvent,
    ControlKind,
    Press,
)
from autoclawd.app.system.desktop import LONGEST_TEXT, Window
from autoclawd.app.system.macos.ax import PAGE, PASSWORD, AxNode, attribute, node_of, string_of, url_of

_CHANGES = {
    "AXFocusedUIElementChanged": ControlChange.FOCUSED,
    "AXValueChanged": ControlChange.CHANGED,
    "AXMenuItemSelected": ControlChange.INVOKED,
}
_KINDS = {
    "AXButton": ControlKind.BUTTON,
    "AXMenuButton": ControlKind.BUTTON,
    "AXDisclosureTriangle": ControlKind.BUTTON,
    "AXLink": ControlKind.LINK,
    "AXMenuItem": ControlKind.MENU_ITEM,
    "AXCheckBox": ControlKind.CHECKBOX,
    "AXRadioButton": ControlKind.RADIO,
    "AXPopUpButton": ControlKind.LIST,
    "AXSlider": ControlKind.SLIDER,
    "AXTextField": ControlKind.FIELD,
    "AXTextArea": ControlKind.FIELD,
    "AXComboBox": ControlKind.FIELD,
    "AXIncrementor": ControlKind.FIELD,
    PASSWORD: ControlKind.PASSWORD,
}
_WORDS = ("AXStaticText", "AXImage")


class AxControls:
    """The `Controls` on macOS. Only the app in front is observed."""

    def __init__(self) -> None:
        self._waiting: deque[ControlEvent] = deque(maxlen=WAITING_EVENTS)
        self._pid: int | None = None
        self._observer: Any = None

        def note(observer: Any, element: Any, notification: str, context: Any) -> None:
            self._waiting.append(ControlEvent(_CHANGES[str(notification)], element))

        self._callback = objc.callbackFor(ax.AXObserverCreate)(note)
        self._presses: deque[Press] = deque(maxlen=WAITING_EVENTS)
        self._tap = Quartz.CGEventTapCreate(
            Quartz.kCGSessionEventTap,
            Quartz.kCGTailAppendEventTap,
            Quartz.kCGEventTapOptionListenOnly,
            Quartz.CGEventMaskBit(Quartz.kCGEventLeftMouseDown),
            self._note_press,
            None,
        )
        if self._tap is not None:
            source = Quartz.CFMachPortCreateRunLoopSource(None, self._tap, 0)
            Quartz.CFRunLoopAddSource(Quartz.CFRunLoopGetCurrent(), source, Quartz.kCFRunLoopDefaultMode)

    def events(self, front: Window | None, seconds: float) -> list[ControlEvent]:
        with objc.autorelease_pool():
            if (pid := front.pid if front else None) != self._pid:
                self._observe(pid)
            # With no source, the run loop returns at once.
            if Quartz.CFRunLoopRunInMode(Quartz.kCFRunLoopDefaultMode, seconds, False) == Quartz.kCFRunLoopRunFinished:
                time.sleep(seconds)
        return [self._waiting.popleft() for _ in range(len(self._waiting))]

    def presses(self) -> list[Press]:
        return [self._presses.popleft() for _ in range(len(self._presses))]

    def at(self, window: Window, x: int, y: int) -> Control | None:
        with objc.autorelease_pool():
            error, hit = ax.AXUIElementCopyElementAtPosition(ax.AXUIElementCreateApplication(window.pid), x, y, None)
            if error:
                return None
            line = _lineage(hit)
            kinds = ((start, _kind(each)) for start, each in enumerate(line[:NEAREST_ANCESTORS]))
            text = (0, ControlKind.TEXT if line[0].role in _WORDS else None)
            start, kind = next((each for each in kinds if each[1]), text)
            # The choice of a menu's item comes as an event.
            return _described(window, line[start:], kind) if kind and kind is not ControlKind.MENU_ITEM else None

    def control(self, window: Window, handle: Hashable) -> Control | None:
        with objc.autorelease_pool():
            if ax.AXUIElementGetPid(handle, None) != (0, window.pid):
                return None
            line = _lineage(handle)
            kind = _kind(line[0])
            return _described(window, line, kind) if kind else None

    def value(self, control: Control) -> str | None:
        with objc.autorelease_pool():
            count = attribute(control.handle, "AXNumberOfCharacters")
            if control.kind is ControlKind.PASSWORD:
                return None if count is None else str(count)
            if (count or 0) > LONGEST_TEXT or (value := attribute(control.handle, "AXValue")) is None:
                return None
            if control.kind in TOGGLES:
                return ON if value == 1 else OFF
            return f"{value:g}" if isinstance(value, float) else str(value)

    def _note_press(self, proxy: Any, kind: int, event: Any, context: Any) -> Any:
        if kind == Quartz.kCGEventLeftMouseDown:
            at = Quartz.CGEventGetLocation(event)
            self._presses.append(Press(now(), round(at.x), round(at.y)))
        else:
            # The system switches off a tap that was slow to answer, and says so.
            Quartz.CGEventTapEnable(self._tap, True)
        return event

    def _observe(self, pid: int | None) -> None:
        loop = Quartz.CFRunLoopGetCurrent()
        if self._observer is not None:
            Quartz.CFRunLoopRemoveSource(
                loop, ax.AXObserverGetRunLoopSource(self._observer), Quartz.kCFRunLoopDefaultMode
            )
        self._pid = pid
        self._observer = None
        if pid is None:
            return
        error, observer = ax.AXObserverCreate(pid, self._callback, None)
        if error:
            return
        app = ax.AXUIElementCreateApplication(pid)
        for notification in _CHANGES:
            ax.AXObserverAddNotification(observer, app, notification, None)
        Quartz.CFRunLoopAddSource(loop, ax.AXObserverGetRunLoopSource(observer), Quartz.kCFRunLoopDefaultMode)
        self._observer = observer
        # Coming to the front moves no focus within the app.
        if (focused := attribute(app, "AXFocusedUIElement")) is not None:
            self._waiting.append(ControlEvent(ControlChange.FOCUSED, focused))


def _lineage(element: Any) -> list[AxNode]:
    line = [node_of(element)]
    while len(line) < MOST_ANCESTORS and (parent := attribute(line[-1].element, "AXParent")) is not None:
        line.append(node_of(parent))
    return line


def _kind(node: AxNode) -> ControlKind | None:
    # A terminal is a text area too, whose value is all that it has printed.
    if node.role == "AXTextArea" and ax.AXUIElementIsAttributeSettable(node.element, "AXValue", None) != (0, True):
        return None
    is_tab = node.role == "AXRadioButton" and attribute(node.element, "AXSubrole") == "AXTabButton"
    return ControlKind.TAB if is_tab else _KINDS.get(node.role)


def _described(window: Window, line: list[AxNode], kind: ControlKind) -> Control | None:
    is_inside = any(each.role == "AXWindow" and each.box == window.box for each in line)
    if not (is_inside or kind is ControlKind.MENU_ITEM):
        return None
    element = line[0].element
    label = attribute(element, "AXTitleUIElement")
    names = (
        string_of(element, "AXValue") if kind is ControlKind.TEXT else "",
        *(string_of(element, each) for each in ("AXTitle", "AXDescription")),
        "" if label is None else string_of(label, "AXValue"),
        *(string_of(element, each) for each in ("AXPlaceholderValue", "AXHelp")),
    )
    pages = (url_of(each) for each in line if each.role == PAGE)
    name = next(filter(None, names), "")
    return Control(handle=element, kind=kind, name=name, box=line[0].box, pages=tuple(filter(None, pages)))
