"""Cards in an editor, which can be moved up, moved down and removed."""

from functools import partial
from typing import Generic, TypeVar

from PySide6.QtWidgets import QHBoxLayout, QWidget

from autoclawd.ui.glass.controls import IconButton
from autoclawd.ui.glass.layout import column, frame


class OrderedCard(QWidget):
    """The base of one item in an editor's list, such as a step. Its buttons are put at the end of `top`."""

    top: QHBoxLayout


T = TypeVar("T", bound=OrderedCard)


class OrderedCards(QWidget, Generic[T]):
    """Holds an editor's items in an order that the user can change."""

    def __init__(self, noun: str, *, is_movable: bool = True) -> None:
        super().__init__()
        self.items: list[T] = []
        moving = (("arrow-up", "Move up", -1), ("arrow-down", "Move down", 1))
        self._moves = (*moving * is_movable, ("close", f"Remove the {noun}", None))
        self._cards = column()
        self.setLayout(self._cards)

    def add(self, item: T) -> None:
        card = frame(column(item, margins=(12, 12, 12, 12)), "card")
        for icon, label, by in self._moves:
            item.top.addWidget(IconButton(icon, label, partial(self._move, item, card, by)))
        self.items.append(item)
        self._cards.addWidget(card)

    def _move(self, item: T, card: QWidget, by: int | None) -> None:
        place = self.items.index(item)
        self.items.remove(item)
        self._cards.removeWidget(card)
        if by is None:
            return card.deleteLater()
        place = min(max(place + by, 0), len(self.items))
        self.items.insert(place, item)
        self._cards.insertWidget(place, card)
