"""Which tests cannot run on Windows, or under Wine, and why. `make test-windows` counts them by reason."""

import ctypes
import os
import sys
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")

# They import X11's or D-Bus's library.
LINUX_FILES = [
    "app/features/surroundings/test_watching.py",
    "app/hearing/test_dictation.py",
    "app/screen/test_desktop.py",
    "app/system/test_presence.py",
]

only_on_windows = pytest.mark.skipif(not IS_WINDOWS, reason="`make test-windows` runs it.")


def windows_lacks(what):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows lacks {what}.")


def wine_lacks(what):
    return pytest.mark.skipif(IS_WINE, reason=f"Wine lacks {what}.")


def skip_at_missing_calls(monkeypatch):
    """A test is skipped when it comes to one of these."""
    if IS_WINDOWS:
        monkeypatch.setattr(os, "mkfifo", lambda *_: pytest.skip("Windows lacks FIFOs."), raising=False)
    if IS_WINE:
        monkeypatch.setattr(os, "symlink", _skip_at_link)


def _skip_at_link(target, link, *_, **__):
    """Wine reports success, and makes nothing. That does no harm to pytest's own link to its newest folder."""
    if not str(link).endswith("current"):
        pytest.skip("Wine lacks symbolic links.")


def skip_outside(zone):
    """A process on Windows cannot choose its zone. Wine is set up in Berlin's."""
    days = (datetime(2030, month, 15, tzinfo=ZoneInfo(zone)) for month in (1, 7))
    if any(day.utcoffset() != day.astimezone().utcoffset() for day in days):
        pytest.skip("Windows lacks a time zone for one process.")
