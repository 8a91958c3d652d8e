"""The desktop app with Qt's own plugin for Windows. It leaves a picture of the screen in build/windows.png."""

import ctypes
import os
from ctypes import wintypes
from pathlib import Path

import pytest
from PIL import ImageGrab

from tests.fixtures.environment import eventually
from tests.fixtures.user import DASHBOARD, PILL
from tests.windows.skipping import only_on_windows

pytestmark = [only_on_windows, pytest.mark.quick]

PICTURE = Path(__file__).parents[2] / "build/windows.png"
# Wine draws on this display. It is read before the tests' environment is emptied.
DISPLAY = os.environ.get("DISPLAY", "")
EXTENDED_STYLE = -20
TOPMOST, TOOL_WINDOW, NO_ACTIVATE = 0x8, 0x80, 0x8000000


def window(title):
    found = ctypes.windll.user32.FindWindowW(None, title)
    return found if ctypes.windll.user32.IsWindowVisible(found) else None


def is_painted(handle):
    """Text has many shades, and an empty window has few. The pill may lie over the right half of another."""
    box, corner = wintypes.RECT(), wintypes.POINT()
    ctypes.windll.user32.GetClientRect(handle, ctypes.byref(box))
    ctypes.windll.user32.ClientToScreen(handle, ctypes.byref(corner))
    left_half = (corner.x, corner.y, corner.x + box.right // 2, corner.y + box.bottom)
    picture = ImageGrab.grab(left_half, include_layered_windows=True)
    return len(picture.convert("L").getcolors()) > 100


def test_the_pill_floats_and_a_second_start_opens_the_dashboard(product):
    product.environment["DISPLAY"] = DISPLAY
    product.json("say", "Remind me to call the bank.")
    with product.running(desktop=True):
        pill = eventually(lambda: window(PILL))
        floating = TOPMOST | TOOL_WINDOW | NO_ACTIVATE
        eventually(lambda: ctypes.windll.user32.GetWindowLongW(pill, EXTENDED_STYLE) & floating == floating)
        assert product.run().returncode == 0
        dashboard = eventually(lambda: window(DASHBOARD))
        try:
            eventually(lambda: is_painted(pill) and is_painted(dashboard))
        finally:
            PICTURE.parent.mkdir(exist_ok=True)
            ImageGrab.grab(include_layered_windows=True).save(PICTURE)
    assert [log for log in product.home.logs.glob("*.log") if b" ERROR " in log.read_bytes()] == []
