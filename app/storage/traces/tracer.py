"""Finds the rows that a wish names, and those that were derived from them."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from autoclawd.app.domain.forgetting import (
    Everything,
    Expired,
    ForgetRequest,
    OneConversation,
    OneObservation,
    Phrase,
    Span,
)
from autoclawd.app.domain.lifecycle import CLOSED
from autoclawd.app.domain.screen import SAID_OVER
from autoclawd.app.storage.traces.holdings import REMARKS, TIMES, WORDS, Traces
from autoclawd.app.storage.traces.sql import IDS, IdSetSql


class Tracer:
    def __init__(self, sql: IdSetSql) -> None:
        self._sql = sql

    def find(self, wish: ForgetRequest) -> Traces:
        found = Traces(**self._named_by(wish))
        found.conversations |= self._sql.ids(
            f"SELECT conversation_id FROM observations WHERE id IN {IDS}", found.observations
        )
        if isinstance(wish, Expired):
            return found
        said_over = {f"{SAID_OVER}{id}" for id in found.observations}
        found.observations |= self._sql.ids(f"SELECT id FROM observations WHERE session IN {IDS}", said_over)
        found.routines |= self._sql.ids(f"SELECT id FROM routines WHERE webapp_id IN {IDS}", found.webapps)
        found.replays |= self._sql.ids(f"SELECT id FROM replays WHERE routine_id IN {IDS}", found.routines)
        found.tasks |= self._sql.ids(f"SELECT task_id FROM evidence WHERE observation_id IN {IDS}", found.observations)
        found.workflow_runs |= self._sql.ids(
            f"SELECT workflow_runs.id FROM workflow_runs, json_each(started) WHERE value IN {IDS}", found.tasks
        )
        found.moments |= self._sql.ids(
            f"SELECT m.id FROM moments m, observations o WHERE o.id IN {IDS} AND o.at BETWEEN m.at AND m.until",
            found.observations,
        )
        found.recordings |= self._sql.ids(f"SELECT recording_id FROM moments WHERE id IN {IDS}", found.moments)
        found.tasks |= self._sql.ids(
            f"SELECT t.id FROM recordings r, json_each(task_ids) JOIN tasks t ON t.id = value WHERE r.id IN {IDS}",
            found.recordings,
        )
        # A fact goes with the words that it was made from, but not with a later repeat. A person goes with the last.
        found.facts |= self._sql.ids(
            f"""SELECT f.id FROM facts f JOIN fact_evidence e ON e.fact_id = f.id
            JOIN observations o ON o.id = e.observation_id WHERE o.id IN {IDS}
            AND iif(f.kind != 'person', o.at <= f.at,
                NOT EXISTS (SELECT 1 FROM fact_evidence WHERE fact_id = f.id AND observation_id NOT IN {IDS}))""",
            found.observations,
            found.observations,
        )
        found.answers |= self._sql.ids(
            f"SELECT answers.id FROM answers, json_tree(json_array(json(sources), json(shown))) WHERE atom IN {IDS}",
            {*map(str, found.observations), *found.facts, *found.tasks},
        )
        # What the owner typed on WhatsApp is also in its log.
        found.whatsapp_messages |= self._sql.ids(
            f"""SELECT m.id FROM whatsapp_messages m, observations o WHERE o.id IN {IDS} AND o.source = 'typed'
            AND m.is_owner AND instr(m.text, o.raw) AND abs(julianday(m.at) - julianday(o.at)) < 1""",
            found.observations,
        )
        if found.observations or found.facts or found.tasks:
            # Nothing records what a reply to the owner was drawn from.
            found.whatsapp_messages |= self._sql.ids("SELECT id FROM whatsapp_messages WHERE is_owner AND memo != ''")
            found.whatsapp_outbox |= self._sql.ids(
                f"SELECT id FROM whatsapp_outbox WHERE is_for_owner AND (task_id IS NULL OR task_id IN {IDS})",
                found.tasks,
            )
        return found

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
        for table, column, _ in REMARKS:
            owner, gone = ("task_id", found.tasks) if table == "status_changes" else ("id", getattr(found, table))
            rows = self._sql.rows(
                f"SELECT id, {column} FROM {table} WHERE {column} != '' AND {owner} NOT IN {IDS}", gone
            )
            remarks |= {f"{table}.{column}/{id}" for id, text in rows if holds(text)}
        return remarks

    def with_all_later(self, exchanges: set[str], cards: set[str]) -> set[str]:
        """A model may repeat anything later on, so a thread is cut where it learned it."""
        query = f"""SELECT later.id FROM exchanges first JOIN exchanges later
            ON later.thread_id = first.thread_id AND later.at >= first.at
            WHERE first.id IN {IDS} OR first.id IN (SELECT exchange_id FROM cards WHERE id IN {IDS})"""
        return self._sql.ids(query, exchanges, cards)

    def _named_by(self, wish: ForgetRequest) -> dict[str, set[Any]]:
        match wish:
            case Phrase():
                return self._holding(wish)
            case Span(since, until):
                found = {
                    table: self._sql.ids(f"SELECT id FROM {table} WHERE {at} BETWEEN ? AND ?", since, until)
                    for table, at in TIMES.items()
                }
                # A task goes with its words, which an import may have dated long before it was made.
                found["tasks"] -= self._sql.ids("SELECT task_id FROM evidence")
                # One who was first met then may have been met since, and goes only with their last evidence.
                found["facts"] -= self._sql.ids(
                    "SELECT fact_id FROM fact_evidence JOIN facts f ON f.id = fact_id AND kind = 'person'"
                )
                return found
            case OneConversation(id):
                return {"observations": self._sql.ids("SELECT id FROM observations WHERE conversation_id = ?", id)}
            case OneObservation(id, at, session):
                same = "SELECT id FROM observations WHERE id = ? AND at = ? AND session = ?"
                return {"observations": self._sql.ids(same, id, at, session)}
            case Everything():
                return {table: self._sql.ids(f"SELECT id FROM {table}") for table in WORDS}
            case Expired(before):
                return self._expired(before)

    def _holding(self, phrase: Phrase) -> dict[str, set[Any]]:
        found = {
            table: {id for query in queries for id, *texts in self._sql.rows(query) if phrase.is_in(*texts)}
            for table, queries in WORDS.items()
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
        return {
            "screens": self._sql.ids(f"SELECT id FROM tasks WHERE {shown}", before.get("screen", never)),
            "runs": self._sql.ids(told, before.get("screen", never)),
            "observations": {id for kind in before for id in self._sql.ids(observations, kind, before[kind])},
            "answers": self._sql.ids("SELECT id FROM answers WHERE at < ?", before.get("answer", never)),
            "replays": self._sql.ids("SELECT id FROM replays WHERE at < ?", before.get("replay", never)),
            "exchanges": self._sql.ids(
                "SELECT id FROM exchanges WHERE thread_id NOT IN (SELECT thread_id FROM exchanges WHERE at >= ?)",
                before.get("chat", never),
            ),
            "whatsapp_messages": self._sql.ids(
                "SELECT id FROM whatsapp_messages WHERE at < ?", before.get("whatsapp", never)
            ),
            "whatsapp_outbox": self._sql.ids(
                "SELECT id FROM whatsapp_outbox WHERE due_at < ?", before.get("whatsapp", never)
            ),
            "workflow_runs": self._sql.ids(
                "SELECT id FROM workflow_runs WHERE created_at < ? AND status != 'running'", before.get("task", never)
            ),
            "tasks": self._sql.ids(closed, before.get("task", never), set(CLOSED)),
        }
