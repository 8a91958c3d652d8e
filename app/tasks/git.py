"""git as a tool for snapshots, diffs and merges. It never writes to the user's repository."""

import os
import shutil
import subprocess
from collections.abc import Container, Iterable, Iterator
from functools import partial
from pathlib import Path
from subprocess import PIPE

from autoclawd.app.domain.errors import UserError
from autoclawd.app.tasks.entries import PIECE_BYTES

# A larger file counts as binary: git would need many times its size in memory to compare or merge its lines.
TEXT_BYTES = 32_000_000
# Without these, git holds a whole file in memory to give it out.
STREAMING = ("-c", "core.bigFileThreshold=1", "-c", "core.packedGitWindowSize=4m", "-c", "core.packedGitLimit=16m")


def git(
    *arguments: str | Path, cwd: Path, given: bytes = b"", ok: Container[int] = (0,), as_user: bool = False
) -> "subprocess.CompletedProcess[bytes]":
    """`as_user` keeps the user's configuration, which has a say in what is ignored."""
    with _started(arguments, cwd, as_user) as process:
        output, errors = process.communicate(given)
    if process.returncode not in ok:
        raise _failure(errors)
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def users_name() -> str:
    """The one that the user commits under. It is empty if there is none, or no git."""
    try:
        return git("config", "--global", "user.name", cwd=Path.home(), as_user=True).stdout.decode(errors="replace")
    except (UserError, OSError):
        return ""


def git_pieces(*arguments: str | Path, cwd: Path) -> Iterator[bytes]:
    """Its output, which may be too large to hold."""
    with _started(arguments, cwd, as_user=False) as process:
        assert process.stdout and process.stderr
        yield from iter(partial(process.stdout.read, PIECE_BYTES), b"")
        errors = process.stderr.read()
    if process.returncode:
        raise _failure(errors)


def _started(arguments: Iterable[str | Path], cwd: Path, as_user: bool) -> "subprocess.Popen[bytes]":
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    # In a partial clone, git would fetch what is missing, with whatever program the project's settings name.
    environment |= {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
    if not as_user:
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
    try:
        return subprocess.Popen(command, cwd=cwd, env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    except FileNotFoundError:
        # Windows does not say which file it was.
        if shutil.which("git"):
            raise
        raise UserError("git is not installed, and copies and diffs need it. Install git.") from None


def _failure(errors: bytes) -> UserError:
    cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
    return UserError(f"git failed ({cause}). Check the folder and the free space, then retry.")


def joined(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def split(output: bytes) -> list[str]:
    return [os.fsdecode(field) for field in output.split(b"\0")[:-1]]


def printable(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")
