"""Where in the user's repository an applied change is. The repository is only ever read."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from autoclawd.app.domain.commits import CommitBase
from autoclawd.app.tasks.edits import Edit, EditPresence, presence
from autoclawd.app.tasks.entries import FileContent, PathEntry, are_alike, is_folder
from autoclawd.app.tasks.git import git, split

_MOST_FILES = 50
_MOST_BRANCHES = 50


@dataclass(frozen=True)
class Checkout:
    """What a folder had checked out at the time `at`. A detached one has no branch, and one without git has neither."""

    branch: str | None
    commit: str | None
    at: float

    @classmethod
    def of(cls, folder: Path) -> "Checkout":
        branch = _ask(folder, "symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")
        return cls(branch or None, _ask(folder, "rev-parse", "--quiet", "--verify", "HEAD") or None, time.time())

    @property
    def name(self) -> str:
        return f"the branch {self.branch!r}" if self.branch else f"the commit {(self.commit or '')[:8]}"

    def as_start(self) -> CommitBase | None:
        return CommitBase(branch=self.branch, commit=self.commit) if self.commit else None

    def is_elsewhere_than(self, other: "Checkout") -> bool:
        is_known = all(each.branch or each.commit for each in (self, other))
        return is_known and self.name != other.name


def other_holders(edits: Sequence[Edit], folder: Path, applied: Checkout, current: Checkout) -> Iterator[str]:
    """In words, the other branches and the stashes that have taken in any of these edits since they were applied."""
    if not (edits and current.commit):
        return
    start = _entries(folder, applied.commit or current.commit, edits)
    listing = ("for-each-ref", "--sort=-committerdate", "--format=%(committerdate:unix) %(refname:lstrip=2)")
    descendants = _ask(folder, *listing, "--contains", applied.commit, "refs/heads") if applied.commit else ""
    branches = [
        name
        for line in _ask(folder, *listing, "refs/heads").splitlines()
        for committed, _, name in [line.partition(" ")]
        if name == applied.branch or int(committed) >= int(applied.at) or line in descendants.splitlines()
    ]
    for name in sorted(branches, key=lambda name: name != applied.branch)[:_MOST_BRANCHES]:
        if name != current.branch and _has_any(edits, _entries(folder, f"refs/heads/{name}", edits), start):
            yield f"on the branch {name!r}"
    for line in _ask(folder, "log", "--walk-reflogs", "--format=%ct %H %gd", "refs/stash", "--").splitlines():
        made, commit, name = line.split()
        if int(made) >= int(applied.at):
            # A stash keeps untracked files in its third parent.
            stashed = _entries(folder, commit, edits) | _entries(folder, f"{commit}^3", edits)
            if _has_any(edits, stashed, _entries(folder, f"{commit}^1", edits)):
                yield f"in {name}"


def is_committed(edits: Sequence[Edit], folder: Path, applied: Checkout, current: Checkout) -> bool:
    if not current.commit or current.commit == applied.commit:
        return False
    start = _entries(folder, applied.commit, edits) if applied.commit else {}
    return _has_any(edits, _entries(folder, current.commit, edits), start)


def _has_any(edits: Sequence[Edit], found: dict[str, PathEntry], start: dict[str, PathEntry]) -> bool:
    """In doubt it has, since git may store other bytes than the working file's, as with line endings."""
    return any(
        presence(edit, found.get(edit.path)) is not EditPresence.ABSENT
        for edit in _of_files(edits)
        if not are_alike(found.get(edit.path), start.get(edit.path))
    )


def _of_files(edits: Sequence[Edit]) -> list[Edit]:
    return [edit for edit in edits if not (is_folder(edit.before) or is_folder(edit.after))][:_MOST_FILES]


def _entries(folder: Path, commit: str, edits: Sequence[Edit]) -> dict[str, PathEntry]:
    paths = [edit.path for edit in _of_files(edits)]
    listing = git(
        "--literal-pathspecs", "ls-tree", "-z", "-l", commit, "--", *paths, cwd=folder, ok=(0, 128), as_user=True
    )
    entries = {}
    for line in split(listing.stdout):
        facts, _, path = line.partition("\t")
        mode, kind, id, size = facts.split()
        if kind == "blob" and size.isdigit():
            entries[path] = PathEntry(int(mode, 8), FileContent(id, int(size), partial(_blob, folder, id)))
    return entries


def _blob(folder: Path, id: str) -> list[bytes]:
    return [git("cat-file", "blob", id, cwd=folder, as_user=True).stdout]


def _ask(folder: Path, *arguments: str) -> str:
    """Nothing, where there is no repository or no such thing in it."""
    answer = git("-c", "log.showSignature=false", *arguments, cwd=folder, ok=range(256), as_user=True)
    return "" if answer.returncode else answer.stdout.decode(errors="replace").strip()
