"""Controls and their events, from UI Automation."""

import sys
import time
from collections import deque
from collections.abc import Hashable
from contextlib import suppress
from ctypes import wintypes
from dataclasses import dataclass, field
from typing import Any, ClassVar, cast

import comtypes
import comtypes.client
from comtypes import COMError

from autoclawd.app.domain.screen import Box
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
from autoclawd.app.system.desktop import Window
from autoclawd.app.system.presses import Presses
from autoclawd.app.system.windows import uia

assert sys.platform == "win32"

_LIBRARY = uia.UIA
_KINDS = {
    _LIBRARY.UIA_ButtonControlTypeId: ControlKind.BUTTON,
    _LIBRARY.UIA_SplitButtonControlTypeId: ControlKind.BUTTON,
    _LIBRARY.UIA_HyperlinkControlTypeId: ControlKind.LINK,
    _LIBRARY.UIA_TabItemControlTypeId: ControlKind.TAB,
    _LIBRARY.UIA_MenuItemControlTypeId: ControlKind.MENU_ITEM,
    _LIBRARY.UIA_ListItemControlTypeId: ControlKind.OPTION,
    _LIBRARY.UIA_TreeItemControlTypeId: ControlKind.OPTION,
    _LIBRARY.UIA_CheckBoxControlTypeId: ControlKind.CHECKBOX,
    _LIBRARY.UIA_RadioButtonControlTypeId: ControlKind.RADIO,
    _LIBRARY.UIA_ComboBoxControlTypeId: ControlKind.LIST,
    _LIBRARY.UIA_SliderControlTypeId: ControlKind.SLIDER,
    _LIBRARY.UIA_EditControlTypeId: ControlKind.FIELD,
    _LIBRARY.UIA_SpinnerControlTypeId: ControlKind.FIELD,
}
_WORDS = (_LIBRARY.UIA_TextControlTypeId, _LIBRARY.UIA_ImageControlTypeId, _LIBRARY.UIA_DataItemControlTypeId)
# Not the value of a field, whose events carry the text at each letter.
_PROPERTIES = (_LIBRARY.UIA_ToggleToggleStatePropertyId, _LIBRARY.UIA_SelectionItemIsSelectedPropertyId)
# A null pointer raises ValueError.
_GONE = (COMError, ValueError)


@dataclass(frozen=True)
class _Handle:
    """Each event brings a new pointer to the same element."""

    runtime_id: tuple[int, ...]
    element: Any = field(compare=False)


class _Handler(comtypes.COMObject):  # type: ignore[misc]
    """UI Automation calls it on threads of its own."""

    _com_interfaces_: ClassVar[list[Any]] = [
        _LIBRARY.IUIAutomationFocusChangedEventHandler,
        _LIBRARY.IUIAutomationPropertyChangedEventHandler,
        _LIBRARY.IUIAutomationEventHandler,
    ]

    def __init__(self) -> None:
        super().__init__()
        self.waiting: deque[tuple[ControlChange, Any]] = deque(maxlen=WAITING_EVENTS)

    def HandleFocusChangedEvent(self, sender: Any) -> None:
        self.waiting.append((ControlChange.FOCUSED, sender))

    def HandlePropertyChangedEvent(self, sender: Any, property_id: int, value: Any) -> None:
        self.waiting.append((ControlChange.CHANGED, sender))

    def HandleAutomationEvent(self, sender: Any, event_id: int) -> None:
        self.waiting.append((ControlChange.INVOKED, sender))


class UiaControls:
    """The `Controls` on Windows."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._presses = Presses()
        self._handler = _Handler()
        everywhere = (client.GetRootElement(), _LIBRARY.TreeScope_Subtree, None, self._handler)
        client.AddFocusChangedEventHandler(None, self._handler)
        client.AddPropertyChangedEventHandler(*everywhere, list(_PROPERTIES))
        client.AddAutomationEventHandler(_LIBRARY.UIA_Invoke_InvokedEventId, *everywhere)

    def events(self, front: Window | None, seconds: float) -> list[ControlEvent]:
        waiting = self._handler.waiting
        if not waiting:
            time.sleep(seconds)
        # A single-threaded apartment has to answer its messages.
        comtypes.client.PumpEvents(0)
        found = []
        for change, element in [waiting.popleft() for _ in range(len(waiting))]:
            with suppress(*_GONE):
                found.append(ControlEvent(change, _handle(element)))
        return found

    def presses(self) -> list[Press]:
        return self._presses.take()

    def at(self, window: Window, x: int, y: int) -> Control | None:
        with suppress(*_GONE):
            line = self._lineage(self._client.ElementFromPoint(wintypes.POINT(x, y)))
            kinds = ((start, _kind(each)) for start, each in enumerate(line[:NEAREST_ANCESTORS]))
            text = (0, ControlKind.TEXT if line[0].CurrentControlType in _WORDS else None)
            start, kind = next((each for each in kinds if each[1]), text)
            return _described(window, line[start:], kind) if kind else None
        return None

    def control(self, window: Window, handle: Hashable) -> Control | None:
        with suppress(*_GONE):
            element = cast(_Handle, handle).element
            kind = _kind(element)
            return _described(window, self._lineage(element), kind) if kind else None
        return None

    def value(self, control: Control) -> str | None:
        element = cast(_Handle, control.handle).element
        with suppress(*_GONE):
            if control.kind in TOGGLES:
                return ON if uia.is_on(element) else OFF
            # Not even its length is given.
            if element.CurrentIsPassword:
                return None
            if element.GetCurrentPropertyValue(_LIBRARY.UIA_IsValuePatternAvailablePropertyId):
                return uia.value_of(element)
            if element.GetCurrentPropertyValue(_LIBRARY.UIA_IsRangeValuePatternAvailablePropertyId):
                return f"{element.GetCurrentPropertyValue(_LIBRARY.UIA_RangeValueValuePropertyId):g}"
        return None

    def _lineage(self, element: Any) -> list[Any]:
        walker = self._client.ControlViewWalker
        line = [element]
        while len(line) < MOST_ANCESTORS and (parent := walker.GetParentElement(line[-1])):
            line.append(parent)
        return line


def _handle(element: Any) -> _Handle:
    return _Handle(tuple(element.GetRuntimeId()), element)


def _kind(element: Any) -> ControlKind | None:
    if element.CurrentIsPassword:
        return ControlKind.PASSWORD
    kind = _KINDS.get(element.CurrentControlType)
    # Each item of a page's bulleted list has that type too.
    if kind is ControlKind.OPTION:
        return kind if element.GetCurrentPropertyValue(_LIBRARY.UIA_IsSelectionItemPatternAvailablePropertyId) else None
    return kind


def _described(window: Window, line: list[Any], kind: ControlKind) -> Control | None:
    element = line[0]
    is_its_menu = kind is ControlKind.MENU_ITEM and element.CurrentProcessId == window.pid
    if not (is_its_menu or any(each.CurrentNativeWindowHandle == window.id for each in line)):
        return None
    values = (uia.value_of(each) for each in line if each.CurrentControlType == _LIBRARY.UIA_DocumentControlTypeId)
    at = element.CurrentBoundingRectangle
    return Control(
        handle=_handle(element),
        kind=kind,
        name=element.CurrentName or "",
        box=Box(at.left, at.top, at.right - at.left, at.bottom - at.top),
        pages=tuple(filter(uia.ADDRESS.fullmatch, values)),
    )
