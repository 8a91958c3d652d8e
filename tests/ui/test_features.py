"""The windows, whichever features there are."""

import subprocess
import sys

from autoclawd.app.feature import Feature, Features
from autoclawd.ui import windows
from tests.fixtures.offscreen import on_screen
from tests.fixtures.user import DASHBOARD

LOADED_FOR_THE_PILL = """
import sys
from importlib import import_module
from pathlib import Path
import autoclawd.ui.desktop, autoclawd.ui.features as features
for file in Path(features.__file__).parent.glob("*/windows.py"):
    import_module(f"{features.__name__}.{file.parent.name}.windows")
print(*sys.modules)
"""


def test_with_no_features_windows_the_cores_pages_still_open(core, monkeypatch):
    # Its name is that of a folder of tests, and ui/features has no such folder.
    without_windows = type("Plain", (Feature,), {"__module__": __name__})()
    monkeypatch.setattr(windows, "FEATURES", Features((without_windows,)))
    with on_screen(core) as screen:
        screen.windows.open_page("Agents")
        screen.waits_for(DASHBOARD, "Make one from your skills")
        screen.windows.open_page("Agents/schedules")
        screen.waits_for(DASHBOARD, "starts a capability or a skill")


def test_no_page_is_imported_before_the_pill_shows():
    loaded = subprocess.check_output([sys.executable, "-c", LOADED_FOR_THE_PILL], text=True).split()

    assert "autoclawd.ui.pill.window" in loaded
    assert [name for name in loaded if name.startswith(("autoclawd.ui.dashboard", "numpy", "playwright"))] == []
