"""Empties one account's outbox, at a pace that does not look like a flood."""

import logging
import threading
import time
from contextlib import suppress

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.recipients import ME, number_in
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, HealthChanged, Publish
from autoclawd.app.features.whatsapp.accounts.child_pipe import AccountOffline, SendRejected
from autoclawd.app.features.whatsapp.accounts.link import AccountLink
from autoclawd.app.features.whatsapp.events import WhatsAppChanged, WhatsAppQueued
from autoclawd.app.features.whatsapp.root_outbox import RootOutbox
from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.features.whatsapp.storage.outbox import Outbox, QueuedReply
from autoclawd.app.ledger import Ledger
from autoclawd.app.loops import turns
from autoclawd.app.scheduler.recurring import seconds_until
from autoclawd.app.storage.settings_file import SettingsFile

log = logging.getLogger(__name__)

OUTBOX = "WhatsApp outbox"
# Long enough to upload the largest video on a slow line.
SENDING_SECONDS = 300
RETRY_SECONDS = (1.0, 4.0)


class OutboxSender:
    """A message leaves the outbox only when WhatsApp has taken it, or has refused it three times.

    So one that a crash cuts off is sent at the next start. It may then arrive twice, since WhatsApp's client cannot be
    given an id to know it by.
    """

    def __init__(
        self,
        link: AccountLink,
        outbox: Outbox,
        settings: SettingsFile,
        ledger: Ledger,
        bus: Bus,
        root_outbox: RootOutbox,
    ) -> None:
        self._link = link
        self._outbox = outbox
        self._settings = settings
        self._ledger = ledger
        self._bus = bus
        self._root_outbox = root_outbox
        # WhatsApp's ids for those that went and could not be noted yet, so that a full disk sends none over and over.
        self._gone: dict[int, str] = {}

    def loop(self, is_for_owner: bool, publish: Publish, stop: threading.Event) -> None:
        """The self-chat has a loop of its own, so that it never waits behind a guest's reply or video."""
        account = self._link.account.id
        with self._bus.alarm(WhatsAppQueued, WhatsAppChanged) as alarm:
            for turn in turns(alarm, stop):
                turn.next_in = 0
                queued = self._outbox.next(account, is_for_owner=is_for_owner) if self._link.is_connected else None
                due_at = queued.reply.due_at if queued else None
                if queued and queued.id in self._gone:
                    self._note_as_sent(queued)
                elif queued and due_at and due_at <= now():
                    began = time.monotonic()
                    self._send(queued, is_for_owner, stop)
                    stop.wait(self._settings.of(WhatsAppSettings).pace_seconds - (time.monotonic() - began))
                else:
                    turn.next_in = seconds_until([due_at])

    def _send(self, queued: QueuedReply, is_for_owner: bool, stop: threading.Event) -> None:
        reply = {name: getattr(queued.reply, name) for name in ("text", "file", "file_name", "reacts_to")}
        for delay in (*RETRY_SECONDS, None):
            try:
                self._gone[queued.id] = self._link.ask("send", SENDING_SECONDS, chat=queued.chat, **reply)
            except AccountOffline:
                stop.wait(RETRY_SECONDS[0])
                return
            except SendRejected as error:
                if delay is None:
                    self._give_up(queued, is_for_owner, error)
                elif stop.wait(delay):
                    return
            else:
                self._note_as_sent(queued)
                return

    def _note_as_sent(self, queued: QueuedReply) -> None:
        with self._outbox.transaction():
            self._outbox.close(queued.id, self._gone[queued.id])
            self._ledger.settle(self._ledger.reserve(SpendingPurpose.WHATSAPP, "whatsapp.com", 0), 0)
        del self._gone[queued.id]
        self._bus.publish(HealthChanged(OUTBOX, None))

    def _give_up(self, queued: QueuedReply, is_for_owner: bool, error: SendRejected) -> None:
        """The status forgets it with the next message that goes, so the self-chat is told too."""
        log.warning("A WhatsApp message was given up: %s", error)
        self._bus.publish(HealthChanged(OUTBOX, f"A message could not be sent. {error}"))
        with self._outbox.transaction():
            self._outbox.abandon(queued.id)
            if not (is_for_owner or queued.reply.reacts_to):
                # The root account may not be paired.
                with suppress(UserError):
                    self._root_outbox.send(ME, f"a message to {number_in(queued.chat)} could not be sent. {error}")
