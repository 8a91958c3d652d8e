"""WhatsApp accounts, the chats that are enabled, their people, and messages in and out.

They are read with plain SQL, so they have no classes, which every command would have to build at its start.
"""

from typing import Any

from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Index, Integer, String, Table, text
from sqlmodel.sql.sqltypes import UTCDateTime

from autoclawd.app.storage.tables.row import Row


def _required(**kinds: Any) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name, kind in kinds.items()]


Table(
    "whatsapp_accounts",
    Row.metadata,
    Column("id", String, primary_key=True),
    Column("address", String),
    *_required(is_root=Boolean, is_logged_out=Boolean),
)

# `account` is no foreign key, since a chat can be enabled and tried before the first account is paired.
Table(
    "whatsapp_chats",
    Row.metadata,
    Column("account", String, primary_key=True),
    Column("id", String, primary_key=True),
    *_required(name=String, is_paused=Boolean, reactions=Boolean, downloads=Boolean, phishing=Boolean, font=String),
)

Table(
    "whatsapp_people",
    Row.metadata,
    Column("id", String, primary_key=True),
    *_required(name=String, role=String, is_blocked=Boolean),
)

# The queue, and afterwards the log. `whole` is the message until it is handled, and `memo` its command's note.
Table(
    "whatsapp_messages",
    Row.metadata,
    Column("id", Integer, primary_key=True),
    *_required(at=UTCDateTime, account=String, chat=String, sender=String, is_owner=Boolean, text=String),
    Column("file", String),
    *_required(whole=JSON, outcome=String),
    Column("command", String),
    Column("memo", String),
    Column("milliseconds", Float),
    Index("ix_whatsapp_messages_waiting", "id", sqlite_where=text("outcome = 'waiting'")),
    Index("ix_whatsapp_messages_sender", "sender", "at"),
    Index("ix_whatsapp_messages_chat", "chat", "command"),
    sqlite_autoincrement=True,
)

# A hash of each message's id. It outlasts forgetting, or a message that came again would be handled again.
Table(
    "whatsapp_seen",
    Row.metadata,
    Column("digest", String, primary_key=True),
    Column("at", UTCDateTime, nullable=False, index=True),
)

# Once a reply is sent, only a notice stays, without its text, so that an answer can find its task.
Table(
    "whatsapp_outbox",
    Row.metadata,
    Column("id", Integer, primary_key=True),
    *_required(at=UTCDateTime, account=String, chat=String, is_for_owner=Boolean, text=String),
    Column("file", String),
    *_required(file_name=String, due_at=UTCDateTime),
    Column("reacts_to", String),
    Column("task_id", String, ForeignKey("tasks.id", ondelete="CASCADE"), index=True),
    Column("stamp", String),
    Column("sent_at", UTCDateTime, index=True),
    Column("sent_as", String),
    sqlite_autoincrement=True,
)
