"""Benchmarks. Each module here that has a `run(data)` is one, and yields rows; `data` is a folder, or None."""

from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    """A plain tuple of the first three will do. `is_met` is None for a figure that is not judged."""

    figure: str
    value: str
    target: str = ""
    is_met: bool | None = None


class Skipped(Exception):
    """The benchmark cannot go on here. The message says what it needs."""


def at_most(figure, value, limit, unit="", digits=2):
    return Row(figure, f"{value:.{digits}f}{unit}", f"at most {round(limit, digits):g}{unit}", bool(value <= limit))


def at_least(figure, value, limit, unit="", digits=3):
    return Row(figure, f"{value:.{digits}f}{unit}", f"at least {limit:g}{unit}", bool(value >= limit))


def needed(data, name) -> Path:
    """A file or folder within the data folder."""
    if data is None or not (data / name).exists():
        raise Skipped(f"it needs --data DIR, with {name} in it")
    return data / name
