"""Settings of Python itself, for a process that stays up all day and whose window thread must not wait."""

import builtins
import gc
import sys

# Each call into Qt gives up the interpreter's lock, and then waits this long to get it back from a busy thread.
SWITCH_SECONDS = 0.001
NEW_OBJECTS_A_COLLECTION = 10_000


def tune_for_windows() -> None:
    _remove_pysides_import_hook()
    sys.setswitchinterval(SWITCH_SECONDS)
    _keep_collections_short()


def _remove_pysides_import_hook() -> None:
    """It reads and keeps the source of every module that is imported, in case one uses `__feature__`. None does."""
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def _keep_collections_short() -> None:
    """A collection stops every thread. Most objects come from imports and stay, so each is looked at only once."""
    modules = 0

    def freeze_after_imports(phase: str, _: object) -> None:
        nonlocal modules
        if phase == "stop" and len(sys.modules) > modules:
            modules = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(freeze_after_imports)
    gc.set_threshold(NEW_OBJECTS_A_COLLECTION)
