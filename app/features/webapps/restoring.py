"""A restore gives back no grant that has been revoked since, or whose routine or address has changed."""

from collections.abc import Iterator

from autoclawd.app.storage.stricter import RestoreRules
from autoclawd.app.storage.traces.sql import IdSetSql


def _keep_grants_revoked(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    for name in _revoke(ours, theirs, "routines", granted_for="url || steps"):
        yield f"The grant of the routine {name} stays revoked."
    for name in _revoke(ours, theirs, "webapps", granted_for="url"):
        yield f"Agents need your consent again to see the web app {name}."


def _revoke(ours: IdSetSql, theirs: IdSetSql, table: str, granted_for: str) -> Iterator[str]:
    """Gives the names of the rows that lose their grant."""
    granted = set(ours.rows(f"SELECT id, {granted_for} FROM {table} WHERE is_granted"))
    for id, content, name in list(theirs.rows(f"SELECT id, {granted_for}, name FROM {table} WHERE is_granted")):
        if (id, content) not in granted:
            theirs.rows(f"UPDATE {table} SET is_granted = 0 WHERE id = ?", id)
            yield name


def _stop_batches(sql: IdSetSql) -> None:
    """The backup does not know which of the rows that it has as waiting were run after it was made."""
    reason = "It comes from a backup, and may have been run since that was made."
    waiting = "status IN ('pending', 'running', 'failed')"
    sql.rows(f"UPDATE batch_rows SET status = 'uncertain', started = NULL, reason = ? WHERE {waiting}", reason)
    sql.rows("UPDATE batches SET status = 'stopped', reason = ? WHERE status != 'done'", "It comes from a backup.")


RESTORING = RestoreRules(
    stop_pending=_stop_batches, tables_of_choices=("webapps",), keep_stricter=(_keep_grants_revoked,)
)
