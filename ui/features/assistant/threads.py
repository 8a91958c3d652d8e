"""The list of chats. Above them is a row for the cards that belong to none."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView

from autoclawd.app.domain.cards import Card
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.assistant.values.threads import ChatThread
from autoclawd.ui.dashboard.views import RowsModel, paint_rows
from autoclawd.ui.features.assistant.waiting_cards import REQUESTS
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.labels import paint_line
from autoclawd.ui.glass.tokens import BUTTON_RADIUS, SMALL, Tone, colour

ROW_HEIGHT = 52


@dataclass(frozen=True)
class _Row:
    id: str
    title: str
    note: str
    is_waiting: bool


class ThreadList(QListView):
    """Lists the chats, and marks those in which a card waits."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Chats")
        self.setUniformItemSizes(True)
        self._rows: RowsModel[_Row] = RowsModel(lambda row: row.title)
        paint_rows(self, self._rows, lambda _: ROW_HEIGHT, self._paint)
        self.selectionModel().selectionChanged.connect(self._choose)

    def present(self, threads: Sequence[ChatThread], cards: Sequence[Card], selected: str | None) -> None:
        waiting = {card.thread_id or REQUESTS for card in cards}
        rows = [_Row(each.id, each.title, wording.ago(each.updated_at, now()), each.id in waiting) for each in threads]
        if REQUESTS in (*waiting, selected):
            rows.insert(0, _Row(REQUESTS, "Requests", "All answered", REQUESTS in waiting))
        with QSignalBlocker(self):
            if rows != self._rows.rows:
                self._rows.replace(rows)
            places = (self._rows.index(place) for place, row in enumerate(rows) if row.id == selected)
            self.setCurrentIndex(next(places, QModelIndex()))

    def _choose(self) -> None:
        for index in self.selectedIndexes():
            self.chosen.emit(self._rows.rows[index.row()].id)

    def _paint(self, painter: QPainter, area: QRectF, row: _Row, is_selected: bool) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(Tone.PRIMARY, 0.07 if is_selected else 0))
        painter.drawRoundedRect(area.adjusted(0, 1, 0, -1), BUTTON_RADIUS, BUTTON_RADIUS)
        if row.is_waiting:
            painter.setBrush(colour(Tone.WAITING))
            painter.drawEllipse(QPointF(area.right() - 14, area.top() + 35), 3.5, 3.5)
        line = QRectF(area.left() + 10, area.top() + 8, area.width() - 20, 18)
        paint_line(painter, line, row.title, Tone.PRIMARY)
        note, tone = ("Waits for you", Tone.WAITING) if row.is_waiting else (row.note, Tone.FAINT)
        paint_line(painter, line.translated(0, 18), note, tone, SMALL)
