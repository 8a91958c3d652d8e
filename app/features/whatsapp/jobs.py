"""Runs the jobs that are declared beside the commands, and the digest."""

import logging
import threading
from datetime import datetime
from functools import partial

from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, HealthChanged, Publish, SettingsChanged
from autoclawd.app.features.whatsapp.bot.calls import Tick
from autoclawd.app.features.whatsapp.bot.command_loader import CommandLoader, fault_in
from autoclawd.app.features.whatsapp.bot.declaring import BotJob
from autoclawd.app.features.whatsapp.bot.phishing import PhishingList
from autoclawd.app.features.whatsapp.builtin.check import phishing_list
from autoclawd.app.features.whatsapp.events import WhatsAppChanged
from autoclawd.app.features.whatsapp.owner.notifier import OwnerNotifier
from autoclawd.app.features.whatsapp.root_outbox import RootOutbox
from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.features.whatsapp.storage.directory import ChatDirectory
from autoclawd.app.loops import turns
from autoclawd.app.scheduler.recurring import LONGEST_SLEEP_SECONDS, Recurring, seconds_until
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.settings_file import SettingsFile

log = logging.getLogger(__name__)


class BotJobRunner:
    """Runs each job when it is due, and reports one that fails."""

    def __init__(
        self,
        settings: SettingsFile,
        accounts: AccountStore,
        directory: ChatDirectory,
        loader: CommandLoader,
        phishing: PhishingList,
        notifier: OwnerNotifier,
        outbox: RootOutbox,
        flags: FlagStore,
        bus: Bus,
    ) -> None:
        self._settings = settings
        self._accounts = accounts
        self._directory = directory
        self._loader = loader
        self._phishing = phishing
        self._notifier = notifier
        self._outbox = outbox
        self._flags = flags
        self._bus = bus
        self._has_asked_for_list = False

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.alarm(SettingsChanged, WhatsAppChanged) as alarm:
            for turn in turns(alarm, stop):
                has_accounts = bool(self._accounts.all())
                # Never for long, since a file with a new job may have been saved.
                seconds = seconds_until(self.tick(now())) if has_accounts else None
                turn.next_in = LONGEST_SLEEP_SECONDS if has_accounts and seconds is None else seconds

    def tick(self, moment: datetime) -> list[datetime | None]:
        """Returns when each is next due."""
        declared = self._loader.current().jobs
        lacks_list = not (self._has_asked_for_list or self._phishing.exists)
        if lacks_list and any(chat.phishing for chat in self._directory.chats()):
            self._has_asked_for_list = True
            self._run(declared[phishing_list.name])
        at = self._settings.of(WhatsAppSettings).digest_at
        digest = BotJob(
            name="digest",
            description="",
            packages=(),
            run=lambda tick: tick.send(self._notifier.digest()),
            when=at and f"daily at {at}",
        )
        jobs = {f"job.{name}": job for name, job in declared.items()} | {"digest": digest}
        return [
            Recurring(
                name=f"whatsapp.{name}",
                when=partial(str, job.when),
                job=partial(self._run, job),
                flags=self._flags,
                bus=self._bus,
            ).tick(moment)
            for name, job in jobs.items()
        ]

    def _run(self, job: BotJob) -> None:
        problem = None
        try:
            job.run(Tick(self._outbox))
        except UserError as error:
            problem = explain(error)
        except (Exception, SystemExit) as error:
            log.exception("The WhatsApp job %s failed", job.name)
            problem = fault_in(job.file, error)
        self._bus.publish(HealthChanged(f"WhatsApp job {job.name}", problem))
