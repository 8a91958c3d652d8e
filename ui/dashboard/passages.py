"""A list of wrapped passages, each under a small heading: lines of talk, facts, quotes and tasks."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QListView

from autoclawd.app.domain.memory import Fact
from autoclawd.app.domain.tasks import Task
from autoclawd.ui.dashboard.views import RowsModel, paint_rows
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.labels import paint_line
from autoclawd.ui.glass.tokens import BUTTON_RADIUS, SMALL, Tone, colour, font

SHOWN_CHARACTERS, HEADING_HEIGHT, PADDING = 4000, 18, 10
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop


@dataclass(frozen=True, kw_only=True)
class Passage:
    """A line of talk, a fact, a quote or a task, as one row of a list.

    One with a `tone` stands out. `place` is where in the dashboard a click on it leads.
    """

    id: str
    heading: str
    text: str
    tone: Tone | None = None
    place: str = ""


def of_fact(fact: Fact) -> Passage:
    label, tone = wording.kind_of(fact)
    return Passage(
        id=fact.id, heading=wording.facts(label, fact.project), text=fact.text, tone=tone, place=f"World/{fact.id}"
    )


def of_task(task: Task) -> Passage:
    heading = wording.facts("Task", wording.standing(task)[0], task.project)
    return Passage(id=task.id, heading=heading, text=task.title, tone=Tone.RUNNING, place=f"Inbox/{task.id}")


class PassageList(QListView):
    """Lists texts of any length, each wrapped under a small heading."""

    chosen = Signal()
    followed = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._rows: RowsModel[Passage] = RowsModel(lambda row: wording.facts(row.text, row.heading) or "Nothing")
        self.setAccessibleName(name)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        # Always there, or its coming and going would wrap every line again.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        paint_rows(self, self._rows, self._height, self._paint)
        self.selectionModel().currentChanged.connect(self.chosen)
        self.clicked.connect(self._follow)
        self.verticalScrollBar().rangeChanged.connect(lambda _, most: self.verticalScrollBar().setEnabled(most > 0))

    @property
    def current(self) -> Passage | None:
        return self._rows.rows[self.currentIndex().row()] if self.selectionModel().hasSelection() else None

    def present(self, rows: Sequence[Passage]) -> None:
        """The choice and the place stay, if any of the rows do."""
        if rows != self._rows.rows:
            chosen, position = self.current, self.verticalScrollBar().value()
            is_same = {row.id for row in rows} & {row.id for row in self._rows.rows[:50]}
            self._rows.replace(rows)
            if chosen:
                self.select(chosen.id)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(position if is_same else 0)
            self.chosen.emit()

    def select(self, id: str) -> None:
        for place, row in enumerate(self._rows.rows):
            if row.id == id:
                self.setCurrentIndex(self._rows.index(place))
                return self.scrollTo(self.currentIndex(), QListView.ScrollHint.PositionAtCenter)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._follow()
        else:
            super().keyPressEvent(event)

    def _follow(self) -> None:
        if self.current and self.current.place:
            self.followed.emit(self.current.place)

    def _height(self, row: Passage) -> int:
        room = QRect(0, 0, self.viewport().width() - 2 * PADDING - 2, 0)
        text = QFontMetrics(font()).boundingRect(room, _WRAPPED, row.text[:SHOWN_CHARACTERS]).height()
        return text + HEADING_HEIGHT * bool(row.heading) + (18 if row.tone else 14 if row.heading else 6)

    def _paint(self, painter: QPainter, area: QRectF, row: Passage, is_selected: bool) -> None:
        box = area.adjusted(0, 2, -2, -2) if row.tone else area.adjusted(0, 0, -2, 0)
        if row.tone or is_selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(row.tone or Tone.ACCENT, 0.16 if is_selected else 0.08))
            painter.drawRoundedRect(box, BUTTON_RADIUS, BUTTON_RADIUS)
        inner = box.adjusted(PADDING, 6 if row.tone else 9 if row.heading else 3, -PADDING, 0)
        if row.heading:
            heading = QRectF(inner.left(), inner.top(), inner.width(), HEADING_HEIGHT - 2)
            paint_line(painter, heading, row.heading, row.tone or Tone.FAINT, SMALL - 1, bold=True)
            inner.adjust(0, HEADING_HEIGHT, 0, 0)
        painter.setFont(font())
        painter.setPen(colour(Tone.PRIMARY))
        painter.drawText(inner, _WRAPPED, row.text[:SHOWN_CHARACTERS])
