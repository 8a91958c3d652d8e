"""What the long lists share: a model over plain rows, and a view that paints each row with a function."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

Row = TypeVar("Row")
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class RowsModel(QAbstractListModel, Generic[Row]):
    """Gives a list of plain values to a Qt view.

    `describe` gives a row's text for screen readers. A row with none cannot be selected.
    """

    def __init__(self, describe: Callable[[Row], str]) -> None:
        super().__init__()
        self._describe = describe
        self.rows: Sequence[Row] = ()

    def replace(self, rows: Sequence[Row]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self._describe(self.rows[index.row()]) if role == Qt.ItemDataRole.AccessibleTextRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_selectable = index.isValid() and self._describe(self.rows[index.row()])
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable if is_selectable else Qt.ItemFlag.NoItemFlags


class _Delegate(QStyledItemDelegate, Generic[Row]):
    def __init__(
        self,
        model: RowsModel[Row],
        height: Callable[[Row], int | QSize],
        paint: Callable[[QPainter, QRectF, Row, bool], None],
    ) -> None:
        super().__init__(model)
        self._model, self._height, self._paint = model, height, paint

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        size = self._height(self._model.rows[index.row()])
        return size if isinstance(size, QSize) else QSize(1, size)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        self._paint(painter, QRectF(option.rect), self._model.rows[index.row()], is_selected)
        painter.restore()


def paint_rows(
    view: QAbstractItemView,
    model: RowsModel[Row],
    height: Callable[[Row], int | QSize],
    paint: Callable[[QPainter, QRectF, Row, bool], None],
) -> None:
    view.setProperty("look", "bare")
    view.setModel(model)
    view.setItemDelegate(_Delegate(model, height, paint))
    view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.verticalScrollBar().setSingleStep(20)
