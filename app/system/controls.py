"""The buttons, boxes and fields of other programs, and the accessibility events that tell of their use."""

from collections.abc import Hashable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, StrEnum, auto

from autoclawd.app.domain.screen import Box, TextPiece

ON = "on"
OFF = "off"
# How far above the text that was hit its button or link may be, and above that, the window.
NEAREST_ANCESTORS = 5
MOST_ANCESTORS = 100
WAITING_EVENTS = 500


class ControlKind(StrEnum):
    """The values are the nouns of a story."""

    BUTTON = "button"
    LINK = "link"
    TAB = "tab"
    TEXT = "text"
    MENU_ITEM = "menu item"
    OPTION = "option"
    CHECKBOX = "checkbox"
    RADIO = "radio button"
    LIST = "list"
    SLIDER = "slider"
    FIELD = "field"
    PASSWORD = "password field"


TOGGLES = (ControlKind.CHECKBOX, ControlKind.RADIO)


@dataclass(frozen=True, kw_only=True)
class Control:
    """`handle` is the system's own name for it, and `pages` are the addresses of the pages and frames around it."""

    handle: Hashable
    kind: ControlKind
    name: str
    box: Box
    pages: tuple[str, ...] = ()


class ControlChange(Enum):
    """What an event says of a control. Not every system tells when one is `INVOKED`."""

    FOCUSED = auto()
    CHANGED = auto()
    INVOKED = auto()


@dataclass(frozen=True)
class ControlEvent:
    """It never carries text."""

    change: ControlChange
    handle: Hashable


@dataclass(frozen=True)
class Press:
    """The mouse's left button went down there, which no accessibility API tells."""

    at: datetime
    x: int
    y: int


def toggle_text(name: str, box: Box, *, is_on: bool) -> TextPiece:
    """A checkbox or a radio button, among the text of a window."""
    return TextPiece(f" [{'x' if is_on else ' '}] {name} ", box)
