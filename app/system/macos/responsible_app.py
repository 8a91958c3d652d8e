"""macOS gives permissions to the app that it holds responsible for a process.

That is AutoClawd only when it is packaged. From source it is the terminal or, after a start at login, Python.
"""

import ctypes
import os
from pathlib import PurePosixPath


def allow_in(pane: str) -> str:
    """What to tell a user whose Mac withholds a permission."""
    app = responsible_app()
    whom = app if app == "AutoClawd" else f"{app}, which runs AutoClawd,"
    return f"Allow {whom} in System Settings > Privacy & Security > {pane}."


def responsible_app() -> str:
    import psutil

    try:
        # libSystem has this function, but no header declares it.
        pid = ctypes.CDLL(None).responsibility_get_pid_responsible_for_pid(os.getpid())
        return listed_name(psutil.Process(pid).exe()) or "AutoClawd"
    except (AttributeError, ValueError, psutil.Error):
        return "AutoClawd"


def listed_name(program: str) -> str:
    """System Settings lists a helper under the outermost app that holds it, and a bare program under its own name."""
    path = PurePosixPath(program)
    return next((part.removesuffix(".app") for part in path.parts if part.endswith(".app")), path.name)
