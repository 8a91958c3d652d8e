"""A list of cards that a search narrows."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from autoclawd.app.domain.stamps import now
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.glass.layout import column, refill, scrolling

T = TypeVar("T")


class CardList(QStackedWidget, Generic[T]):
    """Shows a `card` for each thing whose `words` match the search. With no things at all, it says `none_yet`."""

    def __init__(self, card: Callable[[T], QWidget], words: Callable[[T], str], none_yet: tuple[str, str]) -> None:
        super().__init__()
        self._card_of = card
        self._words_of = words
        self._none_yet = none_yet
        self._shown: object = None
        self._cards = column(spacing=6)
        self._empty_state = EmptyState()
        self._list = scrolling(column(self._cards, None, margins=(24, 0, 24, 24)))
        self.addWidget(self._list)
        self.addWidget(self._empty_state)

    def present(self, things: Sequence[T], query: str) -> None:
        words = query.casefold().split()
        wanted = [each for each in things if all(word in self._words_of(each).casefold() for word in words)]
        shown = (wanted, now().date())
        if self._shown != shown:
            self._shown = shown
            refill(self._cards, list(map(self._card_of, wanted)))
        self._empty_state.say(*(("Nothing matches", "Try fewer words.") if things else self._none_yet))
        self.setCurrentWidget(self._list if wanted else self._empty_state)
