"""Settings for the windows, the hotkeys and the local server."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import Field

from autoclawd.app.domain.hotkeys import Chord
from autoclawd.app.settings.restore_rules import (
    BELONGS_TO_MACHINE,
)
from autoclawd.app.settings.section import Section, readable_by


def _hotkey(default: str, title: str, description: str) -> Any:
    return Field(default, title=title, description=f"{description} Empty means none.")


Hotkey = Annotated[str, readable_by(Chord.parse)]


class HotkeySettings(Section):
    """The key combinations that work in any app."""

    talk: Hotkey = _hotkey("ctrl+alt+shift+space", "Push to talk", "Hold it to speak as the owner.")
    pause: Hotkey = _hotkey("ctrl+alt+shift+p", "Pause", "Pauses and resumes.")
    type_task: Hotkey = _hotkey("ctrl+alt+shift+k", "Type a task", "Opens a text box.")
    ask: Hotkey = _hotkey("ctrl+alt+shift+f", "Ask", "Opens a box for a question about what is remembered.")
    dashboard: Hotkey = _hotkey("ctrl+alt+shift+o", "Dashboard", "Opens the Inbox.")
    presenting: Hotkey = _hotkey("ctrl+alt+shift+h", "Presenting", "Hides words and holds toasts.")
    dictate: Hotkey = _hotkey("ctrl+alt+shift+d", "Dictate", "Hold it to type what you say into the app in front.")


class Theme(StrEnum):
    """Whether the windows are light or dark."""

    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


class Material(StrEnum):
    """Whether the desktop shows through the pill and the toasts."""

    FROSTED = "frosted"
    SOLID = "solid"


class AppearanceSettings(Section):
    """How the windows look."""

    theme: Theme = Field(Theme.SYSTEM, title="Theme", description="Light or dark mode, or the system's.")
    material: Material = Field(
        Material.FROSTED, title="Pill and toasts", description="Frosted lets a little of the desktop through."
    )


class ServerSettings(Section):
    """Where REST and MCP are served, and by which names."""

    host: Annotated[str, BELONGS_TO_MACHINE] = Field(
        "127.0.0.1",
        min_length=1,
        title="Address",
        description="Where the server listens, from the next start.",
    )
    port: int = Field(
        7892, ge=0, le=65535, title="Port", description="From the next start. If it is taken, a free one."
    )
    allowed_hosts: Annotated[tuple[str, ...], BELONGS_TO_MACHINE] = Field(
        ("127.0.0.1", "localhost", "::1"),
        title="Allowed hosts",
        description="Names by which the server may be addressed, separated by commas.",
    )
