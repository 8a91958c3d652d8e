"""Where other programs keep their files."""

import sys
from collections.abc import Mapping
from pathlib import Path

_DESKTOP_SETTINGS = "Claude/claude_desktop_config.json"


def claude_desktop_settings(environment: Mapping[str, str]) -> Path:
    if sys.platform == "darwin":
        folder = Path.home() / "Library/Application Support"
    elif sys.platform == "win32":
        # Installed as a package, which is now the usual way, it has a roaming folder of its own.
        packages = Path(environment.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "Packages")
        if packaged := sorted(packages.glob(f"Claude_*/LocalCache/Roaming/{_DESKTOP_SETTINGS}")):
            return packaged[0]
        folder = Path(environment.get("APPDATA") or Path.home() / "AppData/Roaming")
    else:
        folder = Path(environment.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return folder / _DESKTOP_SETTINGS
