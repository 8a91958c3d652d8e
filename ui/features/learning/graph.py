"""A recording's steps as cards joined in order. They flow like text, and each place has a colour."""

from datetime import datetime
from itertools import cycle, pairwise

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QListView

from autoclawd.app.domain.stamps import now
from autoclawd.app.features.learning.navigation import without_navigation
from autoclawd.app.features.learning.values import ChoreRecording, RecordedStep, RecordingPhase
from autoclawd.ui.dashboard.views import RowsModel, paint_rows
from autoclawd.ui.glass.icons import paint_icon
from autoclawd.ui.glass.labels import CHIP_HEIGHT, chip_width, paint_chip, paint_line
from autoclawd.ui.glass.tokens import CARD_RADIUS, SMALL, Tone, colour
from autoclawd.ui.glass.wording import facts

NARROWEST, HEIGHT, GAP = 250, 186, 16
LINES = 5
_TONES = (Tone.RUNNING, Tone.GOOD, Tone.WAITING, Tone.ACCENT, Tone.SECONDARY)


def _card(cell: QRectF) -> QRectF:
    return cell.adjusted(GAP, GAP, -GAP, -GAP)


def _cross(cell: QRectF) -> QRectF:
    return QRectF(_card(cell).right() - 34, _card(cell).top() + 8, 26, 26)


def _lines(step: RecordedStep) -> list[tuple[str, str, Tone]]:
    """An icon, a text and its tone. What was done takes the place of what was seen."""
    address = [("link-variant", url.partition("://")[2], Tone.FAINT) for url in step.urls[-1:]]
    said = [("microphone", f"“{step.said}”", Tone.ACCENT)] if step.said else []
    seen = [("text", step.text.replace("\n", " · "), Tone.SECONDARY)] if step.text else []
    done = [("cursor-default-click-outline", str(each), Tone.SECONDARY) for each in step.actions]
    room = LINES - len(address) - len(said)
    if len(done) > room:
        done[room - 2 : -1] = [("dots-horizontal", f"{len(done) - room + 1} more", Tone.FAINT)]
    return [*address, *(done or seen), *said]


class StepGraph(QListView):
    """Shows a recording's steps as joined cards, of which any can be removed.

    `removed` gives the id of a step that is to go.
    """

    removed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Steps")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self._rows: RowsModel[RecordedStep] = RowsModel(
            lambda step: facts(step.place, step.title or "", *map(str, step.actions), step.said) or "A step"
        )
        self._tones: dict[str, Tone] = {}
        self._started_at: datetime = now()
        self._is_live = self._is_locked = False
        self._cell = QSize(NARROWEST, HEIGHT)
        paint_rows(self, self._rows, lambda step: self._cell, self._paint_step)

    def present(self, recording: ChoreRecording | None) -> None:
        steps = without_navigation(recording.steps) if recording else []
        bar = self.verticalScrollBar()
        current = self.currentIndex().row()
        self._is_live = recording is not None and recording.phase is RecordingPhase.RECORDING
        self._is_locked = recording is None or recording.phase in (RecordingPhase.BUILDING, RecordingPhase.LEARNED)
        self._started_at = recording.started_at if recording else now()
        self._tones = dict(zip(dict.fromkeys(step.place for step in steps), cycle(_TONES), strict=False))
        scrolled = bar.value()
        follows = self._is_live and bar.value() == bar.maximum()
        self._rows.replace(steps)
        self.setCurrentIndex(self._rows.index(min(current, len(steps) - 1)))
        self.doItemsLayout()
        bar.setValue(bar.maximum() if follows else scrolled)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Room is kept for the scroll bar, so that its coming does not wrap the rows anew.
        width = self.width() - 16
        self._cell = QSize(width // max(1, width // NARROWEST), HEIGHT)
        self.reset()
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        if _cross(QRectF(self.visualRect(index))).contains(event.position()):
            self._remove(index.row())

    def paintEvent(self, event: QPaintEvent) -> None:
        cards = [_card(QRectF(self.visualRect(self._rows.index(number)))) for number in range(len(self._rows.rows))]
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for one, other in pairwise(cards):
                if one.united(other).intersects(QRectF(event.rect())):
                    _paint_edge(painter, one, other)
        super().paintEvent(event)

    def _remove(self, number: int) -> None:
        if number >= 0 and not self._is_locked:
            self.removed.emit(self._rows.rows[number].id)

    def _paint_step(self, painter: QPainter, cell: QRectF, step: RecordedStep, is_selected: bool) -> None:
        card = _card(cell)
        is_newest = self._is_live and step is self._rows.rows[-1]
        edge = Tone.FAINT if is_selected else "line"
        painter.setPen(colour(Tone.ACCENT if is_newest else edge))
        painter.setBrush(colour("card"))
        painter.drawRoundedRect(card, CARD_RADIUS, CARD_RADIUS)
        left = card.left() + 14
        top = card.top() + 11
        width = card.width() - 28
        place = step.place or "Unknown app"
        chip = QRectF(left, top, min(chip_width(place), width - 64), CHIP_HEIGHT)
        paint_chip(painter, chip, place, self._tones[step.place])
        paint_line(
            painter, QRectF(chip.right() + 8, top, 40, CHIP_HEIGHT), step.clock(self._started_at), Tone.FAINT, SMALL
        )
        if not self._is_locked:
            paint_icon(painter, _cross(cell), "close", colour(Tone.FAINT), 14)
        paint_line(painter, QRectF(left, top + 26, width, 20), step.title or step.app or "", Tone.PRIMARY, bold=True)
        for number, (icon, text, tone) in enumerate(_lines(step)):
            area = QRectF(left, top + 47 + 18 * number, width, 18)
            paint_icon(painter, QRectF(left, area.top(), 14, 18), icon, colour(Tone.FAINT), 13)
            paint_line(painter, area.adjusted(20, 0, 0, 0), text, tone, SMALL)


def _paint_edge(painter: QPainter, one: QRectF, other: QRectF) -> None:
    """Across to the next card, or down and back to the start of the next row."""
    if one.top() == other.top():
        start = QPointF(one.right(), one.center().y())
        end = QPointF(other.left(), other.center().y())
        path = QPainterPath(start)
        wings = (QPointF(-6, -4), QPointF(-6, 4))
    else:
        start = QPointF(one.center().x(), one.bottom())
        end = QPointF(other.center().x(), other.top())
        path = QPainterPath(start)
        wings = (QPointF(-4, -6), QPointF(4, -6))
        if start.x() != end.x():
            level = start.y() + GAP - 2
            path.quadTo(start.x(), level, start.x() - 12, level)
            path.lineTo(end.x() + 12, level)
            path.quadTo(end.x(), level, end.x(), level + 10)
    path.lineTo(end)
    for wing in wings:
        path.moveTo(end)
        path.lineTo(end + wing)
    painter.strokePath(path, QPen(colour(Tone.FAINT, 0.7), 1.5, c=Qt.PenCapStyle.RoundCap))
