"""Adds the extra `autoclawd[whatsapp]` to the Python that is running."""

import importlib
import importlib.metadata
import logging
import subprocess
import sys

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.bundle import IS_BUNDLED, extra_cure, find_uv

log = logging.getLogger(__name__)

LONGEST_SECONDS = 600
NOT_INSTALLED = (
    f"WhatsApp's client is left out, because it links GPL code. {extra_cure('whatsapp')}"
    if IS_BUNDLED
    else "WhatsApp's client is not installed. Install it in Settings, or run: autoclawd whatsapp install"
)


def requirements() -> list[str]:
    declared = (each.partition(";") for each in importlib.metadata.requires("autoclawd") or ())
    return [requirement.strip() for requirement, _, marker in declared if "whatsapp" in marker]


def install() -> None:
    if IS_BUNDLED:
        raise UserError(NOT_INSTALLED)
    # An environment that uv made has no pip.
    uv = find_uv()
    installer = [uv, "pip", "install", "--python", sys.executable] if uv else [sys.executable, "-m", "pip", "install"]
    try:
        subprocess.run(
            [*installer, *requirements()],
            cwd=sys.prefix,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=LONGEST_SECONDS,
        )
    except subprocess.SubprocessError as error:
        log.warning("Installing failed: %s", getattr(error, "stderr", ""))
        raise UserError(
            f"It could not be installed; the log says why. Check the network. {extra_cure('whatsapp')}"
        ) from None
    importlib.invalidate_caches()


def require_libmagic() -> None:
    """neonize cannot be imported without it."""
    try:
        importlib.import_module("magic")
    except ImportError:
        raise UserError(
            "libmagic is missing. Run `brew install libmagic`, or `sudo apt-get install libmagic1`."
        ) from None
