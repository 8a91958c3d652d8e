"""Claude's work on a run that has begun, the check of its diff, and one more round if the diff broke that."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from autoclawd.app.domain.checks import Check, CheckStatus, unchecked
from autoclawd.app.domain.diffs import Change
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.runs import RunActivity
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.domain.tasks import Task
from autoclawd.app.ledger import Ledger, OverBudget, Reservation
from autoclawd.app.providers import ollama
from autoclawd.app.providers.claude_code import ClaudeCode
from autoclawd.app.providers.claude_options import ClaudeJob
from autoclawd.app.providers.claude_outcome import ClaudeEnding, ClaudeOutcome, Report
from autoclawd.app.providers.claude_service import ClaudeService
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.runs import RunSegment, RunStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks import left_out
from autoclawd.app.tasks.check_commands import with_check
from autoclawd.app.tasks.checker import Checker, repair_message
from autoclawd.app.tasks.conclusions import Conclusion, conclude
from autoclawd.app.tasks.workspace import Workspace

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StartedRun:
    """A run on Ollama has no `money`."""

    task: Task
    project: Project | None
    service: ClaudeService
    money: Reservation | None
    is_reply: bool


@dataclass(frozen=True)
class RunWork:
    """What one stretch of a run left. `ignored` are its new files that are not in the diff."""

    outcome: ClaudeOutcome
    changes: list[Change]
    ignored: list[str]
    check: Check | None
    seconds: float


@dataclass(frozen=True)
class CheckRounds:
    """Stores what each round cost and changed. The task's status is left to the runner."""

    home: Home
    settings: SettingsFile
    tasks: TaskStore
    runs: RunStore
    projects: ProjectStore
    ledger: Ledger
    claude: ClaudeCode

    def carry_out(
        self, begun: StartedRun, job: ClaudeJob, started: float, sandbox_problem: str | None, halt: threading.Event
    ) -> tuple[RunWork, Conclusion]:
        task = begun.task
        project = begun.project
        # An answer to a question of the second round takes that round up again.
        is_second = bool(task.check and task.check.had_second_round and not begun.is_reply)
        work = self._stretch(begun, job, started, halt, is_second_round=is_second)
        conclusion = _conclusion(begun, work, sandbox_problem)
        if project and conclusion.status is TaskStatus.REVIEW:
            work = self._checked(task, job, work, halt)
            if second := self._second_round(begun, job, work, halt):
                work = second
                conclusion = _after_second_round(_conclusion(begun, second, sandbox_problem), conclusion, second)
        return work, conclusion

    def _stretch(
        self, begun: StartedRun, job: ClaudeJob, started: float, halt: threading.Event, *, is_second_round: bool
    ) -> RunWork:
        """Claude Code works until it stops, and its cost and its diff are stored."""
        task = begun.task
        money = begun.money
        run = task.runs[-1]
        brief = self.runs.brief(run.id)
        workspace = Workspace(self.home.runs / run.id)
        outcome = self._absence_of_ollama(begun) or self.claude.work(job, self._recorder(task), halt)
        # Claude Code reports on the whole session, and makes up a price for a local model.
        reported = max(outcome.cost_usd or 0, brief.reported_usd)
        cost = reported - brief.reported_usd if money else 0
        if money and outcome.cost_usd is not None:
            self.ledger.settle(money, cost)
        # Stored before the copy is read, which may fail, so that the cost and the session are not lost with it.
        self.runs.record(
            run.id,
            RunSegment(
                session=outcome.session or job.session,
                request=outcome.request,
                questions=outcome.questions,
                cap=outcome.cap or (run.cap if outcome.ending in (ClaudeEnding.FAILED, ClaudeEnding.STOPPED) else None),
                summary=_summary(task, outcome),
                cost_usd=cost,
                reported_usd=reported,
                seconds=time.monotonic() - started,
            ),
        )
        ignored = workspace.capture()
        if names := left_out.named(ignored):
            self.runs.note(run.id, f"Left out of the diff, as ignored: {names}")
        changes = workspace.snapshots.changes()
        project = self._project_with_check(task)
        command = project.check if project else None
        check = unchecked(command, changes, "The run stopped before its check ended.")
        check = check and replace(check, had_second_round=is_second_round)
        self.runs.set_changes(run.id, changes, check)
        log.info("Run %s ended: %s, %d files", run.id, outcome.ending.name, len(changes))
        return RunWork(outcome, changes, ignored, check, seconds=time.monotonic() - started)

    def _project_with_check(self, task: Task) -> Project | None:
        """The command comes from the project's own files, so a run cannot choose what judges it."""
        return with_check(self.projects.get(task.project_id)) if task.project_id else None

    def _checked(self, task: Task, job: ClaudeJob, work: RunWork, halt: threading.Event) -> RunWork:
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

    def _second_round(self, begun: StartedRun, job: ClaudeJob, first: RunWork, halt: threading.Event) -> RunWork | None:
        """Claude is shown once how its diff broke the check, if money and time are left under the run's caps."""
        check = first.check
        seconds_left = job.max_seconds - first.seconds
        is_due = check is not None and check.status is CheckStatus.FAILED and not check.had_second_round
        if (
            not (check and is_due)
            or first.outcome.ending is not ClaudeEnding.FINISHED
            or seconds_left <= 0
            or halt.is_set()
        ):
            return None
        task = self.tasks.get(begun.task.id)
        money = None
        run = task.runs[-1]
        workspace = Workspace(self.home.runs / task.runs[-1].id)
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
            check = replace(check, had_second_round=True)
            self.runs.set_check(run.id, check)
            return replace(second, check=check)
        return second if second.outcome.ending is ClaudeEnding.ASKED else self._checked(task, job, second, halt)

    def _absence_of_ollama(self, begun: StartedRun) -> ClaudeOutcome | None:
        """Asked first, because Claude Code would spend its retries on it and could not name the cure."""
        if begun.service.is_ollama:
            settings = self.settings.current.analysis.model_copy(update={"model": begun.service.model})
            try:
                destination = ollama.require_model(settings)
            except ollama.ModelUnavailable as error:
                return ClaudeOutcome(ending=ClaudeEnding.FAILED, text=str(error))
            if destination:
                self.ledger.note(begun.task, SpendingPurpose.RUN, destination)
        return None

    def _recorder(self, task: Task) -> Callable[[Report], None]:
        def record(report: Report) -> None:
            if isinstance(report, RunActivity):
                self.runs.log(task.runs[-1].id, report)
            else:
                self.ledger.note(task, *report)

        return record


def _conclusion(begun: StartedRun, work: RunWork, sandbox_problem: str | None) -> Conclusion:
    ends_in_words = begun.project is None or begun.task.is_question
    return conclude(
        work.outcome,
        sandbox_problem,
        has_changes=bool(work.changes or (ends_in_words and begun.task.runs[-1].summary)),
        is_reply=begun.is_reply,
        is_standalone=ends_in_words,
        ignored=work.ignored,
    )


def _after_second_round(second: Conclusion, first: Conclusion, work: RunWork) -> Conclusion:
    """The first round's diff stays in review whatever becomes of the second, and so does its warning."""
    if work.changes and second.status in (TaskStatus.FAILED, TaskStatus.INTERRUPTED):
        return Conclusion(TaskStatus.REVIEW, "Its second round, to fix the check, did not finish.")
    return first if second == Conclusion(TaskStatus.REVIEW) else second


def _summary(task: Task, outcome: ClaudeOutcome) -> str:
    """A diff's summary tells of all of it, so a follow-up adds to it. A result in words is replaced."""
    earlier = task.runs[-1].summary
    if outcome.ending is not ClaudeEnding.FINISHED:
        return earlier
    if task.is_standalone or task.is_question or not task.changes:
        return outcome.text
    return earlier if earlier.endswith(outcome.text) else f"{earlier}\n\n{outcome.text}".strip()
