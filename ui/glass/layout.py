"""Rows, columns and frames, in a line each."""

from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

Box = TypeVar("Box", bound=QBoxLayout)
# A number is that much space, and None is all the space that is left.
Item = QWidget | QLayout | int | None
Margins = tuple[int, int, int, int]


def _filled(box: Box, items: tuple[Item, ...], spacing: int, margins: Margins, grow: Item) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    for item in items:
        match item:
            case None:
                box.addStretch(1)
            case int():
                box.addSpacing(item)
            case QLayout():
                box.addLayout(item, int(item is grow))
            case _:
                box.addWidget(item, int(item is grow))
    return box


def row(*items: Item, spacing: int = 8, margins: Margins = (0, 0, 0, 0), grow: Item = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margins, grow)


def column(*items: Item, spacing: int = 8, margins: Margins = (0, 0, 0, 0), grow: Item = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margins, grow)


def frame(layout: QLayout, look: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("look", look)
    made.setLayout(layout)
    return made


def rule(*, upright: bool = False) -> QFrame:
    made = frame(row(), "rule")
    (made.setFixedWidth if upright else made.setFixedHeight)(1)
    return made


def quoted(layout: QLayout) -> QFrame:
    bar = frame(row(), "accent")
    bar.setFixedWidth(2)
    return frame(row(bar, layout, spacing=12, grow=layout))


def scrolling(layout: QLayout) -> QScrollArea:
    return _holding(QScrollArea(), layout)


class YieldingArea(QScrollArea):
    """Scrolls, and is as tall as it is told to be, unless its neighbours need the room."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self._height = 0
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        _holding(self, layout)

    def prefer_height(self, height: int) -> None:
        self._height = height
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self._height)


def _holding(area: QScrollArea, layout: QLayout) -> QScrollArea:
    inner = frame(layout)
    area.setWidgetResizable(True)
    area.setWidget(inner)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    inner.setAutoFillBackground(False)
    return area


def refill(layout: QLayout, widgets: list[QWidget]) -> None:
    while item := layout.takeAt(0):
        if old := item.widget():
            old.hide()
            old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)
        widget.show()
