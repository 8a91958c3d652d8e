"""The copy's own .git, in which a run can log, blame, diff, stash and commit.

It is written before the run begins. Afterwards its settings are the run's, so AutoClawd never starts git in it again.
"""

import logging
import os
import re
from collections.abc import Callable, Collection, Container, Mapping
from functools import cache
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.secret_files import has_secret_name
from autoclawd.app.storage.home import remove, remove_locked
from autoclawd.app.tasks.baseline import Stamp
from autoclawd.app.tasks.enclosing import EnclosingRepository
from autoclawd.app.tasks.git import git, joined
from autoclawd.app.tasks.history import CopyHistory, PackedHistory, make_repository
from autoclawd.app.tasks.listing import ALWAYS_IGNORED, parents
from autoclawd.app.tasks.spelling import GitSpelling, ignores_case

log = logging.getLogger(__name__)

UNCOMMITTED = "The user's uncommitted work, as it was when this copy was made"

_SETTINGS = """[user]
name = AutoClawd
email = autoclawd@localhost
[gc]
auto = 0
[maintenance]
auto = false
"""
_IN_PLACE_OF_A_SECRET = b"AutoClawd holds this file back.\n"
_INDEX_ENTRY = re.compile(
    rb"\d+ (\w+) 0\t([^\0]*)\0  ctime: .*\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+)\t.*\n",
)
# The sandbox puts a device at each of these names, so that a command cannot make them, and git cannot add a device.
_PLACEHOLDERS = (
    *(".bash_profile", ".bashrc", ".gitconfig", ".gitmodules", ".idea", ".mcp.json", ".profile", ".ripgreprc"),
    *(".vscode", ".zprofile", ".zshrc", ".claude"),
)


def privacy(copied: Container[str], left_out: Collection[str]) -> Callable[[str], bool]:
    """Whether a path is kept out of the history, as a secret or an ignored file that was once committed must be."""
    places = {path.rstrip("/") for path in left_out}

    @cache
    def is_private(path: str) -> bool:
        return path not in copied and (has_secret_name(path) or not places.isdisjoint((path, *parents(path))))

    return is_private


class OwnRepository:
    """A project whose history cannot be read still gets its run, with no repository."""

    def __init__(self, run_folder: Path, copy: Path) -> None:
        self.history = CopyHistory(run_folder)
        self._copy = copy

    def pack(self, enclosing: EnclosingRepository | None, is_private: Callable[[str], bool]) -> PackedHistory | None:
        try:
            return self.history.pack(enclosing, is_private) if enclosing else None
        except UserError:
            log.exception("The project's history could not be packed")
            self.history.remove()
            return None

    def create(
        self,
        enclosing: EnclosingRepository,
        packed: PackedHistory | None,
        files: Mapping[str, Stamp],
        changed_by_run: Collection[str],
    ) -> None:
        try:
            if packed:
                _write(self._copy, enclosing, self.history, packed, files, changed_by_run)
        except UserError:
            log.exception("The copy could not be given a repository")
            self.remove()

    def unshelve(self, project: Path) -> bool:
        """False if the history is no longer to be had, which leaves the repository broken."""
        if not self.history.is_shelved():
            return True
        try:
            enclosing = EnclosingRepository.of(project) if project.is_dir() else None
            return enclosing is not None and self.history.repack(enclosing)
        except UserError:
            return False

    def remove(self) -> None:
        if (folder := self._copy / ".git").is_dir() and not folder.is_symlink():
            remove_locked(folder)
        remove(folder)
        self.history.remove()


def _write(
    copy: Path,
    enclosing: EnclosingRepository,
    history: CopyHistory,
    packed: PackedHistory,
    files: Mapping[str, Stamp],
    changed_by_run: Collection[str],
) -> None:
    """`files` are those that the copy began with."""
    folder = copy / ".git"
    is_case_ignored = ignores_case(history.folder)
    settings = f"{_SETTINGS}[core]\nignoreCase = {is_case_ignored}\n"
    make_repository(folder, enclosing.object_format, is_bare=False, settings=settings)
    (folder / "objects/info/alternates").write_bytes(os.fsencode(history.objects) + b"\n")
    always = "\n".join([*ALWAYS_IGNORED, *(f"/{name}" for name in _PLACEHOLDERS)])
    (folder / "info/exclude").write_bytes(enclosing.outer_rules() + f"\n{always}\n".encode())
    if packed.shallow:
        (folder / "shallow").write_bytes("".join(f"{id}\n" for id in packed.shallow).encode())

    def run(*arguments: str, given: bytes = b"") -> str:
        own = ("--git-dir", ".git", "--work-tree", ".", "-c", "core.fsync=none")
        return os.fsdecode(git(*own, *arguments, cwd=copy, given=given).stdout)

    head = packed.head
    run("read-tree", head)
    if is_case_ignored:
        in_git = GitSpelling(run("ls-files", "-z").split("\0")[:-1])
        files = {in_git.of(path): stamp for path, stamp in files.items()}
        changed_by_run = set(map(in_git.of, changed_by_run))
    doubtful = _touched(enclosing, files, run("ls-files", "-z", "--stage"))
    if touched := [path for path in doubtful if path not in changed_by_run]:
        # As a commit it is out of the way of `git diff`, and safe from `git checkout` and `git stash`.
        run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", given=joined(touched))
        tree = run("write-tree", "--missing-ok").strip()
        if tree != run("rev-parse", f"{head}^{{tree}}").strip():
            head = run("commit-tree", tree, "-p", head, "-m", UNCOMMITTED).strip()
    branch = enclosing.branch or "refs/heads/main"
    refs = packed.refs | {branch: head}
    if packed.withheld:
        note = run("hash-object", "-w", "--stdin", given=_IN_PLACE_OF_A_SECRET).strip()
        refs |= {f"refs/replace/{id}": note for id in packed.withheld}
    (folder / "packed-refs").write_bytes(os.fsencode("".join(f"{id} {name}\n" for name, id in refs.items())))
    (folder / "HEAD").write_bytes(os.fsencode(f"ref: {branch}\n"))


def _touched(enclosing: EnclosingRepository, files: Mapping[str, Stamp], staged: str) -> list[str]:
    """The paths that may differ from HEAD, by the user's index. `git status` could start the project's filters."""
    entries = (line.partition("\t") for line in staged.split("\0")[:-1])
    committed = {path: facts.split() for facts, _, path in entries}
    submodules = {path for path, (mode, _, _) in committed.items() if mode == "160000"}
    listed = git("ls-files", "-z", "--stage", "--debug", cwd=enclosing.project, as_user=True).stdout
    touched = {path for path in (*files, *committed) if path not in submodules}
    for id, name, seconds, nanoseconds, size in _INDEX_ENTRY.findall(listed):
        path = os.fsdecode(name)
        if path in files and path in committed and committed[path][1] == id.decode():
            stamp = files[path]
            changed_at = divmod(stamp.changed_ns, 10**9)
            is_same_time = changed_at[0] == int(seconds) and int(nanoseconds) in (0, changed_at[1])
            is_same_mode = bool(stamp.mode & 0o100) == (committed[path][0] != "100644")
            if is_same_time and is_same_mode and stamp.size == int(size):
                touched.discard(path)
    outside = (path for path in touched if not submodules or submodules.isdisjoint(parents(path)))
    # What is gone comes first, since a folder may have taken a file's place.
    return sorted(outside, key=lambda path: (path in files, path))
