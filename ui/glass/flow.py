"""A row that goes on in a new line when it is full, so that nothing in it is squeezed."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QLayout, QLayoutItem


class Flow(QLayout):
    """Lays widgets out in a row, and begins a new line instead of squeezing them."""

    def __init__(self, spacing: int = 8) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self.setSpacing(spacing)
        self.setContentsMargins(0, 0, 0, 0)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)
        self.invalidate()

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(1, self._line_height())

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in zip(self._items, self._places(area.width()), strict=True):
            item.setGeometry(place.translated(area.topLeft()))

    def _line_height(self) -> int:
        return max((item.sizeHint().height() for item in self._items), default=0)

    def _places(self, width: int) -> list[QRect]:
        places = []
        left = 0
        top = 0
        height = self._line_height()
        for item in self._items:
            wanted = min(item.sizeHint().width(), width)
            if left + wanted > width:
                left, top = 0, top + height + self.spacing()
            places.append(QRect(left, top, wanted, height))
            left += wanted + self.spacing()
        return places
