"""The threads that handle stored messages: one for the owner alone, and a few that share the other chats."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from autoclawd.app.domain.recipients import ME
from autoclawd.app.events import Bus, Event, Publish, StopRequested
from autoclawd.app.features.whatsapp.bot.dispatcher import MessageDispatcher
from autoclawd.app.features.whatsapp.owner.notifier import OwnerNotifier
from autoclawd.app.features.whatsapp.storage.messages import MessageStore, StoredMessage
from autoclawd.app.features.whatsapp.values import IncomingMessage
from autoclawd.app.loops import turns

FOR_GUESTS = 4
# Threads only slow each other down at quick commands, so another joins in once the last has taken this long.
SLOW_SECONDS = 0.2
# How long all guests give way to a message of the owner's.
OWNER_SECONDS = 1.5


class MessageWorkers:
    """Hands waiting messages to the dispatcher, in order within each chat, and the owner's first."""

    def __init__(
        self, messages: MessageStore, dispatcher: MessageDispatcher, notifier: OwnerNotifier, bus: Bus
    ) -> None:
        self._messages = messages
        self._dispatcher = dispatcher
        self._notifier = notifier
        self._owner_has_mail = threading.Event()
        self._change = threading.Condition()
        # For each chat that is being handled, the moment until which no other should be begun.
        self._busy: dict[str, float] = {}
        self._bus = bus

    def receive(self, messages: Iterable[IncomingMessage]) -> None:
        if self._dispatcher.admit(messages):
            self.wake()

    def wake(self) -> None:
        self._owner_has_mail.set()
        with self._change:
            self._change.notify_all()

    def owner(self, publish: Publish, stop: threading.Event) -> None:
        """News is told here too, so that it never repeats or overtakes a reply."""

        def hear(event: Event) -> None:
            if self._notifier.hear(event) or isinstance(event, StopRequested):
                self._owner_has_mail.set()

        with self._bus.subscribed(hear):
            self._notifier.catch_up()
            for turn in turns(self._owner_has_mail, stop):
                if stored := self._messages.next(is_owner=True):
                    with self._right_of_way():
                        self._dispatcher.handle(stored)
                    turn.next_in = 0
                else:
                    self._notifier.tell()

    def guests(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.subscribed(lambda event: self.wake() if isinstance(event, StopRequested) else None):
            while not stop.is_set():
                with self._turn(stop) as stored:
                    if stored:
                        self._dispatcher.handle(stored)

    @contextmanager
    def _right_of_way(self) -> Iterator[None]:
        with self._change:
            self._busy[ME] = time.monotonic() + OWNER_SECONDS
        try:
            yield
        finally:
            with self._change:
                del self._busy[ME]
                self._change.notify_all()

    @contextmanager
    def _turn(self, stop: threading.Event) -> Iterator[StoredMessage | None]:
        """The oldest message of any chat that no other thread is in, which keeps each chat in order."""
        stored = None
        with self._change:
            while not (stop.is_set() or stored):
                if (early := max(self._busy.values(), default=0) - time.monotonic()) > 0:
                    self._change.wait(early)
                elif not (stored := self._messages.next(is_owner=False, except_chats=list(self._busy))):
                    self._change.wait()
            chat = stored.message.chat if stored else ""
            self._busy[chat] = time.monotonic() + SLOW_SECONDS
        try:
            yield stored
        finally:
            with self._change:
                self._busy.pop(chat, None)
