"""The confirmation cards that wait for the owner, kept up to date."""

from PySide6.QtCore import QObject, QTimer, Signal

from autoclawd.app.domain.cards import Card
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import CardChanged, Event, Forgotten
from autoclawd.app.features.assistant.actions.cards import cards_list
from autoclawd.app.features.assistant.events import ThreadRemoved
from autoclawd.ui.bridge import Bridge

# Stands for a thread's id, where the cards that belong to no thread are meant.
REQUESTS = "requests"
EXPIRY_MARGIN_MS = 100


def place_of(card: Card) -> str:
    return card.thread_id or REQUESTS


class WaitingCards(QObject):
    """Holds the open cards, oldest first, and loads them again when one changes or expires."""

    changed = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.cards: list[Card] = []
        self._loads = 0
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self._load)
        bridge.happened.connect(self._notice)
        self._load()

    def _notice(self, event: Event) -> None:
        if isinstance(event, CardChanged | ThreadRemoved | Forgotten):
            self._load()

    def _load(self) -> None:
        def take(cards: list[Card]) -> None:
            if load != self._loads:
                return
            self.cards = cards
            if cards:
                left = min(card.expires_at for card in cards) - now()
                self._expiry.start(max(0, int(left.total_seconds() * 1000)) + EXPIRY_MARGIN_MS)
            self.changed.emit()

        self._loads += 1
        load = self._loads
        self._bridge.call(cards_list).then(take)
