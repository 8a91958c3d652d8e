"""Plain SQL. Each message takes a dozen small queries, which through the ORM cost most of a burst's time."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from autoclawd.app.storage.database import Database, as_stored, connection_of


def moment_of(stored: str) -> datetime:
    return datetime.fromisoformat(stored).replace(tzinfo=UTC).astimezone()


@dataclass(frozen=True)
class PlainSql:
    """Runs queries on the database without the ORM."""

    database: Database

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.database.read() as session:
            return connection_of(session).execute(query, list(map(_bound, values))).fetchall()

    def change(self, query: str, *values: object) -> sqlite3.Cursor:
        with self.database.write() as session:
            return connection_of(session).execute(query, list(map(_bound, values)))

    def insert(self, table: str, row: Mapping[str, object], *, or_else: str = "ABORT") -> int:
        query = f"INSERT OR {or_else} INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self.change(query, *row.values()).lastrowid or 0


def _bound(value: object) -> object:
    return as_stored(value) if isinstance(value, datetime) else value
