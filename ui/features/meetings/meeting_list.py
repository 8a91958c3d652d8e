"""The list of meetings, newest first."""

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView

from autoclawd.app.domain.stamps import now
from autoclawd.app.features.meetings.values import Meeting, MeetingStatus
from autoclawd.ui.dashboard.views import RowsModel, paint_rows
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.labels import paint_line
from autoclawd.ui.glass.tokens import CARD_RADIUS, SMALL, TEXT, Tone, colour

HEIGHT = 58
GAP = 8


class MeetingList(QListView):
    """Lists the meetings. `chosen` carries the id of one that the user has picked."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._rows: RowsModel[Meeting] = RowsModel(lambda meeting: meeting.title)
        self.setAccessibleName("The meetings")
        paint_rows(self, self._rows, lambda _: HEIGHT + GAP, self._paint)
        self.selectionModel().currentChanged.connect(self._announce)
        self.clicked.connect(self._announce)

    def present(self, meetings: list[Meeting], wanted: str) -> None:
        ids = [meeting.id for meeting in meetings]
        position = self.verticalScrollBar().value()
        self.blockSignals(True)
        self._rows.replace(meetings)
        if wanted in ids:
            self.setCurrentIndex(self._rows.index(ids.index(wanted)))
        self.blockSignals(False)
        self.verticalScrollBar().setValue(position)

    def _announce(self) -> None:
        if self.currentIndex().isValid():
            self.chosen.emit(self._rows.rows[self.currentIndex().row()].id)

    def _paint(self, painter: QPainter, area: QRectF, meeting: Meeting, is_selected: bool) -> None:
        card = area.adjusted(0.5, 0.5, -2 if self.verticalScrollBar().isVisible() else -12, -GAP - 0.5)
        painter.setPen(colour(Tone.ACCENT, 0.7) if is_selected else colour("line"))
        painter.setBrush(colour("card"))
        painter.drawRoundedRect(card, CARD_RADIUS, CARD_RADIUS)
        line = QRectF(card.left() + 14, card.top() + 8, card.width() - 28, 21)
        paint_line(painter, line, meeting.title, Tone.PRIMARY, TEXT, bold=True)
        began = wording.facts(wording.day(meeting.started_at.date(), now()), f"{meeting.started_at:%H:%M}")
        is_going_on = meeting.status is MeetingStatus.RECORDING
        facts, tone = ("Taking notes", Tone.ACCENT) if is_going_on else (began, Tone.FAINT)
        paint_line(painter, line.translated(0, 21), facts, tone, SMALL)
