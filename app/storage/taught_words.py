"""The words that corrections in the Timeline have taught."""

from collections.abc import Collection, Iterable

from sqlalchemy import delete
from sqlmodel import col, select

from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.vocabulary import TaughtWord
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.memory import TaughtWordRow

MOST_IN_USE = 300


class TaughtWordStore:
    """Each word belongs to the utterance that taught it, and is forgotten with it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, observation: str, words: Iterable[TaughtWord]) -> None:
        with self._database.write() as session:
            for word in words:
                session.merge(
                    TaughtWordRow(observation_id=int(observation), heard=word.heard, meant=word.meant, at=now())
                )

    def newest(self, observation: str | None = None) -> list[TaughtWord]:
        """All, or those that one utterance taught."""
        query = select(TaughtWordRow).order_by(col(TaughtWordRow.at).desc()).limit(MOST_IN_USE)
        if observation:
            query = query.where(TaughtWordRow.observation_id == int(observation))
        with self._database.read() as session:
            return list(dict.fromkeys(TaughtWord(heard=row.heard, meant=row.meant) for row in session.exec(query)))

    def remove(self, meant: Collection[str]) -> None:
        with self._database.write() as session:
            session.exec(delete(TaughtWordRow).where(col(TaughtWordRow.meant).in_(meant)))
