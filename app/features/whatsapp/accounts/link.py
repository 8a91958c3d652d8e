"""Keeps one account's child process running, and takes in what it hands over."""

import fnmatch
import logging
import os
import threading
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

import psutil
from pydantic import ValidationError

from autoclawd.app.domain.errors import explain
from autoclawd.app.domain.recipients import PHONES
from autoclawd.app.events import HealthChanged, Publish
from autoclawd.app.features.whatsapp.accounts.child_pipe import AccountOffline, ChildPipe, Json
from autoclawd.app.features.whatsapp.events import WhatsAppChanged, WhatsAppQueued
from autoclawd.app.features.whatsapp.folders import WHATSAPP
from autoclawd.app.features.whatsapp.message_workers import MessageWorkers
from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.features.whatsapp.storage.directory import ChatDirectory
from autoclawd.app.features.whatsapp.storage.messages import INCOMING
from autoclawd.app.features.whatsapp.storage.outbox import Outbox
from autoclawd.app.features.whatsapp.values import Account, AccountState
from autoclawd.app.loops import spawn_thread
from autoclawd.app.storage.home import Home, remove
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.children import child

log = logging.getLogger(__name__)

CHILD = "autoclawd.app.features.whatsapp.accounts.child"
FIRST_DELAY_SECONDS = 1.0
LONGEST_DELAY_SECONDS = 60.0
# Insisting after a refusal is what gets a number banned.
REFUSED_SECONDS = 900
# A restart loses what the child has received and not yet handed over, so it waits for a lull.
LULL_SECONDS = 5
# neonize does not report that its last QR code has expired, which is after 160 s. It reconnects by itself at first.
PATIENCE_SECONDS = 170
# Storing them keeps every other writer waiting.
BATCH = 25
LOGGED_OUT = "It was logged out, on the phone or by WhatsApp. Pair it again."


class AccountLink:
    """For an account that is not paired, it makes one attempt: by QR code or, given its `address`, by a code."""

    def __init__(
        self,
        account: Account,
        address: str | None,
        home: Home,
        settings: SettingsFile,
        accounts: AccountStore,
        directory: ChatDirectory,
        outbox: Outbox,
        workers: MessageWorkers,
        publish: Publish,
    ) -> None:
        self._settings = settings
        self._accounts = accounts
        self._directory = directory
        self._outbox = outbox
        self._workers = workers
        self._publish = publish
        self._number = address and address.removesuffix(PHONES)
        self._is_paired = account.state is AccountState.STOPPED
        self._folder = WHATSAPP.within(home) / "accounts" / account.id
        self._closing = threading.Event()
        self._pipe: ChildPipe | None = None
        self._waiting_since = self._last_mail = time.monotonic()
        self.account = replace(account, state=AccountState.CONNECTING if self._is_paired else AccountState.PAIRING)
        self._thread = spawn_thread(f"WhatsApp {account.id}", self._keep_up)

    @property
    def is_connected(self) -> bool:
        return self.account.state is AccountState.CONNECTED

    def ask(self, do: str, seconds: float, **details: object) -> Any:
        if not (self.is_connected and self._pipe):
            raise AccountOffline
        return self._pipe.ask(do, seconds, **details)

    def admit(self) -> None:
        """Tells the child which chats it may read."""
        if self._pipe:
            self._pipe.order(do="admit", **self._admitted())

    def watch(self, moment: float) -> None:
        """Ends a child that has grown too large, or has waited too long for a connection."""
        if not (pipe := self._pipe):
            return
        with suppress(psutil.Error):
            megabytes = psutil.Process(pipe.process.pid).memory_info().rss / 1e6
            limit = self._settings.of(WhatsAppSettings).memory_mb
            if megabytes > (limit if moment - self._last_mail > LULL_SECONDS else 2 * limit) and self.is_connected:
                log.warning("WhatsApp account %s is restarted at %d MB", self.account.id, megabytes)
                pipe.process.kill()
        if not self.is_connected and moment - self._waiting_since > PATIENCE_SECONDS:
            pipe.process.kill()

    def close(self) -> None:
        self._closing.set()
        if pipe := self._pipe:
            pipe.process.kill()
        self._thread.join()
        self._publish(HealthChanged(f"WhatsApp {self.account.id}", None))

    def _admitted(self) -> Json:
        chats = [chat.id for chat in self._directory.chats() if chat.account == self.account.id]
        return {"chats": chats, "is_root": self._accounts.root().id == self.account.id}

    def _keep_up(self) -> None:
        delay = FIRST_DELAY_SECONDS
        while not self._closing.is_set():
            began = time.monotonic()
            try:
                problem = self._run_child()
            except Exception as error:
                log.exception("WhatsApp account %s failed", self.account.id)
                problem = explain(error)
            if self._closing.is_set():
                return
            if problem == LOGGED_OUT:
                self._accounts.amend(self.account.id, is_logged_out=True)
                return self._show(AccountState.LOGGED_OUT, problem)
            if not self._is_paired:
                return self._show(
                    AccountState.UNPAIRED, problem or "It was not paired in time, or there is no network."
                )
            self._show(AccountState.CONNECTING, problem or "The connection was lost. It is being tried again.")
            if time.monotonic() - began > LONGEST_DELAY_SECONDS:
                delay = FIRST_DELAY_SECONDS
            self._closing.wait(REFUSED_SECONDS if problem else delay)
            delay = min(2 * delay, LONGEST_DELAY_SECONDS)

    def _run_child(self) -> str | None:
        """Returns why it ended, if that is known."""
        for keys in () if self._is_paired else self._folder.glob("session.db*"):
            remove(keys)
        for folder in (self._folder / "spool", self._outbox.files):
            folder.mkdir(parents=True, exist_ok=True)
        self._collect()
        problem = None
        with child(CHILD) as process:
            pipe = ChildPipe(process)
            self._waiting_since = time.monotonic()
            places = {"folder": str(self._folder), "files": str(self._outbox.files)}
            pipe.order(account=self.account.id, number=self._number, **places, **self._admitted())
            self._pipe = pipe
            # Either may have happened before there was a child to tell.
            self.admit()
            if self._closing.is_set():
                process.kill()
            try:
                for news in pipe.news():
                    if problem := problem or self._hear(news):
                        process.kill()
            finally:
                self._pipe = None
        self._collect()
        return problem

    def _hear(self, news: Json) -> str | None:
        match news:
            case {"news": "mail"}:
                self._last_mail = time.monotonic()
                self._collect()
            case {"news": "qr" | "code"} if self._is_paired:
                return LOGGED_OUT
            case {"news": "qr" | "code"}:
                self._show(AccountState.PAIRING, qr=news.get("qr"), code=news.get("code"))
            case {"news": "connected", "address": address}:
                self._is_paired = True
                self._number = None
                if self.account.address not in (None, address):
                    # What was meant for the number that it had must not go to it from another.
                    self._outbox.drop(self.account.id)
                self.account = replace(self.account, address=address)
                self._accounts.amend(self.account.id, address=address, is_logged_out=False)
                self._show(AccountState.CONNECTED)
                self._publish(WhatsAppQueued())
            case {"news": "offline"} if self.is_connected:
                self._waiting_since = time.monotonic()
                self._show(AccountState.CONNECTING)
            case {"news": "logged out"}:
                return LOGGED_OUT
            case {"news": "refused", "problem": str(problem)}:
                return problem
        return None

    def _collect(self) -> None:
        """A file is removed only once it has been stored, and storing it again changes nothing."""
        spool = self._folder / "spool"
        while files := [spool / name for name in sorted(fnmatch.filter(os.listdir(spool), "*.json"))[:BATCH]]:  # noqa: PTH208
            messages = []
            for file in files:
                with suppress(ValidationError):
                    messages.append(INCOMING.validate_json(file.read_bytes()))
            self._workers.receive(messages)
            for file in files:
                file.unlink()

    def _show(
        self, state: AccountState, problem: str | None = None, qr: str | None = None, code: str | None = None
    ) -> None:
        self.account = replace(self.account, state=state, problem=problem, qr=qr, code=code)
        self._publish(HealthChanged(f"WhatsApp {self.account.id}", problem))
        self._publish(WhatsAppChanged())
