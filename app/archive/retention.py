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
from autoclawd.app.storage.clock import TrustedClock
from autoclawd.app.storage.database import Database, connection_of
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.traces.sql import IdSetSql
from autoclawd.app.storage.traces.tally import Tally
from autoclawd.app.storage.traces.tracer import Tracer

RECHECK_SECONDS = 600


@dataclass(frozen=True, kw_only=True)
class Retention:
    """Applies the `keep` settings, to the running home and to its backups."""

    home: Home
    database: Database
    settings: SettingsFile
    backups: Backups
    forgetter: Forgetter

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
        wish = self._wish(moment)
        with self.database.read() as session:
            found = ForgetScope(sql := IdSetSql(connection_of(session)), self.home, wish, None).found
            if any(TaskStatus(status).is_active for status in Tally(sql).statuses(found).values()):
                return False
        with self.backups.lock:
            # These are in an older format, and cannot be erased from.
            for file in self.backups.before_migrations():
                if any(file.stat().st_mtime < before.timestamp() for before in wish.before.values()):
                    file.unlink()
            if found or any(self._has_expired(backup, wish) for backup in self.backups.all()):
                self.forgetter.forget(wish)
        return True

    def _has_expired(self, backup: Home, wish: Expired) -> bool:
        with suppress(UserError, OSError), closing(self.backups.opened(backup)) as database, database.read() as session:
            return bool(Tracer(IdSetSql(connection_of(session))).find(wish))
        return False

    def _wish(self, moment: datetime) -> Expired:
        keep = self.settings.current.keep
        days = {
            ObservationKind.UTTERANCE: keep.talk_days,
            ObservationKind.CLIPBOARD: keep.clipboard_days,
            ObservationKind.PLACE: keep.episode_days,
            ObservationKind.SONG: keep.episode_days,
            ObservationKind.SCREEN: keep.screen_days,
            ObservationKind.SCREENSHOT: keep.screenshot_days,
            "answer": keep.answer_days,
            "task": keep.task_days,
            "chat": keep.chat_days,
            "replay": keep.replay_days,
            "whatsapp": keep.whatsapp_days,
        }
        return Expired({str(kind): moment - timedelta(each) for kind, each in days.items() if each})
