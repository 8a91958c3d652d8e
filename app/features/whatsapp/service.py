"""Builds the parts of WhatsApp. None of them starts a thread or a process until `loop` runs."""

import threading
from functools import partial

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.recipients import GROUPS, ME, address_of, number_in
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.events import Bus, Publish
from autoclawd.app.features.whatsapp.accounts.installing import NOT_INSTALLED, require_libmagic
from autoclawd.app.features.whatsapp.accounts.supervisor import AccountSupervisor, is_installed
from autoclawd.app.features.whatsapp.bot.command_loader import CommandLoader
from autoclawd.app.features.whatsapp.bot.dispatcher import MessageDispatcher
from autoclawd.app.features.whatsapp.bot.phishing import PhishingList
from autoclawd.app.features.whatsapp.folders import COMMANDS, IN_TRANSIT, WHATSAPP
from autoclawd.app.features.whatsapp.jobs import BotJobRunner
from autoclawd.app.features.whatsapp.message_workers import FOR_GUESTS, MessageWorkers
from autoclawd.app.features.whatsapp.owner.notifier import OwnerNotifier
from autoclawd.app.features.whatsapp.owner.self_chat import SelfChat
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.features.whatsapp.storage.directory import ChatDirectory
from autoclawd.app.features.whatsapp.storage.messages import MessageStore
from autoclawd.app.features.whatsapp.storage.outbox import Outbox
from autoclawd.app.features.whatsapp.values import IncomingMessage, OutgoingMessage, TrialReplies
from autoclawd.app.ledger import Ledger
from autoclawd.app.loops import Loop, spawn_thread, supervise
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.registry import Registry
from autoclawd.app.services import Process, Services
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore

# Apart from the real self-chat, so that nothing on the phone can answer a notice that it never showed.
_TRIAL_SELF = "trial"
TRIAL_GROUP = f"00000{GROUPS}"


class WhatsAppService:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        settings: SettingsFile,
        ledger: Ledger,
        chat: ChatClient,
        services: Services,
        registry: Registry,
        bus: Bus,
        process: Process,
    ) -> None:
        call, stop, is_app = registry.call, process.stop, process.is_app
        self.home, self.settings, self.ledger, self.chat, self.call = home, settings, ledger, chat, call
        self.bus, self.publish, self.stop, self.is_app = bus, bus.publish, stop, is_app
        self.accounts, self.directory = AccountStore(database), ChatDirectory(database)
        self.messages, self.outbox = MessageStore(database), Outbox(database, IN_TRANSIT.within(home))
        self.shelf = CommandLoader(COMMANDS.within(home), bus.publish)
        self.phishing = PhishingList(WHATSAPP.within(home) / "phishing", ledger)
        tasks = TaskStore(database)
        self.self_chat = services.call(SelfChat, outbox=self.outbox, call=call)
        self.news = OwnerNotifier(self.accounts, self.outbox, tasks, settings, call)
        self.dispatcher = MessageDispatcher(self)
        self.lanes = MessageWorkers(self.messages, self.dispatcher, self.news, bus)
        self.supervisor = AccountSupervisor(self)
        self.jobs = BotJobRunner(self, FlagStore(database))

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        self.dispatcher.recover()
        loops: list[tuple[str, Loop]] = [
            ("WhatsApp accounts", self.supervisor.loop),
            ("WhatsApp self-chat", self.lanes.owner),
            *[("WhatsApp bot", self.lanes.guests)] * FOR_GUESTS,
            ("WhatsApp jobs", self.jobs.loop),
        ]
        for thread in [spawn_thread(name, partial(supervise, name, loop, publish, stop)) for name, loop in loops]:
            thread.join()

    def probe(self) -> str:
        """For `doctor`."""
        if not (accounts := self.supervisor.accounts()):
            return "Not set up. It is optional, and Settings can pair an account."
        if not is_installed():
            raise UserError(NOT_INSTALLED)
        require_libmagic()
        problems = [*(each.problem for each in accounts), *self.shelf.stock(afresh=True).problems.values()]
        if any(problems):
            raise UserError(" ".join(filter(None, problems)))
        return ", ".join(f"{number_in(each.address or each.id)} is {each.state}" for each in accounts)

    def send(self, to: str, text: str) -> None:
        """From the root account."""
        text, root = checked_text(text, "The message"), self.accounts.root()
        if not root.address:
            raise UserError("No WhatsApp account is paired. Pair one in Settings.")
        chat = root.address if to == ME else address_of(to)
        self.outbox.add(root.id, chat, [OutgoingMessage(text=text)], is_for_owner=chat == root.address)

    def trial(self, text: str, sender: str | None, *, in_group: bool) -> TrialReplies:
        root = self.accounts.root()
        who = address_of(sender) if sender is not None else root.address or _TRIAL_SELF
        is_self_chat = sender is None and not in_group
        chat = _TRIAL_SELF if is_self_chat else TRIAL_GROUP if in_group else who
        return self.dispatcher.trial(
            IncomingMessage(
                account=root.id, id=new_id(), chat=chat, sender=who, at=now(), text=text, is_self_chat=is_self_chat
            )
        )


def probe(whatsapp: WhatsAppService) -> str:
    return whatsapp.probe()
