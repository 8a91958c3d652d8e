"""A file for a bug report. It is built from values that cannot be private, and never by taking things out of text."""

import platform
import re
import traceback
from collections.abc import Iterator, Mapping
from enum import Enum
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path, PureWindowsPath

from autoclawd.app.settings import Settings
from autoclawd.app.settings.schema import SettingsSchema
from autoclawd.app.storage.home import Home, write_atomically
from autoclawd.app.system.bundle import IS_BUNDLED

RECENT_ERRORS = 30
_ENTRY = re.compile(r"(?m)^(?=\d{4}-\d\d-\d\d )")
_HEADING = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d),\d+ (WARNING|ERROR|CRITICAL) (autoclawd\.(?:app|ui)[\w.]*): ")
# Only frames of our own package, from its name onward.
_FRAME = re.compile(r'(?m)^  File ".*[/\\]autoclawd[/\\]((?:app|ui)[/\\][\w/\\]+\.py)", line (\d+)')
_ERROR_TYPE = re.compile(r"(?m)^  .*\n([A-Z]\w+)$")


def write_report(
    home: Home, probed: Mapping[str, Exception | None], settings: Settings, schema: SettingsSchema
) -> Path:
    """`probed` has each probe's error, or None."""
    sections = {
        "System": _system(),
        "Probes": (f"{name}: {_failure(error) if error else 'ok'}" for name, error in probed.items()),
        "Changed settings": _changed(settings, schema),
        "Recent warnings and errors": sorted(_logged(home.logs))[-RECENT_ERRORS:],
        "Packages": _packages(),
    }
    text = "\n\n".join("\n".join([f"## {title}", *lines]) for title, lines in sections.items())
    home.logs.mkdir(exist_ok=True)
    file = home.logs / "report.txt"
    write_atomically(file, f"{text}\n".encode())
    return file


def _system() -> Iterator[str]:
    yield f"AutoClawd {version('autoclawd')}, {'packaged' if IS_BUNDLED else 'from source'}"
    yield f"{platform.system()} {platform.mac_ver()[0] or platform.release()}, {platform.machine()}"
    yield f"Python {platform.python_version()}"


def _failure(error: Exception) -> str:
    """Its message may name a project or a path. The line that raised it says as much to a developer."""
    frames = _frames("".join(traceback.format_tb(error.__traceback__)))
    return " at ".join([type(error).__name__, *frames[-1:]])


def _frames(text: str) -> list[str]:
    return [f"{PureWindowsPath(file).as_posix()}:{line}" for file, line in _FRAME.findall(text)]


def _changed(settings: Settings, schema: SettingsSchema) -> Iterator[str]:
    for key, declared in schema.declarations.items():
        value = declared.value_in(settings)
        if value != declared.field.get_default(call_default_factory=True):
            yield f"{key} = {value if isinstance(value, bool | int | float | Enum) else '(changed)'}"


def _logged(folder: Path) -> Iterator[str]:
    for file in folder.glob("*.log"):
        for entry in _ENTRY.split(file.read_text("utf-8", errors="replace")):
            if heading := _HEADING.match(entry):
                yield " ".join([*heading.groups(), *_ERROR_TYPE.findall(entry), *_frames(entry)])


def _packages() -> Iterator[str]:
    for name in sorted({re.split(r"[^\w.-]", each)[0] for each in requires("autoclawd") or ()}):
        try:
            yield f"{name} {version(name)}"
        except PackageNotFoundError:
            continue  # an extra's, or another system's
