"""The project's secret files that the owner has let a run use, as links in its copy."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from autoclawd.app.storage.home import remove
from autoclawd.app.tasks.baseline import make_folders
from autoclawd.app.tasks.entries import locate
from autoclawd.app.tasks.listing import parents
from autoclawd.app.tasks.path_lists import read_paths, write_paths


class LentSecrets:
    """Their paths are listed in the run's folder, so that none is ever part of a diff."""

    def __init__(self, run_folder: Path, copy: Path) -> None:
        self._list = run_folder / "lent-secrets.json"
        self._copy = copy

    def paths(self) -> list[str]:
        return read_paths(self._list)

    def lend_only(self, originals: Mapping[str, Path]) -> None:
        for path in self.paths():
            if place := locate(self._copy, path):
                remove(place)
        free = list(filter(self._is_free, originals))
        write_paths(self._list, free)
        make_folders(free, self._copy)
        for path in free:
            (self._copy / path).symlink_to(originals[path])

    def count_in(self, paths: Collection[str]) -> None:
        write_paths(self._list, {*paths, *self.paths()})

    def forget(self) -> None:
        self._list.unlink(missing_ok=True)

    def _is_free(self, path: str) -> bool:
        """The run may have put a file of its own there, or a link on the way to it."""
        folders = [self._copy / parent for parent in parents(path)]
        is_blocked = any(each.is_symlink() or each.is_file() for each in folders)
        return not (is_blocked or os.path.lexists(self._copy / path))
