"""Chats with Dot."""

from pydantic import TypeAdapter
from sqlalchemy import delete, update
from sqlmodel import col, func, select

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.text import plain
from autoclawd.app.features.assistant.events import ThreadRemoved
from autoclawd.app.features.assistant.tables import ExchangeRow, ThreadRow
from autoclawd.app.features.assistant.values.threads import ChatThread, Exchange
from autoclawd.app.registry import as_json
from autoclawd.app.storage.database import Database

TITLE_CHARACTERS = 80
_EXCHANGE = TypeAdapter(Exchange)


class ThreadStore:
    """Keeps chats and their exchanges in the database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, id: str) -> ChatThread:
        if found := self.newest(1, id):
            return found[0]
        raise NotFound(f"There is no chat {id!r}. `autoclawd chat list` shows their ids.")

    def newest(self, limit: int | None, id: str | None = None) -> list[ChatThread]:
        first = select(ExchangeRow.text).where(ExchangeRow.thread_id == ThreadRow.id).order_by(col(ExchangeRow.at))
        last = select(func.max(ExchangeRow.at)).where(ExchangeRow.thread_id == ThreadRow.id).scalar_subquery()
        query = select(ThreadRow, first.limit(1).scalar_subquery(), last).order_by(last.desc()).limit(limit)
        with self._database.read() as session:
            return [
                ChatThread(**row.model_dump(), title=plain(text)[:TITLE_CHARACTERS], updated_at=at.astimezone())
                for row, text, at in session.exec(query if id is None else query.where(ThreadRow.id == id))
            ]

    def exchanges(self, thread_id: str) -> list[Exchange]:
        query = select(ExchangeRow).where(ExchangeRow.thread_id == thread_id).order_by(col(ExchangeRow.at))
        with self._database.read() as session:
            rows = session.exec(query)
            return [_EXCHANGE.validate_python(row.model_dump() | {"at": row.at.astimezone()}) for row in rows]

    def add(self, exchange: Exchange, *, is_first: bool, is_outside: bool) -> None:
        with self._database.write() as session:
            if is_first:
                session.add(ThreadRow(id=exchange.thread_id))
                session.flush()
            else:
                self.get(exchange.thread_id)
            session.add(ExchangeRow(**as_json(exchange) | {"at": exchange.at}))
            if is_outside:
                self.note_outside_text(exchange.thread_id)

    def keep(self, exchange: Exchange) -> bool:
        """False if it was forgotten or removed meanwhile, in which case it stays so."""
        progress = {name: as_json(getattr(exchange, name)) for name in ("rounds", "ending", "reason")}
        with self._database.write() as session:
            return bool(session.exec(update(ExchangeRow).filter_by(id=exchange.id).values(progress)).rowcount)

    def has(self, exchange: Exchange) -> bool:
        with self._database.read() as session:
            return bool(session.exec(select(ExchangeRow.id).filter_by(id=exchange.id)).first())

    def note_outside_text(self, id: str) -> None:
        with self._database.write() as session:
            session.exec(update(ThreadRow).filter_by(id=id).values(has_outside_text=True))

    def remove(self, id: str) -> None:
        with self._database.write() as session:
            session.exec(delete(ThreadRow).filter_by(id=id))
            self._database.announce(ThreadRemoved(id))
