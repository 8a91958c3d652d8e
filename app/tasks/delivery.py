"""Where a diff can go besides the working tree: to a branch, to a pull request, or back to be done again."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from autoclawd.app.domain.commits import CommitPreview
from autoclawd.app.domain.diffs import may_be_applied
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.runs import ActivityKind
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.domain.tasks import Task
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.runs import RunStore
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks import committing, prompts, pull_requests
from autoclawd.app.tasks.branches import Checkout
from autoclawd.app.tasks.choosing import chosen_edits, of_files
from autoclawd.app.tasks.edits import Conflict, fit
from autoclawd.app.tasks.git import printable
from autoclawd.app.tasks.outward_links import refuse_outward_links
from autoclawd.app.tasks.review import Review
from autoclawd.app.tasks.snapshots import Snapshots
from autoclawd.app.tasks.user_repository import UserRepository
from autoclawd.app.tasks.workspace import Workspace

_ASKED = "You asked: "


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """Commits, pull requests and Redo. `prompt` gives what a new run of a task is told."""

    tasks: TaskStore
    runs: RunStore
    projects: ProjectStore
    review: Review
    runs_folder: Path
    environment: Mapping[str, str]
    prompt: Callable[[Task], str]
    note_departure: Callable[[Task, SpendingPurpose, str], object]

    def preview(self, id: str) -> CommitPreview:
        task = self.tasks.get(id)
        if not (task.project_id and _has_diff(task)):
            return CommitPreview()
        repository = self._repository(task)
        preview = CommitPreview()
        if may_be_applied(task.status, task.runs[-1]):
            preview = CommitPreview(
                conflicts=self._conflicts(task, repository.folder), moved=_moved(task, repository.folder)
            )
        if committing.is_committable(repository):
            branch = committing.suggested_branch(task, repository)
            preview = replace(preview, branch=branch, message=committing.suggested_message(task))
        if commit := task.runs[-1].commit:
            remote = pull_requests.remote_for(commit, repository)
            unpushed = pull_requests.unpushed(commit, repository)
            preview = replace(preview, remote=remote, unpushed=unpushed)
        return preview

    def commit(self, id: str, branch: str | None, message: str | None, files: Collection[str] | None) -> Task:
        with self.review.lock:
            task = self.tasks.get(id)
            if not _has_diff(task):
                raise UserError(f"That task's status is {task.status}, and it has no finished diff to commit.")
            repository = self._repository(task)
            now = Checkout.of(repository.folder).as_start()
            if now is None or not committing.is_committable(repository):
                raise UserError("The project has no commits in git, so there is nothing to branch from. Use Apply.")
            if files is None and task.status is TaskStatus.APPLIED:
                files = [change.path for change in task.changes if not change.is_left_out]
            edits = chosen_edits(self._snapshots(task).edits(), files)
            refuse_outward_links(edits, repository.folder)
            branch = committing.suggested_branch(task, repository) if branch is None else branch
            message = message or committing.suggested_message(task)
            commit = committing.commit(of_files(edits), repository, task.runs[-1].start or now, branch, message)
            count = len(of_files(edits))
            total = len(task.changes)
            part = "" if count == total else f" {count:,} of {total:,} files"
            with self.tasks.transaction():
                self.runs.set_commit(task.runs[-1].id, commit)
                if self.tasks.status_of(id) is TaskStatus.REVIEW:
                    return self.tasks.move(id, TaskStatus.DONE, f"Committed{part} to the branch {branch!r}.")
                if task.status is TaskStatus.DONE:
                    return self.tasks.amend(id, reason=f"Committed{part} to the branch {branch!r}.")
                return self.tasks.amend(id)

    def open_pull_request(self, id: str, *, with_unpushed: bool) -> Task:
        task = self.tasks.get(id)
        commit = task.runs[-1].commit if task.runs else None
        if commit is None:
            raise UserError(f"That task's diff is not committed. Run: autoclawd tasks commit {task.id}")
        if commit.pull_request:
            return task
        address = pull_requests.open_pull_request(
            commit,
            self._repository(task),
            lambda host: self.note_departure(task, SpendingPurpose.PULL_REQUEST, host),
            with_unpushed=with_unpushed,
        )
        with self.tasks.transaction():
            # A reply may have changed the diff meanwhile.
            if self.tasks.get(id).runs[-1].commit == commit:
                self.runs.set_commit(task.runs[-1].id, replace(commit, pull_request=address))
            self.runs.note(task.runs[-1].id, f"Opened a pull request: {address}")
            return self.tasks.amend(id)

    def redo(self, id: str) -> Task:
        """A new run on a fresh copy, which is shown the diff and the changes that were asked of it."""
        with self.review.lock:
            task = self.tasks.get(id)
            if not (task.changes and may_be_applied(task.status, task.runs[-1])):
                raise UserError(f"That task's status is {task.status}. Only a diff in review can be redone.")
            self._repository(task)
            notes = [each for run in task.runs for each in self.runs.activity(run.id) if each.kind is ActivityKind.NOTE]
            asked = [each.text.removeprefix(_ASKED) for each in notes if each.text.startswith(_ASKED)]
            patch = "".join(file.patch for file in self._snapshots(task).diff())
            prompt = self.prompt(task) + prompts.redo(asked, patch)
            with self.tasks.transaction():
                queued = self.tasks.move(id, TaskStatus.QUEUED)
                self.runs.add(queued, prompt)
                self.runs.queue_again(self.tasks.get(id).runs[-1].id)
                return self.tasks.amend(id)

    def _conflicts(self, task: Task, folder: Path) -> tuple[str, ...]:
        try:
            fit(self._snapshots(task).edits(), folder)
        except Conflict as conflict:
            return tuple(map(printable, conflict.paths))
        return ()

    def _snapshots(self, task: Task) -> Snapshots:
        return Workspace(self.runs_folder / task.runs[-1].id).snapshots

    def _repository(self, task: Task) -> UserRepository:
        if task.project_id is None:
            raise UserError("That task has no project, or its project was removed.")
        return UserRepository(self.projects.get(task.project_id).existing_folder(), self.environment)


def _has_diff(task: Task) -> bool:
    return bool(task.changes) and (task.status is TaskStatus.APPLIED or may_be_applied(task.status, task.runs[-1]))


def _moved(task: Task, folder: Path) -> str:
    if (start := task.runs[-1].start) is None:
        return ""
    then = Checkout(start.branch, start.commit, at=0)
    now = Checkout.of(folder)
    if not now.is_elsewhere_than(then):
        return ""
    return f"The run started on {then.name}, and the project is now on {now.name}."
