"""Open in Claude Code: a run's session and copy go to the user's terminal, and what they do there comes back."""

import importlib.util
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.domain.checks import unchecked
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.results import Handover
from autoclawd.app.domain.tasks import Task
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.runs import RunStore
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.system.platform import Platform
from autoclawd.app.system.terminal import TerminalCommand, command_line, open_terminal
from autoclawd.app.tasks.review import Review
from autoclawd.app.tasks.workspace import Workspace

_CAN_TAKE_CHANGES = (
    TaskStatus.REVIEW,
    TaskStatus.UNDONE,
    TaskStatus.DONE,
    TaskStatus.FAILED,
    TaskStatus.INTERRUPTED,
    TaskStatus.CANCELLED,
)


@dataclass(frozen=True)
class Handovers:
    """Opens a run in the user's own Claude Code, and takes in what they changed there."""

    home: Home
    tasks: TaskStore
    runs: RunStore
    projects: ProjectStore
    review: Review
    platform: Platform
    environment: Mapping[str, str]

    def open(self, id: str, *, in_a_window: bool) -> Handover:
        task = self.tasks.get(id)
        workspace = self._workspace(task)
        # After a crash no session was recorded, and yet its transcript is there.
        session = self.runs.brief(task.runs[-1].id).session or "*"
        transcript = next(workspace.agent_state.glob(f"projects/*/{session}.jsonl"), None)
        if transcript is None:
            raise UserError("That task's run never began, so there is nothing to open. Retry it.")
        with self.review.lock:
            self._reopen(self.tasks.get(id))
            workspace.note_opened()
        # The user's Claude Code has no sandbox, so it must obey no git settings or hooks that the run wrote.
        workspace.renew_repository(self.projects.get(task.project_id).path if task.project_id else None)
        steps = [
            TerminalCommand([_program(), "--resume", str(transcript), "--fork-session", "--setting-sources", "user"])
        ]
        if task.status in _CAN_TAKE_CHANGES:
            ourselves = [sys.executable, "-P", "-m", "autoclawd.ui.main"]
            steps.append(
                TerminalCommand([*ourselves, "tasks", "refresh", task.id], {"AUTOCLAWD_HOME": str(self.home.path)})
            )
        command = command_line(workspace.copy, steps)
        is_opened = in_a_window and open_terminal(command, workspace.folder, self.environment)
        return Handover(command=command, is_opened=is_opened)

    def refresh(self, id: str) -> Task:
        with self.review.lock:
            return self._refresh(id)

    def _refresh(self, id: str) -> Task:
        task = self.tasks.get(id)
        workspace = self._workspace(task)
        if task.status not in _CAN_TAKE_CHANGES:
            raise UserError(f"That task's status is {task.status}, so its diff cannot change. Undo it, or answer it.")
        self._reopen(task)
        earlier = workspace.snapshots.edits() if workspace.snapshots.exist() else []
        workspace.capture()
        changes = workspace.snapshots.changes()
        check = task.check
        is_edited = workspace.snapshots.edits() != earlier
        if check and is_edited:
            check = unchecked(check.command, changes, "You changed its copy after the check.")
        ready = TaskStatus.REVIEW if changes and not task.is_standalone else TaskStatus.DONE
        with self.tasks.transaction():
            if self.tasks.get(id).status is not task.status:
                raise UserError("That task moved on meanwhile. Look at it again.")
            self.runs.set_changes(task.runs[-1].id, changes, check)
            if is_edited:
                self.runs.note_edited(task.runs[-1].id)
            if task.status is ready or tuple(changes) == task.changes == ():
                return self.tasks.amend(id)
            # Work by hand is one more stretch of the run.
            self.tasks.move(id, TaskStatus.QUEUED)
            self.tasks.move(id, TaskStatus.RUNNING)
            self.runs.set_status(task.runs[-1].id, ready)
            return self.tasks.move(id, ready, "It includes what you did in its copy.")

    def _workspace(self, task: Task) -> Workspace:
        if task.status.is_active:
            raise UserError("That task is still under way. Let it finish, or cancel it first.")
        if not task.runs:
            raise UserError("That task has not run yet. Run it first.")
        workspace = Workspace(self.home.runs / task.runs[-1].id)
        workspace.require()
        return workspace

    def _reopen(self, task: Task) -> None:
        project = self.projects.get(task.project_id).path if task.project_id else None
        self._workspace(task).reopen(project, lends_dependencies=not self.platform.sandbox_problem())


def _program() -> str:
    """The one that wrote the transcript. It reads the user's own settings and sign-in."""
    package = importlib.util.find_spec("claude_agent_sdk")
    assert package and package.origin
    return shutil.which("claude", path=Path(package.origin).with_name("_bundled")) or "claude"
