"""A run of a workflow that was under way in a backup is cancelled."""

from autoclawd.app.storage.stricter import RestoreRules

RESTORING = RestoreRules(
    stop_pending=lambda sql: sql.rows("UPDATE workflow_runs SET status = 'cancelled' WHERE status = 'running'")
)
