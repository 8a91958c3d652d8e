"""Deletes the rows that were found, and empties those that stay."""

from autoclawd.app.domain.forgetting import Everything, Expired, ForgetRequest, Span
from autoclawd.app.storage.traces.holdings import REMARKS, Traces
from autoclawd.app.storage.traces.sql import IDS, IdSetSql

_DELETED = """observations facts tasks answers exchanges cards schedules workflow_runs replays routines webapps
    whatsapp_messages whatsapp_outbox moments visits""".split()


def delete(sql: IdSetSql, found: Traces, wish: ForgetRequest) -> None:
    """Foreign keys and triggers take the evidence, lessons, runs, index entries and vectors along."""
    for table in _DELETED:
        sql.rows(f"DELETE FROM {table} WHERE id IN {IDS}", getattr(found, table))
    _trim_people(sql, found)
    _trim_recordings(sql, found)
    _trim_tasks(sql, found)
    _trim_remarks(sql, found)
    left = "FROM observations WHERE conversation_id = conversations.id"
    sql.rows(f"DELETE FROM conversations WHERE id IN {IDS} AND NOT EXISTS (SELECT 1 {left})", found.conversations)
    sql.rows(
        f"""UPDATE conversations SET title = '', summary = '', read_by = 'nothing',
        (lines, started_at, ended_at) = (SELECT count(*), min(at), max(at) {left}) WHERE id IN {IDS}""",
        found.conversations,
    )
    sql.rows("DELETE FROM threads WHERE id NOT IN (SELECT thread_id FROM exchanges)")
    sql.rows("DELETE FROM imports WHERE NOT EXISTS (SELECT 1 FROM observations WHERE session = imports.session)")
    match wish:
        case Span(since, until):
            sql.rows("DELETE FROM gaps WHERE at BETWEEN ? AND ?", since, until)
        case Expired({"utterance": before}):
            sql.rows("DELETE FROM gaps WHERE at < ?", before)
        case Everything():
            sql.rows("DELETE FROM gaps")


def _trim_tasks(sql: IdSetSql, found: Traces) -> None:
    sql.rows(f"DELETE FROM activity WHERE run_id IN {IDS}", found.runs)
    sql.rows(
        f"""UPDATE runs SET prompt = '', session = NULL, reply = NULL, request = NULL, cap = NULL,
        questions = '[]', choices = '{{}}', allowed = '[]', verdict = json_replace(verdict, '$.output', '')
        WHERE id IN {IDS}""",
        found.runs,
    )
    sql.rows(f"UPDATE runs SET summary = '' WHERE id IN {IDS}", found.summaries)
    sql.rows(f"UPDATE runs SET changes = '[]' WHERE id IN {IDS}", found.results)
    sql.rows(f"UPDATE tasks SET given = json_remove(given, '$.screen') WHERE id IN {IDS}", found.screens)
    path = "'attachments/' || tasks.id || '/' || json_extract(value, '$.name')"
    sql.rows(
        f"""UPDATE tasks SET attachments =
            (SELECT json_group_array(json(value)) FROM json_each(attachments) WHERE {path} NOT IN {IDS})
        WHERE id IN {IDS}""",
        found.files,
        found.tasks_losing_files,
    )


def _trim_remarks(sql: IdSetSql, found: Traces) -> None:
    for table, column, _ in REMARKS if found.remarks else ():
        sql.rows(f"UPDATE {table} SET {column} = '' WHERE '{table}.{column}/' || id IN {IDS}", found.remarks)


def _trim_people(sql: IdSetSql, found: Traces) -> None:
    """A name goes with its last message. A role or a block is the owner's choice, and stays."""
    silent = "id NOT IN (SELECT sender FROM whatsapp_messages)"
    sql.rows(f"UPDATE whatsapp_people SET name = '' WHERE id IN {IDS} OR {silent}", found.whatsapp_people)
    sql.rows(f"DELETE FROM whatsapp_people WHERE role = 'user' AND NOT is_blocked AND {silent}")


def _trim_recordings(sql: IdSetSql, found: Traces) -> None:
    """Other steps stay, but not what was written from all of them."""
    sql.rows(
        f"""UPDATE recordings SET name = '', story = '', told_by = NULL, problem = '', files = '{{}}', task_ids = '[]',
        phase = iif(phase IN ('recording', 'learned'), phase, 'recorded') WHERE id IN {IDS}""",
        found.recordings,
    )
    emptied = "phase != 'recording' AND id NOT IN (SELECT recording_id FROM moments)"
    sql.rows(f"DELETE FROM recordings WHERE id IN {IDS} AND {emptied}", found.recordings)
