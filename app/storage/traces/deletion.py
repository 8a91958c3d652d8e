"""Deletes the rows that were found, and empties those that stay."""

from autoclawd.app.domain.forgetting import Everything, Expired, ForgetRequest, Span
from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import ForgettingRules
from autoclawd.app.storage.traces.sql import IDS, IdSetSql


def delete(sql: IdSetSql, found: Traces, request: ForgetRequest, rules: ForgettingRules) -> None:
    """Foreign keys and triggers take the evidence, lessons, runs, index entries and vectors along."""
    for table in rules.tables:
        if table.is_deleted:
            sql.rows(f"DELETE FROM {table.name} WHERE id IN {IDS}", found[table.name])
    for step in rules.tidy:
        step(sql, found)
    _trim_tasks(sql, found)
    for remark in rules.remarks if found.remarks else ():
        emptied = f"'{remark.prefix}' || id IN {IDS}"
        sql.rows(f"UPDATE {remark.table} SET {remark.column} = '' WHERE {emptied}", found.remarks)
    left = "FROM observations WHERE conversation_id = conversations.id"
    sql.rows(f"DELETE FROM conversations WHERE id IN {IDS} AND NOT EXISTS (SELECT 1 {left})", found.conversations)
    sql.rows(
        f"""UPDATE conversations SET title = '', summary = '', read_by = 'nothing',
        (lines, started_at, ended_at) = (SELECT count(*), min(at), max(at) {left}) WHERE id IN {IDS}""",
        found.conversations,
    )
    sql.rows("DELETE FROM imports WHERE NOT EXISTS (SELECT 1 FROM observations WHERE session = imports.session)")
    match request:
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
