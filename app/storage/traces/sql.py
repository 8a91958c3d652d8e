"""Queries over sets of ids, which SQLite takes as one JSON value however many there are."""

import json
import sqlite3
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from autoclawd.app.storage.database import as_stored

IDS = "(SELECT value FROM json_each(?))"


class IdSetSql:
    """Runs plain SQL in which a set stands for `IDS`, and a moment is written as it is stored."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def ids(self, query: str, *values: object) -> set[Any]:
        return {id for (id,) in self.rows(query, *values) if id is not None}

    def rows(self, query: str, *values: object) -> Iterable[Any]:
        return self._connection.execute(query, list(map(_bound, values)))


def _bound(value: object) -> object:
    if isinstance(value, datetime):
        return as_stored(value)
    return json.dumps(list(value)) if isinstance(value, set) else value
