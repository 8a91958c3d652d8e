"""Chats with Dot, and confirmation cards."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field

from autoclawd.app.storage.tables.row import Row


class ThreadRow(Row, table=True):
    """One chat with Dot, and whether text from outside has entered it."""

    __tablename__ = "threads"

    id: str = Field(primary_key=True)
    has_outside_text: bool = False


class ExchangeRow(Row, table=True):
    """One message of the owner's, with all the rounds of Dot's answer."""

    __tablename__ = "exchanges"

    id: str = Field(primary_key=True)
    thread_id: str = Field(foreign_key="threads.id", ondelete="CASCADE", index=True)
    at: datetime
    text: str
    attachments: list[dict[str, str]] = Field(sa_type=JSON)
    card_id: str | None
    rounds: list[dict[str, Any]] = Field(sa_type=JSON)
    ending: str | None
    reason: str


class CardRow(Row, table=True):
    """`status` stays open past `expires_at`."""

    __tablename__ = "cards"

    id: str = Field(primary_key=True)
    at: datetime
    expires_at: datetime
    action: str
    arguments: dict[str, Any] = Field(sa_type=JSON)
    title: str
    details: list[str] = Field(sa_type=JSON)
    status: str
    reason: str
    is_spoken: bool
    thread_id: str | None
    exchange_id: str | None = Field(foreign_key="exchanges.id", ondelete="CASCADE", index=True)
