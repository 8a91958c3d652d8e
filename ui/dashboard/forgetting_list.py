"""The list of everything that forgetting would erase."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView

from autoclawd.app.domain.forgetting import PreviewItem
from autoclawd.app.domain.stamps import now
from autoclawd.ui.dashboard.views import RowsModel, paint_rows
from autoclawd.ui.glass.labels import paint_line
from autoclawd.ui.glass.tokens import SMALL, Tone
from autoclawd.ui.glass.wording import day, facts
from autoclawd.ui.glass.wrapping import wrapped

_LINE_HEIGHT, _GAP, _MOST_LINES, _TALLEST = 18, 8, 4, 250


class ForgettingList(QListView):
    """Lists each thing that forgetting would erase.

    Each item's words are wrapped, so that the word that matched is never cut off.
    """

    def __init__(self, text_width: int) -> None:
        super().__init__()
        self._text_width = text_width
        self._rows: RowsModel[PreviewItem] = RowsModel(lambda item: facts(item.text, _heading(item)))
        self.setAccessibleName("What will be erased")
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        paint_rows(self, self._rows, self._height_of, self._paint)
        self.hide()

    @property
    def items(self) -> Sequence[PreviewItem]:
        return self._rows.rows

    def show_items(self, items: Sequence[PreviewItem]) -> None:
        place = self.verticalScrollBar().value()
        self._rows.replace(items)
        self.setFixedHeight(min(_TALLEST, sum(map(self._height_of, items[:20]))))
        self.setVisible(bool(items))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(place if items else 0)

    def _lines(self, item: PreviewItem) -> list[str]:
        return wrapped(item.text, self._text_width, _MOST_LINES)

    def _height_of(self, item: PreviewItem) -> int:
        return (len(self._lines(item)) + 1) * _LINE_HEIGHT + _GAP

    def _paint(self, painter: QPainter, area: QRectF, item: PreviewItem, is_selected: bool) -> None:
        line = QRectF(area.left(), area.top(), area.width(), _LINE_HEIGHT)
        paint_line(painter, line, _heading(item), Tone.FAINT, SMALL)
        for place, text in enumerate(self._lines(item), 1):
            paint_line(painter, line.translated(0, place * _LINE_HEIGHT), text, Tone.SECONDARY)


def _heading(item: PreviewItem) -> str:
    when = f"{day(item.at.date(), now())} {item.at:%H:%M}"
    return facts(when, item.kind[0].upper() + item.kind[1:], "Only in a backup" if item.is_only_in_backup else None)
