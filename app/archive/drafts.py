"""A backup or an export is written as a hidden draft, and gets its name only when it is whole."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.storage.database import DatabaseFull, DatabaseUnusable
from autoclawd.app.storage.home import Home, remove_locked, write_atomically

SCRATCH = ".autoclawd-scratch-"
# With less than this left, SQLite calls it an error of input and output, or a file that it cannot open.
_NO_ROOM_BYTES = 1_000_000


class DiskFull(UserError):
    """Nothing was left half written."""

    def __init__(self, folder: Path, outcome: str) -> None:
        super().__init__(f"The disk is full at {folder}, so {outcome}. Free some space, then try again.")


@contextmanager
def naming_a_full_disk(folder: Path, outcome: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFull(folder, outcome) from None
        raise
    except DatabaseUnusable as error:
        if isinstance(error, DatabaseFull) or shutil.disk_usage(folder).free < _NO_ROOM_BYTES:
            raise DiskFull(folder, outcome) from None
        raise


@contextmanager
def drafting(home: Home, parent: Path, outcome: str) -> Iterator[Path]:
    """A new folder, which is deleted unless it has been renamed. After a kill, the next start deletes it."""
    draft = parent / f"{SCRATCH}{new_id()}"
    pointer = home.unfinished / draft.name
    try:
        # Writing elsewhere has to work when the home's own disk is full.
        with suppress(OSError):
            home.unfinished.mkdir(exist_ok=True)
            write_atomically(pointer, os.fsencode(draft.absolute()))
        with naming_a_full_disk(parent, outcome):
            draft.mkdir(0o700)
            yield draft
    finally:
        remove_locked(draft)
        pointer.unlink(missing_ok=True)


def drop_drafts(home: Home) -> None:
    for pointer in home.unfinished.glob(f"{SCRATCH}*"):
        draft = Path(os.fsdecode(pointer.read_bytes()))
        if draft.name == pointer.name:
            remove_locked(draft)
        pointer.unlink()
    for unwritten in home.unfinished.glob(".autoclawd-*.tmp"):
        unwritten.unlink()


def copy_folder(source: Path, target: Path, *, keeps_links: bool = False) -> None:
    """Stops at the first fault and raises it as it is, where `shutil.copytree` would go on and raise its text."""
    target.mkdir(parents=True, exist_ok=True)
    for entry in source.iterdir():
        copy = target / entry.name
        if keeps_links and entry.is_symlink():
            copy.symlink_to(entry.readlink())
        elif entry.is_dir() and entry.name != "__pycache__":
            copy_folder(entry, copy, keeps_links=keeps_links)
        elif entry.is_file():
            shutil.copy2(entry, copy)
