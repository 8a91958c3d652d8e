"""Whether one place lies in another, however each is spelt. Both paths are resolved already."""

import unicodedata
from pathlib import Path

# On macOS, /Users and the other writable folders also appear under this one. No link leads there: see firmlinks.
DATA_VOLUME = Path("/System/Volumes/Data")


def mac_spellings(path: Path) -> tuple[Path, Path]:
    usual = Path("/", path.relative_to(DATA_VOLUME)) if path.is_relative_to(DATA_VOLUME) else path
    return usual, Path(DATA_VOLUME, *usual.parts[1:])


def is_within(path: Path, folder: Path) -> bool:
    """By name, or by what the disk says, which also knows of mounts and of names in another case."""
    if path.is_relative_to(folder):
        return True
    wanted = _identity(folder)
    return wanted is not None and wanted in map(_identity, (path, *path.parents))


def may_overlap(one: Path, other: Path) -> bool:
    """Whether either could hold the other on any system, even if it does not exist yet."""
    name = _folded(one)
    others = map(_folded, (other, *mac_spellings(other)))
    by_name = any(name.is_relative_to(each) or each.is_relative_to(name) for each in others)
    return by_name or is_within(one, other) or is_within(other, one)


def _folded(path: Path) -> Path:
    return Path(unicodedata.normalize("NFC", str(path)).casefold())


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    # Some network drives number no file.
    return (status.st_dev, status.st_ino) if status.st_ino else None
