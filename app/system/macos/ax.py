"""One window's tree, through the Accessibility API. Its coordinates are points, as the window server's are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import ApplicationServices as ax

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

_ANSWER_SECONDS = 1.0
_SHAPE = ("AXRole", "AXSubrole", "AXPosition", "AXSize", "AXChildren")
_FIELDS = ("AXTextField", "AXTextArea", "AXComboBox", "AXIncrementor", "AXPopUpButton")
_TOGGLES = ("AXCheckBox", "AXRadioButton")
PAGE = "AXWebArea"
PASSWORD = "AXSecureTextField"


@dataclass(frozen=True)
class AxNode:
    """An element, with what one message tells of it."""

    element: Any
    role: str
    box: Box
    children: list[Any]


def is_trusted() -> bool:
    """It never asks the user, since a reader is started again and again. The app does that, once."""
    ax.AXUIElementSetMessagingTimeout(ax.AXUIElementCreateSystemWide(), _ANSWER_SECONDS)
    return bool(ax.AXIsProcessTrusted())


def attribute(element: Any, name: str) -> Any:
    error, value = ax.AXUIElementCopyAttributeValue(element, name, None)
    return None if error else value


def string_of(element: Any, name: str) -> str:
    value = attribute(element, name)
    return str(value) if isinstance(value, str) else ""


def _unpacked(value: Any, kind: int) -> Any:
    is_that_kind, unpacked = ax.AXValueGetValue(value, kind, None)
    return unpacked if is_that_kind else None


def node_of(element: Any) -> AxNode:
    # One message for all. In the place of an attribute that is missing comes a value of the error type.
    error, values = ax.AXUIElementCopyMultipleAttributeValues(element, _SHAPE, 0, None)
    if error:
        return AxNode(element, "", Box(0, 0, 0, 0), [])
    role, subrole, position, size, children = values
    at = _unpacked(position, ax.kAXValueCGPointType)
    size = _unpacked(size, ax.kAXValueCGSizeType)
    box = Box(0, 0, 0, 0) if at is None or size is None else Box(at.x, at.y, size.width, size.height).scaled(1)
    kind = PASSWORD if subrole == PASSWORD else str(role)
    if kind in ("AXTable", "AXOutline"):
        children = attribute(element, "AXVisibleRows") or children
    return AxNode(element, kind, box, list(children) if hasattr(children, "__len__") else [])


class AxTree:
    """Reads the outline, the text and the selection of one window on macOS."""

    def __init__(self, frame: AxNode) -> None:
        self._frame = frame

    @classmethod
    def of(cls, window: Window) -> "AxTree | None":
        """The API does not give a window's number, so it is known by its place. The list is topmost first."""
        app = ax.AXUIElementCreateApplication(window.pid)
        # Electron builds its tree when told to, and Chromium and Firefox once they have been asked for their role.
        ax.AXUIElementSetAttributeValue(app, "AXManualAccessibility", True)
        attribute(app, "AXRole")
        frames = [frame for frame in map(node_of, attribute(app, "AXWindows") or ()) if frame.box == window.box]
        return cls(frames[0]) if frames and (window.is_focused or len(frames) == 1) else None

    def outline(self) -> Outline:
        pages = [
            BrowserPage(url_of(node), node.box & self._frame.box, _title(node))
            for node in self._under(self._frame)
            if node.role == PAGE
        ]
        outermost_first = sorted((page for page in pages if page.url), key=lambda page: -page.box.area)
        return Outline(string_of(self._frame.element, "AXTitle"), tuple(outermost_first))

    def content(self) -> WindowContent:
        return WindowContent(tuple(filter(None, map(_item, self._under(self._top())))))

    def selection(self) -> list[TextPiece]:
        top = self._top()
        fields = (node for node in self._under(top) if node.role in _FIELDS)
        found = [TextPiece(text, node.box) for node in fields if (text := string_of(node.element, "AXSelectedText"))]
        if not found and (marks := attribute(top.element, "AXSelectedTextMarkerRange")):
            text = _given(top.element, "AXStringForTextMarkerRange", marks)
            # With the whole page as its place, it is left out if any part of the page is barred.
            found = [TextPiece(text, top.box)]
        return [TextPiece(each.text[:LONGEST_TEXT], each.box) for each in found]

    def _top(self) -> AxNode:
        pages = (node for node in self._under(self._frame, lambda node: node.role == PAGE) if node.role == PAGE)
        return max(pages, key=lambda page: (page.box & self._frame.box).area, default=self._frame)

    def _under(self, top: AxNode, is_leaf: Callable[[AxNode], bool] = lambda _: False) -> Iterator[AxNode]:
        """What shows, in reading order. A group with no size of its own may still hold something that does."""
        waiting = top.children[::-1]
        for _ in range(MOST_ELEMENTS):
            if not waiting:
                return
            node = node_of(waiting.pop())
            if is_showing := node.box.meets(self._frame.box):
                yield node
            if (is_showing or not node.box.area) and not (
                is_leaf(node) or node.role in (*_FIELDS, PASSWORD, "AXStaticText")
            ):
                waiting += node.children[::-1]


def url_of(page: AxNode) -> str:
    url = attribute(page.element, "AXURL")
    return "" if url is None else str(url if isinstance(url, str) else url.absoluteString())


def _title(page: AxNode) -> str:
    """Chromium has it in the first, and Safari in the second."""
    return string_of(page.element, "AXTitle") or string_of(page.element, "AXDescription")


def _given(element: Any, name: str, parameter: Any) -> str:
    error, text = ax.AXUIElementCopyParameterizedAttributeValue(element, name, parameter, None)
    return "" if error else str(text or "")


def _item(node: AxNode) -> TextPiece | FocusedField | None:
    element = node.element
    if node.role == PASSWORD:
        return FocusedField("", TextPiece("", node.box), is_password=True)
    if node.role in _TOGGLES:
        title = string_of(element, "AXTitle") or string_of(element, "AXDescription")
        return toggle_text(title, node.box, is_on=attribute(element, "AXValue") == 1)
    if node.role in _FIELDS:
        label = " ".join(string_of(element, name) for name in ("AXTitle", "AXDescription", "AXPlaceholderValue"))
        if (attribute(element, "AXNumberOfCharacters") or 0) <= LONGEST_TEXT:
            value = attribute(element, "AXValue")
            text = f"{value:g}" if isinstance(value, int | float) else str(value or "")
            return FocusedField(label, TextPiece(text, node.box))
        # An editor or a terminal has the whole file, or all that ever scrolled by.
        shown = attribute(element, "AXVisibleCharacterRange")
        text = _given(element, "AXStringForRange", shown) if shown else ""
        return FocusedField(label, TextPiece(text[-4 * LONGEST_TEXT :], node.box))
    name = {"AXStaticText": "AXValue", "AXButton": "AXTitle"}.get(node.role)
    text = string_of(element, name) if name else ""
    return TextPiece(text[:LONGEST_TEXT], node.box) if text else None
