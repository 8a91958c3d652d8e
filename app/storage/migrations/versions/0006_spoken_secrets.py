"""Secrets that were stored before they were redacted would go on being sent as context, so they are redacted now."""

from itertools import groupby

from alembic import op

from autoclawd.app.domain.spoken_secrets import lines_without_secrets, without_secrets

revision = "0006"
down_revision = "0005"

# What was worded from talk, and is given to models. The search index and the world model's files follow these.
_DERIVED = {
    "tasks": ("title", "details"),
    "evidence": ("quote",),
    "facts": ("text",),
    "fact_evidence": ("quote",),
    "conversations": ("title", "summary"),
    "answers": ("question", "answer"),
}


def upgrade() -> None:
    run = op.get_bind().exec_driver_sql
    run("PRAGMA secure_delete=ON")
    changes = []
    for column in ("raw", "text"):
        rows = run(f"SELECT session, id, {column} FROM observations WHERE kind = 'utterance' ORDER BY session, id")
        for _, session in groupby(rows, lambda row: row[0]):
            _, ids, lines = zip(*session, strict=True)
            redacted = zip(ids, lines, lines_without_secrets(lines), strict=True)
            changes += [("observations", column, id, new) for id, old, new in redacted if new != old]
    for table, columns in _DERIVED.items():
        for column in columns:
            for id, old in run(f"SELECT rowid, {column} FROM {table}"):
                if (new := without_secrets(old)) != old:
                    changes.append((table, column, id, new))
    for table, column, id, new in changes:
        run(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (new, id))
    if changes:
        # The index would keep the old words in its markers of deletion.
        run("INSERT INTO search_words(search_words) VALUES ('rebuild')")
