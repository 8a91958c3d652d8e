"""Takes one queued task as far as it can go: to a diff or a result, a question, or a stated failure."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from autoclawd.app.domain.checks import Check, CheckStatus, unchecked
from autoclawd.app.domain.diffs import Change, may_apply_itself
from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.lifecycle import Need, Status
from autoclawd.app.domain.projects import Autonomy, Project
from autoclawd.app.domain.runs import Activity, Run
from autoclawd.app.domain.spending import Errand
from autoclawd.app.domain.task_checks import last_check
from autoclawd.app.domain.tasks import Task
from autoclawd.app.ledger import Ledger, OverBudget, Reservation
from autoclawd.app.providers import ollama
from autoclawd.app.providers.claude_code import ClaudeCode, Ending, Outcome, Report
from autoclawd.app.providers.claude_options import Job
from autoclawd.app.providers.claude_service import Service, chosen_service
from autoclawd.app.storage.database import Unusable
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.runs import RunStore, Stretch
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.system.keys import NO_KEY, Keys
from autoclawd.app.system.platform import Platform
from autoclawd.app.tasks import left_out
from autoclawd.app.tasks.check_commands import with_check
from autoclawd.app.tasks.checker import Checker, repair_message
from autoclawd.app.tasks.conclusions import Conclusion, conclude
from autoclawd.app.tasks.outfitter import Outfitter
from autoclawd.app.tasks.review import Review
from autoclawd.app.tasks.room import is_nearly_full
from autoclawd.app.tasks.workspace import TooLarge, Workspace

log = logging.getLogger(__name__)

RETRY_SECONDS = 5


@dataclass(frozen=True)
class _Begun:
    """A run on Ollama has no `money`."""

    task: Task
    project: Project | None
    service: Service
    money: Reservation | None
    is_reply: bool


@dataclass(frozen=True)
class _Work:
    """What one stretch of a run left. `ignored` are its new files that are not in the diff."""

    outcome: Outcome
    changes: list[Change]
    ignored: list[str]
    check: Check | None
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Runner:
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
    outfitter: Outfitter
    review: Review

    def may_go_on(self, task: Task) -> bool:
        """Whether the key or the money that a task waits for has come."""
        if task.needs not in (Need.KEY, Need.BUDGET) or (service := self._service()) is None:
            return False
        try:
            return task.needs is Need.KEY or service.is_ollama or self.ledger.allowance(_spent(task)) > 0
        except OverBudget:
            return False

    def run(self, id: str, halt: threading.Event) -> None:
        begun = None
        try:
            if begun := self._begin(id, self._service(), halt):
                self._work(begun, halt)
        except Exception as error:
            log.exception("Task %s failed", id)
            failure, when = Conclusion(Status.FAILED, explain(error)), Status.RUNNING if begun else Status.QUEUED
            if begun:
                failure = self._after_failure(begun, error)
            # On a full disk not even the failure can be stored, and the task would seem to be running for good.
            while True:
                try:
                    return self._end(id, failure, when)
                except Unusable:
                    if halt.wait(RETRY_SECONDS):
                        return None

    def _after_failure(self, begun: _Begun, error: Exception) -> Conclusion:
        workspace = Workspace(self.home.runs / begun.task.runs[-1].id)
        if not workspace.is_opened:
            with self.review.lock, suppress(OSError):
                if isinstance(error, TooLarge):
                    workspace.release()
                elif is_nearly_full(self.home.path):
                    workspace.free_room()
        if begun.is_reply and begun.task.changes and workspace.snapshots.exist():
            ready = Status.REVIEW if begun.project else Status.DONE
            return Conclusion(ready, f"The change you asked for was not made. {explain(error)}")
        return Conclusion(Status.FAILED, explain(error))

    def _service(self) -> Service | None:
        return chosen_service(self.settings.current, self.keys, self.environment)

    def _begin(self, id: str, service: Service | None, halt: threading.Event) -> _Begun | None:
        with self.tasks.transaction():
            task = self.tasks.get(id)
            # A task that was cancelled and queued again before it began is left for the queue's next turn.
            if task.status is not Status.QUEUED or halt.is_set():
                return None
            if project := self.projects.get(task.project_id) if task.project_id else None:
                project.existing_folder()
            elif not task.is_standalone:
                raise UserError("Its project was removed. Run it again in another.")
            if service is None:
                self._hold(task, NO_KEY, Need.KEY)
                return None
            try:
                money = None if service.is_ollama else self.ledger.reserve_for_run(task, _spent(task), service.host)
            except OverBudget as error:
                self._hold(task, str(error), Need.BUDGET)
                return None
            if run := _run_to_continue(task):
                self.runs.set_status(run.id, Status.RUNNING)
            else:
                self.runs.add(task, self.outfitter.prompt(task))
            is_reply = run is not None and self.runs.brief(run.id).reply is not None
            return _Begun(self.tasks.move(id, Status.RUNNING), project, service, money, is_reply)

    def _hold(self, task: Task, reason: str, needs: Need) -> None:
        self.runs.note_attention(task.id, was_needed=True)
        self.tasks.move(task.id, Status.WAITING, reason, needs)

    def _work(self, begun: _Begun, halt: threading.Event) -> None:
        task, project, money = begun.task, begun.project, begun.money
        run, started = task.runs[-1], time.monotonic()
        try:
            self.review.settle(task)
            sandbox_problem = self.platform.sandbox_problem()
            budget = money.usd if money else None
            job = self.outfitter.job(task, project, begun.service, budget, is_sandboxed=not sandbox_problem)
        except BaseException:
            if money:
                self.ledger.settle(money, 0)
            raise
        log.info("Run %s of task %s began", run.id, task.id)
        # An answer to a question of the second round takes that round up again.
        is_second = bool(last_check(task) and last_check(task).had_second_round and not begun.is_reply)
        work = self._stretch(begun, job, started, halt, is_second_round=is_second)
        conclusion = _conclusion(begun, work, sandbox_problem)
        if project and conclusion.status is Status.REVIEW:
            work = self._checked(task, job, work, halt)
            if second := self._second_round(begun, job, work, halt):
                work = second
                conclusion = _after_second_round(_conclusion(begun, second, sandbox_problem), conclusion, second)
        if project and conclusion == Conclusion(Status.REVIEW) and not halt.is_set():
            conclusion = self._apply_if_allowed(task, project, work)
        self._end(task.id, conclusion)

    def _stretch(
        self, begun: _Begun, job: Job, started: float, halt: threading.Event, *, is_second_round: bool
    ) -> _Work:
        """Claude Code works until it stops, and its cost and its diff are stored."""
        task, money = begun.task, begun.money
        run = task.runs[-1]
        brief, workspace = self.runs.brief(run.id), Workspace(self.home.runs / run.id)
        outcome = self._absence_of_ollama(begun) or self.claude.work(job, self._recorder(task), halt)
        # Claude Code reports on the whole session, and makes up a price for a local model.
        reported = max(outcome.cost_usd or 0, brief.reported_usd)
        cost = reported - brief.reported_usd if money else 0
        if money and outcome.cost_usd is not None:
            self.ledger.settle(money, cost)
        # Stored before the copy is read, which may fail, so that the cost and the session are not lost with it.
        self.runs.record(
            run.id,
            Stretch(
                session=outcome.session or job.session,
                request=outcome.request,
                questions=outcome.questions,
                cap=outcome.cap or (run.cap if outcome.ending in (Ending.FAILED, Ending.STOPPED) else None),
                summary=_summary(task, outcome),
                cost_usd=cost,
                reported_usd=reported,
                seconds=time.monotonic() - started,
            ),
        )
        if names := left_out.named(ignored := workspace.capture()):
            self.runs.note(run.id, f"Left out of the diff, as ignored: {names}")
        changes = workspace.snapshots.changes()
        project = self._project_with_check(task)
        check = unchecked(project and project.check, changes, "The run stopped before its check ended.")
        check = check and replace(check, had_second_round=is_second_round)
        self.runs.set_changes(run.id, changes, check)
        log.info("Run %s ended: %s, %d files", run.id, outcome.ending.name, len(changes))
        return _Work(outcome, changes, ignored, check, seconds=time.monotonic() - started)

    def _project_with_check(self, task: Task) -> Project | None:
        """The command comes from the project's own files, so a run cannot choose what judges it."""
        return with_check(self.projects.get(task.project_id)) if task.project_id else None

    def _checked(self, task: Task, job: Job, work: _Work, halt: threading.Event) -> _Work:
        project = self._project_with_check(task)
        if not (project and work.check) or halt.is_set():
            return work
        checker = Checker(
            claude=self.claude,
            job=job,
            workspace=Workspace(self.home.runs / task.runs[-1].id),
            ignored=work.ignored,
            minutes=self.settings.current.runs.check_minutes,
            report=self._recorder(task),
            halt=halt,
        )
        check = checker.judge(work.check, is_chosen=project.chosen_check is not None)
        self.runs.set_check(task.runs[-1].id, check)
        self.runs.note(task.runs[-1].id, check.headline)
        return replace(work, check=check)

    def _second_round(self, begun: _Begun, job: Job, first: _Work, halt: threading.Event) -> _Work | None:
        """Claude is shown once how its diff broke the check, if money and time are left under the run's caps."""
        check, seconds_left = first.check, job.max_seconds - first.seconds
        is_due = check is not None and check.status is CheckStatus.FAILED and not check.had_second_round
        if not (check and is_due) or first.outcome.ending is not Ending.FINISHED or seconds_left <= 0 or halt.is_set():
            return None
        task, money = self.tasks.get(begun.task.id), None
        run, workspace = task.runs[-1], Workspace(self.home.runs / task.runs[-1].id)
        earlier = workspace.snapshots.edits()
        self.runs.note(run.id, "Claude is shown the failure, for one more round")
        try:
            money = begun.money and self.ledger.reserve_for_run(task, run.counted_usd, begun.service.host)
        except OverBudget as error:
            self.runs.note(run.id, f"There is no money for that. {error}")
            return None
        repair = replace(
            job,
            message=repair_message(check),
            session=first.outcome.session,
            max_seconds=seconds_left,
            budget_usd=money.usd if money else None,
        )
        second = self._stretch(
            replace(begun, task=task, money=money), repair, time.monotonic(), halt, is_second_round=True
        )
        if workspace.snapshots.edits() == earlier:
            self.runs.set_check(run.id, check := replace(check, had_second_round=True))
            return replace(second, check=check)
        return second if second.outcome.ending is Ending.ASKED else self._checked(task, job, second, halt)

    def _absence_of_ollama(self, begun: _Begun) -> Outcome | None:
        """Asked first, because Claude Code would spend its retries on it and could not name the cure."""
        if begun.service.is_ollama:
            settings = self.settings.current.analysis.model_copy(update={"model": begun.service.model})
            try:
                destination = ollama.require_model(settings)
            except ollama.ModelUnavailable as error:
                return Outcome(ending=Ending.FAILED, text=str(error))
            if destination:
                self.ledger.note(begun.task, Errand.RUN, destination)
        return None

    def _recorder(self, task: Task) -> Callable[[Report], None]:
        def record(report: Report) -> None:
            if isinstance(report, Activity):
                self.runs.log(task.runs[-1].id, report)
            else:
                self.ledger.note(task, *report)

        return record

    def _apply_if_allowed(self, task: Task, project: Project, work: _Work) -> Conclusion:
        # Read again, in case the owner lowered it during the run.
        autonomy = self.projects.get(project.id).autonomy
        objection = work.check.objection(work.changes) if work.check else None
        if objection and autonomy is Autonomy.APPLY:
            return Conclusion(Status.REVIEW, f"{objection}, so it waits for you.")
        if not may_apply_itself(work.changes, autonomy):
            held = "It touches links, hooks, CI, agent settings or dependencies, so it waits for you."
            return Conclusion(Status.REVIEW, held if autonomy is Autonomy.APPLY else "")
        try:
            self.runs.set_status(task.runs[-1].id, Status.REVIEW)
            self.review.apply_unasked(task.id)
        except (UserError, OSError) as error:
            return Conclusion(Status.REVIEW, explain(error))
        return Conclusion(Status.APPLIED)

    def _end(self, id: str, conclusion: Conclusion, when: Status = Status.RUNNING) -> None:
        """The owner's cancelling or dismissing meanwhile stands."""
        with self.tasks.transaction():
            task = self.tasks.get(id)
            is_ours = task.status in (when, conclusion.status)
            self.runs.note_attention(id, was_needed=not (is_ours and conclusion.is_finished))
            if task.status is not when:
                self.tasks.amend(id)
                return
            if task.status is Status.RUNNING or _run_to_continue(task):
                self.runs.set_status(task.runs[-1].id, conclusion.status)
            self.tasks.move(id, conclusion.status, conclusion.reason, conclusion.needs)


def _conclusion(begun: _Begun, work: _Work, sandbox_problem: str | None) -> Conclusion:
    ends_in_words = begun.project is None or begun.task.is_question
    return conclude(
        work.outcome,
        sandbox_problem,
        has_changes=bool(work.changes or (ends_in_words and begun.task.runs[-1].summary)),
        is_reply=begun.is_reply,
        is_standalone=ends_in_words,
        ignored=work.ignored,
    )


def _after_second_round(second: Conclusion, first: Conclusion, work: _Work) -> Conclusion:
    """The first round's diff stays in review whatever becomes of the second, and so does its warning."""
    if work.changes and second.status in (Status.FAILED, Status.INTERRUPTED):
        return Conclusion(Status.REVIEW, "Its second round, to fix the check, did not finish.")
    return first if second == Conclusion(Status.REVIEW) else second


def _summary(task: Task, outcome: Outcome) -> str:
    """A diff's summary tells of all of it, so a follow-up adds to it. A result in words is replaced."""
    earlier = task.runs[-1].summary
    if outcome.ending is not Ending.FINISHED:
        return earlier
    if task.is_standalone or task.is_question or not task.changes:
        return outcome.text
    return earlier if earlier.endswith(outcome.text) else f"{earlier}\n\n{outcome.text}".strip()


def _run_to_continue(task: Task) -> Run | None:
    return task.runs[-1] if task.runs and task.runs[-1].status is Status.QUEUED else None


def _spent(task: Task) -> float:
    run = _run_to_continue(task)
    return run.counted_usd if run else 0
