"""What this feature tells the bus."""

from dataclasses import dataclass

from autoclawd.app.events import Event


@dataclass(frozen=True)
class WhatsAppChanged(Event):
    """An account, its state, an enabled chat or someone's role."""


@dataclass(frozen=True)
class WhatsAppQueued(Event):
    """The outbox may have something to send."""
