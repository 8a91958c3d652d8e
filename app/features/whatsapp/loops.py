"""The threads that WhatsApp runs once it has an account."""

import threading
from dataclasses import dataclass
from functools import partial

from autoclawd.app.events import Publish
from autoclawd.app.features.whatsapp.accounts.supervisor import AccountSupervisor
from autoclawd.app.features.whatsapp.bot.dispatcher import MessageDispatcher
from autoclawd.app.features.whatsapp.jobs import BotJobRunner
from autoclawd.app.features.whatsapp.message_workers import FOR_GUESTS, MessageWorkers
from autoclawd.app.loops import Loop, spawn_thread, supervise


@dataclass(frozen=True)
class WhatsAppLoops:
    """Recovers from a crash, and then runs the loops of the accounts, the messages and the jobs."""

    dispatcher: MessageDispatcher
    supervisor: AccountSupervisor
    workers: MessageWorkers
    jobs: BotJobRunner

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        self.dispatcher.recover()
        loops: list[tuple[str, Loop]] = [
            ("WhatsApp accounts", self.supervisor.loop),
            ("WhatsApp self-chat", self.workers.owner),
            *[("WhatsApp bot", self.workers.guests)] * FOR_GUESTS,
            ("WhatsApp jobs", self.jobs.loop),
        ]
        for thread in [spawn_thread(name, partial(supervise, name, loop, publish, stop)) for name, loop in loops]:
            thread.join()
