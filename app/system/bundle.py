"""What differs in the packaged app, where `sys.executable` is AutoClawd itself and no package can be added."""

import os
import runpy
import shutil
import sys
from collections.abc import MutableMapping, Sequence
from pathlib import Path

IS_BUNDLED: bool = getattr(sys, "frozen", False)
_MAIN = "autoclawd.ui.main"


def start() -> None:
    """The packaged app's entry point."""
    undo_loader_variables(os.environ)
    if sys.platform == "win32":
        import ctypes

        # Other programs would inherit the loader's folder of DLLs. A folder added this way stays ours.
        os.add_dll_directory(sys.prefix)
        ctypes.windll.kernel32.SetDllDirectoryW(None)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    module, sys.argv[1:] = module_and_arguments(sys.argv[1:])
    runpy.run_module(module, run_name="__main__")


def module_and_arguments(arguments: Sequence[str]) -> tuple[str, list[str]]:
    """It takes `-P -m` for our own modules as Python does, so a child is started in one way everywhere."""
    match arguments:
        case ["-P", "-m", module, *rest] if module.startswith("autoclawd."):
            return module, rest
    return _MAIN, list(arguments)


def undo_loader_variables(environment: MutableMapping[str, str]) -> None:
    """The user's git or browser must not load our libraries. This process has read the variables already.

    Without PyInstaller's own, a child of ours sets itself up afresh.
    """
    if sys.platform == "linux":
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.pop("LD_LIBRARY_PATH_ORIG", None):
            environment["LD_LIBRARY_PATH"] = original
    for name in [name for name in environment if name.startswith("_PYI_")]:
        del environment[name]


def qt_plugins() -> Path:
    return Path(sys.prefix, "PySide6", "plugins" if sys.platform == "win32" else "Qt/plugins")


def find_uv(path: str | None = None) -> str | None:
    """The set-up script may have kept its uv beside our environment."""
    return shutil.which("uv", path=path) or shutil.which("uv", path=Path(sys.prefix).with_name(".uv") / "bin")


def extra_cure(extra: str) -> str:
    """How to get one of the optional extras."""
    command = f"run: make install EXTRAS={extra}"
    if IS_BUNDLED:
        return f"The packaged app cannot add it. Use AutoClawd from its source instead, where you {command}"
    return f"In AutoClawd's folder, {command}"
