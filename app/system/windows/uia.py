"""A window's tree, through UI Automation. One search brings all the properties of all that it finds."""

import re
import sys
from typing import Any

import comtypes.client

from autoclawd.app.domain.screen import Box, TextPiece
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

_uia: Any = comtypes.client.GetModule("UIAutomationCore.dll")
_BUTTON = _uia.UIA_ButtonControlTypeId
_EDIT = _uia.UIA_EditControlTypeId
_TEXT = _uia.UIA_TextControlTypeId
_DOCUMENT = _uia.UIA_DocumentControlTypeId
_ROWS = (_uia.UIA_ListItemControlTypeId, _uia.UIA_TreeItemControlTypeId, _uia.UIA_DataItemControlTypeId)
_ADDRESS = re.compile(r"[a-z][a-z+-]+:\S+")
_ANSWER_MS = 2000


class Automation:
    """A window that has gone or does not answer raises `COMError`."""

    def __init__(self) -> None:
        self._client = comtypes.client.CreateObject(_uia.CUIAutomation8, interface=_uia.IUIAutomation2)
        self._client.TransactionTimeout = _ANSWER_MS
        self._wanted = self._client.CreateCacheRequest()
        for name in ("ControlType", "Name", "BoundingRectangle", "IsPassword", "IsTextPatternAvailable"):
            self._wanted.AddProperty(getattr(_uia, f"UIA_{name}PropertyId"))

    def outline(self, window: Window) -> Outline:
        frame = self._client.ElementFromHandle(window.id)
        # Chromium says "Incognito" in the name of the pane that fills its window.
        pane = self._client.ControlViewWalker.GetLastChildElement(frame)
        names = (frame.CurrentName or "", (pane and pane.CurrentName) or "")
        return Outline(
            max(names, key=len),
            tuple(BrowserPage(url, _box(each), each.CachedName or "") for url, each in self._pages(frame)),
        )

    def content(self, window: Window) -> WindowContent:
        top, is_page = self._top(window)
        kinds = (_TEXT, _BUTTON, _EDIT) if is_page else (_TEXT, _BUTTON, _EDIT, _DOCUMENT, *_ROWS)
        return WindowContent(tuple(filter(None, map(_item, self._showing(top, *kinds)))))

    def selection(self, window: Window) -> list[TextPiece]:
        top, is_page = self._top(window)
        for element in (*self._showing(top, _EDIT, _DOCUMENT, _TEXT), *([top] if is_page else ())):
            if not element.CachedIsPassword and (text := _ranges(element, "GetSelection")):
                return [TextPiece(text, _box(element))]
        return []

    def _top(self, window: Window) -> tuple[Any, bool]:
        frame = self._client.ElementFromHandle(window.id)
        return next(((page, True) for _, page in self._pages(frame)), (frame, False))

    def _pages(self, frame: Any) -> list[tuple[str, Any]]:
        """A web page's value is its address."""
        found = [(_value(each), each) for each in self._showing(frame, _DOCUMENT)]
        return sorted((each for each in found if _ADDRESS.fullmatch(each[0])), key=lambda each: -_box(each[1]).area)

    def _showing(self, under: Any, *kinds: int) -> list[Any]:
        client = self._client
        kind = client.CreateFalseCondition()
        for each in kinds:
            kind = client.CreateOrCondition(kind, client.CreatePropertyCondition(_uia.UIA_ControlTypePropertyId, each))
        rule = client.CreateAndCondition(kind, client.CreatePropertyCondition(_uia.UIA_IsOffscreenPropertyId, False))
        found = under.FindAllBuildCache(_uia.TreeScope_Descendants, rule, self._wanted)
        return [found.GetElement(number) for number in range(min(found.Length, MOST_ELEMENTS))] if found else []


def _box(element: Any) -> Box:
    at = element.CachedBoundingRectangle
    return Box(at.left, at.top, at.right - at.left, at.bottom - at.top)


def _value(element: Any) -> str:
    value = element.GetCurrentPropertyValue(_uia.UIA_ValueValuePropertyId)
    return value[:LONGEST_TEXT] if isinstance(value, str) else ""


def _ranges(element: Any, which: str) -> str:
    if not element.GetCachedPropertyValue(_uia.UIA_IsTextPatternAvailablePropertyId):
        return ""
    pattern = element.GetCurrentPattern(_uia.UIA_TextPatternId).QueryInterface(_uia.IUIAutomationTextPattern)
    ranges = getattr(pattern, which)()
    texts = (ranges.GetElement(number).GetText(4 * LONGEST_TEXT) for number in range(ranges.Length if ranges else 0))
    return "\n".join(text.rstrip("\r\n") for text in texts if text)


def _item(element: Any) -> TextPiece | FocusedField | None:
    name = element.CachedName or ""
    box = _box(element)
    if element.CachedIsPassword:
        return FocusedField("", TextPiece("", box), is_password=True)
    if element.CachedControlType in (_EDIT, _DOCUMENT):
        return FocusedField(name, TextPiece(_ranges(element, "GetVisibleRanges") or _value(element), box))
    # A terminal is a text whose name is only that of its shell.
    text = _ranges(element, "GetVisibleRanges") or name
    return TextPiece(text, box) if text else None
