"""Lends a project's installed dependencies to its copy, so that a run can start the project's own tests.

They are too large to copy, and a link to the whole folder would lead an editable install or a workspace package
back to the original source. So the upper levels are rebuilt with their paths turned to the copy, and each package
is a link. Only a run that may install gets copies, since an installer has to change what is there.
"""

import base64
import hashlib
import os
import re
import shutil
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import platformdirs

from autoclawd.app.tasks.listing import folders_of

ENVIRONMENTS = (".venv", "venv", "env")

# Each folder is known by a file beside it or in it.
_KNOWN_BY = {
    "node_modules": ("package.json",),
    "vendor": ("composer.json", "Gemfile", "go.mod"),
    **{name: (f"{name}/pyvenv.cfg",) for name in ENVIRONMENTS},
}
_REBUILT = re.compile(r"\.?bin|@[^/]+|composer|lib(64)?(/[^/]+(/site-packages)?)?")
# Tools write to these, and make them again when they are missing.
_CACHES = {".cache", ".vite", ".vite-temp", ".tmp", "__pycache__", ".lock"}
_SCRIPT_BYTES = 500_000
# What installing a Python project for development writes among its sources, and without which it cannot be imported.
_GENERATED = re.compile(r"(^|/)(_*version_*\.py|[^/]+\.egg-info/|[^/]+\.(cpython-[\w-]+|abi3)\.so)$")
_WHOLE_PATH = re.compile(rb"""(?:^|(?<=['"]))/[^'"\n\0]+""", re.MULTILINE)
_PNPM_STORE = re.compile(rb"""(storeDir"?: "?)[^\n"]*(/v\d+"?,?)$""", re.MULTILINE)


def dependency_folders(project: Path, copied: Collection[str]) -> list[str]:
    """Relative to the project. One that is tracked is in the copy already."""
    folders = folders_of(copied)
    places = ("", *(f"{folder}/" for folder in folders))
    return [path for path in installed_at(project, places) if path not in folders]


def installed_at(root: Path, places: Iterable[str]) -> list[str]:
    """Each place is the beginning of a path within `root`."""
    return sorted(
        place + name
        for place in places
        for name, signs in _KNOWN_BY.items()
        if os.access(f"{root}/{place}{name}", os.F_OK)
        and (path := root / place / name).is_dir()
        and not path.is_symlink()
        and any((root / place / sign).is_file() for sign in signs)
    )


def generated_files(ignored: Iterable[str]) -> list[str]:
    return [path.rstrip("/") for path in ignored if _GENERATED.search(path)]


def poetry_environment(project: Path) -> Path | None:
    """Poetry keeps it outside the project, under a name that holds a hash of the project's path."""
    digest = hashlib.sha256(os.fsencode(os.path.normcase(project))).digest()
    cache = Path(os.environ.get("POETRY_CACHE_DIR") or platformdirs.user_cache_path("pypoetry", appauthor=False))
    folder = Path(os.environ.get("POETRY_VIRTUALENVS_PATH") or cache / "virtualenvs")
    found = folder.glob(f"*-{base64.urlsafe_b64encode(digest).decode()[:8]}-py*/pyvenv.cfg")
    newest = max(found, key=lambda file: file.stat().st_mtime, default=None)
    return newest.parent if newest else None


def lend(original: Path, place: Path, moves: Mapping[Path, Path], *, pnpm_store: Path | None = None) -> None:
    """`moves` are the paths to turn. Given a store for the run's pnpm, packages are copied and not linked."""
    new = {os.fsencode(old): os.fsencode(path) for old, path in _with_aliases(original, place, moves).items()}
    old_paths = re.compile(b"(?:" + b"|".join(map(re.escape, new)) + rb")(?![\w.-])")

    def turned(content: bytes) -> bytes:
        return old_paths.sub(lambda found: new[found[0]], content)

    def rebuild(inner: str) -> None:
        (place / inner).mkdir()
        for source in os.scandir(original / inner):
            target = f"{place}/{inner}{source.name}"
            if source.name in _CACHES:
                continue
            if source.is_symlink():
                os.symlink(os.fsdecode(turned(os.fsencode(os.readlink(source)))), target)  # noqa: PTH115, PTH211
            elif source.is_dir() and _REBUILT.fullmatch(inner + source.name):
                rebuild(f"{inner}{source.name}/")
            elif (text := _script(source)) is not None:
                if pnpm_store and source.name == ".modules.yaml":
                    # pnpm refuses to add to packages that came from another store.
                    text = _PNPM_STORE.sub(lambda found: found[1] + os.fsencode(pnpm_store) + found[2], text)
                Path(target).write_bytes(turned(text))
                shutil.copymode(source, target)
            elif not pnpm_store:
                os.symlink(source, target)  # noqa: PTH211
            elif source.is_dir():
                shutil.copytree(source, target, symlinks=True)
            else:
                shutil.copy2(source, target)

    if original.is_dir():
        rebuild("")
    else:
        shutil.copy2(original, place, follow_symlinks=False)


def _with_aliases(original: Path, place: Path, moves: Mapping[Path, Path]) -> dict[Path, Path]:
    """An environment that was made through a link to the project names the project by that link."""
    known = {original: place, **moves}
    patterns = ("bin/activate", "lib/*/site-packages/*.pth", "lib/*/site-packages/__editable__*.py")
    texts = (file.read_bytes() for pattern in patterns for file in original.glob(pattern) if file.is_file())
    named = {Path(os.fsdecode(path)) for text in texts for path in _WHOLE_PATH.findall(text)}
    folders = {folder for path in named for folder in (path, *path.parents)}
    aliases = {each: known[real] for each in folders if (real := Path(os.path.realpath(each))) in known}
    # The longest first, so that a folder within another is turned as itself.
    return dict(sorted((aliases | known).items(), key=lambda move: -len(move[0].parts)))


def _script(entry: os.DirEntry[str]) -> bytes | None:
    """A small text file, which may name the original's path. pnpm's list of packages is one whatever its size."""
    if not entry.is_file() or (entry.stat().st_size >= _SCRIPT_BYTES and entry.name != ".modules.yaml"):
        return None
    text = Path(entry).read_bytes()
    return None if b"\0" in text else text
