"""While a task rests, its copy does without the files that the baseline can give back."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from autoclawd.app.tasks.baseline import Baseline
from autoclawd.app.tasks.disk_space import BLOCK_BYTES, require_room
from autoclawd.app.tasks.path_lists import read_paths, write_paths


class Shelf:
    """Takes a copy's unchanged files away, and puts them back. `present` lists the files that the copy has."""

    def __init__(self, folder: Path, copy: Path, baseline: Baseline, present: Callable[[], list[str]]) -> None:
        self._runs = folder.parent
        self._list = folder / "shelved.json"
        self._copy = copy
        self._baseline = baseline
        self._present = present

    def shelve(self) -> None:
        if self._list.exists():
            return
        unchanged = self._baseline.unchanged(self._present(), self._copy)
        self._baseline.sync()
        write_paths(self._list, unchanged)
        for path in unchanged:
            # A file in a folder that the run has locked simply stays.
            with suppress(PermissionError):
                os.unlink(f"{self._copy}/{path}")  # noqa: PTH108

    def unshelve(self) -> None:
        if not self._list.exists():
            return
        # Some are there if a crash cut the shelving short, or an earlier try at this.
        shelved = set(read_paths(self._list))
        there = shelved.intersection(self._present())
        whole = self._baseline.unchanged(there, self._copy)
        missing = shelved - whole
        sizes = self._baseline.sizes()
        require_room(self._runs, sum(sizes[path] + BLOCK_BYTES for path in missing), "A copy of the project")
        for path in there - whole:
            (self._copy / path).unlink()
        self._baseline.restore(missing, self._copy)
        self._list.unlink()

    def forget(self) -> None:
        self._list.unlink(missing_ok=True)
