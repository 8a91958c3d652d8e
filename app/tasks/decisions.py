"""The owner's decisions about tasks."""

from collections.abc import Sequence

from autoclawd import resources
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import GrantAnswer
from autoclawd.app.domain.lifecycle import UNDER_WAY, TaskStatus, WaitReason
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.tasks import Task, TaskMode
from autoclawd.app.storage.grants import GrantStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.runs import RunStore
from autoclawd.app.storage.tasks import TaskStore


class TaskDecisions:
    """Moves a task on as the owner says: runs, retries, answers or closes it."""

    def __init__(self, tasks: TaskStore, runs: RunStore, projects: ProjectStore, grants: GrantStore) -> None:
        self._grants = grants
        self._tasks = tasks
        self._runs = runs
        self._projects = projects

    def run(self, id: str, project: Project | None, *, standalone: bool = False) -> Task:
        with self._tasks.transaction():
            task = self._tasks.get(id)
            if (project and project.id != task.project_id) or (standalone and not task.is_standalone):
                if task.status.is_active or task.status is TaskStatus.WAITING:
                    raise UserError(
                        f"That task is under way in {task.project or 'a folder of its own'}. Cancel it first."
                    )
                task = self._tasks.amend(id, project_id=project.id if project else None, is_standalone=not project)
            if task.status.is_active:
                # Announced again, so that a command takes up a task which an earlier process left queued.
                return self._tasks.amend(id)
            if task.needs is WaitReason.PERMISSION:
                raise UserError("That task waits for your answer. Allow the step, or deny it.")
            if task.needs is WaitReason.ANSWER:
                raise UserError(f"That task has a question. Answer it: autoclawd tasks answer {task.id} TEXT")
            return self._queue(task)

    def retry(self, id: str) -> Task:
        """A new run, on a fresh copy."""
        with self._tasks.transaction():
            task = self._tasks.get(id)
            if task.status.is_active:
                raise UserError("That task is still under way. Cancel it first.")
            self._close_run(task)
            return self._queue(task)

    def answer(self, id: str, answer: GrantAnswer, *, always: bool = False) -> Task:
        with self._tasks.transaction():
            task = self._tasks.get(id)
            request = task.runs[-1].request if task.needs is WaitReason.PERMISSION else None
            if request is None:
                raise UserError(f"That task's status is {task.status}, and it is not asking for anything.")
            if always and not request.may_be_standing:
                raise UserError("A command with no sandbox can only be allowed once. Leave out --always.")
            if always:
                self._grants.keep(task, request)
            elif answer is GrantAnswer.ALLOW and request.is_for_the_run:
                self._runs.allow(task.runs[-1].id, request)
            self._runs.queue_again(task.runs[-1].id, answer=answer)
            return self._queue(task)

    def choose(self, id: str, answers: Sequence[str]) -> Task:
        with self._tasks.transaction():
            task = self._tasks.get(id)
            if task.needs is not WaitReason.ANSWER:
                raise UserError(f"That task's status is {task.status}, and it has no question to answer.")
            questions = [question.text for question in task.runs[-1].questions]
            if len(answers) != len(questions):
                raise UserError(f"Give one answer for each question, in their order: {len(questions)} in all.")
            self._runs.queue_again(task.runs[-1].id, choices=dict(zip(questions, answers, strict=True)))
            return self._queue(task)

    def go_on(self, id: str) -> Task:
        """The same run, with its caps renewed."""
        with self._tasks.transaction():
            task = self._tasks.get(id)
            if not task.may_continue:
                raise UserError(
                    "Only a run that stopped at a cap or a failure can be continued. Ask for a change, or retry."
                )
            self._runs.renew_cap(task.runs[-1].id)
            self._runs.queue_again(task.runs[-1].id, reply=resources.prompt("run_continue").strip())
            return self._queue(task)

    def reply(self, id: str, text: str) -> Task:
        with self._tasks.transaction():
            task = self._tasks.get(id)
            if not (task.runs and task.status in (TaskStatus.REVIEW, TaskStatus.UNDONE, TaskStatus.DONE)):
                raise UserError(f"That task's status is {task.status}. Only a finished run can be asked for a change.")
            if self._runs.brief(task.runs[-1].id).session is None:
                raise UserError("That task's run never began, or was forgotten, so it cannot go on. Retry it.")
            self._runs.queue_again(task.runs[-1].id, reply=text)
            return self._queue(task)

    def close(self, id: str, status: TaskStatus) -> Task:
        """Cancel, dismiss or tick off. A run that is under way sees the change and stops."""
        with self._tasks.transaction():
            self._close_run(self._tasks.get(id))
            return self._tasks.move(id, status)

    def recover(self) -> None:
        """Whatever was running when the last process ended is running no longer."""
        for task in self._tasks.newest(TaskStatus.RUNNING):
            with self._tasks.transaction():
                self._runs.set_status(task.runs[-1].id, TaskStatus.INTERRUPTED)
                self._tasks.move(task.id, TaskStatus.INTERRUPTED, "AutoClawd ended during the run. Retry it.")

    def _close_run(self, task: Task) -> None:
        if task.runs and task.runs[-1].status in UNDER_WAY:
            self._runs.set_status(task.runs[-1].id, TaskStatus.CANCELLED)

    def _queue(self, task: Task) -> Task:
        if task.project_id:
            self._projects.get(task.project_id).existing_folder()
        elif not task.is_standalone:
            cure = f"autoclawd tasks run {task.id} --project NAME, or --no-project"
            raise UserError(f"That task has no project. Name one: {cure}")
        if task.mode is TaskMode.USER:
            self._tasks.amend(task.id, mode=TaskMode.ASK)
        self._runs.note_attention(task.id, was_needed=True)
        return self._tasks.move(task.id, TaskStatus.QUEUED)
