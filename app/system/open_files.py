"""Whether another program is still writing a file."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path


def is_being_written(file: Path) -> bool:
    """False when that cannot be told, as for a program of another user or on another machine."""
    if sys.platform == "win32":
        # Windows refuses this while the file is open.
        try:
            file.rename(file)
        except PermissionError as error:
            return error.winerror == 32
        return False
    elif sys.platform == "darwin":
        with suppress(OSError, subprocess.SubprocessError):
            listed = subprocess.run(["/usr/sbin/lsof", "-Fa", "--", file], capture_output=True, timeout=20, check=False)
            return bool({b"aw", b"au"} & set(listed.stdout.split()))
        return False
    else:
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                for descriptor in (process / "fd").iterdir():
                    # The link's own mode says how the file was opened.
                    with suppress(OSError):
                        if descriptor.readlink() == file and descriptor.lstat().st_mode & 0o200:
                            return True
        return False
