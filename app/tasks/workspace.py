"""A run's folder: its copy of the project, and snapshots of that copy which the run cannot reach.

The copy is whole while something works in it. It is shelved while its task rests, and released once that is closed.
"""

import os
import tempfile
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.storage.home import remove_locked, write_atomically
from autoclawd.app.tasks.baseline import Baseline
from autoclawd.app.tasks.disk_space import BLOCK_BYTES, is_nearly_full, require_room
from autoclawd.app.tasks.edits import named
from autoclawd.app.tasks.enclosing import EnclosingRepository
from autoclawd.app.tasks.entries import PathEntry, is_folder, write_entries
from autoclawd.app.tasks.git import printable
from autoclawd.app.tasks.held_back import secrets_of
from autoclawd.app.tasks.ignore_rules import FrozenIgnoreRules
from autoclawd.app.tasks.lent_secrets import LentSecrets
from autoclawd.app.tasks.listing import (
    files_under,
    folders_of,
    ignored_paths,
    is_over_limit,
    listing_of,
    parents,
    size_limit,
)
from autoclawd.app.tasks.loans import LentDependencies
from autoclawd.app.tasks.monorepo import levels_above, surround
from autoclawd.app.tasks.own_repository import OwnRepository, privacy
from autoclawd.app.tasks.path_lists import read_paths, write_paths
from autoclawd.app.tasks.shelf import Shelf
from autoclawd.app.tasks.snapshots import Snapshots
from autoclawd.app.tasks.spelling import clashing, ignores_case


class ProjectTooLarge(UserError):
    """A run's result is past the limits."""


class Workspace:
    """`applied` is the record of the last Apply, and `applying` that of one whose status is not stored yet.

    `top` is the copy itself or, for a package of a monorepo, a stand-in for the repository around it.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.top = folder / "copy"
        self.agent_state = folder / "claude"
        self.skills = folder / "skills"
        self.caches = folder / "caches"
        self.applied = folder / "applied.json"
        self.applying = folder / "applying.json"
        self.snapshots = Snapshots(folder / "snapshots")
        self._baseline = Baseline(folder)
        self._prefix_file = folder / "prefix"
        self._held_back = folder / "held-back.json"
        self._released = folder / "released"
        self._opened = folder / "opened"

    @property
    def copy(self) -> Path:
        return self.top / self._prefix

    @property
    def loans(self) -> LentDependencies:
        return LentDependencies(self.folder, self.top, self._prefix)

    @property
    def repository(self) -> OwnRepository:
        return OwnRepository(self.folder, self.copy)

    @property
    def _rules(self) -> FrozenIgnoreRules:
        return FrozenIgnoreRules(self.folder, self._prefix, self.snapshots.folder)

    @property
    def _shelf(self) -> Shelf:
        return Shelf(self.folder, self.copy, self._baseline, self._present)

    @property
    def _secrets(self) -> LentSecrets:
        return LentSecrets(self.folder, self.copy)

    @cached_property
    def _prefix(self) -> str:
        """It never changes, since Claude Code finds a session by its folder."""
        return os.fsdecode(self._prefix_file.read_bytes()) if self._prefix_file.is_file() else ""

    def create(self, project: Path | None, *, lends_dependencies: bool = False) -> None:
        """The project's .git is not copied: it would let a run move the user's branches, and read their stashes.

        Only a sandbox keeps lent dependencies from being written to.
        """
        try:
            self.snapshots.create()
            enclosing = EnclosingRepository.of(project) if project else None
            self._prefix = enclosing.prefix if enclosing else ""
            if self._prefix:
                write_atomically(self._prefix_file, os.fsencode(self._prefix))
            self._fill(project, enclosing, {}, {}, lends_dependencies)
        except BaseException:
            self.remove()
            raise

    def require(self) -> None:
        if not self._has_copy():
            self.snapshots.require()

    def reopen(self, project: Path | None, *, lends_dependencies: bool = False) -> None:
        """Make the copy whole. A released one is made anew: the project as it is now, with the run's changes."""
        if self._has_copy():
            self._shelf.unshelve()
            if project and not self._held_back.exists():
                self._withdraw_secrets(project)
            if project and not self.repository.unshelve(project):
                self.renew_repository(project)
            return
        edits = self.snapshots.edits()
        before = {edit.path: edit.before for edit in edits if edit.before and not is_folder(edit.before)}
        after = {edit.path: edit.after for edit in edits if edit.after and not is_folder(edit.after)}
        if project and not project.is_dir():
            raise UserError(f"The project's folder is missing: {project}. Put it back.")
        self.release()
        try:
            self._fill(project, EnclosingRepository.of(project) if project else None, before, after, lends_dependencies)
        except BaseException:
            self.release()
            raise
        self._released.unlink()

    def renew_repository(self, project: Path | None) -> None:
        """In the place of the one that the run has had, with whatever settings and hooks it put there."""
        self.repository.remove()
        if not (project and project.is_dir() and (enclosing := EnclosingRepository.of(project))):
            return
        stamps = self._baseline.stamps()
        left_out = [*self.held_back(), *ignored_paths(project, self.snapshots.folder)]
        packed = self.repository.pack(enclosing, privacy(stamps, left_out))
        present = self._present()
        changed = {*stamps, *present} - self._baseline.unchanged(present, self.copy)
        self.repository.create(enclosing, packed, stamps, changed)

    def files(self) -> list[str]:
        """Those that the copy began with."""
        return list(self._baseline.sizes())

    def held_back(self) -> list[str]:
        """The project's secret files, relative to it."""
        return read_paths(self._held_back)

    def lend_secrets(self, originals: Mapping[str, Path]) -> None:
        """Link these into the copy, each at its path, and take back any others. None is ever part of the diff."""
        copied = self._baseline.sizes() if originals else {}
        self._secrets.lend_only({path: original for path, original in originals.items() if path not in copied})

    def capture(self) -> list[str]:
        """Snapshot the whole copy as the run's result. Returns the new files that are left out as ignored."""
        base = self._baseline.sizes()
        present = self._present()
        ignored = self._rules.ignored_among(path for path in present if path not in base)
        kept = {path: os.lstat(f"{self.copy}/{path}").st_size for path in present if path not in ignored}
        if is_over_limit(len(kept), sum(kept.values())):
            raise ProjectTooLarge(
                f"The run's result is over {size_limit()}. List what it builds in .gitignore, then retry."
            )
        unchanged = self._baseline.unchanged(kept, self.copy)
        old_files = base.keys() - unchanged
        new_files = kept.keys() - unchanged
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
        if not self.top.exists():
            return
        if self._has_copy() and (is_needed or self._has_uncaptured_work()):
            remove_locked(self.caches)
            self.repository.history.shelve()
            self._shelf.shelve()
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
        self.repository.history.remove()
        self.loans.forget()
        for folder in (self.top, self.caches, self._rules.folder, *self.folder.glob("tmp*")):
            remove_locked(folder)
        self._shelf.forget()
        self._secrets.forget()
        self._opened.unlink(missing_ok=True)
        self._released.touch()

    def remove(self) -> None:
        remove_locked(self.folder)

    def _has_copy(self) -> bool:
        return self.copy.is_dir() and self._baseline.exists() and not self._released.exists()

    def _fill(
        self,
        project: Path | None,
        enclosing: EnclosingRepository | None,
        before: dict[str, PathEntry],
        after: dict[str, PathEntry],
        lends: bool,
    ) -> None:
        """Where a run has changed a file already, its own two versions take the place of the project's."""
        self.copy.mkdir(parents=True)
        project = project or self.copy
        listing = listing_of(project, self.snapshots.folder)
        ignored = ignored_paths(project, self.snapshots.folder)
        held_back = secrets_of(project, listing, ignored)
        changed = {*before, *after}
        left_out = {*held_back, *changed, *folders_of(changed)}
        files = [
            path
            for path in listing.sizes
            if path not in left_out and (not changed or changed.isdisjoint(parents(path)))
        ]
        _require_distinct(files, self.top)
        size = sum(2 * listing.sizes[path] + BLOCK_BYTES for path in files)
        size += sum(entry.content.size for entry in (*before.values(), *after.values()))
        require_room(self.folder.parent, size, "A copy of the project")
        # Before the baseline, whose index is what makes this a copy.
        write_paths(self._held_back, held_back)
        with ThreadPoolExecutor(1) as beside:
            packing = beside.submit(self.repository.pack, enclosing, privacy({*files, *before}, [*held_back, *ignored]))
            copied = self._baseline.copy(files, project, self.copy, before)
            write_entries(after, self.copy)
            # A copy that an earlier version began, or whose project has moved since, lies at another depth.
            around = enclosing if enclosing and enclosing.prefix == self._prefix else None
            self._rules.freeze(self._baseline, copied, around)
            packages = surround(around, self.top, self.snapshots.folder) if around else []
            if lends:
                places = [*levels_above(around), *(f"{package}/" for package in packages)]
                self.loans.make(project, {*copied, *after}, ignored, places)
        if enclosing:
            self.repository.create(enclosing, packing.result(), self._baseline.stamps(), changed)

    def _present(self) -> list[str]:
        return list(files_under(self.copy, skipped={*self.loans.in_copy(), *self._secrets.paths()}))

    def _has_uncaptured_work(self) -> bool:
        if not self.snapshots.exist():
            return True
        taken_at = self.snapshots.taken_at()
        statuses = (os.lstat(f"{self.copy}/{path}") for path in self._present())
        return any(min(status.st_mtime_ns, status.st_ctime_ns) > taken_at for status in statuses)

    def _withdraw_secrets(self, project: Path) -> None:
        """A copy that version 0.1 made has them. One that the run has changed is in its diff, and stays."""
        listing = listing_of(project, self.snapshots.folder)
        held_back = secrets_of(project, listing, ignored_paths(project, self.snapshots.folder))
        untouched = self._baseline.unchanged(set(held_back).intersection(self._present()), self.copy)
        # Noted as lent, they are in no diff and are taken out of the copy, even after a crash here.
        self._secrets.count_in(untouched)
        self._baseline.drop(untouched)
        self.lend_secrets({})
        write_paths(self._held_back, held_back)


def _require_distinct(files: Collection[str], copy: Path) -> None:
    """One would overwrite the other in the copy, and the diff would then delete it from the project."""
    if ignores_case(copy) and (clashes := clashing([*files, *folders_of(files)])):
        raise UserError(
            f"{named(clashes)} differ only in case, which the disk of AutoClawd's home ignores. "
            "Rename one, or set AUTOCLAWD_HOME to a folder on the project's disk."
        )
