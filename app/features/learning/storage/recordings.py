"""Recordings of chores, with their steps."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlmodel import Session, col, select

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.domain.user_actions import UserAction
from autoclawd.app.features.learning.events import RecordingChanged
from autoclawd.app.features.learning.tables import MomentRow, RecordingRow
from autoclawd.app.features.learning.values import ChoreRecording, RecordedStep, RecordingPhase, RoutinePart
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.memory import ObservationRow

_ACTIONS = TypeAdapter(tuple[UserAction, ...])
_PART = TypeAdapter(RoutinePart)


class RecordingStore:
    """Keeps recordings and their steps in the database."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.transaction = database.write

    def begin(self, at: datetime, name: str) -> ChoreRecording:
        with self._database.write() as session:
            row = RecordingRow(id=new_id(), name=name, phase=RecordingPhase.RECORDING, started_at=at)
            session.add(row)
            return self.amend(row.id)

    def get(self, id: str) -> ChoreRecording:
        with self._database.read() as session:
            return _recording(session, _row(session, id))

    def newest(self, *phases: RecordingPhase) -> list[ChoreRecording]:
        query = select(RecordingRow).where(col(RecordingRow.phase).in_(phases or list(RecordingPhase)))
        with self._database.read() as session:
            return [
                _recording(session, row) for row in session.exec(query.order_by(col(RecordingRow.started_at).desc()))
            ]

    def files(self, id: str) -> dict[str, str]:
        with self._database.read() as session:
            return dict(_row(session, id).files)

    def amend(self, id: str, **columns: Any) -> ChoreRecording:
        with self._database.write() as session:
            _row(session, id).sqlmodel_update(columns)
            self._database.announce(RecordingChanged(id))
            return self.get(id)

    def remove(self, id: str) -> None:
        with self._database.write() as session:
            session.delete(_row(session, id))
            self._database.announce(RecordingChanged(id))

    def add_step(self, id: str, step: RecordedStep) -> str:
        with self._database.write() as session:
            row = MomentRow(id=new_id(), recording_id=id, at=step.at, until=step.until, **_columns(step))
            session.add(row)
            self._database.announce(RecordingChanged(id))
            return row.id

    def change_step(self, step: RecordedStep) -> None:
        with self._database.write() as session:
            if row := session.get(MomentRow, step.id):
                row.sqlmodel_update(_columns(step))
                self._database.announce(RecordingChanged(row.recording_id))

    def keep_routine_part(self, step_id: str, part: RoutinePart) -> None:
        with self._database.write() as session:
            if row := session.get(MomentRow, step_id):
                row.routine_part = _PART.dump_python(part, mode="json", exclude_defaults=True)

    def routine_parts(self, id: str) -> list[RoutinePart]:
        query = select(MomentRow).where(MomentRow.recording_id == id).order_by(col(MomentRow.at))
        with self._database.read() as session:
            return [_PART.validate_python(row.routine_part) for row in session.exec(query) if row.routine_part]

    def prolong_step(self, step_id: str, until: datetime) -> None:
        """Unless it has been deleted or forgotten meanwhile."""
        with self._database.write() as session:
            if row := session.get(MomentRow, step_id):
                row.until = max(row.until, until)
                self._database.announce(RecordingChanged(row.recording_id))

    def remove_step(self, id: str, step_id: str) -> None:
        with self._database.write() as session:
            row = session.get(MomentRow, step_id)
            if row is None or row.recording_id != id:
                raise NotFound(f"That recording has no step {step_id!r}. `autoclawd learn show {id}` shows their ids.")
            session.delete(row)
            self._database.announce(RecordingChanged(id))


def _columns(step: RecordedStep) -> dict[str, Any]:
    actions = _ACTIONS.dump_python(step.actions, mode="json")
    return {"app": step.app, "title": step.title, "urls": list(step.urls), "text": step.text, "actions": actions}


def _row(session: Session, id: str) -> RecordingRow:
    if row := session.get(RecordingRow, id):
        return row
    raise NotFound(f"There is no recording {id!r}. `autoclawd learn list` shows their ids.")


def _recording(session: Session, row: RecordingRow) -> ChoreRecording:
    moments = session.exec(select(MomentRow).where(MomentRow.recording_id == row.id).order_by(col(MomentRow.at))).all()
    talk = _talk(session, moments[0].at, moments[-1].until) if moments else []
    return ChoreRecording(
        id=row.id,
        name=row.name,
        phase=RecordingPhase(row.phase),
        started_at=row.started_at.astimezone(),
        steps=tuple(
            RecordedStep(
                id=each.id,
                at=each.at.astimezone(),
                until=each.until.astimezone(),
                app=each.app,
                title=each.title,
                urls=tuple(each.urls),
                text=each.text,
                actions=_ACTIONS.validate_python(each.actions),
                said=" ".join(text for at, text in talk if each.at <= at < each.until and text),
            )
            for each in moments
        ),
        story=row.story,
        told_by=row.told_by,
        task_ids=tuple(row.task_ids),
        was_sent_back=row.was_sent_back,
        problem=row.problem,
        capability=row.capability,
    )


def _talk(session: Session, since: datetime, until: datetime) -> Sequence[tuple[datetime, str]]:
    """Not what a video or a caller said."""
    query = select(ObservationRow.at, ObservationRow.text).where(
        col(ObservationRow.at).between(since, until),
        ObservationRow.source == Source.MICROPHONE,
        ObservationRow.origin != Origin.OBSERVED,
    )
    return session.exec(query.order_by(col(ObservationRow.at))).all()
