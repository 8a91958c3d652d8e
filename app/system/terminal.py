"""Hands commands to the user's own terminal."""

import base64
import re
import shlex
import shutil
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

# Each with the words that come before the program to run.
_LINUX_TERMINALS = (
    *("xdg-terminal-exec", "x-terminal-emulator -e", "ptyxis --", "gnome-terminal --", "konsole -e"),
    *("xfce4-terminal -x", "kitty", "alacritty -e", "ghostty -e", "wezterm start --", "foot", "xterm -e"),
)


@dataclass(frozen=True)
class TerminalCommand:
    """A program to run in the user's terminal, with its arguments and its variables."""

    words: Sequence[str]
    variables: Mapping[str, str] = field(default_factory=dict)


def for_sh(folder: Path, steps: Sequence[TerminalCommand]) -> str:
    lines = (
        shlex.join([*(["env"] if step.variables else []), *map("=".join, step.variables.items()), *step.words])
        for step in steps
    )
    return f"cd {shlex.quote(str(folder))} && " + "; ".join(lines)


def for_powershell(folder: Path, steps: Sequence[TerminalCommand]) -> str:
    def quoted(word: str) -> str:
        # PowerShell takes curly single quotes for straight ones.
        return "'" + re.sub("(['\u2018-\u201b])", r"\1\1", word) + "'"

    lines = [f"Set-Location -ErrorAction Stop -LiteralPath {quoted(str(folder))}"]
    for step in steps:
        lines += [f"$env:{name} = {quoted(value)}" for name, value in step.variables.items()]
        lines += [" ".join(["&", *map(quoted, step.words)])]
    return "; ".join(lines)


command_line = for_powershell if sys.platform == "win32" else for_sh


def open_terminal(line: str, folder: Path, environment: Mapping[str, str]) -> bool:
    """Whether a terminal was found and started. A script for it may be written to `folder`."""
    if sys.platform == "win32":
        command = ["powershell", "-NoExit", "-EncodedCommand", base64.b64encode(line.encode("utf-16-le")).decode()]
        process = subprocess.Popen(command, env=environment, creationflags=subprocess.CREATE_NEW_CONSOLE)
    else:
        script = folder / "open.command"
        script.write_text(f"#!/bin/sh\n{line}\n", "utf-8", "surrogateescape")
        script.chmod(0o700)
        if not (opener := _opener(environment)):
            return False
        nowhere = subprocess.DEVNULL
        process = subprocess.Popen(
            [*opener, script], env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
        )
    # The window may stay open for hours, and has to be waited for by someone.
    threading.Thread(target=process.wait, name="terminal", daemon=True).start()
    return True


def _opener(environment: Mapping[str, str]) -> list[str] | None:
    if sys.platform == "darwin":
        # A .command file opens in whichever terminal the user has chosen for those.
        return ["/usr/bin/open"]
    else:
        if not (environment.get("DISPLAY") or environment.get("WAYLAND_DISPLAY")):
            return None
        known = [words.split() for words in _LINUX_TERMINALS]
        if chosen := environment.get("TERMINAL"):
            known.insert(0, [chosen, *next((rest for name, *rest in known if name == Path(chosen).name), ["-e"])])
        return next((words for words in known if shutil.which(words[0], path=environment.get("PATH"))), None)
