"""A line of notes goes with the words that it rests on, and a meeting goes with the last of its words."""

from autoclawd.app.storage.stricter import RestoreRules
from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import Expiry, ForgettingRules, TracedTable
from autoclawd.app.storage.traces.sql import IDS, IdSetSql

_LOSING_WORDS = "meetings_losing_words"
_ITS_LINES = """observations o JOIN conversations c ON c.id = o.conversation_id
    WHERE c.thread = meetings.thread AND o.at BETWEEN meetings.started_at AND coalesce(meetings.ended_at, o.at)"""

_ITEMS = TracedTable(
    name="meeting_items",
    noun="meeting note",
    words=(
        "SELECT id, text, person FROM meeting_items",
        "SELECT i.id, json_extract(value, '$[1]') FROM meeting_items i, json_each(quotes)",
    ),
    at="at",
    shown="text",
    expiry=Expiry("meeting", "meeting_id IN (SELECT id FROM meetings WHERE ended_at < ?)"),
)
_MEETINGS = TracedTable(
    name="meetings",
    noun="meeting",
    words=("SELECT id, title, app FROM meetings",),
    at="started_at",
    shown=None,
    expiry=Expiry("meeting", "ended_at < ? AND status != 'removed'"),
    is_counted=False,
    is_deleted=False,
)


def _add_notes(sql: IdSetSql, found: Traces) -> None:
    lines = set(map(str, found.observations))
    citing = f"SELECT i.id FROM meeting_items i, json_each(quotes) WHERE json_extract(value, '$[0]') IN {IDS}"
    found["meeting_items"].update(sql.ids(citing, lines))
    if not found.observations:
        return
    held = f"SELECT id FROM meetings WHERE EXISTS (SELECT 1 FROM {_ITS_LINES} AND o.id IN {IDS})"
    found[_LOSING_WORDS].update(sql.ids(held, found.observations))
    # A model's wording may draw on any line that it read.
    written = f"""SELECT i.id FROM meeting_items i JOIN meetings m ON m.id = meeting_id
        WHERE m.id IN {IDS} AND written_by IS NOT NULL AND NOT is_edited"""
    found["meeting_items"].update(sql.ids(written, found[_LOSING_WORDS]))
    emptied = f"""SELECT i.id FROM meeting_items i JOIN meetings ON meetings.id = meeting_id
        WHERE meeting_id IN {IDS} AND status != 'recording'
        AND NOT EXISTS (SELECT 1 FROM {_ITS_LINES} AND o.id NOT IN {IDS})"""
    found["meeting_items"].update(sql.ids(emptied, found[_LOSING_WORDS], found.observations))


def _trim_meetings(sql: IdSetSql, found: Traces) -> None:
    losing = found[_LOSING_WORDS]
    sql.rows(f"UPDATE meetings SET title = '', is_named = FALSE, app = '' WHERE id IN {IDS}", found["meetings"])
    sql.rows(
        f"""UPDATE meetings SET title = iif(is_named, title, ''), status = iif(status = 'ready', 'stale', status)
        WHERE id IN {IDS}""",
        losing,
    )
    has_no_notes = f"id IN {IDS} AND status != 'recording' AND id NOT IN (SELECT meeting_id FROM meeting_items)"
    sql.rows(f"UPDATE meetings SET status = 'removed' WHERE {has_no_notes}", found["meetings"] - losing)
    sql.rows(
        f"DELETE FROM meetings WHERE {has_no_notes} AND NOT EXISTS (SELECT 1 FROM {_ITS_LINES})",
        found["meetings"] | losing,
    )


def _end_recording(sql: IdSetSql) -> None:
    sql.rows(
        f"""UPDATE meetings SET status = 'due', ended_at = coalesce((SELECT max(o.at) FROM {_ITS_LINES}), started_at)
        WHERE status = 'recording'"""
    )


FORGETTING = ForgettingRules(tables=(_ITEMS, _MEETINGS), derived=(_add_notes,), tidy=(_trim_meetings,))
RESTORING = RestoreRules(stop_pending=_end_recording)
