"""Messages that came in: a queue until they are handled, and then the log."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import TypeAdapter

from autoclawd.app.features.whatsapp.storage.sql import PlainSql, moment_of
from autoclawd.app.features.whatsapp.values import BotStats, IncomingMessage, LoggedMessage, MessageOutcome
from autoclawd.app.storage.database import Database

# Longer than any message is accepted for.
REMEMBERED_FOR = timedelta(days=14)
INCOMING = TypeAdapter(IncomingMessage)
_STORED = "SELECT id, whole, text, is_owner FROM whatsapp_messages"


@dataclass(frozen=True)
class StoredMessage:
    """An incoming message with its row's id, and whether it came from the owner's self-chat."""

    id: int
    message: IncomingMessage
    is_owner: bool


class MessageStore:
    """Keeps incoming messages in the database, with what became of each."""

    def __init__(self, database: Database) -> None:
        self._sql = PlainSql(database)
        self.transaction = database.write

    def is_new(self, message: IncomingMessage) -> bool:
        """True once for each message, even if two of our accounts are in its group."""
        place = f"{message.chat} {message.sender}" if message.is_group else f"{message.account} {message.chat}"
        digest = hashlib.sha256(f"{place} {message.id}".encode()).hexdigest()[:32]
        query = "INSERT OR IGNORE INTO whatsapp_seen (digest, at) VALUES (?, ?)"
        return bool(self._sql.change(query, digest, message.at).rowcount)

    def prune(self, moment: datetime) -> None:
        self._sql.change("DELETE FROM whatsapp_seen WHERE at < ?", moment - REMEMBERED_FOR)

    def add(
        self, message: IncomingMessage, *, is_owner: bool, outcome: MessageOutcome = MessageOutcome.WAITING
    ) -> StoredMessage:
        row = {name: getattr(message, name) for name in ("at", "account", "chat", "sender", "text", "file")}
        row |= {
            "is_owner": is_owner,
            "outcome": outcome,
            "whole": INCOMING.dump_json(message, exclude={"text"}).decode(),
        }
        return StoredMessage(self._sql.insert("whatsapp_messages", row), message, is_owner)

    def next(self, *, is_owner: bool, except_chats: Collection[str] = ()) -> StoredMessage | None:
        query = f"""{_STORED} WHERE outcome = 'waiting' AND is_owner = ?
            AND chat NOT IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT 1"""
        return next((_stored(*row) for row in self._sql.rows(query, is_owner, json.dumps(list(except_chats)))), None)

    def started(self) -> list[StoredMessage]:
        return [_stored(*row) for row in self._sql.rows(f"{_STORED} WHERE outcome = ?", MessageOutcome.STARTED)]

    def amend(self, id: int, **columns: object) -> bool:
        """False if it has been forgotten meanwhile."""
        query = f"UPDATE whatsapp_messages SET {', '.join(f'{name} = ?' for name in columns)} WHERE id = ?"
        return bool(self._sql.change(query, *columns.values(), id).rowcount)

    def close(self, id: int, outcome: MessageOutcome, **columns: object) -> bool:
        return self.amend(id, outcome=outcome, whole="{}", file=None, **columns)

    def files(self) -> set[str]:
        """Those that a message or a reply still needs."""
        query = "SELECT file FROM whatsapp_messages UNION SELECT file FROM whatsapp_outbox"
        return {file for (file,) in self._sql.rows(query) if file}

    def attempts(self, sender: str, since: datetime) -> list[tuple[str, MessageOutcome, datetime]]:
        """Someone's commands, in any chat, oldest first."""
        query = """SELECT command, outcome, at FROM whatsapp_messages
            WHERE sender = ? AND at > ? AND command IS NOT NULL ORDER BY at, id"""
        return [
            (name, MessageOutcome(outcome), moment_of(at)) for name, outcome, at in self._sql.rows(query, sender, since)
        ]

    def memos(
        self, like: IncomingMessage, command: str, since: datetime, *, limit: int, of_sender: bool = False
    ) -> list[tuple[str, str]]:
        """The texts and memos of a command's newest uses in that message's chat, oldest first."""
        within, values = _within(like.account, like.chat, like.sender if of_sender else None)
        query = f"SELECT text, memo {within} AND command = ? AND at > ? AND memo IS NOT NULL ORDER BY id DESC LIMIT ?"
        return self._sql.rows(query, *values, command, since, limit)[::-1]

    def senders(self, account: str, chat: str) -> set[str]:
        within, values = _within(account, chat, None)
        return {sender for (sender,) in self._sql.rows(f"SELECT DISTINCT sender {within}", *values)}

    def stats(self, account: str | None = None, chat: str | None = None, sender: str | None = None) -> BotStats:
        within, values = _within(account, chat, sender)
        # What the assistant ran for someone has no time of its own, and is no message.
        totals = f"SELECT count(milliseconds), count(DISTINCT sender), avg(milliseconds) {within}"
        uses = f"SELECT command, count(*) {within} AND outcome = ? AND command != '' GROUP BY 1 ORDER BY 2 DESC"
        [(messages, people, mean)] = self._sql.rows(totals, *values)
        commands = dict(self._sql.rows(uses, *values, MessageOutcome.DONE))
        return BotStats(messages=messages, people=people, commands=commands, mean_milliseconds=mean or 0)

    def log(self, limit: int) -> list[LoggedMessage]:
        query = """SELECT at, chat, sender, text, command, outcome, milliseconds
            FROM whatsapp_messages ORDER BY id DESC LIMIT ?"""
        return [
            LoggedMessage(moment_of(at), chat, sender, text, command, MessageOutcome(outcome), milliseconds)
            for at, chat, sender, text, command, outcome, milliseconds in self._sql.rows(query, limit)
        ]


def _within(account: str | None, chat: str | None, sender: str | None) -> tuple[str, list[str]]:
    wanted = {name: value for name, value in {"account": account, "chat": chat, "sender": sender}.items() if value}
    return f"FROM whatsapp_messages WHERE 1{''.join(f' AND {name} = ?' for name in wanted)}", list(wanted.values())


def _stored(id: int, whole: str, text: str, is_owner: int) -> StoredMessage:
    return StoredMessage(id, INCOMING.validate_python(json.loads(whole) | {"text": text}), bool(is_owner))
