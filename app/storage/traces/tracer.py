"""Finds the rows that a request names, and those that were derived from them."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from autoclawd.app.domain.forgetting import (
    Everything,
    Expired,
    ForgetRequest,
    OneConversation,
    OneObservation,
    OneVoice,
    Phrase,
    Span,
)
from autoclawd.app.domain.lifecycle import CLOSED
from autoclawd.app.domain.screen import SAID_OVER
from autoclawd.app.domain.voices import OWNER_ID
from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import ForgettingRules, TracedTable
from autoclawd.app.storage.traces.sql import IDS, IdSetSql


class Tracer:
    """Finds, in one database, the rows that a request to forget reaches."""

    def __init__(self, sql: IdSetSql, rules: ForgettingRules) -> None:
        self._sql = sql
        self._rules = rules

    def find(self, request: ForgetRequest) -> Traces:
        found = Traces().add(self._named_by(request))
        found.conversations |= self._sql.ids(
            f"SELECT conversation_id FROM observations WHERE id IN {IDS}", found.observations
        )
        if isinstance(request, Expired):
            return found
        said_over = {f"{SAID_OVER}{id}" for id in found.observations}
        found.observations |= self._sql.ids(f"SELECT id FROM observations WHERE session IN {IDS}", said_over)
        found.tasks |= self._sql.ids(f"SELECT task_id FROM evidence WHERE observation_id IN {IDS}", found.observations)
        # A fact goes with the words that it was made from, but not with a later repeat. A person goes with the last.
        found.facts |= self._sql.ids(
            f"""SELECT f.id FROM facts f JOIN fact_evidence e ON e.fact_id = f.id
            JOIN observations o ON o.id = e.observation_id WHERE o.id IN {IDS}
            AND iif(f.kind != 'person', o.at <= f.at,
                NOT EXISTS (SELECT 1 FROM fact_evidence WHERE fact_id = f.id AND observation_id NOT IN {IDS}))""",
            found.observations,
            found.observations,
        )
        self._add_what_features_derived(found)
        found.answers |= self._sql.ids(
            f"SELECT answers.id FROM answers, json_tree(json_array(json(sources), json(shown))) WHERE atom IN {IDS}",
            {*map(str, found.observations), *found.facts, *found.tasks},
        )
        return found

    def _add_what_features_derived(self, found: Traces) -> None:
        """A step may add tasks, from which an earlier one derives more."""
        followed = None
        while followed != found.tasks:
            followed = set(found.tasks)
            for step in self._rules.derived:
                step(self._sql, found)

    def runs_near(self, found: Traces) -> set[str]:
        """Those that may have been given some of it: the runs that are near in talk or in project."""
        query = f"""SELECT r.id FROM runs r JOIN tasks t ON t.id = r.task_id
            WHERE t.id IN (SELECT task_id FROM evidence JOIN observations o ON o.id = observation_id
                WHERE conversation_id IN {IDS})
            OR t.project_id IN (SELECT project_id FROM facts WHERE id IN {IDS}
                UNION SELECT project_id FROM tasks WHERE id IN {IDS})
            OR t.id IN (SELECT task_id FROM evidence WHERE '{SAID_OVER}' || observation_id IN
                (SELECT session FROM observations WHERE id IN {IDS}))"""
        return self._sql.ids(query, found.conversations, found.facts, found.tasks, found.observations)

    def remarks_with(self, holds: Callable[[str], bool], found: Traces) -> set[str]:
        """Of the rows that stay."""
        remarks = set()
        for remark in self._rules.remarks:
            owner_table, owner_column = remark.owner or (remark.table, "id")
            query = f"""SELECT id, {remark.column} FROM {remark.table}
                WHERE {remark.column} != '' AND {owner_column} NOT IN {IDS}"""
            rows = self._sql.rows(query, found[owner_table])
            remarks |= {f"{remark.prefix}{id}" for id, text in rows if holds(text)}
        return remarks

    def _named_by(self, request: ForgetRequest) -> dict[str, set[Any]]:
        match request:
            case Phrase():
                return self._holding(request)
            case Span(since, until):
                found = {
                    table.name: self._ids(table, f"{table.at} BETWEEN ? AND ?", since, until)
                    for table in self._rules.tables
                    if table.goes_with_its_time
                }
                # A task goes with its words, which an import may have dated long before it was made.
                found["tasks"] -= self._sql.ids("SELECT task_id FROM evidence")
                # One who was first met then may have been met since, and goes only with their last evidence.
                found["facts"] -= self._sql.ids(
                    "SELECT fact_id FROM fact_evidence JOIN facts f ON f.id = fact_id AND kind = 'person'"
                )
                # Enrolling was the owner's choice, and not something heard.
                found["voiceprints"] -= self._sql.ids("SELECT id FROM voiceprints WHERE threshold IS NOT NULL")
                return found
            case OneConversation(id):
                return {"observations": self._sql.ids("SELECT id FROM observations WHERE conversation_id = ?", id)}
            case OneObservation(id, at, session):
                same = "SELECT id FROM observations WHERE id = ? AND at = ? AND session = ?"
                return {"observations": self._sql.ids(same, id, at, session)}
            case OneVoice(None):
                return {"voiceprints": self._sql.ids("SELECT id FROM voiceprints WHERE speaker_id = ?", OWNER_ID)}
            case OneVoice(name):
                others = self._sql.rows("SELECT id, name FROM voiceprints WHERE speaker_id != ?", OWNER_ID)
                return {"voiceprints": {id for id, kept in others if kept.casefold() == str(name).casefold()}}
            case Everything():
                return {table.name: self._ids(table, "TRUE") for table in self._rules.tables}
            case Expired(before):
                return self._expired(before)

    def _holding(self, phrase: Phrase) -> dict[str, set[Any]]:
        found = {
            table.name: {id for query in table.words for id, *texts in self._sql.rows(query) if phrase.is_in(*texts)}
            for table in self._rules.tables
        }
        imported = self._sql.ids("SELECT source_name FROM conversations")
        names = set(filter(phrase.is_in_name, imported))
        found["observations"] |= self._sql.ids(f"SELECT id FROM observations WHERE source_name IN {IDS}", names)
        return found

    def _expired(self, before: dict[str, datetime]) -> dict[str, set[Any]]:
        never = datetime.fromtimestamp(0, UTC)
        observations = "SELECT id FROM observations WHERE kind = ? AND at < ?"
        closed = f"SELECT id FROM tasks WHERE updated_at < ? AND status IN {IDS}"
        # A task that was given the screen has a copy of its own, and so have its runs, whatever its status.
        shown = "created_at < ? AND json_extract(given, '$.screen') != '{}'"
        told = """SELECT r.id FROM runs r JOIN tasks t ON t.id = task_id
            WHERE created_at < ? AND instr(prompt, char(10) || '  "screen": {' || char(10))"""
        found = {
            "screens": self._sql.ids(f"SELECT id FROM tasks WHERE {shown}", before.get("screen", never)),
            "runs": self._sql.ids(told, before.get("screen", never)),
            "observations": {id for kind in before for id in self._sql.ids(observations, kind, before[kind])},
            "tasks": self._sql.ids(closed, before.get("task", never), set(CLOSED)),
        }
        for table in self._rules.tables:
            if table.expiry and table.expiry.limit in before:
                found[table.name] = self._ids(table, table.expiry.where, before[table.expiry.limit])
        return found

    def _ids(self, table: TracedTable, where: str, *values: object) -> set[Any]:
        return self._sql.ids(f"SELECT id FROM {table.name} WHERE {where}", *values)
