"""What is at a path, as a value. A file's bytes stay on disk, and are read a piece at a time."""

import hashlib
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.file_attributes import Attributes, read_attributes
from autoclawd.app.tasks.spelling import composed

PIECE_BYTES = 1 << 20
# Windows has no such bit. Python makes one up there for names such as .bat and .exe, and git does not.
HAS_EXECUTABLE_BIT = sys.platform != "win32"


@dataclass(frozen=True)
class FileContent:
    """Bytes that are known by git's id for them, so that comparing two reads neither."""

    id: str
    size: int
    pieces: Callable[[], Iterable[bytes]] = field(compare=False)

    @classmethod
    def of(cls, data: bytes) -> "FileContent":
        return cls(_id_of(len(data), [data]), len(data), lambda: [data])

    @classmethod
    def in_file(cls, file: Path) -> "FileContent":
        size = file.stat().st_size
        return cls(_id_of(size, pieces_of(file)), size, partial(pieces_of, file))

    def read(self) -> bytes:
        return b"".join(self.pieces())

    def write_to(self, file: IO[bytes]) -> None:
        """Raises if the bytes are no longer those that the id stands for."""

        def written() -> Iterator[bytes]:
            for piece in self.pieces():
                file.write(piece)
                yield piece

        if _id_of(self.size, written()) != self.id:
            raise UserError("A file changed while it was being read, or its saved copy is damaged. Try again.")


@dataclass(frozen=True)
class PathEntry:
    """A file, a folder or a link, whose `content` is its target. `mode` is as in `stat`.

    Only what was read from a project has `attributes`.
    """

    mode: int
    content: FileContent = field(default_factory=lambda: FileContent.of(b""))
    attributes: Attributes | None = field(default=None, compare=False)

    @classmethod
    def folder(cls) -> "PathEntry":
        return cls(stat.S_IFDIR | 0o755)

    @property
    def kind(self) -> int:
        return stat.S_IFMT(self.mode)

    @property
    def is_executable(self) -> bool:
        return HAS_EXECUTABLE_BIT and self.kind == stat.S_IFREG and bool(self.mode & stat.S_IXUSR)


def is_folder(entry: PathEntry | None) -> bool:
    return entry is not None and entry.kind == stat.S_IFDIR


def is_file(entry: PathEntry | None) -> bool:
    return entry is not None and entry.kind == stat.S_IFREG


def are_alike(one: PathEntry | None, other: PathEntry | None) -> bool:
    """The same, as far as git would record."""
    if one is None or other is None:
        return one is other
    return (one.kind, one.is_executable, one.content) == (other.kind, other.is_executable, other.content)


def have_same_bytes(one: PathEntry | None, other: PathEntry | None) -> bool:
    """Whatever their modes. On exFAT and many network drives every file is executable, however it was written."""
    if one is None or other is None:
        return one is other
    return (one.kind, one.content) == (other.kind, other.content)


def locate(folder: Path, path: str) -> Path | None:
    """Exactly this path: nothing if the way leads through a link, or the name differs in case."""
    place = folder
    for name in path.split("/"):
        if (place != folder and place.is_symlink()) or not os.path.lexists(place / name):
            return None
        if os.path.lexists(place / name.swapcase()) and not _is_listed(name, place):
            return None
        place /= name
    return place


def read_entry(folder: Path, path: str) -> PathEntry | None:
    if (place := locate(folder, path)) is None:
        return None
    mode = place.lstat().st_mode
    if stat.S_ISREG(mode):
        content = FileContent.in_file(place)
    else:
        # Path.readlink would tidy the target.
        content = FileContent.of(os.fsencode(os.readlink(place)) if stat.S_ISLNK(mode) else b"")  # noqa: PTH115
    return PathEntry(mode, content, read_attributes(place))


def write_entries(entries: Mapping[str, PathEntry], folder: Path) -> None:
    """Files and links, into a folder of our own."""
    for path, entry in entries.items():
        place = folder / path
        place.parent.mkdir(parents=True, exist_ok=True)
        if entry.kind == stat.S_IFLNK:
            place.symlink_to(os.fsdecode(entry.content.read()))
            continue
        with place.open("wb") as file:
            entry.content.write_to(file)
        if entry.is_executable:
            mode = place.stat().st_mode
            place.chmod(mode | (mode & 0o444) >> 2)


def pieces_of(file: Path) -> Iterator[bytes]:
    with file.open("rb") as opened:
        yield from iter(partial(opened.read, PIECE_BYTES), b"")


def _is_listed(name: str, folder: Path) -> bool:
    names = os.listdir(folder)  # noqa: PTH208
    return name in names or composed(name) in map(composed, names)


def _id_of(size: int, pieces: Iterable[bytes]) -> str:
    digest = hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()
