"""The files of a project that may be indexed, and their text. No secret file and no link is among them."""

import os
import re
import stat
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from autoclawd.app.domain.secret_files import HEAD_BYTES, has_secret_name, is_secret_file
from autoclawd.app.tasks.git import git
from autoclawd.app.tasks.listing import project_files

_PASSAGE_CHARACTERS = 2_000
# A file whose lines are longer than this on average was written by a program.
_LONGEST_LINES = 500
_NOT_WRITTEN_HERE = re.compile(
    r"(?:^|/)(?:vendor|third[_-]?party|node_modules|Pods)/|[.-]lock(?:\.\w+)?$|\.min\.\w+$"
    r"|\.(?:sum|map|svg|po|mo|png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|otf|eot|zip|gz|jar|mp[34])$",
    re.IGNORECASE,
)


class ProjectFile(NamedTuple):
    """`path` is relative to the project."""

    path: str
    size: int
    modified_at: float


def listed_files(folder: Path) -> list[ProjectFile]:
    with tempfile.TemporaryDirectory() as scratch:
        git("init", "--quiet", "--bare", "--template=", cwd=Path(scratch))
        paths = project_files(folder, Path(scratch))
    files = []
    for path in paths:
        if has_secret_name(path) or _NOT_WRITTEN_HERE.search(path):
            continue
        try:
            status = os.lstat(f"{folder}/{path}")
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode) and not _is_in_the_cloud(status):
            files.append(ProjectFile(path, status.st_size, status.st_mtime))
    return files


def text_of(folder: Path, file: ProjectFile, most_bytes: int = HEAD_BYTES) -> str:
    """The beginning of a file. It is empty for a secret, for what is not text, and for what cannot be read."""
    try:
        with open(folder / file.path, "rb", opener=_open_plain_file) as opened:
            head = opened.read(HEAD_BYTES) or b""
    except OSError:
        return ""
    if b"\0" in head or len(head) > _LONGEST_LINES * (head.count(b"\n") + 4) or is_secret_file(file.path, head):
        return ""
    return head[:most_bytes].decode(errors="replace")


def passages(text: str) -> Iterator[str]:
    """Counting by passage lets a project of one long file say as much as one of many short files."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PASSAGE_CHARACTERS) + 1 or len(text)
        yield text[start:end]
        start = end


def evenly(files: Sequence[ProjectFile], most: int) -> Sequence[ProjectFile]:
    return files if len(files) <= most else [files[n * len(files) // most] for n in range(most)]


def _open_plain_file(path: str, flags: int) -> int:
    # The file may have become a link or a pipe since it was listed.
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))


def _is_in_the_cloud(status: os.stat_result) -> bool:
    """To read a file that iCloud or OneDrive has taken off the disk is to download it."""
    dataless = 0x40000000
    recall_on_data_access = 0x400000
    return bool(
        getattr(status, "st_flags", 0) & dataless or getattr(status, "st_file_attributes", 0) & recall_on_data_access
    )
