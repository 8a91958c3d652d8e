"""What the user has taught the detector."""

from sqlalchemy import delete
from sqlmodel import col, select

from autoclawd.app.domain.stamps import now
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.tasks import LessonRow

MOST_IN_USE = 300


class LessonStore:
    """Keeps the owner's verdicts on sentences, from which the detector learns."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, observation: str, text: str, is_task: bool) -> None:
        with self._database.write() as session:
            session.merge(LessonRow(observation_id=int(observation), text=text, is_task=is_task, at=now()))

    def newest(self) -> list[tuple[str, bool]]:
        query = select(LessonRow.text, LessonRow.is_task).order_by(col(LessonRow.at).desc()).limit(MOST_IN_USE)
        with self._database.read() as session:
            return [(text, is_task) for text, is_task in session.exec(query)]

    def clear(self) -> None:
        with self._database.write() as session:
            session.exec(delete(LessonRow))
