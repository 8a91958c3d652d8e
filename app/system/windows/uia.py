"""A window's tree, through UI Automation. One search brings all the properties of all that it finds."""

import re
import sys
from typing import Any

import comtypes.client

from autoclawd.app.domain.screen import Box, TextPiece
from autoclawd.app.system.controls import toggle_text
from autoclawd.app.system.desktop import (
    LONGEST_TEXT,
    MOST_ELEMENTS,
    BrowserPage,
    FocusedField,
    Outline,
    Window,
    WindowContent,
)

assert sys.platform == "win32"

UIA: Any = comtypes.client.GetModule("UIAutomationCore.dll")
_BUTTON = UIA.UIA_ButtonControlTypeId
_EDIT = UIA.UIA_EditControlTypeId
_TEXT = UIA.UIA_TextControlTypeId
_DOCUMENT = UIA.UIA_DocumentControlTypeId
_TOGGLES = (UIA.UIA_CheckBoxControlTypeId, UIA.UIA_RadioButtonControlTypeId)
_FIELDS = (_EDIT, UIA.UIA_SpinnerControlTypeId, UIA.UIA_ComboBoxControlTypeId)
_ROWS = (UIA.UIA_ListItemControlTypeId, UIA.UIA_TreeItemControlTypeId, UIA.UIA_DataItemControlTypeId)
ADDRESS = re.compile(r"[a-z][a-z+-]+:\S+")
_ANSWER_MS = 2000


class UiAutomation:
    """A window that has gone or does not answer raises `COMError`."""

    def __init__(self) -> None:
        self.client = comtypes.client.CreateObject(UIA.CUIAutomation8, interface=UIA.IUIAutomation2)
        self.client.TransactionTimeout = _ANSWER_MS
        self._wanted = self.client.CreateCacheRequest()
        for name in ("ControlType", "Name", "BoundingRectangle", "IsPassword", "IsTextPatternAvailable"):
            self._wanted.AddProperty(getattr(UIA, f"UIA_{name}PropertyId"))

    def outline(self, window: Window) -> Outline:
        frame = self.client.ElementFromHandle(window.id)
        # Chromium says "Incognito" in the name of the pane that fills its window.
        pane = self.client.ControlViewWalker.GetLastChildElement(frame)
        names = (frame.CurrentName or "", (pane and pane.CurrentName) or "")
        return Outline(
            max(names, key=len),
            tuple(BrowserPage(url, _box(each), each.CachedName or "") for url, each in self._pages(frame)),
        )

    def content(self, window: Window) -> WindowContent:
        top, is_page = self._top(window)
        kinds = (_TEXT, _BUTTON, *_FIELDS, *_TOGGLES, *(() if is_page else (_DOCUMENT, *_ROWS)))
        return WindowContent(tuple(filter(None, map(_item, self._showing(top, *kinds)))))

    def selection(self, window: Window) -> list[TextPiece]:
        top, is_page = self._top(window)
        for element in (*self._showing(top, _EDIT, _DOCUMENT, _TEXT), *([top] if is_page else ())):
            if not element.CachedIsPassword and (text := _ranges(element, "GetSelection")):
                return [TextPiece(text, _box(element))]
        return []

    def _top(self, window: Window) -> tuple[Any, bool]:
        frame = self.client.ElementFromHandle(window.id)
        return next(((page, True) for _, page in self._pages(frame)), (frame, False))

    def _pages(self, frame: Any) -> list[tuple[str, Any]]:
        """A web page's value is its address."""
        found = [(value_of(each), each) for each in self._showing(frame, _DOCUMENT)]
        return sorted((each for each in found if ADDRESS.fullmatch(each[0])), key=lambda each: -_box(each[1]).area)

    def _showing(self, under: Any, *kinds: int) -> list[Any]:
        client = self.client
        kind = client.CreateFalseCondition()
        for each in kinds:
            kind = client.CreateOrCondition(kind, client.CreatePropertyCondition(UIA.UIA_ControlTypePropertyId, each))
        rule = client.CreateAndCondition(kind, client.CreatePropertyCondition(UIA.UIA_IsOffscreenPropertyId, False))
        found = under.FindAllBuildCache(UIA.TreeScope_Descendants, rule, self._wanted)
        return [found.GetElement(number) for number in range(min(found.Length, MOST_ELEMENTS))] if found else []


def _box(element: Any) -> Box:
    at = element.CachedBoundingRectangle
    return Box(at.left, at.top, at.right - at.left, at.bottom - at.top)


def value_of(element: Any) -> str:
    value = element.GetCurrentPropertyValue(UIA.UIA_ValueValuePropertyId)
    return value[:LONGEST_TEXT] if isinstance(value, str) else ""


def is_on(toggle: Any) -> bool:
    if toggle.GetCurrentPropertyValue(UIA.UIA_IsTogglePatternAvailablePropertyId):
        return bool(toggle.GetCurrentPropertyValue(UIA.UIA_ToggleToggleStatePropertyId) == UIA.ToggleState_On)
    return toggle.GetCurrentPropertyValue(UIA.UIA_SelectionItemIsSelectedPropertyId) is True


def _ranges(element: Any, which: str) -> str:
    if not element.GetCachedPropertyValue(UIA.UIA_IsTextPatternAvailablePropertyId):
        return ""
    pattern = element.GetCurrentPattern(UIA.UIA_TextPatternId).QueryInterface(UIA.IUIAutomationTextPattern)
    ranges = getattr(pattern, which)()
    texts = (ranges.GetElement(number).GetText(4 * LONGEST_TEXT) for number in range(ranges.Length if ranges else 0))
    return "\n".join(text.rstrip("\r\n") for text in texts if text)


def _item(element: Any) -> TextPiece | FocusedField | None:
    name = element.CachedName or ""
    box = _box(element)
    if element.CachedIsPassword:
        return FocusedField("", TextPiece("", box), is_password=True)
    if element.CachedControlType in _TOGGLES:
        return toggle_text(name, box, is_on=is_on(element))
    if element.CachedControlType in (*_FIELDS, _DOCUMENT):
        return FocusedField(name, TextPiece(_ranges(element, "GetVisibleRanges") or value_of(element), box))
    # A terminal is a text whose name is only that of its shell.
    text = _ranges(element, "GetVisibleRanges") or name
    return TextPiece(text, box) if text else None
