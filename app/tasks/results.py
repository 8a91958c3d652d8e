"""The result of a task that has no project: reading it, and saving it where the owner says."""

import codecs
import re
import shutil
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.results import Result, ResultFile
from autoclawd.app.domain.tasks import Task
from autoclawd.app.storage.home import unused
from autoclawd.app.tasks.disk_space import require_room
from autoclawd.app.tasks.entries import FileContent, PathEntry, write_entries
from autoclawd.app.tasks.git import printable
from autoclawd.app.tasks.workspace import Workspace

SHOWN_CHARACTERS = 200_000


def read(task: Task, runs_folder: Path) -> Result:
    files = (
        ResultFile(path=printable(path), bytes=entry.content.size, text=_text(entry.content))
        for path, entry in _files(task, runs_folder).items()
    )
    return Result(text=task.runs[-1].summary, files=tuple(files))


def save(task: Task, runs_folder: Path, parent: Path) -> Path:
    """As one new file or folder, named after the task. Nothing that is there already is replaced."""
    files = _files(task, runs_folder)
    summary = f"{task.runs[-1].summary}\n".encode()
    if not parent.is_dir():
        raise UserError(f"There is no folder at {parent}. Choose one that exists.")
    name = " ".join(re.findall(r"\w+", task.title))[:60].strip() or "Result"
    if not files:
        file = unused(parent, name, ".md")
        with file.open("xb") as opened:
            opened.write(summary)
        return file
    require_room(parent, sum(entry.content.size for entry in files.values()), "Saving it")
    folder = unused(parent, name)
    folder.mkdir()
    try:
        write_entries(files, folder)
        if task.runs[-1].summary:
            unused(folder, "Summary", ".md").write_bytes(summary)
    except (OSError, UserError):
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return folder


def _files(task: Task, runs_folder: Path) -> dict[str, PathEntry]:
    """Links are left out: saved elsewhere, one could point at anything. So are files that were cleaned up."""
    if task.status.is_active or not (task.runs and (task.runs[-1].summary or task.changes)):
        raise UserError(f"That task's status is {task.status}, and it has no result yet. Run it, and let it finish.")
    snapshots = Workspace(runs_folder / task.runs[-1].id).snapshots
    return snapshots.files() if task.is_standalone and snapshots.exist() else {}


def _text(content: FileContent) -> str | None:
    # A piece is longer than what is shown, and may end within a character.
    head = next(iter(content.pieces()), b"")
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        return None if b"\0" in head else decoder.decode(head, final=len(head) == content.size)[:SHOWN_CHARACTERS]
    except UnicodeDecodeError:
        return None
