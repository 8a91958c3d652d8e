"""Replies that wait to be sent, and what is remembered of the notices that were."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.domain.text import inert
from autoclawd.app.features.whatsapp.events import WhatsAppQueued
from autoclawd.app.features.whatsapp.folders import IN_TRANSIT
from autoclawd.app.features.whatsapp.storage.sql import PlainSql, moment_of
from autoclawd.app.features.whatsapp.values import SIGNATURE, OutgoingMessage
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home, write_atomically

LONGEST = 10_000


@dataclass(frozen=True)
class QueuedReply:
    """A message in the outbox, with the chat that it is for."""

    id: int
    chat: str
    reply: OutgoingMessage


@dataclass(frozen=True)
class SentNotice:
    """Which task a sent message told of, and a stamp of how that task then stood."""

    task_id: str
    stamp: str
    sent_at: datetime


def signed(reply: OutgoingMessage) -> OutgoingMessage:
    """The signature is what keeps a reply, when it comes back as input, from being answered."""
    text = inert(reply.text)
    text = text if len(text) <= LONGEST else f"{text[:LONGEST]}…"
    return reply if reply.reacts_to else replace(reply, text=SIGNATURE + text)


class Outbox:
    """Keeps outgoing messages and their files until they are sent, across restarts."""

    def __init__(self, database: Database, home: Home) -> None:
        self._database = database
        self._sql = PlainSql(database)
        self.files = IN_TRANSIT.within(home)
        self.transaction = database.write

    def keep(self, content: bytes) -> str:
        """Gives the name for an `OutgoingMessage`'s file."""
        self.files.mkdir(parents=True, exist_ok=True)
        name = new_id()
        write_atomically(self.files / name, content)
        return name

    def discard(self, file: str | None) -> None:
        if file:
            (self.files / file).unlink(missing_ok=True)

    def add(
        self,
        account: str,
        chat: str,
        replies: Iterable[OutgoingMessage],
        *,
        is_for_owner: bool = False,
        is_trial: bool = False,
    ) -> None:
        """A trial's replies count as sent at once."""
        with self._database.write():
            for reply in replies:
                if reply.task_id and not self._sql.rows("SELECT 1 FROM tasks WHERE id = ?", reply.task_id):
                    continue
                row = vars(replace(signed(reply), due_at=reply.due_at or now()))
                row |= {"at": now(), "account": account, "chat": chat, "is_for_owner": is_for_owner}
                id = self._sql.insert("whatsapp_outbox", row)
                if is_trial:
                    self.close(id, None)
                self._database.announce(WhatsAppQueued())

    def next(self, account: str, *, is_for_owner: bool) -> QueuedReply | None:
        """The one that is due soonest."""
        query = """SELECT id, chat, text, file, file_name, reacts_to, due_at FROM whatsapp_outbox
            WHERE sent_at IS NULL AND account = ? AND is_for_owner = ? ORDER BY due_at, id LIMIT 1"""
        for id, chat, text, file, name, reacts_to, due_at in self._sql.rows(query, account, is_for_owner):
            reply = OutgoingMessage(text=text, file=file, file_name=name, reacts_to=reacts_to, due_at=moment_of(due_at))
            return QueuedReply(id, chat, reply)
        return None

    def close(self, id: int, sent_as: str | None) -> None:
        with self._database.write():
            self._discard_files("id = ?", id)
            self._sql.change("DELETE FROM whatsapp_outbox WHERE id = ? AND task_id IS NULL", id)
            query = """UPDATE whatsapp_outbox SET text = '', file = NULL, file_name = '', sent_at = ?, sent_as = ?
                WHERE id = ?"""
            self._sql.change(query, now(), sent_as, id)

    def drop(self, account: str, chat: str | None = None) -> None:
        self._delete("account = ? AND chat = coalesce(?, chat)", account, chat)

    def abandon(self, id: int) -> None:
        """Nobody saw it, so no answer can be to it."""
        self._delete("id = ?", id)

    def unsent(self) -> int:
        return self._count("sent_at IS NULL AND due_at <= ?", now())

    def postponed(self, chat: str) -> int:
        return self._count("sent_at IS NULL AND due_at > ? AND chat = ?", now(), chat)

    def mentions(self, chat: str, task_id: str) -> bool:
        """Even in a notice that is yet to be sent."""
        return bool(self._count("chat = ? AND task_id = ?", chat, task_id))

    def has_told(self, chat: str, task_id: str, stamp: str) -> bool:
        return bool(self._count("chat = ? AND task_id = ? AND stamp = ?", chat, task_id, stamp))

    def notice(self, chat: str, *, sent_as: str | None = None, task_id: str | None = None) -> SentNotice | None:
        """The last that was sent: of all, with that message id, or about that task."""
        query = """SELECT task_id, stamp, sent_at FROM whatsapp_outbox WHERE chat = ? AND sent_at IS NOT NULL
            AND sent_as IS coalesce(?, sent_as) AND task_id = coalesce(?, task_id) ORDER BY id DESC LIMIT 1"""
        rows = self._sql.rows(query, chat, sent_as, task_id)
        return next((SentNotice(task, stamp, moment_of(at)) for task, stamp, at in rows), None)

    def _count(self, condition: str, *values: object) -> int:
        return int(self._sql.rows(f"SELECT count(*) FROM whatsapp_outbox WHERE {condition}", *values)[0][0])

    def _delete(self, condition: str, *values: object) -> None:
        with self._database.write():
            self._discard_files(condition, *values)
            self._sql.change(f"DELETE FROM whatsapp_outbox WHERE {condition}", *values)

    def _discard_files(self, condition: str, *values: object) -> None:
        for (file,) in self._sql.rows(f"SELECT file FROM whatsapp_outbox WHERE {condition}", *values):
            self.discard(file)
