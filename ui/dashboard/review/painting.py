"""Draws the rows of a diff."""

import functools
from collections.abc import Callable, Container

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QFontMetricsF, QPainter, QTextCharFormat, QTextLayout, QTextOption

from autoclawd.app.domain.comments import Comment
from autoclawd.app.domain.diffs import ChangeKind
from autoclawd.app.domain.text import inert
from autoclawd.ui.dashboard.review.lines import DiffLine, LineMark
from autoclawd.ui.dashboard.review.rows import DiffCell, DiffLayout, DiffRow, DiffRowKind, ShownFile
from autoclawd.ui.dashboard.review.syntax import Ink
from autoclawd.ui.dashboard.review.words import changed_words
from autoclawd.ui.glass.icons import paint_icon
from autoclawd.ui.glass.labels import paint_line
from autoclawd.ui.glass.tokens import SMALL, Tone, colour, font, monospace, tokens
from autoclawd.ui.glass.wording import counted

ROW_HEIGHT, NAME_HEIGHT, RADIUS, BUTTON_WIDTH = 20, 34, 10, 34
COMMENT_MARGIN = 6

_GAP, _EDGE = 12, 8
_TONES = {LineMark.ADDED: Tone.GOOD, LineMark.REMOVED: Tone.FAILED}
_KINDS = {ChangeKind.ADDED: "new", ChangeKind.DELETED: "deleted"}
_CENTRED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_WRAPPED = int(Qt.TextFlag.TextWordWrap)


def kind_of(file: ShownFile) -> str:
    return "renamed" if file.diff.renamed_from else _KINDS.get(file.diff.change.kind, "")


def counts_of(file: ShownFile) -> list[tuple[str, Tone]]:
    change = file.diff.change
    counts = (("+", change.added, Tone.GOOD), ("−", change.removed, Tone.FAILED))
    return [(f"{sign}{count:,}", tone) for sign, count, tone in counts if count]


def paint_tick(painter: QPainter, area: QRectF, is_chosen: bool) -> None:
    icon, tone = ("checkbox-marked", Tone.SECONDARY) if is_chosen else ("checkbox-blank-outline", Tone.FAINT)
    paint_icon(painter, area, icon, colour(tone), 16)


def comment_height(comment: Comment, width: int) -> int:
    area = _comment_text(QRectF(0, 0, width, 100_000)).toRect()
    return QFontMetrics(font()).boundingRect(area, _WRAPPED, inert(comment.text)).height() + 44


def _comment_text(area: QRectF) -> QRectF:
    return area.adjusted(2 * _EDGE + 4, COMMENT_MARGIN + 24, -BUTTON_WIDTH - _EDGE, 0)


class RowPainter:
    """Draws one row of a diff with its numbers, marks and syntax colours.

    Knows the measures of the font and the gutter. `inks_of` gives a line's colours, as far as they are known.
    """

    def __init__(self, inks_of: Callable[[ShownFile, DiffLine], list[Ink]]) -> None:
        self._inks_of, self._font = inks_of, monospace()
        self._metrics = metrics = QFontMetricsF(self._font)
        self._column = column = metrics.horizontalAdvance("0" * 100) / 100
        self._width_of = functools.cache(lambda character: metrics.horizontalAdvance(character) / column)
        self._option = QTextOption()
        self._option.setTextDirection(Qt.LayoutDirection.LeftToRight)
        self._option.setWrapMode(QTextOption.WrapMode.NoWrap)
        self.digits = 2

    def layout(self, width: int, is_split: bool) -> DiffLayout:
        room = width / (1 + is_split) - self.gutter(is_split) - _EDGE
        return DiffLayout(max(10, int(room / self._column)), is_split, self._width_of)

    def gutter(self, is_split: bool) -> float:
        """The width of the numbers and the mark."""
        return (1 if is_split else 2) * self._number_width() + 3 * self._column

    def paint(
        self, painter: QPainter, area: QRectF, row: DiffRow, selected: Container[int], hovered: int | None
    ) -> None:
        """`selected` and `hovered` are the places of cells in the row."""
        self._paint_card(painter, area, row)
        painter.setFont(self._font)
        match row.kind:
            case DiffRowKind.CODE:
                width = area.width() / len(row.cells)
                for side, cell in enumerate(row.cells):
                    part = QRectF(area.left() + side * width, area.top(), width, area.height())
                    if cell is None:
                        painter.fillRect(part, colour(Tone.PRIMARY, 0.025))
                        continue
                    self._paint_ground(painter, part, cell.line, side in selected)
                    self._paint_gutter(painter, part, cell, side if len(row.cells) == 2 else None, side == hovered)
                    self._paint_code(painter, part.adjusted(self.gutter(len(row.cells) == 2), 0, 0, 0), row.file, cell)
            case DiffRowKind.REMARK:
                painter.setPen(colour(Tone.FAINT))
                for line, start, end in filter(None, row.cells):
                    painter.drawText(area.adjusted(BUTTON_WIDTH, 0, 0, 0), _CENTRED, line.text[start:end])
            case DiffRowKind.FOLD:
                painter.fillRect(area, colour(Tone.PRIMARY, 0.09 if selected or hovered is not None else 0.04))
                paint_icon(painter, _left_button(area), "unfold-more-horizontal", colour(Tone.FAINT), 14)
                words = counted(len(row.hidden), "unchanged line")
                paint_line(painter, area.adjusted(BUTTON_WIDTH, 0, 0, 0), words, Tone.FAINT, SMALL - 1)
            case DiffRowKind.COMMENT if row.comment:
                self._paint_comment(painter, area, row.comment, bool(selected))

    def paint_name(
        self, painter: QPainter, area: QRectF, file: ShownFile, is_chosen: bool, *, can_choose: bool
    ) -> None:
        paint_icon(painter, _left_button(area), f"chevron-{'right' if file.is_folded else 'down'}", colour(Tone.FAINT))
        if can_choose:
            paint_tick(painter, area.adjusted(area.width() - BUTTON_WIDTH, 0, 0, 0), is_chosen)
        notes = [
            *counts_of(file),
            *((each, Tone.FAINT) for each in (kind_of(file), "" if is_chosen else "left out") if each),
        ]
        place = area.adjusted(BUTTON_WIDTH, 0, -BUTTON_WIDTH, 0)
        room = place.width() - sum(self._metrics.horizontalAdvance(f" {text}") for text, _ in notes) - self._column
        name = self._metrics.elidedText(file.name, Qt.TextElideMode.ElideLeft, room)
        painter.setFont(self._font)
        for text, tone in [(f"{name} ", Tone.PRIMARY if is_chosen else Tone.FAINT), *notes]:
            painter.setPen(colour(tone))
            painter.drawText(place, _CENTRED, text)
            place.adjust(self._metrics.horizontalAdvance(f"{text} "), 0, 0, 0)

    def _number_width(self) -> float:
        return self.digits * self._column + _EDGE

    def _paint_card(self, painter: QPainter, area: QRectF, row: DiffRow) -> None:
        painter.setClipRect(area)
        if row.kind not in (DiffRowKind.NAME, DiffRowKind.END):
            return painter.fillRect(area, colour("well"))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("well"))
        # Each end paints its slice of a card whose far corners lie outside it.
        top, bottom = (0, 2 * RADIUS) if row.kind is DiffRowKind.NAME else (-2 * RADIUS, -_GAP)
        return painter.drawRoundedRect(area.adjusted(0, top, 0, bottom), RADIUS, RADIUS)

    def _paint_ground(self, painter: QPainter, area: QRectF, line: DiffLine, is_selected: bool) -> None:
        if tone := _TONES.get(line.mark):
            painter.fillRect(area, colour(tone, 0.1))
        if is_selected:
            painter.fillRect(area, colour(Tone.PRIMARY, 0.1))
            painter.fillRect(QRectF(area.left(), area.top(), 2, area.height()), colour(Tone.ACCENT))

    def _paint_gutter(
        self, painter: QPainter, area: QRectF, cell: DiffCell, side: int | None, is_hovered: bool
    ) -> None:
        line, width = cell.line, self._number_width()
        numbers = (line.old, line.new) if side is None else ((line.old, line.new)[side],)
        mark = QRectF(area.left() + len(numbers) * width, area.top(), 3 * self._column, area.height())
        painter.setPen(colour(Tone.FAINT))
        for place, number in enumerate(() if cell.start else numbers):
            box = QRectF(area.left() + place * width, area.top(), width, area.height())
            painter.drawText(box, _CENTRED | Qt.AlignmentFlag.AlignRight, str(number or ""))
        if is_hovered:
            paint_icon(painter, mark, "comment-plus", colour(Tone.ACCENT), 15)
        elif cell.start:
            paint_icon(painter, mark, "subdirectory-arrow-right", colour(Tone.FAINT), 11)
        elif tone := _TONES.get(line.mark):
            painter.setPen(colour(tone))
            painter.drawText(mark, Qt.AlignmentFlag.AlignCenter, line.mark)

    def _paint_code(self, painter: QPainter, area: QRectF, file: ShownFile, cell: DiffCell) -> None:
        line, text = cell.line, cell.line.text[cell.start : cell.end]
        layout = QTextLayout(text, self._font)
        layout.setTextOption(self._option)
        layout.setFormats(
            [
                _formatted(text, start - cell.start, end - cell.start, ink)
                for start, end, ink in self._inks_of(file, line)
                if start < cell.end and end > cell.start
            ]
        )
        layout.beginLayout()
        laid = layout.createLine()
        layout.endLayout()
        if line.partner:
            is_added = line.mark is LineMark.ADDED
            old, new = (line.partner, line) if is_added else (line, line.partner)
            for start, end in changed_words(old.text, new.text)[is_added]:
                left, right = (self._metrics.horizontalAdvance(text[: max(0, at - cell.start)]) for at in (start, end))
                box = QRectF(area.left() + left, area.top() + 1, right - left, area.height() - 2)
                painter.fillRect(box, colour(_TONES[line.mark], 0.24 if tokens().is_dark else 0.18))
        painter.setPen(colour(Tone.PRIMARY, 0.88))
        baseline = area.center().y() + (self._metrics.ascent() - self._metrics.descent()) / 2
        layout.draw(painter, QPointF(area.left(), round(baseline) - laid.ascent()))

    def _paint_comment(self, painter: QPainter, area: QRectF, comment: Comment, is_selected: bool) -> None:
        card = area.adjusted(_EDGE + 0.5, COMMENT_MARGIN + 0.5, -_EDGE - 0.5, -COMMENT_MARGIN - 0.5)
        painter.setPen(colour(Tone.ACCENT, 0.7) if is_selected else colour("line"))
        painter.setBrush(colour("card" if tokens().is_dark else "ground"))
        painter.drawRoundedRect(card, 8, 8)
        head = QRectF(card.left() + 12, card.top() + 4, card.width() - 12, 20)
        paint_line(painter, head, f"On {comment.lines} · not sent yet", Tone.FAINT, SMALL - 1)
        paint_icon(painter, head.adjusted(head.width() - 26, 0, 0, 0), "close", colour(Tone.FAINT), 14)
        painter.setFont(font())
        painter.setPen(colour(Tone.PRIMARY))
        painter.drawText(_comment_text(area), _WRAPPED, inert(comment.text))


def _left_button(area: QRectF) -> QRectF:
    return QRectF(area.left(), area.top(), BUTTON_WIDTH, area.height())


def _formatted(text: str, start: int, end: int, ink: str) -> QTextLayout.FormatRange:
    # Qt counts in UTF-16, where an emoji is two.
    start, end = (len(text[: max(0, at)].encode("utf-16-le", "replace")) // 2 for at in (start, end))
    made = QTextLayout.FormatRange()
    made.start = start
    made.length = end - start
    made.format = _format_of(getattr(tokens(), ink))
    return made


@functools.cache
def _format_of(name: str) -> QTextCharFormat:
    made = QTextCharFormat()
    made.setForeground(QColor(name))
    return made
