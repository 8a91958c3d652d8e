"""Every colour, size and duration."""

from dataclasses import dataclass
from enum import StrEnum

from PySide6.QtGui import QColor, QFont, QFontDatabase
from PySide6.QtWidgets import QApplication

TEXT, SMALL, HEADING, TITLE = 13, 12, 15, 22
PILL_RADIUS, CARD_RADIUS, BUTTON_RADIUS = 22, 14, 8
MOTION_MS = 180
FLOATING_WIDTH = 340


class Tone(StrEnum):
    """The meaning of a colour, named after the token that gives it."""

    PRIMARY = "primary"
    SECONDARY = "secondary"
    FAINT = "faint"
    ACCENT = "accent"
    GOOD = "good"
    RUNNING = "running"
    WAITING = "waiting"
    FAILED = "failed"


@dataclass(frozen=True, kw_only=True)
class ThemeTokens:
    """The colours and opacities of the dark or the light theme."""

    is_dark: bool
    ground: str
    sidebar: str
    card: str
    well: str
    raised: str
    line: str
    primary: str
    secondary: str
    faint: str
    accent: str
    on_accent: str
    good: str
    running: str
    waiting: str
    failed: str
    code_keyword: str
    code_string: str
    code_constant: str
    code_name: str
    glass_opacity: float
    edge_opacity: float
    shadow_opacity: float


DARK = ThemeTokens(
    is_dark=True,
    ground="#131419",
    sidebar="#0e0f13",
    card="#1c1e26",
    well="#0e0f13",
    raised="#2b2d37",
    line="#282a33",
    primary="#f1f2f6",
    secondary="#a4a8b8",
    faint="#7b8092",
    accent="#ff8a5c",
    on_accent="#1a0d07",
    good="#4ade80",
    running="#a78bfa",
    waiting="#fbbf24",
    failed="#f87171",
    code_keyword="#c4a7ff",
    code_string="#f5c98a",
    code_constant="#6fd3e8",
    code_name="#8ab8ff",
    glass_opacity=0.95,
    edge_opacity=0.10,
    shadow_opacity=0.42,
)
LIGHT = ThemeTokens(
    is_dark=False,
    ground="#f6f6f8",
    sidebar="#ededf1",
    card="#ffffff",
    well="#ffffff",
    raised="#e6e6ec",
    line="#dfdfe6",
    primary="#17181d",
    secondary="#555a6b",
    faint="#737889",
    accent="#d9541e",
    on_accent="#ffffff",
    good="#15803d",
    running="#6d3fdc",
    waiting="#a15c07",
    failed="#c92a2a",
    code_keyword="#7433d1",
    code_string="#8f4d00",
    code_constant="#086b7d",
    code_name="#1556c0",
    glass_opacity=0.96,
    edge_opacity=0.08,
    shadow_opacity=0.24,
)


def tokens() -> ThemeTokens:
    """Those in force, which the application holds as it does its palette."""
    application = QApplication.instance()
    return DARK if application and application.property("is_dark") else LIGHT


def is_composited() -> bool:
    """Whether a window may have see-through corners."""
    application = QApplication.instance()
    return bool(application and application.property("is_composited"))


def colour(token: str, opacity: float = 1.0) -> QColor:
    found = QColor(getattr(tokens(), token))
    found.setAlphaF(opacity)
    return found


def font(size: int = TEXT, *, bold: bool = False) -> QFont:
    found = QFont(QApplication.font())
    found.setPixelSize(size)
    found.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return found


def monospace() -> QFont:
    found = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    found.setPixelSize(SMALL)
    return found
