"""The chats that the owner has enabled, and the people who have written in them or have been given a role."""

from dataclasses import asdict, replace
from typing import Any

from autoclawd.app.features.whatsapp.events import WhatsAppChanged
from autoclawd.app.features.whatsapp.storage.sql import PlainSql
from autoclawd.app.features.whatsapp.values import Font, Person, Role, WhatsAppChat
from autoclawd.app.storage.database import Database

_SWITCHES = ("is_paused", "reactions", "downloads", "phishing")
_CHATS = f"SELECT account, id, name, font, {', '.join(_SWITCHES)} FROM whatsapp_chats"
_PEOPLE = "SELECT id, name, role, is_blocked FROM whatsapp_people"


class ChatDirectory:
    """Keeps each enabled chat's options and each person's role in the database."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._sql = PlainSql(database)

    def chats(self) -> list[WhatsAppChat]:
        return [_chat(*row) for row in self._sql.rows(f"{_CHATS} ORDER BY id")]

    def chat(self, account: str, id: str) -> WhatsAppChat | None:
        return next(
            (_chat(*row) for row in self._sql.rows(f"{_CHATS} WHERE account = ? AND id = ?", account, id)), None
        )

    def enable(self, account: str, id: str, **options: Any) -> WhatsAppChat:
        with self._database.write():
            chat = replace(self.chat(account, id) or WhatsAppChat(account=account, id=id), **options)
            self._sql.insert("whatsapp_chats", asdict(chat), or_else="REPLACE")
            self._database.announce(WhatsAppChanged())
            return chat

    def change(self, account: str, id: str, **options: Any) -> WhatsAppChat | None:
        """Never enables one."""
        with self._database.write():
            return self.enable(account, id, **options) if self.chat(account, id) else None

    def disable(self, account: str, id: str) -> None:
        with self._database.write():
            self._sql.change("DELETE FROM whatsapp_chats WHERE account = ? AND id = ?", account, id)
            self._database.announce(WhatsAppChanged())

    def people(self) -> list[Person]:
        return [_person(*row) for row in self._sql.rows(f"{_PEOPLE} ORDER BY id")]

    def person(self, id: str) -> Person:
        return next((_person(*row) for row in self._sql.rows(f"{_PEOPLE} WHERE id = ?", id)), Person(id=id))

    def amend(self, id: str, **changes: Any) -> Person:
        with self._database.write():
            person = replace(self.person(id), **changes)
            self._sql.insert("whatsapp_people", asdict(person), or_else="REPLACE")
            if set(changes) != {"name"}:
                self._database.announce(WhatsAppChanged())
            return person


def _chat(account: str, id: str, name: str, font: str, *switches: int) -> WhatsAppChat:
    return WhatsAppChat(
        account=account, id=id, name=name, font=Font(font), **dict(zip(_SWITCHES, map(bool, switches), strict=True))
    )


def _person(id: str, name: str, role: str, is_blocked: int) -> Person:
    return Person(id=id, name=name, role=Role(role), is_blocked=bool(is_blocked))
