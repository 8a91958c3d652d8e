"""What a run is kept from reading: its project's untracked secrets, and what the repositories around it ignore."""

import os
import re
import stat
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.domain.secret_files import HEAD_BYTES, has_secret_name, is_secret_file
from autoclawd.app.tasks.git import git, split
from autoclawd.app.tasks.listing import FileListing, folders_of

# Each hidden path is one more argument of every sandboxed command. Past this many, the whole repository is hidden.
_MOST_HIDDEN = 100
_MOST_JUDGED = 2_000


def is_secret(folder: Path, path: str) -> bool:
    """A link is judged by its name alone."""
    place = f"{folder}/{path}"
    try:
        if not stat.S_ISREG(os.lstat(place).st_mode):
            return os.path.islink(place) and has_secret_name(path)  # noqa: PTH114
        with open(place, "rb") as file:  # noqa: PTH123 (pathlib would slow a copy down)
            return is_secret_file(path, file.read(HEAD_BYTES))
    except OSError:
        return has_secret_name(path)


def secrets_of(project: Path, listing: FileListing, ignored: Iterable[str]) -> list[str]:
    """The untracked ones. Those that git ignores are in no copy anyway, and are named so that they can be lent."""
    return sorted(path for path in {*listing.untracked, *filter(has_secret_name, ignored)} if is_secret(project, path))


def lent_secrets(project: Path, held_back: Iterable[str], granted: Iterable[AccessRequest]) -> dict[str, Path]:
    """The original of each secret that a grant lends, by its path in the project. One that is a link leads to it."""
    grants = list(granted)
    targets = (Path(grant.target) for grant in grants if grant.access is Access.READ)
    paths = {*held_back, *(each.relative_to(project).as_posix() for each in targets if each.is_relative_to(project))}
    originals = {path: Path(os.path.realpath(project / path)) for path in paths}
    return {path: original for path, original in originals.items() if is_readable(original, grants)}


def is_readable(place: Path, granted: Iterable[AccessRequest]) -> bool:
    return any(grant.covers(AccessRequest(Access.READ, str(place))) for grant in granted)


def hidden_around(project: Path, hidden_already: Collection[Path]) -> list[Path]:
    """For a project that is a part of a repository, or a worktree of one."""
    found: list[Path] = []
    for root in _repositories_around(project):
        if not any(map(root.is_relative_to, (*hidden_already, *found))):
            found += _private_parts(root, project)
    return found


def _repositories_around(project: Path) -> list[Path]:
    """Outermost first. The top of the disk is never one: hiding it would leave a run no programs."""
    roots = {folder for folder in project.parents[:-1] if (folder / ".git").exists()}
    listed = git("worktree", "list", "--porcelain", cwd=project, ok=(0, 128), as_user=True).stdout
    for line in os.fsdecode(listed).split("\n"):
        if line.startswith("worktree ") and (tree := Path(line.removeprefix("worktree ")).resolve()).is_dir():
            roots.add(tree)
    return sorted(root for root in roots if root != root.parent and not root.is_relative_to(project))


def _private_parts(root: Path, project: Path) -> list[Path]:
    """Ignored files, untracked secrets, and .git, whose settings may hold a password. In doubt, the whole root."""
    try:
        listed = _others(root, "--ignored", "--directory")
        untracked = _others(root)
    except UserError:
        return [root]
    # git also lists a folder that is not ignored itself, if all that is in it is.
    ignored = set(listed) - {f"{folder}/" for folder in folders_of(path.rstrip("/") for path in listed)}
    untracked = [path for path in untracked if not (root / path).is_relative_to(project)]
    # What a submodule ignores is not listed.
    if (root / ".gitmodules").exists() or len(untracked) > _MOST_JUDGED:
        return [root]
    # An untracked repository is one entry, which ends in "/".
    secrets = [path for path in untracked if path.endswith("/") or is_secret(root, path)]
    parts = list(_to_hide((root / path for path in (".git", *ignored, *secrets)), project))
    # The sandbox would read these signs as a pattern.
    are_plain = all(name.isprintable() and not re.search(r"[*?\[\]]", name) for name in map(str, parts))
    return parts if are_plain and len(parts) <= _MOST_HIDDEN else [root]


def _others(root: Path, *options: str) -> list[str]:
    return split(git("ls-files", "-z", "--others", "--exclude-standard", *options, cwd=root, as_user=True).stdout)


def _to_hide(places: Iterable[Path], project: Path) -> Iterator[Path]:
    """Installed dependencies stay, since the project's tools may be among them. So does a folder that is linked to."""
    outer = None
    for place in sorted(places):
        is_dependency = place.name == "node_modules" or (place / "pyvenv.cfg").is_file()
        if is_dependency or place.is_relative_to(project) or (outer and place.is_relative_to(outer)):
            continue
        if not place.is_symlink():
            outer = place
            yield outer
        elif place.is_file():
            yield place.resolve()
