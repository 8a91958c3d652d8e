"""The open thread, or the cards that belong to none. It follows the end for as long as the reader is there."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget

from autoclawd.app.domain.cards import Card
from autoclawd.app.features.assistant.values.threads import Exchange
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import TurnTo
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.features.assistant.card import CardView
from autoclawd.ui.features.assistant.exchange import ExchangeView, LinkFor
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.layout import column, refill, scrolling

SHOWN_AT_FIRST = 20
REPAINT_MS = 50
_ADVICE = "It can search your memory and the web, start tasks, replay routines and work on files that you attach."


class ThreadView(QStackedWidget):
    """Shows the open chat's messages, and follows its end while the reader is there."""

    def __init__(self, bridge: Bridge, turn_to: TurnTo, link_for: LinkFor) -> None:
        super().__init__()
        self._bridge, self._turn_to, self._link_for = bridge, turn_to, link_for
        self.exchanges: dict[str, Exchange] = {}
        self._cards: dict[str, Card] = {}
        self._views: dict[str, ExchangeView] = {}
        self._requests: dict[str, CardView] = {}
        self._hidden, self._is_following = 0, True
        self._items = column(spacing=12)
        self._earlier = button("Show earlier messages", self._show_earlier, "link")
        area = scrolling(column(self._earlier, self._items, None, margins=(24, 20, 24, 8)))
        self._bar = area.verticalScrollBar()
        self._bar.valueChanged.connect(self._note_place)
        self._bar.rangeChanged.connect(lambda _, end: self._bar.setValue(end) if self._is_following else None)
        # Words come far faster than they can be read.
        self._due = QTimer(self, singleShot=True, interval=REPAINT_MS)
        self._due.timeout.connect(self._paint)
        self.addWidget(EmptyState("Ask Dot", _ADVICE))
        self.addWidget(area)

    def start(self, exchanges: Iterable[Exchange] = (), cards: Iterable[Card] = ()) -> None:
        self.exchanges = {each.id: each for each in exchanges}
        self._cards = {each.id: each for each in cards}
        self._hidden = max(0, len(self.exchanges) - SHOWN_AT_FIRST)
        self._is_following = bool(self.exchanges)
        self._rebuild()

    def take(self, news: Exchange | Card | None = None) -> None:
        """With no news, cards are looked at again, since one may have expired."""
        if isinstance(news, Card):
            self._cards[news.id] = news
        elif news:
            self._is_following |= news.id not in self.exchanges
            # Loading a thread may have overtaken its events.
            if not self.exchanges.get(news.id, replace(news, ending=None)).ending:
                self.exchanges[news.id] = news
        if not self._due.isActive():
            self._due.start()

    def _rebuild(self) -> None:
        self._views, self._requests = {}, {}
        refill(self._items, [])
        self._paint()

    def _paint(self) -> None:
        for exchange in list(self.exchanges.values())[self._hidden :]:
            if exchange.id not in self._views:
                self._views[exchange.id] = ExchangeView(exchange, self._bridge, self._turn_to, self._link_for)
                self._items.addWidget(self._views[exchange.id])
            self._views[exchange.id].present(exchange, self._cards)
        # Answered ones stay, so that no other slides under the pointer.
        for card in (each for each in self._cards.values() if not each.thread_id):
            if card.id not in self._requests:
                self._requests[card.id] = CardView(card, self._bridge)
                self._items.addWidget(self._requests[card.id])
            self._requests[card.id].present(card)
        self._earlier.setVisible(bool(self._hidden))
        self.setCurrentIndex(int(bool(self._views or self._requests)))

    def _note_place(self, place: int) -> None:
        self._is_following = bool(self.exchanges) and place >= self._bar.maximum() - 8

    def _show_earlier(self) -> None:
        self._hidden, self._is_following = max(0, self._hidden - SHOWN_AT_FIRST), False
        self._rebuild()
