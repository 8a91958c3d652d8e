"""Rows, columns and frames, in a line each."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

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
    area = QScrollArea(widgetResizable=True)
    inner = frame(layout)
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
