"""What the rows that were found amount to: their words, counts and files, and where they were sent."""

from collections.abc import Collection, Iterable

from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import ForgettingRules
from autoclawd.app.storage.traces.sql import IDS, IdSetSql


class Tally:
    """Answers questions about the rows that were found, before they are deleted."""

    def __init__(self, sql: IdSetSql) -> None:
        self._sql = sql

    def lines(self, found: Traces) -> Iterable[tuple[str, str]]:
        """The texts that a run or a chat may have been given word for word, each with its stored moment."""
        query = f"""SELECT text, at FROM observations WHERE id IN {IDS}
            UNION ALL SELECT raw, at FROM observations WHERE id IN {IDS} AND raw != text
            UNION ALL SELECT text, at FROM facts WHERE id IN {IDS} AND kind != 'person'
            UNION ALL SELECT title, created_at FROM tasks WHERE id IN {IDS}
            UNION ALL SELECT question, at FROM answers WHERE id IN {IDS}"""
        return self._sql.rows(query, found.observations, found.observations, found.facts, found.tasks, found.answers)

    def runs_of(self, tasks: Collection[str]) -> set[str]:
        return self._sql.ids(f"SELECT id FROM runs WHERE task_id IN {IDS}", tasks)

    def statuses(self, found: Traces) -> dict[str, str]:
        """Of the tasks that go, and of those whose transcripts do."""
        query = f"SELECT id, status FROM tasks WHERE id IN {IDS} OR id IN (SELECT task_id FROM runs WHERE id IN {IDS})"
        return dict(self._sql.rows(query, found.tasks, found.runs))

    def counts(self, found: Traces, rules: ForgettingRules) -> dict[str, int]:
        kinds = dict(
            self._sql.rows(f"SELECT kind, count(*) FROM observations WHERE id IN {IDS} GROUP BY 1", found.observations)
        )
        return {
            "utterances": kinds.pop("utterance", 0),
            "clipboard": kinds.pop("clipboard", 0),
            "screen": kinds.pop("screen", 0),
            "screenshots": kinds.pop("screenshot", 0),
            "episodes": sum(kinds.values()),
            "audio": len(self.with_audio(found)),
            "facts": len(self._sql.ids(f"SELECT id FROM facts WHERE id IN {IDS} AND text != ''", found.facts)),
            "tasks": len(found.tasks),
            "run_transcripts": len(found.runs | self.runs_of(found.tasks)),
            "results": len(found.results),
            "files": len(found.files),
            "status_notes": len(found.remarks),
            "lessons": len(
                self._sql.ids(f"SELECT rowid FROM lessons WHERE observation_id IN {IDS}", found.observations)
            ),
            **{table.counted_as: len(found[table.name]) for table in rules.tables if table.is_counted},
        }

    def with_audio(self, found: Traces) -> set[int]:
        return self._sql.ids(f"SELECT id FROM observations WHERE has_audio AND id IN {IDS}", found.observations)

    def with_picture(self, found: Traces) -> set[int]:
        return self._sql.ids(
            f"SELECT id FROM observations WHERE kind = 'screenshot' AND id IN {IDS}", found.observations
        )

    def departures(self, found: Traces) -> list[tuple[str, str, bool]]:
        """Purposes and places, each with whether it is sure to have carried these words or only may have."""
        query = f"""WITH said(first, last) AS (SELECT min(at), max(at) FROM observations WHERE id IN {IDS})
            SELECT purpose, destination, max(task_id IS NOT NULL) FROM ledger, said WHERE task_id IN {IDS}
            OR (task_id IS NULL AND purpose != 'run' AND at >= first
                AND (purpose NOT IN ('speech', 'song') OR at <= datetime(last, '+2 minutes'))) GROUP BY 1, 2"""
        return list(self._sql.rows(query, found.observations, set(self.statuses(found))))
