"""What this feature tells the bus."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from autoclawd.app.events import Event

if TYPE_CHECKING:
    from autoclawd.app.features.assistant.values.threads import Exchange


@dataclass(frozen=True)
class ExchangeChanged(Event):
    """All of it so far. Once it has an `ending`, it has been stored."""

    exchange: Exchange


@dataclass(frozen=True)
class ThreadRemoved(Event):
    """A chat was deleted, with its messages and their cards."""

    id: str
