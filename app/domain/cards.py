"""What an agent asked for beyond its rights, put before the owner."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from autoclawd.app.domain.errors import Forbidden


class CardStatus(StrEnum):
    """A card is `CONFIRMED` only once its action has returned."""

    OPEN = "open"
    RUNNING = "running"
    CONFIRMED = "confirmed"
    INTERRUPTED = "interrupted"
    FAILED = "failed"
    DECLINED = "declined"
    EXPIRED = "expired"


@dataclass(frozen=True, kw_only=True)
class Card:
    """`title` and `details` are our own account of the call, never the agent's. Only Dot's cards have a thread."""

    id: str
    at: datetime
    expires_at: datetime
    action: str
    arguments: dict[str, Any]
    title: str
    details: tuple[str, ...]
    status: CardStatus = CardStatus.OPEN
    reason: str = ""
    is_spoken: bool = False
    thread_id: str | None = None
    exchange_id: str | None = None

    @property
    def asker(self) -> str:
        if self.thread_id:
            return "Dot"
        return "A voice" if self.is_spoken else "An MCP client"


class AwaitsOwner(Forbidden):
    """The call was not carried out, but a card now asks the owner to confirm it."""

    def __init__(self, card: Card) -> None:
        super().__init__(f"Not done: the owner has been asked to confirm it, on card {card.id}. Do not ask again.")
        self.card = card
