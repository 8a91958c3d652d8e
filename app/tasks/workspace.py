"""A run's folder: its copy of the project, and snapshots of that copy which the run cannot reach.

The copy is whole while something works in it. It is shelved while its task rests, and released once that is closed.
"""

import json
import os
import tempfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.storage.home import remove, remove_locked, write_atomically
from autoclawd.app.tasks.baseline import Baseline, make_folders
from autoclawd.app.tasks.dependencies import dependency_folders, lend
from autoclawd.app.tasks.entries import Entry, is_folder, locate, write_entries
from autoclawd.app.tasks.git import git, joined, printable, split
from autoclawd.app.tasks.held_back import secrets_of
from autoclawd.app.tasks.listing import files_under, folders_of, is_over_limit, listing_of, parents, size_limit
from autoclawd.app.tasks.room import BLOCK_BYTES, is_nearly_full, require_room
from autoclawd.app.tasks.snapshots import Snapshots


class TooLarge(UserError):
    """A run's result is past the limits."""


class Workspace:
    """`applied` is the record of the last Apply, and `applying` that of one whose status is not stored yet."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.copy = folder / "copy"
        self.agent_state = folder / "claude"
        self.skills = folder / "skills"
        self.caches = folder / "caches"
        self.applied, self.applying = folder / "applied.json", folder / "applying.json"
        self.snapshots = Snapshots(folder / "snapshots")
        self._baseline = Baseline(folder)
        self._rules = folder / "ignore-rules"
        self._lent = folder / "lent.json"
        self._held_back, self._lent_secrets = folder / "held-back.json", folder / "lent-secrets.json"
        self._shelved, self._released, self._opened = folder / "shelved.json", folder / "released", folder / "opened"

    def create(self, project: Path | None, *, lends_dependencies: bool = False) -> None:
        """Copy the project with no .git: a copied one would let a run move the user's branches.

        Only a sandbox keeps lent dependencies from being written to.
        """
        try:
            self.snapshots.create()
            self._fill(project, {}, {}, lends_dependencies)
        except BaseException:
            self.remove()
            raise

    def require(self) -> None:
        if not self._has_copy():
            self.snapshots.require()

    def reopen(self, project: Path | None, *, lends_dependencies: bool = False) -> None:
        """Make the copy whole. A released one is made anew: the project as it is now, with the run's changes."""
        if self._has_copy():
            self._unshelve()
            if project and not self._held_back.exists():
                self._withdraw_secrets(project)
            return
        edits = self.snapshots.edits()
        before = {edit.path: edit.before for edit in edits if edit.before and not is_folder(edit.before)}
        after = {edit.path: edit.after for edit in edits if edit.after and not is_folder(edit.after)}
        if project and not project.is_dir():
            raise UserError(f"The project's folder is missing: {project}. Put it back.")
        self.release()
        try:
            self._fill(project, before, after, lends_dependencies)
        except BaseException:
            self.release()
            raise
        self._released.unlink()

    def lent(self) -> list[str]:
        """The dependency folders whose packages are links into the project, relative to it."""
        return _read_paths(self._lent)

    def file_names(self) -> set[str]:
        """Of the files that the copy began with, without their folders."""
        return {path.rpartition("/")[2] for path in self._baseline.sizes()}

    def held_back(self) -> list[str]:
        """The project's secret files, relative to it."""
        return _read_paths(self._held_back)

    def lend_secrets(self, originals: Mapping[str, Path]) -> None:
        """Link these into the copy, each at its path, and take back any others. None is ever part of the diff."""
        for path in _read_paths(self._lent_secrets):
            if place := locate(self.copy, path):
                remove(place)
        copied = self._baseline.sizes() if originals else {}
        free = [path for path in originals if path not in copied and self._is_free(path)]
        _write_paths(self._lent_secrets, free)
        make_folders(free, self.copy)
        for path in free:
            (self.copy / path).symlink_to(originals[path])

    def capture(self) -> list[str]:
        """Snapshot the whole copy as the run's result. Returns the new files that are left out as ignored."""
        base, present = self._baseline.sizes(), self._present()
        new = joined(f"./{path}" for path in present if path not in base)
        checking = (
            "--git-dir",
            self.snapshots.folder,
            "--work-tree",
            ".",
            "check-ignore",
            "--no-index",
            "-z",
            "--stdin",
        )
        ignored = {path[2:] for path in split(git(*checking, cwd=self._rules, given=new, ok=(0, 1)).stdout)}
        kept = {path: os.lstat(f"{self.copy}/{path}").st_size for path in present if path not in ignored}
        if is_over_limit(len(kept), sum(kept.values())):
            raise TooLarge(f"The run's result is over {size_limit()}. List what it builds in .gitignore, then retry.")
        unchanged = self._baseline.unchanged(kept, self.copy)
        old_files, new_files = base.keys() - unchanged, kept.keys() - unchanged
        size = 2 * sum(base[path] for path in old_files) + sum(kept[path] for path in new_files)
        require_room(self.folder.parent, size, "Keeping the run's changes")
        with tempfile.TemporaryDirectory(dir=self.folder) as before:
            self._baseline.restore(old_files, Path(before))
            self.snapshots.take(old_files, Path(before), new_files, self.copy)
        return sorted(map(printable, ignored))

    @property
    def is_opened(self) -> bool:
        """Whether the user may be working in the copy, which then stays whole."""
        return self._opened.exists()

    def note_opened(self) -> None:
        self._opened.touch()

    def rest(self, *, is_needed: bool) -> None:
        """Keep no more than is needed. Work that is in no snapshot yet is always kept."""
        if not self.copy.exists():
            return
        if self._has_copy() and (is_needed or self._has_uncaptured_work()):
            self._shelve()
        else:
            self.release()

    def free_room(self) -> None:
        """For a run that has filled the disk. Its work goes only if nothing could be stored otherwise."""
        with suppress(OSError):
            self.rest(is_needed=True)
        if is_nearly_full(self.folder.parent):
            self.release()

    def release(self) -> None:
        """Remove the copy and the baseline. The snapshots, the record for Undo and the session stay."""
        if not self.folder.is_dir():
            return
        if self.snapshots.exist():
            self.snapshots.sync()
        # The baseline goes first: without it there is no copy, whatever a crash leaves of the rest.
        self._baseline.remove()
        for folder in (self.copy, self.caches, self._rules, *self.folder.glob("tmp*")):
            remove_locked(folder)
        for file in (self._shelved, self._opened, self._lent, self._lent_secrets):
            file.unlink(missing_ok=True)
        self._released.touch()

    def remove(self) -> None:
        remove_locked(self.folder)

    def _has_copy(self) -> bool:
        return self.copy.is_dir() and self._baseline.exists() and not self._released.exists()

    def _fill(self, project: Path | None, before: dict[str, Entry], after: dict[str, Entry], lends: bool) -> None:
        """Where a run has changed a file already, its own two versions take the place of the project's."""
        self.copy.mkdir()
        self._rules.mkdir()
        listing = listing_of(project := project or self.copy, self.snapshots.folder)
        held_back = secrets_of(project, listing, self.snapshots.folder)
        changed = {*before, *after}
        left_out = {*held_back, *changed, *folders_of(changed)}
        files = [
            path
            for path in listing.sizes
            if path not in left_out and (not changed or changed.isdisjoint(parents(path)))
        ]
        size = sum(2 * listing.sizes[path] + BLOCK_BYTES for path in files)
        size += sum(entry.content.size for entry in (*before.values(), *after.values()))
        require_room(self.folder.parent, size, "A copy of the project")
        # Before the baseline, whose index is what makes this a copy.
        _write_paths(self._held_back, held_back)
        copied = self._baseline.copy(files, project, self.copy, before)
        write_entries(after, self.copy)
        # Frozen now, so that a run cannot hide a file from the diff by editing .gitignore.
        self._baseline.restore([path for path in copied if f"/{path}".endswith("/.gitignore")], self._rules)
        lent = dependency_folders(project, [*copied, *after]) if lends else []
        _write_paths(self._lent, lent)
        for name in lent:
            lend(name, project, self.copy)

    def _present(self) -> list[str]:
        return list(files_under(self.copy, skipped={*self.lent(), *_read_paths(self._lent_secrets)}))

    def _is_free(self, path: str) -> bool:
        """The run may have put a file of its own there, or a link on the way to it."""
        folders = [self.copy / parent for parent in parents(path)]
        is_blocked = any(each.is_symlink() or each.is_file() for each in folders)
        return not (is_blocked or os.path.lexists(self.copy / path))

    def _has_uncaptured_work(self) -> bool:
        if not self.snapshots.exist():
            return True
        taken_at = self.snapshots.taken_at()
        statuses = (os.lstat(f"{self.copy}/{path}") for path in self._present())
        return any(min(status.st_mtime_ns, status.st_ctime_ns) > taken_at for status in statuses)

    def _shelve(self) -> None:
        """Remove the files that the baseline can give back."""
        remove_locked(self.caches)
        if self._shelved.exists():
            return
        unchanged = self._baseline.unchanged(self._present(), self.copy)
        self._baseline.sync()
        _write_paths(self._shelved, unchanged)
        for path in unchanged:
            # A file in a folder that the run has locked simply stays.
            with suppress(PermissionError):
                os.unlink(f"{self.copy}/{path}")  # noqa: PTH108

    def _unshelve(self) -> None:
        if not self._shelved.exists():
            return
        # Some are there if a crash cut the shelving short, or an earlier try at this.
        shelved = set(_read_paths(self._shelved))
        there = shelved.intersection(self._present())
        whole = self._baseline.unchanged(there, self.copy)
        missing, sizes = shelved - whole, self._baseline.sizes()
        require_room(self.folder.parent, sum(sizes[path] + BLOCK_BYTES for path in missing), "A copy of the project")
        for path in there - whole:
            (self.copy / path).unlink()
        self._baseline.restore(missing, self.copy)
        self._shelved.unlink()

    def _withdraw_secrets(self, project: Path) -> None:
        """A copy that version 0.1 made has them. One that the run has changed is in its diff, and stays."""
        held_back = secrets_of(project, listing_of(project, self.snapshots.folder), self.snapshots.folder)
        untouched = self._baseline.unchanged(set(held_back).intersection(self._present()), self.copy)
        # Noted as lent, they are in no diff and are taken out of the copy, even after a crash here.
        _write_paths(self._lent_secrets, {*untouched, *_read_paths(self._lent_secrets)})
        self._baseline.drop(untouched)
        self.lend_secrets({})
        _write_paths(self._held_back, held_back)


def _read_paths(file: Path) -> list[str]:
    return list(json.loads(file.read_bytes())) if file.exists() else []


def _write_paths(file: Path, paths: Collection[str]) -> None:
    write_atomically(file, json.dumps(sorted(paths)).encode())
