"""The entry that starts the app at login: a launch agent, an XDG autostart file, or a value in Windows's Run key."""

import hashlib
import plistlib
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system import bundle

_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
LONGEST_RUN_COMMAND = 260


class LoginEntry(Protocol):
    """One system's way to start the app at login."""

    def add(self, command: Sequence[str]) -> None:
        """One that already has this command is left alone, since the system's settings may have disabled it."""

    def remove(self) -> None: ...


def app_command() -> list[str]:
    """What starts this very installation, with no help from PATH."""
    if bundle.IS_BUNDLED:
        return [sys.executable]
    if sys.platform == "win32":
        return [str(Path(sys.executable).with_name("pythonw.exe")), "-P", "-m", "autoclawd.app.system.windows.hidden"]
    else:
        return [sys.executable, "-P", "-m", "autoclawd.ui.main"]


def login_entry(home: Path, environment: Mapping[str, str]) -> LoginEntry:
    """Each home has its own, so that trying another never touches the usual one's."""
    user = Path(environment.get("HOME") or Path.home())
    is_usual = home == (user / ".autoclawd").resolve()
    name = "autoclawd" if is_usual else f"autoclawd-{hashlib.sha256(bytes(home)).hexdigest()[:8]}"
    if sys.platform == "darwin":
        return LaunchAgent(user / "Library/LaunchAgents" / f"app.{name}.login.plist")
    elif sys.platform == "win32":
        return RunValue(name)
    else:
        return Autostart(Path(environment.get("XDG_CONFIG_HOME") or user / ".config") / "autostart" / f"{name}.desktop")


class _File:
    def __init__(self, path: Path) -> None:
        self._path = path

    def remove(self) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            self._path.unlink()

    def _write(self, content: bytes, unless_it_holds: bytes) -> None:
        if not (self._path.is_file() and unless_it_holds in self._path.read_bytes()):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_bytes(content)
            # launchd refuses an agent that the group may write to.
            self._path.chmod(0o644)


class LaunchAgent(_File):
    """It is not loaded now, which would start a second app. launchd reads the folder at login."""

    def add(self, command: Sequence[str]) -> None:
        agent = {
            "Label": self._path.stem,
            "ProgramArguments": list(command),
            "RunAtLoad": True,
            "LimitLoadToSessionType": "Aqua",
            # Otherwise launchd throttles its CPU and disk, as for a daemon.
            "ProcessType": "Interactive",
            # The guardian has to outlive a crash.
            "AbandonProcessGroup": True,
        }
        content = plistlib.dumps(agent)
        self._write(content, content)


class Autostart(_File):
    """The login entry on Linux, a desktop file in XDG's autostart folder."""

    def add(self, command: Sequence[str]) -> None:
        line = f"Exec={' '.join(map(_desktop_word, command))}\n".encode("utf-8", "surrogateescape")
        self._write(b"[Desktop Entry]\nType=Application\nName=AutoClawd\nIcon=autoclawd\nTerminal=false\n" + line, line)


def _desktop_word(word: str) -> str:
    """Quoted as an argument, and then escaped as a value, as the Desktop Entry Specification has it."""
    quoted = word if re.fullmatch(r"[\w/.-]+", word) else '"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"'
    return quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")


def run_line(command: Sequence[str]) -> str:
    if len(line := subprocess.list2cmdline(command)) > LONGEST_RUN_COMMAND:
        raise UserError(
            f"Windows starts no command of over {LONGEST_RUN_COMMAND} characters at login. "
            "Move AutoClawd, or its home, to a shorter path."
        )
    return line


if sys.platform == "win32":
    import winreg

    class RunValue:
        """The login entry on Windows, a value in the registry's Run key."""

        def __init__(self, name: str) -> None:
            self._name = name

        def add(self, command: Sequence[str]) -> None:
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
                winreg.SetValueEx(key, self._name, 0, winreg.REG_SZ, run_line(command))

        def remove(self) -> None:
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key, suppress(FileNotFoundError):
                winreg.DeleteValue(key, self._name)
