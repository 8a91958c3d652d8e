"""The files of a diff, beside it."""

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView

from autoclawd.ui.dashboard.review.painting import BUTTON_WIDTH, counts_of, kind_of, paint_tick
from autoclawd.ui.dashboard.review.rows import ShownFile
from autoclawd.ui.dashboard.review.view import DiffView
from autoclawd.ui.dashboard.views import RowsModel, paint_rows
from autoclawd.ui.glass.labels import paint_line
from autoclawd.ui.glass.tokens import BUTTON_RADIUS, SMALL, Tone, colour, font
from autoclawd.ui.glass.wording import counted, facts

WIDTH, _ROW_HEIGHT = 232, 44


class FileList(QListView):
    """Lists a diff's files, to jump to one or leave it out.

    Choosing a file scrolls the view to it, and scrolling the view marks the file at its top.
    """

    def __init__(self, view: DiffView) -> None:
        super().__init__(uniformItemSizes=True)
        self._view = view
        self._rows: RowsModel[ShownFile] = RowsModel(lambda file: f"File {file.name}")
        self.setAccessibleName("Files")
        self.setFixedWidth(WIDTH)
        paint_rows(self, self._rows, lambda _: _ROW_HEIGHT, self._paint)
        self.selectionModel().currentChanged.connect(lambda index: self._reveal(index.row()))
        self.clicked.connect(lambda index: self._reveal(index.row()))
        view.verticalScrollBar().valueChanged.connect(lambda: self._mark(view.file_at_top()))
        view.edited.connect(self.viewport().update)

    def present(self, files: list[ShownFile]) -> None:
        self._rows.replace(files)
        self._mark(self._view.file_at_top())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and self._view.is_open and event.position().x() < BUTTON_WIDTH:
            self._view.toggle(self._rows.rows[index.row()])
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self._view.is_open and self.currentIndex().isValid():
            self._view.toggle(self._rows.rows[self.currentIndex().row()])
        else:
            super().keyPressEvent(event)

    def _reveal(self, place: int) -> None:
        if place >= 0:
            file = self._rows.rows[place]
            self._view.reveal(file)
            # The last files cannot reach the top.
            self._mark(file)

    def _mark(self, file: ShownFile | None) -> None:
        if file and file in self._rows.rows and (place := self._rows.rows.index(file)) != self.currentIndex().row():
            with QSignalBlocker(self.selectionModel()):
                self.setCurrentIndex(self._rows.index(place))
            self.scrollTo(self.currentIndex())
            self.viewport().update()

    def _paint(self, painter: QPainter, area: QRectF, file: ShownFile, is_selected: bool) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("card", 1 if is_selected else 0))
        painter.drawRoundedRect(area, BUTTON_RADIUS, BUTTON_RADIUS)
        is_chosen = self._view.draft.is_chosen(file.diff)
        left = BUTTON_WIDTH if self._view.is_open else 12
        if self._view.is_open:
            paint_tick(painter, QRectF(area.left(), area.top(), BUTTON_WIDTH, area.height()), is_chosen)
        line = QRectF(area.left() + left, area.top() + 4, area.width() - left - 6, 20)
        below = line.translated(0, 17)
        for text, tone in reversed(counts_of(file)):
            width = QFontMetrics(font(SMALL - 1)).horizontalAdvance(text) + 5
            paint_line(painter, below.adjusted(below.width() - width, 0, 0, 0), text, tone, SMALL - 1)
            below.adjust(0, 0, -width, 0)
        folder, _, name = file.name.rpartition("/")
        comments = sum(each.path == file.diff.change.path for each in self._view.draft.written)
        notes = facts(counted(comments, "comment") if comments else "", kind_of(file), folder)
        paint_line(painter, line, name, Tone.PRIMARY if is_chosen else Tone.FAINT)
        paint_line(painter, below.adjusted(0, 0, -4, 0), notes, Tone.FAINT, SMALL - 1)
