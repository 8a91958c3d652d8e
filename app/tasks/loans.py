"""Which dependency folders a run's copy has been lent, and from where."""

import json
from collections.abc import Collection, Iterable
from pathlib import Path

from autoclawd.app.storage.home import remove_locked, write_atomically
from autoclawd.app.tasks import dependencies
from autoclawd.app.tasks.disk_space import BLOCK_BYTES, require_room
from autoclawd.app.tasks.entries import locate
from autoclawd.app.tasks.listing import folders_of


class LentDependencies:
    """`stand_in` is the top of the copy, which lies at `prefix` within it. Places are relative to that top."""

    def __init__(self, run_folder: Path, stand_in: Path, prefix: str) -> None:
        self._stand_in = stand_in
        self._prefix = f"{prefix}/" if prefix else ""
        # The first names those in the copy itself, and is all that version 0.1 wrote.
        self._in_copy = run_folder / "lent.json"
        self._others = run_folder / "lent-from.json"
        self._copied = run_folder / "dependencies-copied"

    def make(self, project: Path, copied: Collection[str], ignored: Iterable[str], around: Iterable[str]) -> None:
        """`around` are the monorepo's folders in which to look as well, each as the beginning of a path."""
        root = self._root(project)
        folders = {"", *folders_of(copied)}
        names = dependencies.dependency_folders(project, copied)
        others = {place: root / place for place in dependencies.installed_at(root, around)}
        others = {place: original for place, original in others.items() if not (self._stand_in / place).exists()}
        has_environment = any(name in (*names, *folders) for name in dependencies.ENVIRONMENTS)
        if "pyproject.toml" in copied and not has_environment and (found := dependencies.poetry_environment(project)):
            names.append(".venv")
            others[f"{self._prefix}.venv"] = found
        generated = dependencies.generated_files(ignored)
        names += [path for path in generated if path.rpartition("/")[0] in folders and path not in copied]
        write_atomically(self._in_copy, json.dumps(sorted(names)).encode())
        write_atomically(self._others, json.dumps({place: str(path) for place, path in others.items()}).encode())
        for place, original in self.originals(project).items():
            dependencies.lend(original, self._stand_in / place, {root: self._stand_in})

    def in_copy(self) -> list[str]:
        """Relative to the copy."""
        return list(json.loads(self._in_copy.read_bytes())) if self._in_copy.exists() else []

    def originals(self, project: Path) -> dict[str, Path]:
        others = json.loads(self._others.read_bytes()) if self._others.exists() else {}
        own = {self._prefix + name: project / name for name in self.in_copy()}
        return own | {place: Path(original) for place, original in others.items()}

    def copy_packages(self, project: Path, pnpm_store: Path) -> None:
        """Put copies in the place of the links, once. The folders are made anew, since the run has had them."""
        if self._copied.exists():
            return
        folders = {place: original for place, original in self.originals(project).items() if original.is_dir()}
        size = sum(file.lstat().st_size + BLOCK_BYTES for folder in folders.values() for file in folder.rglob("*"))
        require_room(self._stand_in, size, "A copy of the project's dependencies")
        for name, original in folders.items():
            place = locate(self._stand_in, name)
            if place and place.parent.is_dir() and not (place.is_symlink() or place.is_file()):
                remove_locked(place)
                dependencies.lend(original, place, {self._root(project): self._stand_in}, pnpm_store=pnpm_store)
        self._copied.touch()

    def forget(self) -> None:
        for file in (self._in_copy, self._others, self._copied):
            file.unlink(missing_ok=True)

    def _root(self, project: Path) -> Path:
        return project.parents[self._prefix.count("/") - 1] if self._prefix else project
