"""A throwaway copy for a project's check, so that nothing which the check writes can reach the diff.

It takes the place of the run's copy for a while, because the environments and caches there know that path.
"""

import os
import shutil
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from autoclawd.app.storage.home import remove_locked
from autoclawd.app.tasks.disk_space import require_room
from autoclawd.app.tasks.entries import is_folder, locate, write_entries
from autoclawd.app.tasks.listing import folders_of
from autoclawd.app.tasks.workspace import Workspace

_ASIDE = "copy-set-aside"
_INSTALLED = {"node_modules", ".venv", "venv", "env", "vendor", ".yarn"}


@contextmanager
def trial_copy(workspace: Workspace, ignored: Collection[str], *, is_untouched: bool) -> Iterator[None]:
    """Of the run's `ignored` files it has only installed packages, so the verdict rests on what Apply would write."""
    aside = workspace.folder / _ASIDE
    top = workspace.top
    # A package of a monorepo lies deeper.
    inner = workspace.copy.relative_to(top)
    top.rename(aside)
    try:
        _clone(aside, top, {(inner / path).as_posix() for path in ignored})
        if is_untouched:
            _take_out_diff(workspace)
        yield
    finally:
        _put_back(workspace)


def _put_back(workspace: Workspace) -> None:
    remove_locked(workspace.top)
    (workspace.folder / _ASIDE).rename(workspace.top)


def put_all_back(runs_folder: Path) -> None:
    """After a crash during a check."""
    for aside in runs_folder.glob(f"*/{_ASIDE}"):
        _put_back(Workspace(aside.parent))


def _clone(source: Path, target: Path, ignored: set[str]) -> None:
    folders = [""]
    links = []
    shared = []
    own = {}
    for folder in folders:
        with os.scandir(source / folder) as entries:
            for entry in entries:
                path = folder + entry.name
                is_installed = path in ignored and not _INSTALLED.isdisjoint(path.split("/"))
                if entry.is_dir(follow_symlinks=False):
                    folders.append(f"{path}/")
                elif path in ignored and not is_installed:
                    continue
                elif entry.is_symlink():
                    links.append(path)
                elif entry.is_file() and (is_installed or path.startswith(".git/objects/")):
                    shared.append(path)
                elif entry.is_file():
                    own[path] = entry.stat().st_size
    require_room(target.parent, sum(own.values()), "A copy for the check")
    emptied = folders_of(ignored) - folders_of([*links, *shared, *own])
    for folder in folders:
        if folder.rstrip("/") not in emptied:
            (target / folder).mkdir(parents=True)
    for path in links:
        (target / path).symlink_to(os.readlink(source / path))  # noqa: PTH115
    for path in shared:
        _share(source / path, target / path)
    for path in own:
        # With a new time of change, so that no build cache takes one version of a file for the other.
        shutil.copy(source / path, target / path)


def _share(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


def _take_out_diff(workspace: Workspace) -> None:
    edits = workspace.snapshots.edits()
    for edit in edits:
        place = locate(workspace.copy, edit.path)
        if place is None:
            continue
        if not stat.S_ISDIR(place.lstat().st_mode):
            place.unlink()
        elif edit.before and not is_folder(edit.before):
            remove_locked(place)
    for edit in sorted(edits, key=lambda each: each.path, reverse=True):
        place = locate(workspace.copy, edit.path)
        if place and edit.before is None and not any(place.iterdir()):
            place.rmdir()
    before = {edit.path: edit.before for edit in edits if edit.before and not is_folder(edit.before)}
    write_entries(before, workspace.copy)
