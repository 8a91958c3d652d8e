"""What a package's copy needs of the monorepo around it: the folders above it, and the packages that it depends on.

The copy lies as deep in a stand-in for the repository as the package does in the real one, so that
`../../tsconfig.json` and hoisted dependencies are found. None of this is part of the diff.
"""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from autoclawd.app.tasks.baseline import make_folders
from autoclawd.app.tasks.enclosing import EnclosingRepository
from autoclawd.app.tasks.git import git, split
from autoclawd.app.tasks.held_back import is_secret
from autoclawd.app.tasks.listing import files_under, listing_of

_LARGEST_BYTES = 20_000_000
_DEPENDENCY_KINDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
# What other packages import is usually built into one of these, which git ignores.
_BUILT = ("dist", "lib", "build", "out", "esm", "cjs")


def levels_above(enclosing: EnclosingRepository | None) -> list[str]:
    """None in a repository of the user's whole folder, whose files are their own settings."""
    return enclosing.levels() if enclosing and not Path.home().resolve().is_relative_to(enclosing.root) else []


def surround(enclosing: EnclosingRepository, stand_in: Path, empty_repository: Path) -> list[str]:
    """Returns the packages that were copied. Other folders are links, which open only what a run may read anyway."""
    root = enclosing.root
    levels = levels_above(enclosing)
    if not levels:
        return []
    packages = _packages_needed(enclosing)
    for package in packages:
        _copy_package(root / package, stand_in / package, empty_repository)
    for path in _tracked_beside(enclosing, [enclosing.prefix, *packages]):
        source = root / path
        target = stand_in / path
        if os.path.lexists(target) or source.parent.resolve() != source.parent:
            continue
        if source.is_dir() and not source.is_symlink():
            target.symlink_to(source, target_is_directory=True)
        elif source.is_file() and source.stat().st_size < _LARGEST_BYTES and not is_secret(root, path):
            shutil.copy2(source, target, follow_symlinks=False)
    return packages


def _tracked_beside(enclosing: EnclosingRepository, packages: list[str]) -> list[str]:
    """The files and folders on the way to each package."""
    if not enclosing.head:
        return []
    above = {"/".join(parts[:end]) for parts in (each.split("/") for each in packages) for end in range(len(parts))}
    listing = ("--literal-pathspecs", "ls-tree", "-z", "--name-only", enclosing.head, "--")
    return split(git(*listing, *(f"{each or '.'}/" for each in above), cwd=enclosing.root, as_user=True).stdout)


def _packages_needed(enclosing: EnclosingRepository) -> list[str]:
    """Its own dependencies within the repository, and theirs. Relative to the root."""
    found = [enclosing.project]
    for package in found:
        for place in _installed(package, enclosing.root):
            is_source = place.is_relative_to(enclosing.root) and "node_modules" not in place.parts
            is_new = not any(place.is_relative_to(each) or each.is_relative_to(place) for each in found)
            if is_source and is_new and (place / "package.json").is_file():
                found.append(place)
    return [each.relative_to(enclosing.root).as_posix() for each in found[1:]]


def _installed(package: Path, root: Path) -> Iterator[Path]:
    try:
        manifest = json.loads((package / "package.json").read_bytes())
        names = [name for kind in _DEPENDENCY_KINDS for name in manifest.get(kind, {}) if ".." not in name]
    except (OSError, ValueError, TypeError, AttributeError):
        return
    folders = [folder / "node_modules" for folder in (package, *package.parents) if folder.is_relative_to(root)]
    for name in names:
        places = (f"{folder}/{name}" for folder in folders)
        if link := next(filter(os.path.islink, places), None):
            yield Path(os.path.realpath(link))


def _copy_package(source: Path, target: Path, empty_repository: Path) -> None:
    listing = listing_of(source, empty_repository)
    folders = [name for name in _BUILT if (source / name).is_dir() and not (source / name).is_symlink()]
    built = {path for name in folders for path in files_under(source / name, f"{name}/", skipped=())}
    unjudged = listing.untracked | built.difference(listing.sizes)
    files = [path for path in {*listing.sizes, *built} if path not in unjudged or not is_secret(source, path)]
    target.mkdir(parents=True)
    make_folders(files, target)
    for path in files:
        shutil.copy2(source / path, target / path, follow_symlinks=False)
