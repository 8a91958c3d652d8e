"""Questions that were asked, and their answers."""

from collections.abc import Callable, Collection

from sqlalchemy import delete
from sqlmodel import Session, col, select

from autoclawd.app.domain.answers import Answer
from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.search import Hit, HitKind
from autoclawd.app.events import AnswerDropped
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.memory import AnswerRow, FactRow, ObservationRow
from autoclawd.app.storage.tables.tasks import TaskRow


def _hits(session: Session, ids: Collection[str]) -> dict[str, Hit]:
    """Those that still exist."""

    def hit(row: ObservationRow | FactRow | TaskRow, kind: HitKind, text: str) -> Hit:
        heard = row if isinstance(row, ObservationRow) else None
        return Hit(
            id=str(row.id),
            kind=kind,
            text=text,
            at=(row.created_at if isinstance(row, TaskRow) else row.at).astimezone(),
            start=heard.start if heard else None,
            origin=Origin(row.origin),
            speaker=heard.speaker if heard else None,
            conversation_id=heard.conversation_id if heard else None,
        )

    observations = session.exec(select(ObservationRow).where(col(ObservationRow.id).in_(ids)))
    found = [hit(row, HitKind(row.kind), row.text) for row in observations]
    found += [hit(r, HitKind.FACT, r.text) for r in session.exec(select(FactRow).where(col(FactRow.id).in_(ids)))]
    found += [hit(r, HitKind.TASK, r.title) for r in session.exec(select(TaskRow).where(col(TaskRow.id).in_(ids)))]
    return {each.id: each for each in found if each.text}


class AnswerStore:
    """Keeps the questions that were asked of memory, with their answers and sources."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, answer: Answer, shown: Collection[str], *, unless: Callable[[], bool]) -> bool:
        """Decided under the write lock, so that nothing can be forgotten between the check and the storing."""
        with self._database.write() as session:
            if unless() or set(shown) - set(_hits(session, shown)):
                return False
            fields = {name: getattr(answer, name) for name in ("id", "at", "question", "answer", "model", "note")}
            session.add(AnswerRow(**fields, intent=answer.intent, sources=list(answer.sources), shown=list(shown)))
            return True

    def newest(self, limit: int) -> list[Answer]:
        with self._database.read() as session:
            rows = session.exec(select(AnswerRow).order_by(col(AnswerRow.at).desc()).limit(limit)).all()
            hits = _hits(session, {id for row in rows for id in row.sources})
            return [
                Answer(
                    id=row.id,
                    at=row.at.astimezone(),
                    question=row.question,
                    answer=row.answer,
                    sources=tuple(row.sources),
                    passages=tuple(hits[id] for id in row.sources if id in hits),
                    model=row.model,
                    note=row.note,
                    intent=Intent(row.intent),
                )
                for row in rows
            ]

    def remove(self, id: str) -> None:
        with self._database.write() as session:
            if not session.exec(delete(AnswerRow).where(col(AnswerRow.id) == id)).rowcount:
                raise NotFound(f"There is no answer {id!r}. `autoclawd answers list` shows their ids.")
            self._database.announce(AnswerDropped(id, ""))
