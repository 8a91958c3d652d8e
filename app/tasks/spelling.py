"""One file can have several names: the disks of macOS and Windows ignore case, and git's index does not."""

import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    """The same for all names that such a disk takes for one."""
    return composed(name).casefold()


def ignores_case(folder: Path) -> bool:
    """Of the disk that holds a folder of our own, whose name has letters."""
    return folder.with_name(folder.name.swapcase()).exists()


def clashing(paths: Iterable[str]) -> set[str]:
    """Those that a disk which ignores case cannot hold side by side."""
    first: dict[str, str] = {}
    return {each for path in paths if (other := first.setdefault(folded(path), path)) != path for each in (other, path)}


class DiskSpelling:
    """Gives a path that exists as its folders list it. Each folder is listed once."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._names: dict[str, set[str]] = {}
        self._folders = {"": ""}

    def of(self, path: str) -> str:
        parent, _, name = path.rpartition("/")
        if parent not in self._folders:
            self._folders[parent] = self.of(parent) + "/"
        folder = self._folders[parent]
        if folder not in self._names:
            self._names[folder] = self._listed(folder)
        names = self._names[folder]
        if name in names or composed(name) in names:
            return folder + name
        return folder + next((each for each in names if folded(each) == folded(name)), name)

    def _listed(self, folder: str) -> set[str]:
        try:
            # Composed, as git on macOS gives them.
            return set(map(composed, os.listdir(f"{self._root}/{folder}")))  # noqa: PTH208
        except OSError:
            return set()


class GitSpelling:
    """Gives a path as a commit has it. A new file takes the spelling of its folders, as it does with `git add`."""

    def __init__(self, committed: Iterable[str]) -> None:
        self._exact = set(committed)
        self._known: dict[str, str] = {}
        for path in sorted(self._exact):
            while path and folded(path) not in self._known:
                self._known[folded(path)] = path
                path = path.rpartition("/")[0]

    def of(self, path: str) -> str:
        if path in self._exact:
            return path
        if known := self._known.get(folded(path)):
            return known
        parent, _, name = path.rpartition("/")
        return f"{self.of(parent)}/{name}" if parent else name
