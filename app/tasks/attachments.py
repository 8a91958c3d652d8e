"""Files and screenshots that the owner put on a task. They are copied, so that a run sees nothing beside them."""

import itertools
import re
import shutil
from collections.abc import Collection, Sequence
from dataclasses import asdict
from pathlib import Path

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.limits import ATTACHMENT_BYTES, ATTACHMENTS, HANDED_FILES, PROJECT_BYTES
from autoclawd.app.domain.results import Attachment
from autoclawd.app.domain.tasks import Task
from autoclawd.app.storage.home import write_atomically
from autoclawd.app.storage.tasks import TaskStore


class Attachments:
    """Copies files into a task's own folder, and removes them again."""

    def __init__(self, tasks: TaskStore, root: Path) -> None:
        self._tasks = tasks
        self._root = root

    def folder(self, task: Task) -> Path:
        return self._root / task.id

    def attach(self, id: str, files: Sequence[Path]) -> Task:
        """All of the files or, if one cannot be taken, none."""
        if not 0 < len(files) <= ATTACHMENTS - len(self._tasks.get(id).attachments):
            raise UserError(f"Name at least one file, and at most {ATTACHMENTS} for one task.")
        contents = list(map(content_of, files))
        with self._tasks.transaction():
            task = self._tasks.get(id)
            folder = self.folder(task)
            folder.mkdir(parents=True, exist_ok=True)
            attached = list(task.attachments)
            for file, content in zip(files, contents, strict=True):
                name = free_name(file, {each.name.casefold() for each in attached})
                write_atomically(folder / name, content)
                attached.append(Attachment(name, len(content)))
            return self._store(task, attached)

    def detach(self, id: str, name: str) -> Task:
        with self._tasks.transaction():
            task = self._tasks.get(id)
            kept = [each for each in task.attachments if each.name != name]
            if len(kept) == len(task.attachments):
                raise NotFound(f"That task has no attachment {name!r}. `autoclawd tasks show {id}` lists them.")
            (self.folder(task) / name).unlink(missing_ok=True)
            return self._store(task, kept)

    def remove_all(self, task: Task) -> None:
        shutil.rmtree(self.folder(task), ignore_errors=True)
        if task.attachments:
            self._tasks.amend(task.id, attachments=[], updated_at=task.updated_at)

    def _store(self, task: Task, attached: list[Attachment]) -> Task:
        return self._tasks.amend(task.id, attachments=list(map(asdict, attached)))


def check_handed(files: Sequence[Path]) -> None:
    """They may be a video, or its frames, so the limits are wider than those of attachments."""
    for file in files:
        _require_file(file)
    if len(files) > HANDED_FILES or sum(file.stat().st_size for file in files) > PROJECT_BYTES:
        raise UserError(f"That is over the limit of {HANDED_FILES} files or {PROJECT_BYTES // 10**9} GB. Hand in less.")


def stage(files: Sequence[Path], folder: Path) -> list[Attachment]:
    """Copies files for a task that is yet to be made."""
    check_handed(files)
    folder.mkdir()
    staged: dict[str, Attachment] = {}
    for file in files:
        copy = shutil.copyfile(file, folder / free_name(file, staged))
        staged[copy.name.casefold()] = Attachment(copy.name, copy.stat().st_size)
    return list(staged.values())


def _require_file(file: Path) -> None:
    if not file.is_file():
        raise UserError(f"There is no file at {file}. Attach files, not folders.")


def content_of(file: Path) -> bytes:
    _require_file(file)
    with file.open("rb") as opened:
        content = opened.read(ATTACHMENT_BYTES + 1)
    if len(content) > ATTACHMENT_BYTES:
        raise UserError(f"{file} is over the limit of {ATTACHMENT_BYTES // 10**6} MB. Attach the part that matters.")
    return content


def free_name(file: Path, taken: Collection[str]) -> str:
    stem, suffix = (re.sub(r"[^\w .()-]", "_", part) for part in (file.stem[:50], file.suffix[:12]))
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in itertools.count(1))
    return next(name for name in names if name.casefold() not in taken)
