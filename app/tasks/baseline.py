"""The bytes that a run's copy began with, end to end in one file.

Hashing a whole project into git takes ten times as long as copying it, so git is shown only the files that changed.
"""

# pathlib would double the time of a copy.
# ruff: noqa: PTH101, PTH102, PTH115, PTH123, PTH211

import errno
import json
import os
import stat
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from autoclawd.app.storage.home import sync_to_disk, write_atomically
from autoclawd.app.tasks.entries import PIECE_BYTES, PathEntry
from autoclawd.app.tasks.listing import folders_of

_TELLING_BITS = 0o170000 | stat.S_IXUSR  # what git records: the kind of file, and whether it is a program


class Stamp(NamedTuple):
    """How a file stood when it was copied."""

    mode: int
    size: int
    changed_ns: int = 0


class Baseline:
    """Its index gives each path's mode, place and size, and then its time of change, which version 0.1 left out."""

    def __init__(self, folder: Path) -> None:
        self._contents = folder / "baseline"
        self._index = folder / "baseline.json"

    def exists(self) -> bool:
        return self._index.exists()

    def remove(self) -> None:
        self._index.unlink(missing_ok=True)
        self._contents.unlink(missing_ok=True)

    def copy(self, files: Collection[str], source: Path, target: Path, others: Mapping[str, PathEntry]) -> list[str]:
        """Copy files and links, and remember them and `others`. Returns the paths of all that were still there."""
        make_folders(files, target)
        index = {}
        start = 0
        with self._contents.open("wb", buffering=PIECE_BYTES) as kept:
            for path in files:
                try:
                    status, size = _copy(f"{source}/{path}", f"{target}/{path}", kept)
                except FileNotFoundError:
                    continue  # an editor's temporary file, gone since it was listed
                index[path] = [status.st_mode, start, size, status.st_mtime_ns]
                start += size
            for path, entry in others.items():
                entry.content.write_to(kept)
                index[path] = [entry.mode, start, entry.content.size]
                start += entry.content.size
        write_atomically(self._index, json.dumps(index).encode())
        return list(index)

    def sizes(self) -> dict[str, int]:
        return {path: place[2] for path, place in self._places().items()}

    def stamps(self) -> dict[str, Stamp]:
        return {path: Stamp(place[0], *place[2:]) for path, place in self._places().items()}

    def unchanged(self, files: Iterable[str], folder: Path) -> set[str]:
        """Bytes are compared, since a run can set a file's times to whatever it likes."""
        places = self._places()
        with self._contents.open("rb") as kept:
            return {path for path in files if path in places and _is_same(f"{folder}/{path}", kept, *places[path][:3])}

    def restore(self, files: Collection[str], folder: Path) -> None:
        places = self._places()
        make_folders(files, folder)
        with self._contents.open("rb") as kept:
            for path in sorted(files):
                mode, start, size, *changed = places[path]
                place = f"{folder}/{path}"
                if stat.S_ISLNK(mode):
                    os.symlink(os.fsdecode(b"".join(_pieces(kept, start, size))), place)
                    continue
                with open(place, "xb") as file:
                    file.writelines(_pieces(kept, start, size))
                os.chmod(place, stat.S_IMODE(mode))
                if changed:
                    os.utime(place, ns=(changed[0], changed[0]))

    def sync(self) -> None:
        """Before it becomes the only holder of any bytes."""
        with self._contents.open("ab") as kept:
            sync_to_disk(kept.fileno())

    def drop(self, files: Container[str]) -> None:
        """As if these had never been copied."""
        index = self._places()
        with self._contents.open("r+b") as kept:
            for _, start, size, *_ in [index.pop(path) for path in list(index) if path in files]:
                kept.seek(start)
                kept.writelines(bytes(min(PIECE_BYTES, size - done)) for done in range(0, size, PIECE_BYTES))
        write_atomically(self._index, json.dumps(index).encode())

    def _places(self) -> dict[str, list[int]]:
        return dict(json.loads(self._index.read_bytes()))


def make_folders(files: Iterable[str], target: Path) -> None:
    for folder in sorted(folders_of(files)):
        with suppress(FileExistsError):
            os.mkdir(f"{target}/{folder}")


def _copy(source: str, target: str, kept: IO[bytes]) -> tuple[os.stat_result, int]:
    status = os.lstat(source)
    size = 0
    if stat.S_ISLNK(status.st_mode):
        link = os.readlink(source)
        os.symlink(link, target)
        return status, kept.write(os.fsencode(link))
    with (
        open(source, "rb", buffering=0) as original,
        open(
            target, "wb", buffering=0, opener=lambda path, flags: os.open(path, flags, status.st_mode & 0o777)
        ) as copy,
    ):
        while size < status.st_size and (piece := original.read(min(status.st_size - size, PIECE_BYTES))):
            if copy.write(piece) < len(piece):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), target)
            size += kept.write(piece)
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
    return status, size


def _is_same(path: str, kept: IO[bytes], mode: int, start: int, size: int) -> bool:
    status = os.lstat(path)
    if (status.st_mode ^ mode) & _TELLING_BITS or status.st_size != size or stat.S_ISLNK(mode):
        return False
    with open(path, "rb") as file:
        return all(file.read(len(piece)) == piece for piece in _pieces(kept, start, size))


def _pieces(kept: IO[bytes], start: int, size: int) -> Iterator[bytes]:
    kept.seek(start)
    for done in range(0, size, PIECE_BYTES):
        yield kept.read(min(PIECE_BYTES, size - done))
