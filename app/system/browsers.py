"""The user's own Chrome or Chromium."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from autoclawd.app.domain.errors import UserError

_PROGRAMS = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    *(
        f"{folder}/{name}.app/Contents/MacOS/{name}"
        for name in ("Google Chrome", "Chromium")
        for folder in ("/Applications", "~/Applications")
    ),
    *(
        rf"%{folder}%\{name}\Application\chrome.exe"
        for name in (r"Google\Chrome", "Chromium")
        for folder in ("ProgramFiles", "ProgramFiles(x86)", "LocalAppData")
    ),
)

# Chromium asks Google about each form that it meets, about the profile's accounts and about updates, even with
# background networking off. These have no switch but their address, and an empty one reaches nobody.
NO_CALLS_HOME = (
    "--autofill-server-url=data:,",
    '--gaia-config-contents={"urls":{"list_accounts_url":{"url":"data:,"}}}',
    "--component-updater=url-source=data:,",
)
# Playwright switches these off in the browser that it drives, and an ordinary window needs them too.
QUIET_WINDOW = (
    *("--no-first-run", "--no-default-browser-check", "--disable-background-networking", "--disable-sync"),
    "--disable-component-update",
    "--disable-features=NetworkTimeServiceQuerying,OptimizationHints,MediaRouter,Translate,"
    "AimEnabled,PreconnectToSearch",
)
# Chrome names the same system for every version and processor.
_SYSTEMS = {"darwin": "Macintosh; Intel Mac OS X 10_15_7", "win32": "Windows NT 10.0; Win64; x64"}


def browser_program(chosen: str) -> Path:
    for program in [chosen] if chosen else _PROGRAMS:
        if found := shutil.which(os.path.expanduser(os.path.expandvars(program))):  # noqa: PTH111
            return Path(found)
    if chosen:
        raise UserError(f"There is no program at {chosen}. Mend webapps.browser, or empty it to have one looked for.")
    raise UserError(
        "Web apps need Chrome or Chromium. Install one (google.com/chrome, or: sudo apt install chromium), "
        "or set webapps.browser to its path."
    )


def user_agent_flags(program: Path, environment: Mapping[str, str]) -> list[str]:
    """Without a window it calls itself HeadlessChrome, which sites refuse, or take for another device's sign-in."""
    with suppress(OSError, subprocess.SubprocessError):
        if versions := re.findall(r"\b(\d+)\.\d+\.\d+\.\d+\b", _version_text(program, environment)):
            system = _SYSTEMS.get(sys.platform, "X11; Linux x86_64")
            engine = f"AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{max(map(int, versions))}.0.0.0 Safari/537.36"
            return [f"--user-agent=Mozilla/5.0 ({system}) {engine}"]
    return []


def _version_text(program: Path, environment: Mapping[str, str]) -> str:
    # On Windows, asking would open a window. A folder beside the program is named after its version.
    if program.suffix == ".exe":
        return " ".join(each.name for each in program.parent.iterdir())
    return subprocess.run([program, "--version"], env=environment, capture_output=True, text=True, timeout=30).stdout


def is_root() -> bool:
    """Chromium cannot use its sandbox then."""
    return hasattr(os, "geteuid") and os.geteuid() == 0
