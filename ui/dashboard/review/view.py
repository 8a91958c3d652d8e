"""The lines of a diff. It is a table of one column, because a table does not measure every row at each change."""

import time
from dataclasses import replace

from PySide6.QtCore import QEvent, QItemSelectionModel, QPoint, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QTableView

from autoclawd.app.domain.comments import Comment
from autoclawd.ui.dashboard.review.draft import ReviewDraft
from autoclawd.ui.dashboard.review.editor import CommentEditor
from autoclawd.ui.dashboard.review.lines import DiffLine
from autoclawd.ui.dashboard.review.painting import BUTTON_WIDTH, NAME_HEIGHT, ROW_HEIGHT, RowPainter, comment_height
from autoclawd.ui.dashboard.review.rows import (
    DiffLayout,
    DiffRow,
    DiffRowKind,
    ShownFile,
    comment_on,
    describe,
    is_about,
    rows_of,
)
from autoclawd.ui.dashboard.review.syntax import Ink
from autoclawd.ui.dashboard.views import RowsModel, paint_rows
from autoclawd.ui.glass.tokens import Tone, colour

# Colouring takes this much of a turn of the window thread. On another thread it would slow painting far more.
COLOURING_SECONDS = 0.005


class DiffView(QTableView):
    """Shows a diff's lines, to select, fold, copy and comment on.

    `edited` is emitted when the draft changes. Unless it `is_open`, files cannot be unticked nor comments begun.
    """

    edited = Signal()

    def __init__(self) -> None:
        super().__init__(showGrid=False)
        self.files: list[ShownFile] = []
        self.draft, self.is_open = ReviewDraft(), False
        self._is_split, self._side = False, 0
        self._layout = DiffLayout(80)
        self._hovered: DiffRow | None = None
        self._hovered_side = 0
        self._tall: list[int] = []
        self._uncoloured: dict[DiffLine, ShownFile] = {}
        self._painter = RowPainter(self._inks_of)
        self._rows = RowsModel(describe)
        self._colouring = QTimer(self, singleShot=True)
        self._colouring.timeout.connect(self._colour)
        self._editor = CommentEditor(self.viewport())
        self._editor.changed.connect(self._store_comment)
        self._editor.closed.connect(self._close_editor)
        self.setAccessibleName("Lines")
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        paint_rows(self, self._rows, lambda _: ROW_HEIGHT, self._paint)
        # Or wrapping would change the need for it, and that the wrapping.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)

    def present(self, files: list[ShownFile], draft: ReviewDraft) -> None:
        self._editor.put_away()
        self.files, self.draft = files, draft
        draft.comments = draft.written
        self._uncoloured.clear()
        numbers = (max(line.old or 0, line.new or 0) for file in files for line in file.lines[-20:])
        self._painter.digits = max(2, len(str(max(numbers, default=0))))
        self.lay_out()

    def split(self, is_split: bool) -> None:
        if is_split != self._is_split:
            self._is_split, self._side = is_split, int(is_split)
            self._rewrap()

    def file_at_top(self) -> ShownFile | None:
        place = self.rowAt(ROW_HEIGHT)
        return self._rows.rows[place].file if place >= 0 else None

    def reveal(self, file: ShownFile) -> None:
        if file.is_folded:
            file.is_folded = False
            self.lay_out()
        self._scroll_to(next(place for place in self._tall if self._rows.rows[place].file is file))

    def lay_out(self) -> None:
        position = self.verticalScrollBar().value()
        current = self.currentIndex().row()
        self._layout = self._painter.layout(self.viewport().width(), self._is_split)
        for place in self._tall:
            self.setRowHeight(place, ROW_HEIGHT)
        rows = [row for file in self.files for row in rows_of(file, self._layout, self.draft.comments)]
        self._rows.replace(rows)
        self._tall = [place for place, row in enumerate(rows) if row.kind is DiffRowKind.NAME or row.comment]
        self._fit_tall_rows()
        self.selectionModel().setCurrentIndex(self._rows.index(current), QItemSelectionModel.SelectionFlag.NoUpdate)
        self.verticalScrollBar().setValue(position)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._painter.layout(self.viewport().width(), self._is_split) == self._layout:
            self._fit_tall_rows()
        else:
            self._rewrap()

    def scrollContentsBy(self, right: int, down: int) -> None:
        super().scrollContentsBy(right, down)
        self._place_editor()

    def keyboardSearch(self, search: str) -> None:
        """It would read every row."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self._rows.rows[self.currentIndex().row()] if self.currentIndex().isValid() else None
        if row and event.matches(QKeySequence.StandardKey.Copy):
            QGuiApplication.clipboard().setText("\n".join(line.source for line in self._selected_lines(None)))
        elif row and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(row)
        elif row and event.key() == Qt.Key.Key_Space and self.is_open:
            self.toggle(row.file)
        elif self._is_split and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._side = int(event.key() == Qt.Key.Key_Right)
            self.viewport().update()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._side = self._side_at(event.position().toPoint())
        self.viewport().update()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        width = self.viewport().width()
        if event.button() is not Qt.MouseButton.LeftButton or (row := self._row_at(point)) is None:
            return
        is_at_the_end = point.x() > width - BUTTON_WIDTH
        selection = self.selectionModel().selection()
        was_dragged = selection.count() != 1 or selection.at(0).height() > 1
        if row.kind is DiffRowKind.CODE or was_dragged:
            is_in_gutter = point.x() - self._side_at(point) * width / 2 < self._painter.gutter(self._is_split)
            if is_in_gutter and row.kind is DiffRowKind.CODE:
                self._open(row)
        elif is_at_the_end and row.kind is DiffRowKind.NAME and self.is_open:
            self.toggle(row.file)
        elif is_at_the_end and row.comment:
            self._remove(row.comment)
        else:
            self._open(row)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position().toPoint()
        row, side = self._row_at(point), self._side_at(point)
        if row is not self._hovered or side != self._hovered_side:
            self._hovered, self._hovered_side = row, side
            self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.viewport().update()

    def toggle(self, file: ShownFile) -> None:
        self.draft.toggle(file.diff)
        self.viewport().update()
        self.edited.emit()

    def _row_at(self, point: QPoint) -> DiffRow | None:
        index = self.indexAt(point)
        return self._rows.rows[index.row()] if index.isValid() else None

    def _side_at(self, point: QPoint) -> int:
        return int(self._is_split and point.x() > self.viewport().width() / 2)

    def _selected_lines(self, file: ShownFile | None) -> list[DiffLine]:
        selection = self.selectionModel().selection()
        spans = sorted((selection.at(n).top(), selection.at(n).bottom() + 1) for n in range(selection.count()))
        rows = (row for top, end in spans for row in self._rows.rows[top:end] if file in (None, row.file))
        lines: list[DiffLine] = []
        for row in rows:
            cell = row.cells[self._side] if row.kind is DiffRowKind.CODE else None
            lines += [cell.line] if cell else row.hidden
        return list(dict.fromkeys(lines))

    def _open(self, row: DiffRow) -> None:
        if row.kind is DiffRowKind.NAME:
            row.file.is_folded = not row.file.is_folded
            self.lay_out()
        elif row.kind is DiffRowKind.FOLD:
            row.file.unfold(row.hidden)
            self.lay_out()
        elif row.comment:
            self._edit(row.comment)
        elif self.is_open and (lines := self._selected_lines(row.file)):
            new = comment_on(row.file, lines)
            self._edit(next((each for each in self.draft.comments if replace(each, text="") == new), new))

    def _edit(self, comment: Comment) -> None:
        self.draft.comments = [*(each for each in self.draft.written if each != comment), comment]
        self._editor.begin(comment)
        self.lay_out()
        self.scrollTo(self._rows.index(self._place_of_editor() or 0))

    def _store_comment(self, before: Comment, after: Comment) -> None:
        """At each key, so that whatever happens next, the words are not lost."""
        self.draft.comments[self.draft.comments.index(before)] = after
        self.edited.emit()

    def _close_editor(self) -> None:
        self.draft.comments = self.draft.written
        self.setFocus()
        self.lay_out()

    def _remove(self, comment: Comment) -> None:
        self.draft.comments.remove(comment)
        self._editor.put_away()
        self._close_editor()
        self.edited.emit()

    def _place_of_editor(self) -> int | None:
        return next((place for place in self._tall if self._editor.edits(self._rows.rows[place].comment)), None)

    def _place_editor(self) -> None:
        if self._editor.comment and (place := self._place_of_editor()) is not None:
            self._editor.setGeometry(0, self.rowViewportPosition(place), self.viewport().width(), self.rowHeight(place))

    def _fit_tall_rows(self) -> None:
        for place in self._tall:
            comment = self._rows.rows[place].comment
            height = comment_height(comment, self.viewport().width()) if comment else NAME_HEIGHT
            self.setRowHeight(place, self._editor.HEIGHT if self._editor.edits(comment) else height)
        self.updateGeometries()
        self._place_editor()

    def _rewrap(self) -> None:
        """The line at the top stays there."""
        top = self._rows.rows[self.rowAt(0)] if self.verticalScrollBar().value() and self.rowAt(0) >= 0 else None
        self.lay_out()
        if top:
            line = next((cell.line for cell in top.cells if cell), None) or next(iter(top.hidden), None)
            self._scroll_to(next(place for place, row in enumerate(self._rows.rows) if row.shows(top.file, line)))

    def _scroll_to(self, place: int) -> None:
        self.verticalScrollBar().setValue(self.verticalHeader().sectionPosition(place))

    def _paint(self, painter: QPainter, area: QRectF, row: DiffRow, is_selected: bool) -> None:
        if self._editor.edits(row.comment):
            return painter.fillRect(area, colour("well"))
        hovered = (
            self._hovered_side if row is self._hovered and (self.is_open or row.kind is DiffRowKind.FOLD) else None
        )
        commented = [
            side
            for side, cell in enumerate(row.cells)
            if cell and any(is_about(each, row.file, cell.line) for each in self.draft.comments)
        ]
        self._painter.paint(painter, area, row, [*commented, *([self._side] if is_selected else [])], hovered)
        if row.kind is DiffRowKind.NAME:
            if is_selected and self.hasFocus():
                painter.fillRect(QRectF(area.left(), area.top() + 9, 2, 16), colour(Tone.ACCENT))
            is_chosen = self.draft.is_chosen(row.file.diff)
            self._painter.paint_name(painter, area, row.file, is_chosen, can_choose=self.is_open)
        return None

    def _inks_of(self, file: ShownFile, line: DiffLine) -> list[Ink]:
        inks = file.colouring.inks(line)
        if inks is None:
            self._uncoloured[line] = file
            self._colouring.start()
        return inks or []

    def _colour(self) -> None:
        """The lines that were painted last come first."""
        end = time.monotonic() + COLOURING_SECONDS
        while self._uncoloured and time.monotonic() < end:
            line, file = next(reversed(self._uncoloured.items()))
            if file.colouring.inks(line) is None:
                file.colouring.advance(line)
            else:
                del self._uncoloured[line]
                self.viewport().update()
        if self._uncoloured:
            self._colouring.start()
