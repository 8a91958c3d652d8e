"""Triggers, and the marks of what each has dealt with."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from typing import Any

from sqlmodel import col, select

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.events import TriggersChanged
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.triggers import TriggerMarkRow, TriggerRow


class TriggerStore:
    """Keeps the triggers. The rows that it gives are copies."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def transaction(self) -> AbstractContextManager[object]:
        return self._database.write()

    def all(self) -> list[TriggerRow]:
        with self._database.read() as session:
            rows = session.exec(select(TriggerRow).order_by(col(TriggerRow.created_at)))
            return [TriggerRow(**row.model_dump()) for row in rows]

    def get(self, id: str) -> TriggerRow:
        with self._database.read() as session:
            if not (row := session.get(TriggerRow, id)):
                raise NotFound(f"There is no trigger {id[:100]!r}. `autoclawd triggers list` shows them.")
            return TriggerRow(**row.model_dump())

    def put(self, row: TriggerRow) -> None:
        with self._database.write() as session:
            session.merge(row)
            session.flush()
            self._database.announce(TriggersChanged())

    def amend(self, id: str, **columns: Any) -> None:
        with self._database.write():
            row = self.get(id)
            if any(getattr(row, name) != value for name, value in columns.items()):
                self.put(TriggerRow(**row.model_dump() | columns))

    def remove(self, id: str) -> None:
        with self._database.write() as session:
            session.delete(session.get_one(TriggerRow, self.get(id).id))
            self._database.announce(TriggersChanged())

    def marks(self, id: str) -> set[str]:
        with self._database.read() as session:
            return set(session.exec(select(TriggerMarkRow.mark).where(col(TriggerMarkRow.trigger_id) == id)))

    def mark(self, id: str, marks: Collection[str]) -> set[str]:
        """Returns those that are new."""
        with self._database.write() as session:
            new = set(marks) - self.marks(self.get(id).id)
            session.add_all(TriggerMarkRow(trigger_id=id, mark=mark) for mark in new)
            return new

    def unmark(self, id: str, marks: Collection[str]) -> None:
        with self._database.write() as session:
            for row in filter(None, [session.get(TriggerMarkRow, (id, mark)) for mark in marks]):
                session.delete(row)
