"""Everything that was found, as lines for the owner to read before agreeing."""

from collections.abc import Iterator
from datetime import UTC, datetime

from autoclawd.app.domain.forgetting import PreviewItem
from autoclawd.app.storage.traces.holdings import REMARKS, Traces
from autoclawd.app.storage.traces.sql import IDS, IdSetSql

_RUNS = "(SELECT runs.id, started_at, title FROM runs JOIN tasks ON tasks.id = task_id)"
_SPOKEN = "iif(speaker IS NULL, '', speaker || ': ') || iif(text = '', raw, text)"
# By the field of `Traces`: each row's moment, its kind and its text.
_SHOWN = {
    "observations": f"at, kind, {_SPOKEN} FROM observations",
    "facts": "at, 'fact', text FROM facts",
    "tasks": "created_at, 'task', title FROM tasks",
    "runs": f"started_at, 'run transcript', title FROM {_RUNS}",
    "results": f"started_at, 'result', title FROM {_RUNS}",
    "answers": "at, 'answer', question || ' ' || answer FROM answers",
    "exchanges": "at, 'chat message', text FROM exchanges",
    "cards": "at, 'card', title FROM cards",
    "webapps": "created_at, 'web app', name || ' ' || url FROM webapps",
    "routines": "created_at, 'routine', name FROM routines",
    "replays": "at, 'replay', (SELECT name FROM routines WHERE id = routine_id) FROM replays",
    "schedules": "created_at, 'schedule', name FROM schedules",
    "workflow_runs": "created_at, 'workflow run', name FROM workflow_runs",
    "whatsapp_messages": "at, 'WhatsApp message', coalesce(nullif(text, ''), memo, sender) FROM whatsapp_messages",
    "whatsapp_outbox": "at, 'WhatsApp reply', text FROM whatsapp_outbox",
    "whatsapp_people": """coalesce((SELECT max(at) FROM whatsapp_messages WHERE sender = whatsapp_people.id),
        datetime()), 'WhatsApp name', name FROM whatsapp_people""",
    "moments": "at, 'recorded step', coalesce(title, app, '') || ' ' || text FROM moments",
    "recordings": "started_at, 'recording', name FROM recordings",
    "visits": "at, 'visit', place FROM visits",
}


def listed(sql: IdSetSql, found: Traces) -> Iterator[PreviewItem]:
    """Files are not among them, since the database does not know them all."""
    queries = [(f"SELECT {shown} WHERE id IN {IDS}", getattr(found, name)) for name, shown in _SHOWN.items()]
    for table, column, at in REMARKS if found.remarks else ():
        shown = f"{at}, 'status note', {column} FROM {table}"
        queries.append((f"SELECT {shown} WHERE '{table}.{column}/' || id IN {IDS}", found.remarks))
    for query, ids in queries:
        # Lines of one moment are then newest first too.
        for at, kind, text in sql.rows(f"{query} ORDER BY id DESC", ids):
            if text:
                yield PreviewItem(at=datetime.fromisoformat(at).replace(tzinfo=UTC), kind=kind, text=text)
