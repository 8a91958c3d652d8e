"""The files of a watched folder, and the marks by which one is known again."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import WATCHED_FILES

# A mark of this kind lasts only while a file has the name.
NAME_MARK = "name:"
# Browsers, editors and copying programs give a file one of these names until it is whole.
_UNFINISHED = (
    ".part",
    ".partial",
    ".crdownload",
    ".download",
    ".opdownload",
    ".filepart",
    ".tmp",
    ".temp",
    ".swp",
    "~",
)


@dataclass(frozen=True)
class WatchedFile:
    """A file as it was at one look. It is equal to an earlier one only if nothing was written in between."""

    path: Path
    size: int
    modified_ns: int
    inode: int

    @property
    def name_mark(self) -> str:
        return NAME_MARK + short_hash(os.fsencode(self.path.name))

    @property
    def file_mark(self) -> str:
        """Renaming the file keeps this."""
        return f"file:{self.inode}-{self.size}-{self.modified_ns}"

    def content_mark(self) -> str:
        with self.path.open("rb") as file:
            return f"content:{hashlib.file_digest(file, 'sha256').hexdigest()[:32]}"


def short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def files_in(folder: Path, pattern: str) -> list[WatchedFile]:
    """Oldest first. Links are left out, since one could lead to any file of the owner's."""
    try:
        with os.scandir(folder) as listing:
            entries = list(listing)
    except OSError as error:
        raise UserError(f"The folder {folder} cannot be read: {error.strerror}. Check that it is there.") from None
    if len(entries) > WATCHED_FILES:
        raise UserError(f"The folder {folder} is over the limit of {WATCHED_FILES:,} files. Move some out of it.")
    found = []
    for entry in entries:
        name = entry.name.lower()
        if name.startswith((".", "~$")) or name.endswith(_UNFINISHED) or not fnmatch(name, pattern.lower()):
            continue
        with suppress(FileNotFoundError):
            if entry.is_file(follow_symlinks=False):
                status = entry.stat(follow_symlinks=False)
                found.append(WatchedFile(Path(entry), status.st_size, status.st_mtime_ns, entry.inode()))
    return sorted(found, key=lambda each: (each.modified_ns, each.path))
