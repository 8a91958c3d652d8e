"""Gives each paired account a link and a sender, and adds and removes accounts while the app runs."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.recipients import PHONES, address_of
from autoclawd.app.domain.text import plain
from autoclawd.app.events import Bus, Forgotten, HealthChanged, Publish
from autoclawd.app.features.whatsapp.accounts.child_pipe import AccountOffline
from autoclawd.app.features.whatsapp.accounts.installing import NOT_INSTALLED
from autoclawd.app.features.whatsapp.accounts.link import LOGGED_OUT, AccountLink
from autoclawd.app.features.whatsapp.accounts.sender import OUTBOX, OutboxSender
from autoclawd.app.features.whatsapp.events import WhatsAppChanged
from autoclawd.app.features.whatsapp.folders import WHATSAPP
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.features.whatsapp.storage.outbox import Outbox
from autoclawd.app.features.whatsapp.values import Account, AccountState, GroupChat
from autoclawd.app.loops import Joinable, spawn_thread, supervise, turns
from autoclawd.app.services import Process, Services
from autoclawd.app.storage.home import Home, remove

WATCH_SECONDS = 15.0
ANSWER_SECONDS = 30.0


def is_installed() -> bool:
    return find_spec("neonize") is not None


@dataclass(frozen=True)
class _Running:
    link: AccountLink
    senders: list[Joinable]
    stop: threading.Event


class AccountSupervisor:
    """Pairs and removes accounts, and keeps each paired one connected."""

    def __init__(
        self,
        home: Home,
        accounts: AccountStore,
        outbox: Outbox,
        bus: Bus,
        process: Process,
        stop: threading.Event,
        services: Services,
    ) -> None:
        self._home = home
        self._accounts = accounts
        self._outbox = outbox
        self._bus = bus
        self._process = process
        self._stop = stop
        self._services = services
        self._lock = threading.RLock()
        self._running: dict[str, _Running] = {}

    def accounts(self) -> list[Account]:
        return list(map(self._as_it_is, self._accounts.all()))

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.alarm(WhatsAppChanged, Forgotten) as alarm:
            try:
                for turn in turns(alarm, stop):
                    self.tick(time.monotonic())
                    turn.next_in = WATCH_SECONDS if self._running else None
            finally:
                with self._lock:
                    for id in list(self._running):
                        self._end(id)

    def tick(self, moment: float) -> None:
        with self._lock:
            stored = {account.id: account for account in self._accounts.all()}
            for id in self._running.keys() - stored.keys():
                self._end(id)
            for id, account in stored.items():
                if running := self._running.get(id):
                    running.link.admit()
                    running.link.watch(moment)
                elif account.state is AccountState.STOPPED and is_installed():
                    self._start(account)
                else:
                    self._bus.publish(HealthChanged(f"WhatsApp {id}", self._as_it_is(account).problem))

    def pair(self, number: str | None, again: str | None = None) -> Account:
        """Returns once there is a QR code to scan or, for a number, a code to type."""
        address = None if number is None else address_of(number)
        if address and not address.endswith(PHONES):
            raise UserError("Give the account's phone number, with its country code.")
        self._process.require_app()
        if not is_installed():
            raise UserError(NOT_INSTALLED)
        with self._bus.alarm(WhatsAppChanged) as alarm:
            link = self._begin_pairing(address, again)
            deadline = time.monotonic() + ANSWER_SECONDS
            for turn in turns(alarm, self._stop):
                found = link.account
                if found.state is not AccountState.PAIRING or found.qr or found.code:
                    if found.problem:
                        raise UserError(found.problem)
                    return found
                turn.next_in = deadline - time.monotonic()
                if turn.next_in <= 0:
                    break
        raise UserError("WhatsApp did not answer in time. Check the network, and pair again.")

    def remove(self, account: Account) -> None:
        if account.is_root and len(self._accounts.all()) > 1:
            raise UserError("That is the root account. Make another the root first, or remove the others.")
        with suppress(UserError):
            self._link(account.id).ask("logout", ANSWER_SECONDS)
        with self._lock:
            self._end(account.id)
            self._outbox.drop(account.id)
            self._accounts.remove(account.id)
            remove(WHATSAPP.within(self._home) / "accounts" / account.id)
        self._bus.publish(HealthChanged(f"WhatsApp {account.id}", None))

    def groups(self, account: str, id: str | None = None) -> list[GroupChat]:
        found = self._link(account).ask("groups", ANSWER_SECONDS, id=id)
        return sorted(
            (GroupChat(each["id"], plain(each["name"]), each["members"]) for each in found), key=lambda g: g.name
        )

    def group(self, account: str, id: str) -> GroupChat | None:
        with suppress(UserError):
            return self.groups(account, id)[0]
        return None

    def _begin_pairing(self, address: str | None, again: str | None) -> AccountLink:
        with self._lock:
            accounts = self.accounts()
            if again:
                account = self._as_it_is(self._accounts.get(again))
            else:
                # An attempt that came to nothing is taken over. The root is the owner, so only once none is paired.
                is_first = not any(each.address for each in accounts)
                unused = (
                    each for each in accounts if not each.address and (is_first or each.state is AccountState.UNPAIRED)
                )
                account = next(unused, None) or self._accounts.add()
            if account.state in (AccountState.CONNECTED, AccountState.CONNECTING):
                raise UserError("That account is paired. Remove it first, or leave it out to add another.")
            self._end(account.id)
            return self._start(replace(account, state=AccountState.UNPAIRED, problem=None, qr=None, code=None), address)

    def _as_it_is(self, account: Account) -> Account:
        if running := self._running.get(account.id):
            return replace(running.link.account, address=account.address, is_root=account.is_root)
        problems = {
            AccountState.LOGGED_OUT: LOGGED_OUT,
            AccountState.STOPPED: None if is_installed() else NOT_INSTALLED,
        }
        return replace(account, problem=problems.get(account.state))

    def _link(self, account: str) -> AccountLink:
        if not (running := self._running.get(account)):
            raise AccountOffline
        return running.link

    def _start(self, account: Account, address: str | None = None) -> AccountLink:
        stop = threading.Event()
        link = self._services.call(AccountLink, account=account, address=address)
        loop = self._services.call(OutboxSender, link=link).loop
        senders = [
            spawn_thread(OUTBOX, partial(supervise, OUTBOX, partial(loop, is_for_owner), self._bus.publish, stop))
            for is_for_owner in (True, False)
        ]
        self._running[account.id] = _Running(link, senders, stop)
        self._bus.publish(WhatsAppChanged())
        return link

    def _end(self, id: str) -> None:
        if running := self._running.pop(id, None):
            running.stop.set()
            running.link.close()
            self._bus.publish(WhatsAppChanged())
            for sender in running.senders:
                sender.join()
