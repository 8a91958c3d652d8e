"""A card that was open in a backup can no longer be confirmed."""

from autoclawd.app.storage.stricter import RestoreRules

RESTORING = RestoreRules(stop_pending=lambda sql: sql.rows("UPDATE cards SET status = 'expired' WHERE status = 'open'"))
