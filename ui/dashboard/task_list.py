"""The Inbox's list. It is a table of one column, because a table does not measure every row at each change."""

from itertools import groupby

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QTableView

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Priority, Task, TaskMode
from autoclawd.ui.dashboard.listing import Row
from autoclawd.ui.dashboard.views import RowsModel, paint_rows
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.icons import paint_icon
from autoclawd.ui.glass.labels import CHIP_HEIGHT, chip_width, paint_chip, paint_line
from autoclawd.ui.glass.tokens import CARD_RADIUS, SMALL, TEXT, Tone, colour
from autoclawd.ui.state.tasks import TaskState

CARD_HEIGHT, HEADING_HEIGHT, GAP = 98, 36, 8
_Select = QItemSelectionModel.SelectionFlag


def _describe(row: Row) -> str:
    return f"{row.title}, {wording.standing(row)[0]}" if isinstance(row, Task) else ""


def _is_todo(task: Task) -> bool:
    return task.mode is TaskMode.USER and task.status is TaskStatus.PROPOSED


def _height(row: Row) -> int:
    return CARD_HEIGHT + GAP if isinstance(row, Task) else HEADING_HEIGHT


class TaskList(QTableView):
    """Lists the Inbox's tasks under their headings, and keeps the selection as they change."""

    selected = Signal()
    dismissal_wanted = Signal()
    ticked = Signal(str)

    def __init__(self, tasks: TaskState) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self._tasks = tasks
        self._rows: RowsModel[Row] = RowsModel(_describe)
        self._places: dict[str, int] = {}
        self._headings: list[int] = []
        self.setAccessibleName("Tasks")
        paint_rows(self, self._rows, _height, self._paint)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(CARD_HEIGHT + GAP)
        self.selectionModel().selectionChanged.connect(self.selected)

    def chosen(self) -> list[Task]:
        """The selected tasks, as they were when they were listed."""
        selection = self.selectionModel().selection()
        spans = sorted((selection.at(n).top(), selection.at(n).bottom() + 1) for n in range(selection.count()))
        rows = (row for top, end in spans for row in self._rows.rows[top:end])
        return list({row.id: row for row in rows if isinstance(row, Task)}.values())

    def present(self, rows: list[Row]) -> None:
        """The selection follows its tasks. When they are dismissed or no longer listed, it stays where it was."""
        chosen = self.chosen()
        position = self.verticalScrollBar().value()
        place = self._places[chosen[0].id] if chosen else 0
        current = self._rows.rows[self.currentIndex().row()] if self.currentIndex().isValid() else ""
        self.blockSignals(True)
        self._replace(rows)
        if kept := sorted(self._places[task.id] for task in chosen if self._is_kept(task)):
            was_at = self._places.get(current.id) if isinstance(current, Task) else None
            self._select(kept, was_at if was_at in kept else kept[0])
        elif places := list(self._places.values()):
            nearest = next((each for each in places if each >= place), places[-1])
            self._select([nearest], nearest)
        self.blockSignals(False)
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)
        self.selected.emit()

    def select(self, id: str) -> bool:
        if id in self._places:
            self._select([self._places[id]], self._places[id])
        return id in self._places

    def select_first(self) -> None:
        self.select(next(iter(self._places), ""))
        self.scrollToTop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Delete | Qt.Key.Key_Backspace:
                self.dismissal_wanted.emit()
            case Qt.Key.Key_Space:
                for task in filter(_is_todo, self.chosen()):
                    self.ticked.emit(task.id)
            case Qt.Key.Key_Home:
                self.select_first()
            case Qt.Key.Key_End:
                self.select(next(reversed(self._places), ""))
            case _:
                super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        row = self._rows.rows[index.row()] if index.isValid() else ""
        box = self._tick_box(QRectF(self.visualRect(index)))
        is_on_box = event.button() is Qt.MouseButton.LeftButton and box.contains(event.position())
        if isinstance(row, Task) and _is_todo(row) and is_on_box:
            self.ticked.emit(row.id)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its second half must not tick off the todo that has just moved up."""

    def keyboardSearch(self, search: str) -> None:
        """The filter does the searching."""

    def _replace(self, rows: list[Row]) -> None:
        for place in self._headings:
            self.setRowHeight(place, CARD_HEIGHT + GAP)
        self._rows.replace(rows)
        self._places = {row.id: place for place, row in enumerate(rows) if isinstance(row, Task)}
        self._headings = [place for place, row in enumerate(rows) if isinstance(row, str)]
        for place in self._headings:
            self.setRowHeight(place, HEADING_HEIGHT)

    def _is_kept(self, before: Task) -> bool:
        status = self._tasks.status_of(before.id)
        return before.id in self._places and (status is not TaskStatus.DISMISSED or status is before.status)

    def _select(self, places: list[int], current: int) -> None:
        selection = QItemSelection()
        for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0]):
            span = [place for _, place in run]
            selection.select(self._rows.index(span[0]), self._rows.index(span[-1]))
        self.selectionModel().setCurrentIndex(self._rows.index(current), _Select.NoUpdate)
        self.selectionModel().select(selection, _Select.ClearAndSelect)

    def _tick_box(self, area: QRectF) -> QRectF:
        return QRectF(area.left() + 11, area.top() + 10, 26, 26)

    def _paint(self, painter: QPainter, area: QRectF, row: Row, is_selected: bool) -> None:
        if isinstance(row, str):
            paint_line(painter, area.adjusted(0, 8, 0, 0), row.upper(), Tone.FAINT, SMALL - 1, bold=True)
            return
        scroll_room = 2 if self.verticalScrollBar().isVisible() else 12
        card = area.adjusted(0.5, 0.5, -scroll_room, -GAP - 0.5)
        painter.setPen(colour(Tone.ACCENT, 0.7) if is_selected else colour("line"))
        painter.setBrush(colour("card"))
        painter.drawRoundedRect(card, CARD_RADIUS, CARD_RADIUS)
        line = QRectF(card.left() + 16, card.top() + 13, card.width() - 32, CHIP_HEIGHT)
        title = QRectF(line)
        if _is_todo(row):
            paint_icon(painter, self._tick_box(area), "checkbox-blank-circle-outline", colour(Tone.SECONDARY))
            title.adjust(24, 0, 0, 0)
        if row.priority is Priority.HIGH:
            paint_icon(painter, QRectF(line.right() - 14, line.top(), 16, CHIP_HEIGHT), "flag", colour(Tone.ACCENT), 14)
            title.adjust(0, 0, -18, 0)
        paint_line(painter, title, row.title, Tone.PRIMARY, TEXT + 1, bold=True)
        paint_line(painter, line.translated(0, 23), wording.cause(row), Tone.SECONDARY)
        line.translate(0, 51)
        label, tone = wording.standing(row)
        paint_chip(painter, QRectF(line.left(), line.top(), chip_width(label), CHIP_HEIGHT), label, tone)
        news = wording.step(self._tasks.steps.get(row.id, "")) or wording.ago(row.updated_at, now())
        facts = wording.facts(row.project, row.assignee, wording.files(row), news)
        paint_line(painter, line.adjusted(chip_width(label) + 8, 0, 0, 0), facts, Tone.FAINT, SMALL)
