"""The user's own Chrome or Chromium."""

import os
import shutil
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


def is_root() -> bool:
    """Chromium cannot use its sandbox then."""
    return hasattr(os, "geteuid") and os.geteuid() == 0
