"""Empties one account's outbox, at a pace that does not look like a flood."""

import logging
import threading
import time

from autoclawd.app.domain.spending import Errand
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, HealthChanged, Publish, WhatsAppChanged, WhatsAppQueued
from autoclawd.app.ledger import Ledger
from autoclawd.app.loops import turns
from autoclawd.app.scheduler.recurring import seconds_until
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.whatsapp.outbox import Outbox, Queued
from autoclawd.app.whatsapp.accounts.link import Link
from autoclawd.app.whatsapp.accounts.wire import Offline, Rejected

log = logging.getLogger(__name__)

OUTBOX = "WhatsApp outbox"
# Long enough to upload the largest video on a slow line.
SENDING_SECONDS = 300
RETRY_SECONDS = (1.0, 4.0)
_CUT_OFF = "A WhatsApp message to {} was cut off as it was being sent, and is not sent again. See whether it arrived."


class Sender:
    def __init__(self, link: Link, outbox: Outbox, settings: SettingsFile, ledger: Ledger, bus: Bus) -> None:
        self._link = link
        self._outbox = outbox
        self._settings = settings
        self._ledger = ledger
        self._bus = bus

    def loop(self, is_for_owner: bool, publish: Publish, stop: threading.Event) -> None:
        """The self-chat has a loop of its own, so that it never waits behind a guest's reply or video."""
        account = self._link.account.id
        with self._bus.alarm(WhatsAppQueued, WhatsAppChanged) as alarm:
            for turn in turns(alarm, stop):
                turn.next_in = 0
                queued = self._outbox.next(account, is_for_owner=is_for_owner) if self._link.is_connected else None
                due_at = queued.reply.due_at if queued else None
                if queued and queued.may_have_gone:
                    self._outbox.close(queued.id, None)
                    publish(HealthChanged("WhatsApp message", _CUT_OFF.format(queued.chat.partition("@")[0])))
                elif queued and due_at and due_at <= now():
                    began = time.monotonic()
                    self._send(queued, stop)
                    stop.wait(self._settings.current.whatsapp.pace_seconds - (time.monotonic() - began))
                else:
                    turn.next_in = seconds_until([due_at])

    def _send(self, queued: Queued, stop: threading.Event) -> None:
        """It leaves the outbox only when WhatsApp has taken it, or has refused it three times."""
        reply = {name: getattr(queued.reply, name) for name in ("text", "file", "file_name", "reacts_to")}
        for delay in (*RETRY_SECONDS, None):
            # Stored first, so that neither a crash nor a full disk has it sent over and over.
            self._outbox.mark(queued.id, is_on_its_way=True)
            try:
                id = self._link.ask("send", SENDING_SECONDS, chat=queued.chat, **reply)
            except Offline:
                self._outbox.mark(queued.id, is_on_its_way=False)
                stop.wait(RETRY_SECONDS[0])
                return
            except Rejected as error:
                self._outbox.mark(queued.id, is_on_its_way=False)
                if delay is None:
                    log.warning("A WhatsApp message was given up: %s", error)
                    self._bus.publish(HealthChanged(OUTBOX, f"A message could not be sent. {error}"))
                    self._outbox.abandon(queued.id)
                elif stop.wait(delay):
                    return
            else:
                with self._outbox.transaction():
                    self._outbox.close(queued.id, id)
                    self._ledger.settle(self._ledger.reserve(Errand.WHATSAPP, "whatsapp.com", 0), 0)
                self._bus.publish(HealthChanged(OUTBOX, None))
                return
