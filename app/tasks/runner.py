"""Takes one queued task as far as it can go: to a diff or a result, a question, or a stated failure."""

import logging
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from autoclawd.app.domain.checks import CheckStatus
from autoclawd.app.domain.diffs import may_apply_itself
from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.projects import Autonomy, Project
from autoclawd.app.domain.runs import Run
from autoclawd.app.domain.tasks import Task
from autoclawd.app.ledger import Ledger, OverBudget
from autoclawd.app.providers.claude_code import ClaudeCode
from autoclawd.app.providers.claude_service import ClaudeService, chosen_service
from autoclawd.app.storage.database import DatabaseUnusable
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.runs import RunStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.system.keys import NO_KEY, Keys
from autoclawd.app.system.platform import Platform
from autoclawd.app.tasks.conclusions import Conclusion
from autoclawd.app.tasks.disk_space import is_nearly_full
from autoclawd.app.tasks.review import Review
from autoclawd.app.tasks.rounds import CheckRounds, RunWork, StartedRun
from autoclawd.app.tasks.run_config import RunConfigBuilder
from autoclawd.app.tasks.workspace import ProjectTooLarge, Workspace

log = logging.getLogger(__name__)

RETRY_SECONDS = 5


@dataclass(frozen=True, kw_only=True)
class Runner:
    """Carries out a queued task with Claude Code, and records how it ended."""

    home: Home
    settings: SettingsFile
    tasks: TaskStore
    runs: RunStore
    projects: ProjectStore
    ledger: Ledger
    keys: Keys
    environment: Mapping[str, str]
    platform: Platform
    claude: ClaudeCode
    config_builder: RunConfigBuilder
    review: Review

    def may_go_on(self, task: Task) -> bool:
        """Whether the key or the money that a task waits for has come."""
        if task.needs not in (WaitReason.KEY, WaitReason.BUDGET) or (service := self._service()) is None:
            return False
        try:
            return task.needs is WaitReason.KEY or service.is_ollama or self.ledger.allowance(_spent(task)) > 0
        except OverBudget:
            return False

    def run(self, id: str, halt: threading.Event) -> None:
        begun = None
        try:
            if begun := self._begin(id, self._service(), halt):
                self._work(begun, halt)
        except Exception as error:
            log.exception("Task %s failed", id)
            failure = Conclusion(TaskStatus.FAILED, explain(error))
            when = TaskStatus.RUNNING if begun else TaskStatus.QUEUED
            if begun:
                failure = self._after_failure(begun, error)
            # On a full disk not even the failure can be stored, and the task would seem to be running for good.
            while True:
                try:
                    return self._end(id, failure, when)
                except DatabaseUnusable:
                    if halt.wait(RETRY_SECONDS):
                        return None

    def _after_failure(self, begun: StartedRun, error: Exception) -> Conclusion:
        workspace = Workspace(self.home.runs / begun.task.runs[-1].id)
        if not workspace.is_opened:
            with self.review.lock, suppress(OSError):
                if isinstance(error, ProjectTooLarge):
                    workspace.release()
                elif is_nearly_full(self.home.path):
                    workspace.free_room()
        if begun.is_reply and begun.task.changes and workspace.snapshots.exist():
            ready = TaskStatus.REVIEW if begun.project else TaskStatus.DONE
            return Conclusion(ready, f"The change you asked for was not made. {explain(error)}")
        return Conclusion(TaskStatus.FAILED, explain(error))

    def _service(self) -> ClaudeService | None:
        return chosen_service(self.settings.current, self.keys, self.environment)

    def _begin(self, id: str, service: ClaudeService | None, halt: threading.Event) -> StartedRun | None:
        with self.tasks.transaction():
            task = self.tasks.get(id)
            # A task that was cancelled and queued again before it began is left for the queue's next turn.
            if task.status is not TaskStatus.QUEUED or halt.is_set():
                return None
            project = self.projects.get(task.project_id) if task.project_id else None
            if project:
                project.existing_folder()
            elif not task.is_standalone:
                raise UserError("Its project was removed. Run it again in another.")
            if service is None:
                self._hold(task, NO_KEY, WaitReason.KEY)
                return None
            try:
                money = None if service.is_ollama else self.ledger.reserve_for_run(task, _spent(task), service.host)
            except OverBudget as error:
                self._hold(task, str(error), WaitReason.BUDGET)
                return None
            if run := _run_to_continue(task):
                self.runs.set_status(run.id, TaskStatus.RUNNING)
            else:
                self.runs.add(task, self.config_builder.prompt(task))
            is_reply = run is not None and self.runs.brief(run.id).reply is not None
            return StartedRun(self.tasks.move(id, TaskStatus.RUNNING), project, service, money, is_reply)

    def _hold(self, task: Task, reason: str, needs: WaitReason) -> None:
        self.runs.note_attention(task.id, was_needed=True)
        self.tasks.move(task.id, TaskStatus.WAITING, reason, needs)

    def _work(self, begun: StartedRun, halt: threading.Event) -> None:
        task = begun.task
        project = begun.project
        money = begun.money
        run = task.runs[-1]
        started = time.monotonic()
        try:
            self.review.settle(task)
            sandbox_problem = self.platform.sandbox_problem()
            budget = money.usd if money else None
            job = self.config_builder.job(task, project, begun.service, budget, is_sandboxed=not sandbox_problem)
        except BaseException:
            if money:
                self.ledger.settle(money, 0)
            raise
        log.info("Run %s of task %s began", run.id, task.id)
        rounds = CheckRounds(self.home, self.settings, self.tasks, self.runs, self.projects, self.ledger, self.claude)
        work, conclusion = rounds.carry_out(begun, job, started, sandbox_problem, halt)
        if project and conclusion == Conclusion(TaskStatus.REVIEW) and not halt.is_set():
            conclusion = self._apply_if_allowed(task, project, work)
        self._end(task.id, conclusion)

    def _apply_if_allowed(self, task: Task, project: Project, work: RunWork) -> Conclusion:
        # Read again, in case the owner lowered it during the run.
        autonomy = self.projects.get(project.id).autonomy
        objection = work.check.objection(work.changes) if work.check else None
        if objection and autonomy is Autonomy.APPLY:
            return Conclusion(TaskStatus.REVIEW, f"{objection}, so it waits for you.")
        if not may_apply_itself(work.changes, autonomy):
            held = "It touches links, hooks, CI, agent settings or dependencies, so it waits for you."
            return Conclusion(TaskStatus.REVIEW, held if autonomy is Autonomy.APPLY else "")
        try:
            self.runs.set_status(task.runs[-1].id, TaskStatus.REVIEW)
            self.review.apply_unasked(task.id)
        except (UserError, OSError) as error:
            return Conclusion(TaskStatus.REVIEW, explain(error))
        return Conclusion(TaskStatus.APPLIED)

    def _end(self, id: str, conclusion: Conclusion, when: TaskStatus = TaskStatus.RUNNING) -> None:
        """The owner's cancelling or dismissing meanwhile stands."""
        with self.tasks.transaction():
            task = self.tasks.get(id)
            is_ours = task.status in (when, conclusion.status)
            has_broken = task.check is not None and task.check.status is CheckStatus.FAILED
            self.runs.note_attention(id, was_needed=has_broken or not (is_ours and conclusion.is_finished))
            if task.status is not when:
                self.tasks.amend(id)
                return
            if task.status is TaskStatus.RUNNING or _run_to_continue(task):
                self.runs.set_status(task.runs[-1].id, conclusion.status)
            self.tasks.move(id, conclusion.status, conclusion.reason, conclusion.needs)


def _run_to_continue(task: Task) -> Run | None:
    return task.runs[-1] if task.runs and task.runs[-1].status is TaskStatus.QUEUED else None


def _spent(task: Task) -> float:
    run = _run_to_continue(task)
    return run.counted_usd if run else 0
