"""Which files of a project belong in a run's copy: all that git does not ignore, saved or not."""

import os
import stat
import tempfile
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.domain import limits
from autoclawd.app.domain.errors import UserError
from autoclawd.app.tasks.git import git, split
from autoclawd.app.tasks.spelling import DiskSpelling

# Left out even where no .gitignore says so, unless the project tracks them.
ALWAYS_IGNORED = (
    *(".env", ".env.local", ".env.*.local", ".DS_Store", ".venv/", "node_modules/"),
    *("__pycache__/", ".pytest_cache/", ".mypy_cache/", ".ruff_cache/"),
    # Half of a write, which Claude Code leaves behind when it stops at a cap.
    f"*.tmp.[0-9]*.{'[0-9a-f]' * 12}",
)


def is_over_limit(files: int, size: int) -> bool:
    return files > limits.PROJECT_FILES or size > limits.PROJECT_BYTES


def size_limit() -> str:
    return f"the limit of {limits.PROJECT_FILES:,} files or {limits.PROJECT_BYTES // 10**9} GB"


@dataclass(frozen=True)
class FileListing:
    """Paths of files and links, relative to the project. `sizes` has those that belong in a copy, in their order."""

    sizes: dict[str, int]
    untracked: frozenset[str]


def check_size(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        git("init", "--quiet", "--bare", "--template=", cwd=Path(scratch))
        project_files(folder, Path(scratch))


def project_files(folder: Path, empty_repository: Path) -> list[str]:
    return list(listing_of(folder, empty_repository).sizes)


def listing_of(folder: Path, empty_repository: Path) -> FileListing:
    """Paths are in the disk's case, which may not be the index's. A project past the limits is refused."""
    sizes: dict[str, int] = {}
    untracked = set()
    size = 0
    on_disk = DiskSpelling(folder)
    for path, is_tracked in _listed(folder, empty_repository):
        try:
            status = os.lstat(f"{folder}/{path}")
        except (FileNotFoundError, NotADirectoryError):
            continue
        if stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
            path = on_disk.of(path)
            sizes[path] = status.st_size
            size += status.st_size
            if not is_tracked:
                untracked.add(path)
        if is_over_limit(len(sizes), size):
            raise UserError(
                f"{folder} is over {size_limit()}. "
                "Add a subfolder as the project, or list what is large in its .gitignore."
            )
    # git still lists a tracked file whose folder has since become a link, which would lead out of the project.
    links = {parent for parent in folders_of(sizes) if (folder / parent).is_symlink()}
    kept = {path: sizes[path] for path in sorted(sizes) if not links or links.isdisjoint(parents(path))}
    return FileListing(kept, frozenset(untracked))


def ignored_paths(folder: Path, empty_repository: Path) -> list[str]:
    """A folder that is ignored as a whole is one entry, which ends in "/"."""
    return _ls_files(folder, empty_repository, "--others", "--ignored", "--directory")


def parents(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def folders_of(files: Iterable[str]) -> set[str]:
    innermost = {path.rpartition("/")[0] for path in files}
    return {folder for each in innermost for folder in parents(f"{each}/")}


def _listed(folder: Path, empty_repository: Path) -> Iterator[tuple[str, bool]]:
    """Each path, and whether git tracks it."""
    for line in _ls_files(folder, empty_repository, "-t", "--cached", "--others"):
        tag, _, path = line.partition(" ")
        # A submodule or another repository inside this one is listed as a single entry.
        if os.access(f"{folder}/{path}/.git", os.F_OK) and not (folder / path).is_symlink():
            for name, is_tracked in _listed(folder / path, empty_repository):
                yield f"{path.rstrip('/')}/{name}", is_tracked
        else:
            yield path, tag != "?"


def _ls_files(folder: Path, empty_repository: Path, *options: str) -> list[str]:
    listing = ["ls-files", "-z", *options, "--exclude-standard"]
    listing += [f"--exclude={pattern}" for pattern in ALWAYS_IGNORED]
    # Status 1 means a repository that does not ignore this folder, as one for dotfiles may.
    is_in_git = git("check-ignore", "-q", ".", cwd=folder, ok=(0, 1, 128), as_user=True).returncode == 1
    borrowed = () if is_in_git or _is_repository(folder) else ("--git-dir", empty_repository, "--work-tree", folder)
    return split(git(*borrowed, *listing, cwd=folder, as_user=True).stdout)


def _is_repository(folder: Path) -> bool:
    found = git("rev-parse", "--show-cdup", cwd=folder, ok=(0, 128), as_user=True)
    return found.returncode == 0 and not found.stdout.strip()


def files_under(folder: Path, prefix: str = "", *, skipped: Container[str]) -> Iterator[str]:
    """Every file and link in a copy. Links are not followed, and anything called .git is passed over."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.lower() == ".git" or prefix + entry.name in skipped:
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from files_under(Path(entry.path), f"{prefix}{entry.name}/", skipped=skipped)
            elif entry.is_symlink() or entry.is_file():
                yield prefix + entry.name
