"""The tree of a commit that holds a run's changes alone, without the uncommitted work that its copy began with."""

import os
import stat
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from autoclawd.app.domain.errors import UserError
from autoclawd.app.tasks.edits import Edit, named
from autoclawd.app.tasks.entries import PathEntry, is_file, is_folder
from autoclawd.app.tasks.git import TEXT_BYTES, split
from autoclawd.app.tasks.line_merge import merged_lines
from autoclawd.app.tasks.listing import parents
from autoclawd.app.tasks.spelling import GitSpelling, folded
from autoclawd.app.tasks.user_repository import UserRepository

_PLAIN = "100644"
_EXECUTABLE = "100755"
_LINK = "120000"
_SUBMODULE = "160000"


class Inseparable(UserError):
    """The changes build on lines that the commit does not have."""

    def __init__(self, paths: Iterable[str]) -> None:
        super().__init__(
            f"The change to {named(paths)} builds on work of yours that is not committed, so it cannot be committed "
            "alone. Commit your own work first, or use Apply."
        )


class _Blob(NamedTuple):
    mode: str
    id: str


@dataclass(frozen=True)
class _Merger:
    """Paths are relative to the top of the working tree, which is the repository's `folder`."""

    repository: UserRepository

    def merged(self, edit: Edit, committed: _Blob | None) -> _Blob | None:
        before = self._blob(edit.path, edit.before, is_raw=False, is_kept=False)
        is_raw = False
        # git leaves the line endings of a file that was committed with CRLF, whatever its settings say now.
        if before and committed and edit.before and edit.before.content.id == committed.id != before.id:
            before = _Blob(before.mode, committed.id)
            is_raw = True
        after = self._blob(edit.path, edit.after, is_raw, is_kept=True)
        if committed in (before, after):
            return after
        if not (before and after and committed) or _LINK in (before.mode, after.mode, committed.mode):
            # With core.fileMode off, as on Windows, a working file's mode need not be the committed one.
            if before and committed and before.id == committed.id:
                return after
            raise Inseparable([edit.path])
        mode = committed.mode if before.mode == after.mode else after.mode
        if committed.id in (before.id, after.id):
            return _Blob(mode, after.id)
        if before.id == after.id:
            return _Blob(mode, committed.id)
        if any(side and side.content.size > TEXT_BYTES for side in (edit.before, edit.after)):
            raise Inseparable([edit.path])
        self._blob(edit.path, edit.before, is_raw, is_kept=True)
        sides = (self.repository.git("cat-file", "blob", each.id) for each in (before, committed, after))
        if (text := merged_lines(*sides)) is None:
            raise Inseparable([edit.path])
        return _Blob(mode, self.repository.git("hash-object", "-w", "--stdin", given=text).decode().strip())

    def _blob(self, path: str, entry: PathEntry | None, is_raw: bool, *, is_kept: bool) -> _Blob | None:
        """As `git add` would store it: with the project's line endings, and through LFS or any other filter."""
        if entry is None or is_folder(entry):
            return None
        mode = _EXECUTABLE if entry.is_executable else _PLAIN
        if entry.kind == stat.S_IFLNK:
            mode = _LINK
        filters = f"--path={path}" if is_file(entry) and not is_raw else "--no-filters"
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "content")
            with copy.open("wb") as file:
                entry.content.write_to(file)
            id = self.repository.git("hash-object", filters, *["-w"] * is_kept, "--", str(copy))
        return _Blob(mode, id.decode().strip())


def tree_with(edits: Sequence[Edit], repository: UserRepository, parent: str) -> str:
    """The id of the parent's tree with these edits, whose paths are relative to the repository's `folder`."""
    prefix = repository.ask("rev-parse", "--show-prefix")
    top = replace(repository, folder=Path(repository.ask("rev-parse", "--show-toplevel")))
    blobs = _blobs(top, parent)
    merger = _Merger(top)
    changed: dict[str, _Blob | None] = {}
    stuck = []
    for edit, path in zip(edits, _paths_in_git(edits, prefix, top, blobs), strict=True):
        if inside := [each for each in parents(path) if each in blobs and blobs[each].mode == _SUBMODULE]:
            raise UserError(
                f"{named([edit.path])} is in the submodule {named(inside)}. Use Apply, and commit it there."
            )
        if edit.after is None and path not in blobs:
            continue
        try:
            changed[path] = merger.merged(replace(edit, path=path), blobs.get(path))
        except Inseparable:
            stuck.append(edit.path)
    # git would drop a file that stands where a folder is to go, and the other way round.
    files = {path for path, blob in (blobs | changed).items() if blob}
    folders = {folder for path in files for folder in parents(path)}
    if stuck := stuck or [path.removeprefix(prefix) for path in files & folders]:
        raise Inseparable(stuck)
    return _written(top, parent, changed)


def _paths_in_git(edits: Sequence[Edit], prefix: str, top: UserRepository, committed: Iterable[str]) -> list[str]:
    """Edits have the disk's case. A file that the run renamed to another case keeps the one that it was given."""
    paths = [prefix + edit.path for edit in edits]
    if top.ask("config", "--type=bool", "core.ignoreCase") != "true":
        return paths
    in_git = GitSpelling(committed)
    removed = {folded(edit.path) for edit in edits if edit.after is None}
    return [
        path if edit.after and folded(edit.path) in removed else in_git.of(path)
        for edit, path in zip(edits, paths, strict=True)
    ]


def _blobs(repository: UserRepository, commit: str) -> dict[str, _Blob]:
    lines = (line.split("\t", 1) for line in split(repository.git("ls-tree", "-r", "-z", commit)))
    return {path: _Blob(mode, id) for facts, path in lines for mode, _, id in [facts.split()]}


def _written(repository: UserRepository, parent: str, changed: dict[str, _Blob | None]) -> str:
    removal = _Blob("0", "0" * len(parent))
    lines = [f"{mode} {id}\t{path}\0" for path, blob in changed.items() for mode, id in [blob or removal]]
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "index")
        repository.git("read-tree", parent, index=index)
        repository.git("update-index", "-z", "--index-info", given=os.fsencode("".join(sorted(lines))), index=index)
        return repository.git("write-tree", index=index).decode().strip()
