"""Gets the skills in a git repository. Nothing is checked out, so no hook, filter or submodule has any effect."""

import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import CLONE_BYTES, CLONE_FILES, CLONE_SECONDS
from autoclawd.app.domain.skills import as_slug
from autoclawd.app.domain.text import plain
from autoclawd.app.system.bounded import run_bounded
from autoclawd.app.tasks.git import git, split

_PROTOCOLS = ("https", "http", "ssh", "git", "file")
# The page of a folder or a file, as GitHub and GitLab show it.
_PAGE = re.compile(r"(https?://[^/]+/[^/]+/.+?)(?:/-)?/(?:tree|blob)/([^/]+)/?(.*?)(?:/?SKILL\.md)?/?")
_FILE_MODES = ("100644", "100755")
_TOO_LARGE = (
    f"That repository is over the limit of {CLONE_BYTES // 10**6} MB or {CLONE_FILES:,} files. "
    "Clone it yourself, and import a folder of it."
)


@contextmanager
def fetched(address: str, environment: Mapping[str, str], stop: threading.Event) -> Iterator[Path]:
    """A temporary folder that holds the skills of the newest commit."""
    url, branch, inner = _parts(address)
    with tempfile.TemporaryDirectory(prefix="autoclawd-skills-", ignore_cleanup_errors=True) as scratch:
        repository = Path(scratch, "repository")
        _clone(url, branch, repository, environment, stop)
        # A skill at the top of a repository is named after it.
        name = as_slug(re.split(r"[/:]", unquote(url).rstrip("/"))[-1].removesuffix(".git")) or "skill"
        root = Path(scratch, "files", name)
        _write(_skills_files(repository, inner), repository, root)
        yield root / inner


def _parts(address: str) -> tuple[str, str | None, str]:
    """The repository, a branch, and a folder in it."""
    address = re.split(r"[?#]", address.strip())[0]
    if "://" in address:
        try:
            parts = urlsplit(address)
        except ValueError:
            raise UserError("That is not a git address. Copy it again.") from None
        if parts.scheme not in _PROTOCOLS:
            raise UserError("That is not a git address. Give one that begins with https:// or git@.")
        if parts.password or (parts.username and parts.scheme != "ssh"):
            raise UserError("Leave the password or token out of the address. git uses your own sign-in.")
    page = _PAGE.fullmatch(address)
    return (page[1], unquote(page[2]), unquote(page[3])) if page else (address, None, "")


def _clone(url: str, branch: str | None, folder: Path, environment: Mapping[str, str], stop: threading.Event) -> None:
    def check() -> None:
        # git renames its files as it goes.
        with suppress(FileNotFoundError):
            if sum(file.stat().st_size for file in folder.rglob("*")) > CLONE_BYTES:
                raise UserError(_TOO_LARGE)

    if not (program := shutil.which("git", path=environment.get("PATH"))):
        raise UserError("git is not installed. Install it, or download the skills and import their folder.")
    # The user's configuration stays, for their sign-in and their proxy.
    kept = {name: value for name, value in environment.items() if not re.match(r"GIT_(?!SSH|SSL|CONFIG)", name)}
    variables = kept | {"GIT_ALLOW_PROTOCOL": ":".join(_PROTOCOLS), "GIT_TERMINAL_PROMPT": "0"}
    options = [
        "--quiet",
        "--bare",
        "--depth=1",
        "--no-tags",
        "--template=",
        *([f"--branch={branch}"] if branch else []),
    ]
    command = [program, "-c", f"core.hooksPath={os.devnull}", "clone", *options, "--", url, str(folder)]
    output = run_bounded(
        command, cwd=folder.parent, environment=variables, seconds=CLONE_SECONDS, stop=stop, check=check
    )
    if output is not None:
        raise UserError(f"That repository could not be fetched. Check the address. git says: {plain(output)[:300]}")


def _skills_files(repository: Path, inner: str) -> dict[PurePosixPath, str]:
    """The id of each plain file that is in a skill's folder."""
    listing = git("--git-dir=.", "ls-tree", "-r", "-l", "-z", "HEAD", cwd=repository, ok=(0, 128)).stdout
    entries = {}
    for line in split(listing):
        about, _, name = line.partition("\t")
        mode, _, id, size = about.split()
        path = PurePosixPath(name)
        is_safe = not (path.is_absolute() or ".." in path.parts or re.search(r"[\\:]", name))
        if mode in _FILE_MODES and is_safe and path.is_relative_to(inner):
            entries[path] = id, int(size)
    skills = {path.parent for path in entries if path.name.lower() == "skill.md"}
    wanted = {path: entry for path, entry in entries.items() if skills.intersection(path.parents)}
    if not wanted:
        raise UserError("There is no SKILL.md at that address. Give a repository of skills, or a folder's page in one.")
    if len(wanted) > CLONE_FILES or sum(size for _, size in wanted.values()) > CLONE_BYTES:
        raise UserError(_TOO_LARGE)
    return {path: id for path, (id, _) in wanted.items()}


def _write(files: Mapping[PurePosixPath, str], repository: Path, root: Path) -> None:
    ids = "".join(f"{id}\n" for id in files.values()).encode()
    batch = git("--git-dir=.", "cat-file", "--batch=%(objectsize)", cwd=repository, given=ids).stdout
    place = 0
    for path in files:
        start = batch.index(b"\n", place) + 1
        end = start + int(batch[place:start])
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(batch[start:end])
        place = end + 1
