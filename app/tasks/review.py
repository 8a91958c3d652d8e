"""A finished run's diff: showing it, applying it and taking it back."""

import threading
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from autoclawd.app.domain.diffs import FileDiff, may_be_applied
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import Publish
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.runs import RunStore
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.apply_offer import offer_apply
from autoclawd.app.tasks.branches import Checkout, is_committed, other_holders
from autoclawd.app.tasks.choosing import chosen_edits, of_files
from autoclawd.app.tasks.disk_space import require_room
from autoclawd.app.tasks.edits import Conflict, Edit, EditPresence, fit, named, presence, with_earlier
from autoclawd.app.tasks.entries import read_entry
from autoclawd.app.tasks.journal import EditJournal
from autoclawd.app.tasks.listing import folders_of
from autoclawd.app.tasks.outward_links import refuse_outward_links
from autoclawd.app.tasks.recovery import JournalledWrites
from autoclawd.app.tasks.workspace import Workspace


class Review:
    """The only part that writes to a project. `lock` is also held by whoever else changes a resting run's folder."""

    def __init__(
        self, tasks: TaskStore, runs: RunStore, projects: ProjectStore, runs_folder: Path, publish: Publish
    ) -> None:
        self._tasks = tasks
        self._runs = runs
        self._projects = projects
        self._runs_folder = runs_folder
        self._writes = JournalledWrites(tasks, runs_folder, publish)
        self.lock = threading.RLock()

    def diff(self, id: str, *, whole: bool = False) -> list[FileDiff]:
        task = self._tasks.get(id)
        if not task.changes:
            return []
        if task.project_id and may_be_applied(task.status, task.runs[-1]):
            return self._workspace(task).snapshots.diff(self._projects.get(task.project_id).path, whole=whole)
        return self._workspace(task).snapshots.diff(whole=whole)

    def apply(self, id: str, files: Collection[str] | None = None) -> Task:
        with self.lock:
            task = self._tasks.get(id)
            if not (task.runs and may_be_applied(task.status, task.runs[-1])):
                raise UserError(f"That task's status is {task.status}. Only a diff in review can be applied.")
            try:
                applied = self._apply(task, "", files=files)
            except Conflict as conflict:
                cure = f"Have it redone on your current files, from its card or with: autoclawd tasks redo {task.id}"
                raise Conflict(conflict.paths, cure) from None
            return offer_apply(applied, self._tasks, self._runs, self._projects)

    def apply_unasked(self, id: str) -> Task:
        """For a run that has just ended. It passes through review without anyone seeing it wait there."""
        with self.lock:
            return self._apply(self._tasks.get(id), "Applied by itself, as the project allows.", TaskStatus.REVIEW)

    def undo(self, id: str) -> Task:
        with self.lock:
            task = self._tasks.get(id)
            if task.status is not TaskStatus.APPLIED:
                raise UserError(f"That task's status is {task.status}. Only an applied one can be undone.")
            folder = self._folder(task)
            workspace = self._workspace(task)
            self.settle(task)
            workspace.snapshots.require()
            applied = self._record(workspace)
            checkout = Checkout.of(folder)
            if applied is None:
                raise UserError(f"The record of that Apply is gone ({workspace.applied}). Take it out by hand.")
            if not applied.edits:
                # Apply found nothing to write, and yet the change has to be gone for the task to be undone.
                files = [change.path for change in task.changes if not change.is_left_out]
                applied = replace(applied, edits=chosen_edits(workspace.snapshots.edits(), files))
                if len(_lacking(applied.edits, folder)) < len(of_files(applied.edits)):
                    raise UserError(
                        "The project had this change before Apply, which wrote nothing. Take it out by hand."
                    )
            lacking = _lacking(applied.edits, folder)
            back = _taking_back(applied, lacking, folder, checkout)
            reason = " ".join(_remarks_on_undo(applied, lacking, folder, checkout))
            journal = EditJournal(
                task_id=id,
                run_id=task.runs[-1].id,
                status=TaskStatus.UNDONE,
                folder=folder,
                checkout=checkout,
                edits=back,
            )
            return self._carry_out(journal, workspace, reason)

    def recover(self) -> None:
        """Finish or take back whatever a crash caught in the middle."""
        with self.lock:
            self._writes.recover()

    def settle(self, task: Task) -> None:
        """Raises while the task's project is half changed, by this task or another."""
        with self.lock:
            for other in self._tasks.among(self._writes.unfinished()):
                if other.id == task.id or other.project_id == task.project_id:
                    self._writes.settle(other.id)

    def unfinished(self) -> list[str]:
        """The tasks whose snapshots are needed to take a write back."""
        return self._writes.unfinished()

    def _apply(self, task: Task, reason: str, *by_way_of: TaskStatus, files: Collection[str] | None = None) -> Task:
        folder = self._folder(task)
        workspace = self._workspace(task)
        self.settle(task)
        everything = workspace.snapshots.edits()
        wanted = chosen_edits(everything, files)
        left_out = {*task.files} - {*files} if files else set()
        if left_out:
            reason = f"Only the files that you chose were applied. Left out: {named(left_out)}."
        refuse_outward_links(wanted, folder)
        journal = EditJournal(
            task_id=task.id,
            run_id=task.runs[-1].id,
            status=TaskStatus.APPLIED,
            folder=folder,
            checkout=Checkout.of(folder),
            edits=fit(wanted, folder),
        )
        # After a restore or a checkout, the project can still hold what an earlier Apply of this task wrote.
        paths = {edit.path for edit in everything}
        paths |= folders_of(paths)
        record = self._record(workspace)
        earlier = record.edits if record else ()
        undoable = with_earlier(journal.edits, (edit for edit in earlier if edit.path in paths), folder)
        if own := {edit.path for edit in of_files(wanted)} - {edit.path for edit in undoable}:
            reason = f"{reason} The project already had the change in {named(own)}, so Undo leaves it there.".strip()
        workspace.snapshots.keep(side for edit in undoable for side in (edit.before, edit.after))
        replace(journal, edits=undoable).save(workspace.applying)
        self._runs.set_left_out(task.runs[-1].id, left_out)
        return self._carry_out(journal, workspace, reason, *by_way_of)

    def _carry_out(self, journal: EditJournal, workspace: Workspace, reason: str, *by_way_of: TaskStatus) -> Task:
        def commit() -> Task:
            with self._tasks.transaction():
                for status in by_way_of:
                    self._tasks.move(journal.task_id, status)
                return self._tasks.move(journal.task_id, journal.status, reason)

        workspace.snapshots.keep(side for edit in journal.edits for side in (edit.before, edit.after))
        require_room(journal.folder, sum(edit.after.content.size for edit in journal.edits if edit.after), "Writing it")
        return self._writes.carry_out(journal, commit)

    def _record(self, workspace: Workspace) -> EditJournal | None:
        return EditJournal.load(workspace.applied, self._runs_folder) if workspace.applied.exists() else None

    def _workspace(self, task: Task) -> Workspace:
        return Workspace(self._runs_folder / task.runs[-1].id)

    def _folder(self, task: Task) -> Path:
        if task.project_id is None:
            raise UserError("That task's project was removed, so its files are no longer ours to change.")
        return self._projects.get(task.project_id).existing_folder()


def _lacking(edits: Sequence[Edit], folder: Path) -> list[Edit]:
    """Those whose change is not in the folder's files."""
    return [edit for edit in of_files(edits) if presence(edit, read_entry(folder, edit.path)) is EditPresence.ABSENT]


def _taking_back(applied: EditJournal, lacking: Sequence[Edit], folder: Path, checkout: Checkout) -> list[Edit]:
    """Raises if the change would stay: on a branch or in a stash, where Undo cannot reach it."""
    moved = ""
    if checkout.is_elsewhere_than(applied.checkout):
        moved = f"It was applied on {applied.checkout.name}, and the project is now on {checkout.name}. "
    if holder := next(other_holders(lacking, folder, applied.checkout, checkout), None):
        raise UserError(
            f"{moved}The change to {named(edit.path for edit in lacking)} is not in the project's files but {holder}, "
            "so nothing was changed. Check that out, then undo."
        )
    try:
        return fit([edit.reversed() for edit in applied.edits], folder)
    except Conflict as conflict:
        raise UserError(f"{moved}{conflict}") from None


def _remarks_on_undo(applied: EditJournal, lacking: Sequence[Edit], folder: Path, checkout: Checkout) -> Iterator[str]:
    if checkout.is_elsewhere_than(applied.checkout):
        yield f"It was applied on {applied.checkout.name}, and undone on {checkout.name}."
    if lacking:
        yield f"The change was already gone from {named(edit.path for edit in lacking)}."
    if is_committed(applied.edits, folder, applied.checkout, checkout):
        yield "You had committed it, and Undo changes only your files: commit them to take it out of the branch."
    if holder := next(other_holders(applied.edits, folder, applied.checkout, checkout), None):
        yield f"A copy of the change is {holder}."
