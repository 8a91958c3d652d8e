"""Erases each kind of thing once it is older than its limit in the settings."""

import threading
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from autoclawd.app.archive.backups import Backups
from autoclawd.app.archive.forget_scope import ForgetScope
from autoclawd.app.archive.forgetter import Forgetter, LeftInBackups
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.forgetting import Expired
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.observations import ObservationKind
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import HealthChanged, Publish
from autoclawd.app.feature import Features
from autoclawd.app.storage.clock import TrustedClock
from autoclawd.app.storage.database import Database, connection_of
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.traces.sql import IdSetSql
from autoclawd.app.storage.traces.tally import Tally
from autoclawd.app.storage.traces.tracer import Tracer

RECHECK_SECONDS = 600
# Any other limit has the name of the kind that it is for.
_OBSERVATION_KINDS = {"talk": [ObservationKind.UTTERANCE], "episode": [ObservationKind.PLACE, ObservationKind.SONG]}


@dataclass(frozen=True, kw_only=True)
class Retention:
    """Applies the `keep` settings, to the running home and to its backups."""

    home: Home
    database: Database
    settings: SettingsFile
    backups: Backups
    forgetter: Forgetter
    features: Features

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        """Once a day, since the index is rebuilt each time. A slip in the setting can be mended before it acts."""
        swept = None
        while not stop.is_set():
            moment = TrustedClock(self.database, publish).believed(now())
            if swept != moment.date():
                try:
                    swept = moment.date() if self.expire(moment) else None
                except LeftInBackups as error:
                    swept = moment.date()
                    publish(HealthChanged("backups", f"What has expired was erased. {error}"))
            stop.wait(RECHECK_SECONDS)

    def expire(self, moment: datetime) -> bool:
        """False if it has to wait for a run that is working with some of it."""
        request = self._request(moment)
        with self.database.read() as session:
            sql = IdSetSql(connection_of(session))
            found = ForgetScope(sql, self.home, self.features.forgetting, request, None).found
            if any(TaskStatus(status).is_active for status in Tally(sql).statuses(found).values()):
                return False
        with self.backups.lock:
            # These are in an older format, and cannot be erased from.
            for file in self.backups.before_migrations():
                if any(file.stat().st_mtime < before.timestamp() for before in request.before.values()):
                    file.unlink()
            if found or any(self._has_expired(backup, request) for backup in self.backups.all()):
                self.forgetter.forget(request)
        return True

    def _has_expired(self, backup: Home, request: Expired) -> bool:
        with suppress(UserError, OSError), closing(self.backups.opened(backup)) as database, database.read() as session:
            sql = IdSetSql(connection_of(session))
            return bool(Tracer(sql, self.features.forgetting).find(request))
        return False

    def _request(self, moment: datetime) -> Expired:
        before = {}
        for name, days in self.settings.current.keep:
            limit = name.removesuffix("_days")
            for kind in _OBSERVATION_KINDS.get(limit, [limit]) if days else ():
                before[str(kind)] = moment - timedelta(days)
        return Expired(before)
