"""Runs, what they did, and what a stopped one needs in order to go on."""

from collections.abc import Container, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import ColumnElement
from sqlmodel import and_, col, func, select

from autoclawd.app.domain.checks import Check, CheckStatus
from autoclawd.app.domain.commits import Commit, CommitBase
from autoclawd.app.domain.diffs import Change, ChangeKind
from autoclawd.app.domain.grants import Access, AccessRequest, GrantAnswer
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.runs import ActivityKind, QuestionOption, Run, RunActivity, RunQuestion, StopCause
from autoclawd.app.domain.spending import UnattendedCounts
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import RunProgressed
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.tasks import ActivityRow, RunRow, TaskRow


@dataclass(frozen=True, kw_only=True)
class RunBrief:
    """What a run is told next: its prompt, or in an existing session, the owner's answer or reply."""

    prompt: str
    session: str | None
    answer: GrantAnswer | None
    reply: str | None
    choices: dict[str, str]
    allowed: frozenset[AccessRequest]
    reported_usd: float


@dataclass(frozen=True, kw_only=True)
class RunSegment:
    """How one stretch of a run ended. `cost_usd` and `seconds` are its own, and are added to the run's."""

    session: str | None
    request: AccessRequest | None
    questions: tuple[RunQuestion, ...]
    cap: StopCause | None
    summary: str
    cost_usd: float
    reported_usd: float
    seconds: float


def _request(stored: dict[str, Any]) -> AccessRequest:
    return replace(AccessRequest(**stored), access=Access(stored["access"]))


def _question(stored: dict[str, Any]) -> RunQuestion:
    return replace(RunQuestion(**stored), options=tuple(QuestionOption(**each) for each in stored["options"]))


def run_of(row: RunRow) -> Run:
    return Run(
        id=row.id,
        status=TaskStatus(row.status),
        cost_usd=row.cost_usd,
        seconds=row.seconds,
        summary=row.summary,
        request=_request(row.request) if row.request else None,
        questions=tuple(map(_question, row.questions)),
        cap=StopCause(row.cap) if row.cap else None,
        counted_usd=row.counted_usd,
        held_back=tuple(row.held_back),
        start=CommitBase(**row.started_from) if row.started_from else None,
        commit=Commit(**row.committed) if row.committed else None,
        started_at=row.started_at.astimezone(),
    )


def changes_of(row: RunRow) -> tuple[Change, ...]:
    return tuple(replace(Change(**change), kind=ChangeKind(change["kind"])) for change in row.changes)


def check_of(row: RunRow) -> Check | None:
    if not row.verdict:
        return None
    stored = {name: tuple(value) if isinstance(value, list) else value for name, value in row.verdict.items()}
    return replace(Check(**stored), status=CheckStatus(row.verdict["status"]))  # type: ignore[arg-type]


def came_to_nothing() -> ColumnElement[bool]:
    """Of a task, that its last run was to change a project and changed nothing. A skill's work may lie elsewhere."""
    last = select(func.max(RunRow.number)).where(RunRow.task_id == TaskRow.id).correlate(TaskRow).scalar_subquery()
    empty = select(RunRow.id).where(
        RunRow.task_id == TaskRow.id,
        RunRow.number == last,
        RunRow.status == TaskStatus.DONE,
        func.json_array_length(RunRow.changes) == 0,
    )
    ends_in_words = col(TaskRow.is_standalone) | col(TaskRow.is_question)
    has_no_recipe = col(TaskRow.recipe)["slug"].as_string().is_(None)
    return and_(empty.correlate(TaskRow).exists(), ~ends_in_words, has_no_recipe)


class RunStore:
    """Records each attempt at a task: its prompt, activity, changes and check."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, task: Task, prompt: str) -> None:
        with self._database.write() as session:
            number = len(task.runs) + 1
            session.add(
                RunRow(
                    id=new_id(),
                    task_id=task.id,
                    number=number,
                    status=TaskStatus.RUNNING,
                    prompt=prompt,
                    started_at=now(),
                )
            )

    def brief(self, id: str) -> RunBrief:
        with self._database.read() as session:
            row = session.get_one(RunRow, id)
            answer = GrantAnswer(row.answer) if row.answer else None
            return RunBrief(
                prompt=row.prompt,
                session=row.session,
                answer=answer,
                reply=row.reply,
                choices=row.choices,
                allowed=frozenset(map(_request, row.allowed)),
                reported_usd=row.reported_usd,
            )

    def set_status(self, id: str, status: TaskStatus) -> None:
        self._update(id, status=status)

    def set_prompt(self, id: str, prompt: str) -> None:
        self._update(id, prompt=prompt)

    def set_changes(self, id: str, changes: Iterable[Change], check: Check | None = None) -> None:
        """An earlier commit or verdict no longer stands for the diff."""
        verdict = asdict(check) if check else None
        self._update(id, changes=[asdict(change) for change in changes], committed=None, verdict=verdict)

    def set_check(self, id: str, check: Check) -> None:
        self._update(id, verdict=asdict(check))

    def note_edited(self, id: str) -> None:
        self._update(id, was_edited=True)

    def was_edited(self, id: str) -> bool:
        """Whether the owner changed its copy by hand."""
        with self._database.read() as session:
            return session.get_one(RunRow, id).was_edited

    def set_left_out(self, id: str, paths: Container[str]) -> None:
        with self._database.write() as session:
            row = session.get_one(RunRow, id)
            row.changes = [change | {"is_left_out": change["path"] in paths} for change in row.changes]

    def set_start(self, id: str, start: CommitBase | None) -> None:
        self._update(id, started_from=asdict(start) if start else None)

    def set_commit(self, id: str, commit: Commit) -> None:
        self._update(id, committed=asdict(commit))

    def set_held_back(self, id: str, paths: Iterable[str]) -> None:
        self._update(id, held_back=list(paths))

    def queue_again(
        self,
        id: str,
        *,
        answer: GrantAnswer | None = None,
        reply: str | None = None,
        choices: dict[str, str] | None = None,
    ) -> None:
        self._update(id, status=TaskStatus.QUEUED, answer=answer, reply=reply, choices=choices or {})

    def allow(self, id: str, request: AccessRequest) -> None:
        """For the rest of this run."""
        with self._database.write() as session:
            row = session.get_one(RunRow, id)
            row.allowed = [*row.allowed, asdict(request)]

    def renew_cap(self, id: str) -> None:
        self._update(id, counted_usd=0)

    def record(self, id: str, stretch: RunSegment) -> None:
        """Store where a run stands now that Claude Code has stopped."""
        with self._database.write() as session:
            row = session.get_one(RunRow, id)
            sums = {
                "cost_usd": row.cost_usd + stretch.cost_usd,
                "counted_usd": row.counted_usd + stretch.cost_usd,
                "seconds": row.seconds + stretch.seconds,
            }
            row.sqlmodel_update(to_jsonable_python(stretch) | sums | {"answer": None, "reply": None, "choices": {}})

    def note(self, id: str, text: str) -> None:
        self.log(id, RunActivity(ActivityKind.NOTE, text, now()))

    def log(self, id: str, activity: RunActivity) -> None:
        with self._database.write() as session:
            session.add(ActivityRow(run_id=id, kind=activity.kind, text=activity.text, at=activity.at))
            self._database.announce(RunProgressed(session.get_one(RunRow, id).task_id, activity))

    def activity(self, id: str) -> tuple[RunActivity, ...]:
        query = select(ActivityRow).where(ActivityRow.run_id == id).order_by(col(ActivityRow.id))
        with self._database.read() as session:
            return tuple(
                RunActivity(ActivityKind(row.kind), row.text, row.at.astimezone()) for row in session.exec(query)
            )

    def note_attention(self, task_id: str, *, was_needed: bool) -> None:
        """Only the first call for a task counts, so that reviewing a result is never held against it."""
        with self._database.write() as session:
            row = session.get_one(TaskRow, task_id)
            if row.was_unattended is None:
                # A run that was cut short needs the owner, even though its diff is in review.
                cut_short = select(RunRow.id).where(RunRow.task_id == task_id, col(RunRow.cap).is_not(None))
                row.was_unattended = not (was_needed or session.exec(cut_short).first())

    def unattended(self) -> UnattendedCounts:
        ended = select(RunRow.task_id).where(
            col(RunRow.status).in_((TaskStatus.REVIEW, TaskStatus.APPLIED, TaskStatus.DONE))
        )
        ended = ended.where(col(RunRow.cap).is_(None))
        alone = col(TaskRow.was_unattended).is_(True)
        query = select(func.count(), func.count().filter(alone)).where(alone | col(TaskRow.id).in_(ended))
        query = query.where(~came_to_nothing())
        with self._database.read() as session:
            finished, without_click = session.exec(query).one()
        return UnattendedCounts(finished=finished, without_click=without_click)

    def _update(self, id: str, **columns: object) -> None:
        with self._database.write() as session:
            session.get_one(RunRow, id).sqlmodel_update(columns)
