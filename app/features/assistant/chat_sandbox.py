"""A thread's files: the shell's workspace, and a folder for attached pictures and what was handed over.

Anything in the workspace may be a link that the shell made, so nothing there is opened by its path.
"""

import os
import re
import signal
import stat
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import ATTACHMENTS, checked_text
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.features.assistant import documents
from autoclawd.app.features.assistant.values.threads import AttachedFile, Exchange
from autoclawd.app.storage.home import remove_locked, unused, write_atomically
from autoclawd.app.system.platform import Platform
from autoclawd.app.tasks.attachments import content_of, free_name

SHELL_SECONDS = 60
OUTPUT_BYTES = 8_000
HANDED_BYTES = 100_000_000
HANDED_FILES = 1_000
_PATH = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin"


@dataclass(frozen=True)
class ChatSandbox:
    """The folders and the contained shell that one chat with Dot works in."""

    folder: Path
    workspace: Path
    platform: Platform

    @property
    def handed(self) -> Path:
        return self.folder / "handed"

    def clear(self) -> None:
        remove_locked(self.folder)
        remove_locked(self.workspace)

    def attach(self, files: Sequence[Path], unless: Callable[[], None]) -> tuple[AttachedFile, ...]:
        """All of the files or, if one cannot be read or `unless` raises, none."""
        if len(files) > ATTACHMENTS:
            raise UserError(f"That is over the limit of {ATTACHMENTS} files for one message. Send the rest in another.")
        contents = [(file, content_of(file)) for file in files]
        pictures = [documents.as_jpeg(content, file.name) for file, content in contents]
        texts = ["" if seen else documents.text_of(c, f.name) for (f, c), seen in zip(contents, pictures, strict=True)]
        unless()
        attached = []
        for (file, content), picture, text in zip(contents, pictures, texts, strict=True):
            self._make()
            taken = (*self.workspace.iterdir(), *(each.with_suffix("") for each in self.folder.glob("*.jpeg")))
            name = free_name(file, {each.name.casefold() for each in taken})
            write_atomically(self.workspace / name, content)
            if picture:
                write_atomically(self.folder / f"{name}.jpeg", picture)
            attached.append(AttachedFile(name, text))
        return tuple(attached)

    def pictures(self, exchange: Exchange) -> tuple[Picture, ...]:
        files = (self.folder / f"{each.name}.jpeg" for each in exchange.attachments)
        return tuple(Picture.of(file.read_bytes(), "image/jpeg") for file in files if file.is_file())

    def shell(self, command: str, is_stopped: Callable[[], bool]) -> dict[str, object]:
        if "\0" in checked_text(command, "The command"):
            raise UserError("The command has a null character in it. Leave that out.")
        self._require_sandbox()
        self._make()
        # The command goes in a variable, since every user of the machine can read a command line.
        limited = (
            f'ulimit -f {HANDED_BYTES // 1024} -c 0; export HOME="$PWD" TMPDIR="${{TMPDIR:-$PWD}}"; '
            'export -n DOT_COMMAND; eval "$DOT_COMMAND"'
        )
        with (
            tempfile.TemporaryFile(dir=self.folder) as output,
            subprocess.Popen(
                self.platform.confined(["/bin/bash", "-c", limited, "bash"], self.workspace),
                cwd=self.workspace,
                env={"PATH": _PATH, "LANG": "C.UTF-8", "DOT_COMMAND": command},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            ) as process,
        ):
            deadline = time.monotonic() + SHELL_SECONDS
            while process.poll() is None and time.monotonic() < deadline and not is_stopped():
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
            status = process.poll()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            output.seek(0)
            text = output.read(OUTPUT_BYTES).decode(errors="replace") + ("… (cut short)" if output.read(1) else "")
        return {"status": f"stopped, by the user or at {SHELL_SECONDS} s" if status is None else status, "output": text}

    def hand_over(self, paths: Sequence[str]) -> str:
        """Gives the name of the copy, which the shell can no longer change."""
        self._require_sandbox()
        files = dict[PurePosixPath, bytes]()
        size = 0
        for path, content in self._files([self._inside(each) for each in paths]):
            files[path] = content
            size = size + len(content)
            if size > HANDED_BYTES or len(files) > HANDED_FILES:
                raise UserError(f"That is over {HANDED_BYTES // 10**6} MB or {HANDED_FILES:,} files. Hand over less.")
        self.handed.mkdir(parents=True, exist_ok=True)
        if len(files) == 1:
            [(path, content)] = files.items()
            name = Path(free_name(Path(path), ()))
            copy = unused(self.handed, name.stem, name.suffix)
            write_atomically(copy, content)
            return copy.name
        copy = unused(self.handed, "files", ".zip")
        with zipfile.ZipFile(copy, "x", zipfile.ZIP_DEFLATED) as archive:
            for path, content in files.items():
                archive.writestr(re.sub(r"[\\\ud800-\udfff]", "_", str(path)), content)
        return copy.name

    def _require_sandbox(self) -> None:
        if problem := self.platform.sandbox_problem():
            raise UserError(f"The shell is refused, because no sandbox works here. {problem}")

    def _make(self) -> None:
        for folder in (self.folder, self.workspace):
            folder.mkdir(parents=True, exist_ok=True)

    def _inside(self, path: str) -> PurePosixPath:
        given = PurePosixPath(path.removeprefix(f"{self.workspace}/").removeprefix("/workspace/"))
        if given.is_absolute() or ".." in given.parts:
            raise UserError(f"{path} is outside the shell's folder. Name a file in it.")
        return given

    def _files(self, wanted: Sequence[PurePosixPath]) -> Iterator[tuple[PurePosixPath, bytes]]:
        missing = set(wanted)
        for folder, _, names, descriptor in os.fwalk(self.workspace) if self.workspace.is_dir() else ():
            for path in (PurePosixPath(Path(folder, name).relative_to(self.workspace)) for name in sorted(names)):
                asked = set(filter(path.is_relative_to, wanted))
                if asked and (content := _plain_file(path.name, descriptor)) is not None:
                    missing -= asked
                    yield path, content
        if missing or not wanted:
            raise UserError(
                f"The shell's folder has no plain file at {min(missing, default='that path')}. Make it first."
            )


def _plain_file(name: str, folder: int) -> bytes | None:
    try:
        descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    except OSError:
        return None
    with os.fdopen(descriptor, "rb") as file:
        facts = os.fstat(descriptor)
        return file.read(HANDED_BYTES + 1) if stat.S_ISREG(facts.st_mode) and facts.st_nlink == 1 else None
