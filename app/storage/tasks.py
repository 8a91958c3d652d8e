"""Tasks, their evidence and their history. Every change of status goes through `move`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, or_, select

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.lifecycle import CLOSED, TaskStatus, WaitReason
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.proposals import FOR_LATER, ModeDecision, Proposal
from autoclawd.app.domain.recipes import RecipeInputs, RecipeKind
from autoclawd.app.domain.runs import StatusChange
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.domain.tasks import Task, TaskMode
from autoclawd.app.domain.times.values import Due
from autoclawd.app.events import TaskChanged
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.runs import came_to_nothing
from autoclawd.app.storage.tables.memory import ObservationRow
from autoclawd.app.storage.tables.tasks import EvidenceRow, ProjectRow, RunRow, StatusChangeRow, TaskRow
from autoclawd.app.storage.task_values import quotes_by_task, task_of


def due_columns(due: Due | None, unclear_time: str | None = None) -> dict[str, Any]:
    """A time that has already passed, as in an old recording, gets no reminder."""
    at, repeat = (due.at, due.repeat) if due else (None, None)
    return {
        "due": at,
        "is_all_day": bool(due and due.is_all_day),
        "is_deadline": bool(due and due.is_deadline),
        "remind_at": at if at and at > now() else None,
        "repeat_rule": repeat and repeat.rule,
        "repeat_zone": repeat and repeat.zone,
        "unclear_time": unclear_time,
    }


class TaskStore:
    """Stores tasks with their evidence, and announces each change."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.transaction = database.write

    def get(self, id: str) -> Task:
        for task in self._find(col(TaskRow.id) == id):
            return task
        raise NotFound(f"There is no task {id!r}. `autoclawd tasks list` shows their ids.")

    def status_of(self, id: str) -> TaskStatus | None:
        with self._database.read() as session:
            stored = session.exec(select(TaskRow.status).where(TaskRow.id == id)).first()
        return TaskStatus(stored) if stored else None

    def with_reason(self, beginning: str) -> list[str]:
        """The ids of those whose reason begins so."""
        query = select(TaskRow.id).where(col(TaskRow.reason).startswith(beginning, autoescape=True))
        with self._database.read() as session:
            return list(session.exec(query))

    def newest(self, *statuses: TaskStatus, mode: TaskMode | None = None, limit: int | None = None) -> list[Task]:
        conditions = [col(TaskRow.status).in_(statuses)] if statuses else []
        return self._find(*conditions, *([col(TaskRow.mode) == mode] if mode else []), limit=limit)

    def among(self, ids: Collection[str]) -> list[Task]:
        return self._find(col(TaskRow.id).in_(list(ids)))

    def following(self, kind: RecipeKind, slug: str, limit: int) -> list[Task]:
        """Those that were started from this skill or capability."""
        recipe = col(TaskRow.recipe)
        return self._find(recipe["kind"].as_string() == kind, recipe["slug"].as_string() == slug, limit=limit)

    def given(self, id: str) -> RecipeInputs:
        with self._database.read() as session:
            return RecipeInputs(**session.get_one(TaskRow, id).given)

    def titles(self, closed_since: Mapping[TaskStatus, datetime] | None = None) -> dict[str, str]:
        """By id, newest first: of the open tasks, and of those that took one of these statuses after its moment."""
        closed = (
            (col(TaskRow.status) == status) & (col(TaskRow.updated_at) >= since)
            for status, since in (closed_since or {}).items()
        )
        query = select(TaskRow.id, TaskRow.title).where(or_(col(TaskRow.status).in_(set(TaskStatus) - CLOSED), *closed))
        with self._database.read() as session:
            return dict(session.exec(query.order_by(col(TaskRow.created_at).desc())).all())

    def last_changed(self) -> Task | None:
        """Of those that were shown."""
        query = select(TaskRow.id).where(TaskRow.status != TaskStatus.POSSIBLE).order_by(col(TaskRow.updated_at).desc())
        return next(iter(self._find(col(TaskRow.id).in_(query.limit(1)))), None)

    def finished(self, since: datetime, until: datetime) -> list[Task]:
        """Those that came to a diff or a result, or were ticked off, between these moments."""
        changes = select(StatusChangeRow.task_id).where(
            col(StatusChangeRow.status).in_((TaskStatus.REVIEW, TaskStatus.DONE)),
            col(StatusChangeRow.at).between(since, until),
        )
        return self._find(col(TaskRow.id).in_(changes), ~came_to_nothing())

    def last_decided(self, project_id: str, limit: int) -> list[Task]:
        """The project's tasks whose diffs the owner last applied, took back or set aside."""
        reviewed = select(StatusChangeRow.task_id).where(StatusChangeRow.status == TaskStatus.REVIEW)
        query = (
            select(TaskRow.id)
            .join(StatusChangeRow)
            .where(TaskRow.project_id == project_id, col(TaskRow.status).in_(CLOSED), col(TaskRow.id).in_(reviewed))
            .group_by(TaskRow.id)
            .order_by(func.max(StatusChangeRow.id).desc())
        )
        return self._find(col(TaskRow.id).in_(query.limit(limit)))

    def timed(self, *, before: datetime) -> list[Task]:
        """Those that start, or have a reminder, by then, and the open ones that repeat and are due by then."""
        repeats = col(TaskRow.repeat_rule).is_not(None) & col(TaskRow.status).in_(set(TaskStatus) - CLOSED)
        is_timed = (col(TaskRow.starts_at) <= before) | (col(TaskRow.remind_at) <= before)
        return self._find(is_timed | (repeats & (col(TaskRow.due) <= before)))

    def citing(self, observations: Collection[str]) -> list[Task]:
        """The tasks that any of these observations is evidence for."""
        if not observations:
            return []
        # A range, because SQLite limits the length of a list.
        numbers = sorted(map(int, observations))
        cited = select(EvidenceRow.task_id).where(col(EvidenceRow.observation_id).between(numbers[0], numbers[-1]))
        wanted = set(observations)
        return [task for task in self._find(col(TaskRow.id).in_(cited)) if wanted.intersection(task.evidence)]

    def counts(self) -> dict[str, int]:
        with self._database.read() as session:
            return dict(session.exec(select(TaskRow.status, func.count()).group_by(TaskRow.status)).all())

    def history(self, id: str) -> tuple[StatusChange, ...]:
        query = select(StatusChangeRow).where(StatusChangeRow.task_id == id).order_by(col(StatusChangeRow.id))
        with self._database.read() as session:
            return tuple(
                StatusChange(status=TaskStatus(row.status), reason=row.reason, at=row.at.astimezone())
                for row in session.exec(query)
            )

    def add(self, proposal: Proposal, decision: ModeDecision) -> Task:
        row = TaskRow(
            id=new_id(),
            title=proposal.title,
            details=proposal.details,
            origin=proposal.origin,
            confidence=proposal.confidence,
            project_id=proposal.project.id if proposal.project else None,
            project_basis=proposal.project_basis if proposal.project else None,
            project_reason=proposal.project_reason,
            is_standalone=proposal.is_standalone and proposal.project is None,
            is_question=proposal.is_question,
            priority=proposal.priority,
            tags=list(proposal.tags),
            assignee=proposal.assignee,
            mode=decision.mode,
            status=TaskStatus.POSSIBLE if proposal.is_doubtful else TaskStatus.PROPOSED,
            needs=decision.needs,
            reason=decision.reason,
            created_at=now(),
            updated_at=now(),
        )
        with self._database.write() as session:
            session.add(row)
            session.flush()
            session.add(StatusChangeRow(task_id=row.id, status=row.status, reason=row.reason, at=now()))
            return self.amend(row.id, quotes=proposal.quotes, **due_columns(proposal.due, proposal.unclear_time))

    def count_from(self, source: Source, since: datetime) -> int:
        """Of the tasks whose words came from there since then."""
        query = select(func.count()).select_from(EvidenceRow).join(ObservationRow)
        with self._database.read() as session:
            return session.exec(query.where(ObservationRow.source == source, ObservationRow.at >= since)).one()

    def amend(self, id: str, *, quotes: Iterable[tuple[str, str]] = (), **columns: Any) -> Task:
        """Add evidence, and change columns other than the status."""
        with self._database.write() as session:
            session.get_one(TaskRow, id).sqlmodel_update({"updated_at": now()} | columns)
            for observation, quote in quotes:
                known = session.get(EvidenceRow, (id, int(observation)))
                whole = quote
                if known is not None:
                    whole = known.quote if quote in known.quote else f"{known.quote} {quote}"
                session.merge(EvidenceRow(task_id=id, observation_id=int(observation), quote=whole))
            task = self.get(id)
            self._database.announce(TaskChanged(task))
            return task

    def requote(self, id: str, observation: str, words: str) -> Task:
        """Replace what a task quotes of one observation."""
        with self._database.write() as session:
            session.get_one(EvidenceRow, (id, int(observation))).quote = words
            return self.amend(id)

    def move(self, id: str, status: TaskStatus, reason: str = "", needs: WaitReason | None = None) -> Task:
        with self._database.write() as session:
            task = self.get(id)
            current = task.status
            if not current.may_become(status):
                raise UserError(f"That task's status is {current}, so it cannot become {status}.")
            session.get_one(TaskRow, id).status = status
            session.add(StatusChangeRow(task_id=id, status=status, reason=reason, at=now()))
            remind_at = session.get_one(TaskRow, id).remind_at if status.is_open else None
            # Dismissing a reminder ends its series. Dismissing one time's diff does not.
            is_over = status is TaskStatus.DONE or (task.runs and status in CLOSED - {TaskStatus.WITHDRAWN})
            if task.repeat and is_over:
                self._come_back(session, task)
            return self.amend(id, reason=reason, needs=needs, starts_at=None, remind_at=remind_at)

    def _come_back(self, session: Session, task: Task) -> None:
        """The series goes on in a new task, so that the finished one stays in the history."""
        session.get_one(TaskRow, task.id).sqlmodel_update({"repeat_rule": None, "repeat_zone": None})
        if not (due := task.as_due and task.as_due.following(now())):
            return
        proposal = Proposal(
            title=task.title,
            details=task.details,
            origin=task.origin,
            confidence=task.confidence,
            due=due,
            priority=task.priority,
            tags=task.tags,
            assignee=task.assignee,
            is_standalone=task.is_standalone,
            quotes=tuple((quote.observation, quote.text) for quote in task.quotes),
        )
        following = self.add(proposal, ModeDecision(TaskMode.USER) if task.mode is TaskMode.USER else FOR_LATER)
        self.amend(following.id, project_id=task.project_id, project_basis=task.project_basis)

    def _find(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Task]:
        newest_first = col(TaskRow.created_at).desc()
        ids = select(TaskRow.id).where(*conditions).order_by(newest_first).limit(limit)
        query = select(TaskRow, ProjectRow.name).outerjoin(ProjectRow).where(col(TaskRow.id).in_(ids))
        with self._database.read() as session:
            found = session.exec(query.order_by(newest_first)).all()
            if not found:
                return []
            quotes = quotes_by_task(session, col(EvidenceRow.task_id).in_(ids))
            runs = defaultdict(list)
            for run in session.exec(select(RunRow).where(col(RunRow.task_id).in_(ids)).order_by(col(RunRow.number))):
                runs[run.task_id].append(run)
            return [task_of(row, project, quotes[row.id], runs[row.id]) for row, project in found]
