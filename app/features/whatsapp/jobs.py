"""Runs the jobs that are declared beside the commands, and the digest."""

from __future__ import annotations

import inspect
import logging
import threading
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.recipients import ME
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import HealthChanged, Publish, SettingsChanged
from autoclawd.app.features.whatsapp.bot.builtin.check import phishing_list
from autoclawd.app.features.whatsapp.bot.calls import Tick
from autoclawd.app.features.whatsapp.bot.command_loader import fault_in
from autoclawd.app.features.whatsapp.bot.declaring import BotJob
from autoclawd.app.features.whatsapp.events import WhatsAppChanged
from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.loops import turns
from autoclawd.app.scheduler.recurring import LONGEST_SLEEP_SECONDS, Recurring, seconds_until
from autoclawd.app.storage.flags import FlagStore

if TYPE_CHECKING:
    from autoclawd.app.features.whatsapp.service import WhatsAppService

log = logging.getLogger(__name__)


class BotJobRunner:
    def __init__(self, parts: WhatsAppService, flags: FlagStore) -> None:
        self._parts = parts
        self._flags = flags
        self._has_asked_for_list = False

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._parts.bus.alarm(SettingsChanged, WhatsAppChanged) as alarm:
            for turn in turns(alarm, stop):
                has_accounts = bool(self._parts.accounts.all())
                # Never for long, since a file with a new job may have been saved.
                seconds = seconds_until(self.tick(now())) if has_accounts else None
                turn.next_in = LONGEST_SLEEP_SECONDS if has_accounts and seconds is None else seconds

    def tick(self, moment: datetime) -> list[datetime | None]:
        """Returns when each is next due."""
        parts = self._parts
        if not (self._has_asked_for_list or parts.phishing.exists) and any(c.phishing for c in parts.directory.chats()):
            self._has_asked_for_list = True
            self._run(phishing_list)
        at = parts.settings.of(WhatsAppSettings).digest_at
        digest = BotJob(
            name="digest",
            description="",
            packages=(),
            run=lambda _: parts.send(ME, parts.news.digest()),
            when=at and f"daily at {at}",
        )
        jobs = {f"job.{name}": job for name, job in parts.shelf.stock().jobs.items()} | {"digest": digest}
        return [
            Recurring(
                name=f"whatsapp.{name}",
                when=partial(str, job.when),
                job=partial(self._run, job),
                flags=self._flags,
                bus=parts.bus,
            ).tick(moment)
            for name, job in jobs.items()
        ]

    def _run(self, job: BotJob) -> None:
        problem = None
        try:
            job.run(Tick(self._parts))
        except UserError as error:
            problem = explain(error)
        except (Exception, SystemExit) as error:
            log.exception("The WhatsApp job %s failed", job.name)
            problem = fault_in(Path(inspect.getfile(job.run)), error)
        self._parts.publish(HealthChanged(f"WhatsApp job {job.name}", problem))
