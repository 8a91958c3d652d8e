"""The Search page's list: what was found, or with nothing typed, the earlier questions."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListView

from autoclawd.app.domain.answers import CITATION, Answer
from autoclawd.app.domain.search import Hit
from autoclawd.app.domain.stamps import now
from autoclawd.ui.dashboard.views import RowsModel, paint_rows
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.icons import paint_icon
from autoclawd.ui.glass.labels import paint_line
from autoclawd.ui.glass.sources import KINDS, LINE_HEIGHT, origin_line
from autoclawd.ui.glass.tokens import CARD_RADIUS, SMALL, Tone, colour
from autoclawd.ui.glass.wrapping import wrapped

HEADING_HEIGHT, GAP, PADDING = 32, 8, 12
HIT_LINES = 2
# Beside a card: its own margins, and a scroll bar.
_MARGINS = 46

# A string is a heading.
Row = Hit | Answer | str


def _describe(row: Row) -> str:
    if isinstance(row, Hit):
        return row.text[:400]
    return row.question if isinstance(row, Answer) else ""


class SearchList(QListView):
    """Lists a search's hits or, with nothing typed, the earlier questions."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Results")
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setWordWrap(True)
        self._rows: RowsModel[Row] = RowsModel(_describe)
        paint_rows(self, self._rows, self._height, self._paint)
        self.clicked.connect(lambda index: self.chosen.emit(self._rows.rows[index.row()]))

    def present(self, heading: str, rows: Sequence[Hit | Answer], selected: str | None = None) -> None:
        listed: list[Row] = [heading, *rows]
        if listed != self._rows.rows:
            self._rows.replace(listed)
        self.setAccessibleDescription(heading)
        for place, row in enumerate(rows, 1):
            if row.id == selected:
                self.setCurrentIndex(self._rows.index(place))

    def enter(self) -> None:
        if len(self._rows.rows) > 1:
            self.setCurrentIndex(self._rows.index(1))
            self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen.emit(self._rows.rows[self.currentIndex().row()])
        else:
            super().keyPressEvent(event)

    def _lines(self, hit: Hit) -> list[str]:
        return wrapped(hit.text, self.width() - _MARGINS, HIT_LINES)

    def _height(self, row: Row) -> int:
        if isinstance(row, str):
            return HEADING_HEIGHT
        return GAP + 2 * PADDING + LINE_HEIGHT * (1 + (len(self._lines(row)) if isinstance(row, Hit) else 2))

    def _paint(self, painter: QPainter, area: QRectF, row: Row, is_selected: bool) -> None:
        if isinstance(row, str):
            paint_line(painter, area.adjusted(0, 4, 0, 0), row.upper(), Tone.FAINT, SMALL - 1, bold=True)
            return
        card = QRectF(area.left() + 0.5, area.top() + 0.5, self.width() - 13, area.height() - GAP - 1)
        painter.setPen(colour(Tone.ACCENT, 0.7) if is_selected else colour("line"))
        painter.setBrush(colour("card"))
        painter.drawRoundedRect(card, CARD_RADIUS, CARD_RADIUS)
        line = QRectF(card.left() + 16, card.top() + PADDING - 1, card.width() - 30, LINE_HEIGHT)
        if isinstance(row, Hit):
            for words in self._lines(row):
                paint_line(painter, line, words, Tone.PRIMARY)
                line.translate(0, LINE_HEIGHT)
            icon = QRectF(line.left(), line.top() + 2, 14, LINE_HEIGHT)
            paint_icon(painter, icon, KINDS[row.kind][1], colour(Tone.FAINT), 14)
            paint_line(painter, line.adjusted(20, 2, 0, 2), origin_line(row, now()), Tone.FAINT, SMALL)
        else:
            paint_line(painter, line, row.question, Tone.PRIMARY, bold=True)
            gist = re.sub(f" ?{CITATION.pattern}", "", row.answer)
            paint_line(painter, line.translated(0, LINE_HEIGHT + 1), gist, Tone.SECONDARY)
            facts = wording.facts(wording.ago(row.at, now()), wording.counted(len(row.sources), "source"))
            paint_line(painter, line.translated(0, 2 * LINE_HEIGHT + 2), facts, Tone.FAINT, SMALL)
