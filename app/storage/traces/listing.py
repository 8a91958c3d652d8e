"""Everything that was found, as lines for the owner to read before agreeing."""

from collections.abc import Iterator
from datetime import UTC, datetime

from autoclawd.app.domain.forgetting import PreviewItem
from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import ForgettingRules
from autoclawd.app.storage.traces.sql import IDS, IdSetSql

_RUNS = "(SELECT runs.id, started_at, title FROM runs JOIN tasks ON tasks.id = task_id)"
_SPOKEN = "iif(speaker IS NULL, '', speaker || ': ') || iif(text = '', raw, text)"
# For what no `TracedTable` can show, by the field of `Traces`: each row's moment, its kind and its text.
_SHOWN = {
    "observations": f"at, kind, {_SPOKEN} FROM observations",
    "runs": f"started_at, 'run transcript', title FROM {_RUNS}",
    "results": f"started_at, 'result', title FROM {_RUNS}",
}


def listed(sql: IdSetSql, found: Traces, rules: ForgettingRules) -> Iterator[PreviewItem]:
    """Files are not among them, since the database does not know them all."""
    queries = [(f"SELECT {shown} WHERE id IN {IDS}", found[name]) for name, shown in _SHOWN.items()]
    for table in rules.tables:
        if table.shown:
            shown = f"{table.at}, '{table.noun}', {table.shown} FROM {table.name}"
            queries.append((f"SELECT {shown} WHERE id IN {IDS}", found[table.name]))
    for remark in rules.remarks if found.remarks else ():
        shown = f"{remark.at}, 'status note', {remark.column} FROM {remark.table}"
        queries.append((f"SELECT {shown} WHERE '{remark.prefix}' || id IN {IDS}", found.remarks))
    for query, ids in queries:
        # Lines of one moment are then newest first too.
        for at, kind, text in sql.rows(f"{query} ORDER BY id DESC", ids):
            if text:
                yield PreviewItem(at=datetime.fromisoformat(at).replace(tzinfo=UTC), kind=kind, text=text)
