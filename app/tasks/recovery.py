"""Writes to a project are all or nothing: whatever a crash cuts short is taken back, or is shown as not."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from autoclawd.app.domain.errors import NotFound, UserError, explain
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import HealthChanged, Publish
from autoclawd.app.storage.database import DatabaseUnusable
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.edits import named
from autoclawd.app.tasks.journal import EditJournal
from autoclawd.app.tasks.workspace import Workspace
from autoclawd.app.tasks.writing import EditWriter

log = logging.getLogger(__name__)

_PREFIX = "writing-"
_HALF_CHANGED = "Apply or Undo was cut short, and the project may be half changed."


class JournalledWrites:
    """The task's status is what commits a write. The caller lets only one thread in at a time."""

    def __init__(self, tasks: TaskStore, runs_folder: Path, publish: Publish) -> None:
        self._tasks = tasks
        self._runs_folder = runs_folder
        self._publish = publish
        self._problems: dict[str, str] = {}

    def carry_out(self, journal: EditJournal, commit: Callable[[], Task]) -> Task:
        file = self._file(journal.task_id)
        journal.save(file)
        try:
            # Loaded again, so that old bytes come from the snapshots and not from the files that are being replaced.
            self._writer(journal).write(EditJournal.load(file, self._runs_folder).edits)
            return commit()
        finally:
            self.settle(journal.task_id)

    def unfinished(self) -> list[str]:
        """The ids of the tasks that have a write to settle."""
        return [file.stem.removeprefix(_PREFIX) for file in self._runs_folder.glob(self._file("*").name)]

    def settle(self, id: str) -> None:
        """Raises if a write of this task was cut short and cannot be taken back. The status and its card say so."""
        if not self._file(id).exists():
            return
        try:
            edited = self._finish_or_roll_back(id)
        except (UserError, OSError) as error:
            if id not in self._problems:
                log.exception("A write of task %s could not be taken back", id)
            cure = f"AutoClawd keeps trying. To put the files right yourself instead, delete {self._file(id)}."
            problem = f"{_HALF_CHANGED} {explain(error)} {cure}"
            self._report(id, problem)
            raise UserError(problem) from None
        self._report(id, None)
        if edited:
            self._set_reason(id, f"A write was cut short and taken back, except in {named(edited)}, changed since.")

    def recover(self) -> None:
        unfinished = self.unfinished()
        for id in unfinished:
            with suppress(UserError):
                self.settle(id)
        # The user has deleted the journal.
        for id in {*self._problems, *self._tasks.with_reason(_HALF_CHANGED)}.difference(unfinished):
            self._report(id, None)

    def _finish_or_roll_back(self, id: str) -> list[str]:
        journal = EditJournal.load(self._file(id), self._runs_folder)
        edited = []
        run = Workspace(self._runs_folder / journal.run_id)
        if self._tasks.status_of(id) is not journal.status:
            edited = self._writer(journal).roll_back(journal.edits)
        elif journal.status is TaskStatus.APPLIED and run.applying.exists():
            run.applying.replace(run.applied)
        self._file(id).unlink()
        return edited

    def _report(self, id: str, problem: str | None) -> None:
        before = next(iter(self._problems.values()), None)
        if problem:
            self._problems[id] = problem
            self._set_reason(id, problem)
        else:
            self._problems.pop(id, None)
            if id in self._tasks.with_reason(_HALF_CHANGED):
                self._set_reason(id, self._tasks.history(id)[-1].reason)
        if (shown := next(iter(self._problems.values()), None)) != before:
            self._publish(HealthChanged("apply", shown))

    def _set_reason(self, id: str, reason: str) -> None:
        # The task may have been forgotten, and the disk may be what is full.
        with suppress(NotFound, DatabaseUnusable), self._tasks.transaction():
            if self._tasks.get(id).reason != reason:
                self._tasks.amend(id, reason=reason)

    def _writer(self, journal: EditJournal) -> EditWriter:
        return EditWriter(journal.folder, self._file(journal.task_id).with_suffix(".open"))

    def _file(self, id: str) -> Path:
        return self._runs_folder / f"{_PREFIX}{id}.json"
