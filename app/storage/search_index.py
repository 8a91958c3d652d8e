"""Reads the search index, which triggers keep in step with observations, facts and tasks.

An entry is an observation's id, or a negative number for a fact or a task.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.search import Filters, Hit, HitKind
from autoclawd.app.storage.database import Database, as_stored, connection_of

_NOTES = """(
    SELECT -n.id AS entry, f.id, n.kind, f.text, f.at, f.origin, f.project_id, f.superseded_by IS NOT NULL AS is_stale
    FROM search_notes n JOIN facts f ON n.kind = 'fact' AND f.id = n.source_id WHERE f.text != '' AND {0}
    UNION ALL
    SELECT -n.id, t.id, n.kind, t.title, t.created_at, t.origin, t.project_id,
        t.status IN ('possible', 'dismissed', 'withdrawn', 'cancelled')
    FROM search_notes n JOIN tasks t ON n.kind = 'task' AND t.id = n.source_id WHERE {0}
)"""
_MODEL = "search model"
_GIVEN = "(SELECT value FROM json_each(:entries))"


def scrub(connection: sqlite3.Connection) -> None:
    """Leave no deleted word in the index. It joins the open transaction, if there is one.

    The rows must have been deleted under `PRAGMA secure_delete`, or VACUUM must follow. The WAL is the caller's.
    """
    connection.execute("PRAGMA secure_delete=ON")
    # `optimize` is quicker, but can keep the markers of deletions, which spell out the words.
    connection.execute("INSERT INTO search_words(search_words) VALUES ('rebuild')")


class IndexedPassage(NamedTuple):
    """A row as it was read. A stale one is a fact that was superseded, or a task that was dropped or never certain."""

    id: int | str
    kind: str
    text: str
    at: str
    origin: str
    is_stale: int
    start: float | None
    speaker: str | None
    conversation_id: str | None

    def as_hit(self) -> Hit:
        return Hit(
            id=str(self.id),
            kind=HitKind(self.kind),
            text=self.text,
            at=datetime.fromisoformat(self.at).replace(tzinfo=UTC).astimezone(),
            start=self.start,
            origin=Origin(self.origin),
            speaker=self.speaker,
            conversation_id=self.conversation_id,
        )


@dataclass(frozen=True)
class EmbeddedPassage:
    """A passage of an index entry with its vector, ready to be stored."""

    entry: int
    text: str
    signs: bytes
    vector: bytes


def _period(since: datetime | None, until: datetime | None) -> tuple[str, dict[str, object]]:
    """A condition on `at`, and its values."""
    values: dict[str, object] = {
        name: as_stored(moment) for name, moment in (("since", since), ("until", until)) if moment
    }
    return " AND ".join({"since": "at >= :since", "until": "at < :until"}[name] for name in values) or "1", values


class IndexReader:
    """One snapshot of the database. Long lists of entries come as text with commas, which numpy reads quickly."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def extent(self) -> tuple[int, int, int]:
        """The first and last observation, and the last note."""
        ends = (
            "SELECT (SELECT min(id) FROM observations), (SELECT max(id) FROM observations), max(id) FROM search_notes"
        )
        first, last, notes = self._execute(ends).fetchone()
        return first or 1, last or 0, notes or 0

    def matching(self, expression: str) -> str:
        query = "SELECT group_concat(rowid) FROM search_words WHERE search_words MATCH ?"
        return self._execute(query, (expression,)).fetchone()[0] or ""

    def within(self, filters: Filters) -> str:
        """The entries of a period and a project."""
        period, values = _period(filters.since, filters.until)
        notes = observations = period
        if filters.project_id:
            notes += " AND project_id = :project"
            observations += " AND conversation_id IN (SELECT id FROM conversations WHERE project_id = :project)"
        return self._listed(observations, notes, values | {"project": filters.project_id})

    def of_kinds(self, kinds: Iterable[HitKind]) -> str:
        """Any but utterances, which are nearly everything."""
        wanted = "kind IN (SELECT value FROM json_each(:kinds))"
        # Written out, because SQLite uses a partial index only for the very same literal condition.
        return self._listed(f"kind != 'utterance' AND {wanted}", wanted, {"kinds": json.dumps(list(kinds))})

    def newest(self, since: datetime | None, until: datetime | None) -> Iterator[list[int]]:
        period, values = _period(since, until)
        query = (
            f"SELECT id, at FROM observations WHERE {period} UNION ALL "
            f"SELECT entry, at FROM {_NOTES.format(1)} WHERE {period} ORDER BY at DESC"
        )
        rows = self._execute(query, values)
        while batch := rows.fetchmany(1000):
            yield [entry for entry, _ in batch]

    def model(self) -> str | None:
        """The one that made the vectors."""
        return next((name for (name,) in self._execute("SELECT value FROM flags WHERE name = ?", (_MODEL,))), None)

    def pending(self, limit: int) -> list[int]:
        rows = self._execute("SELECT entry FROM search_pending ORDER BY entry DESC LIMIT ?", (limit,))
        return [entry for (entry,) in rows]

    def count_pending(self) -> int:
        return int(self._execute("SELECT count(*) FROM search_pending").fetchone()[0])

    def signs(self, *, after: int, limit: int) -> tuple[int, str, bytes] | None:
        """Of the vectors stored since that number: the last one's number, their entries, and their signs end to end."""
        source = "search_vectors INDEXED BY ix_search_vectors_signs"
        query = (
            "SELECT max(id), group_concat(entry), group_concat(hex(signs), '') "
            f"FROM (SELECT id, entry, signs FROM {source} WHERE id > ? ORDER BY id LIMIT ?)"
        )
        last, entries, signs = self._execute(query, (after, limit)).fetchone()
        return (last, entries, bytes.fromhex(signs)) if last else None

    def vectors(self, entries: Iterable[int]) -> dict[int, bytes]:
        query = f"SELECT entry, vector FROM search_vectors WHERE entry IN {_GIVEN}"
        return dict(self._execute(query, {"entries": json.dumps(list(entries))}))

    def people(self) -> list[list[str]]:
        """Each known person's name and aliases."""
        rows = self._execute("SELECT text, aliases FROM facts WHERE kind = 'person' AND text != ''")
        return [[name, *json.loads(aliases)] for name, aliases in rows]

    def passages(self, entries: Iterable[int]) -> dict[int, IndexedPassage]:
        query = (
            "SELECT id, id, kind, text, at, origin, 0, start, speaker, conversation_id FROM observations "
            f"WHERE id IN {_GIVEN} AND text != '' UNION ALL "
            "SELECT entry, id, kind, text, at, origin, is_stale, NULL, NULL, NULL "
            f"FROM {_NOTES.format('n.id IN (SELECT -value FROM json_each(:entries))')}"
        )
        rows = self._execute(query, {"entries": json.dumps(list(entries))})
        return {row[0]: IndexedPassage._make(row[1:]) for row in rows}

    def _listed(self, observations: str, notes: str, values: Mapping[str, object]) -> str:
        query = (
            f"SELECT group_concat(id) FROM observations WHERE {observations} UNION ALL "
            f"SELECT group_concat(entry) FROM {_NOTES.format(1)} WHERE {notes}"
        )
        return ",".join(part for (part,) in self._execute(query, values) if part)


class IndexStore:
    """Gives out snapshots of the search index, and stores its vectors."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def read(self) -> Iterator[IndexReader]:
        with self._database.read() as session:
            yield IndexReader(connection_of(session))

    def adopt(self, model: str) -> None:
        """Vectors of another model are of no use to this one, so their entries wait again."""
        with self.read() as reader:
            if reader.model() == model:
                return
        with self._database.write() as session:
            connection = connection_of(session)
            if IndexReader(connection).model() != model:
                connection.execute("INSERT OR IGNORE INTO search_pending SELECT entry FROM search_vectors")
                connection.execute("DELETE FROM search_vectors")
                connection.execute("INSERT OR REPLACE INTO flags VALUES (?, ?)", (_MODEL, model))

    def put(self, model: str, waiting: Collection[int], made: Iterable[EmbeddedPassage]) -> None:
        """An entry whose words have changed meanwhile goes on waiting, and one that was deleted gets no vector."""
        with self._database.write() as session:
            connection = connection_of(session)
            reader = IndexReader(connection)
            if reader.model() != model:
                return
            texts = {entry: passage.text for entry, passage in reader.passages(waiting).items()}
            good = {each.entry: each for each in made if texts.get(each.entry) == each.text}
            connection.executemany(
                "INSERT OR REPLACE INTO search_vectors(entry, signs, vector) VALUES (?, ?, ?)",
                [(each.entry, each.signs, each.vector) for each in good.values()],
            )
            done = [(entry,) for entry in waiting if entry in good or entry not in texts]
            connection.executemany("DELETE FROM search_pending WHERE entry = ?", done)
