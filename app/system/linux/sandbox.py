"""A command that sees the system's programs and one folder: no home, no network, no other process."""

import shutil
from collections.abc import Sequence
from pathlib import Path

_READABLE = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/etc/fonts"),
)


def confined(command: Sequence[str], folder: Path, readable: Sequence[Path] = ()) -> list[str]:
    return [
        shutil.which("bwrap") or "bwrap",
        *("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"),
        *(word for place in _READABLE for word in ("--ro-bind-try", place, place)),
        *("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--setenv", "TMPDIR", "/tmp"),
        *(word for place in map(str, readable) for word in ("--ro-bind-try", place, place)),
        *("--bind", str(folder), "/workspace", "--chdir", "/workspace", "--remount-ro", "/"),
        "--",
        *command,
    ]
