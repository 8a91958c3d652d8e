"""The session's last lines, in three strengths: cleaned, committed, and still being spoken."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPaintEvent, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QWidget

from autoclawd.ui.glass.tokens import Tone, colour, font
from autoclawd.ui.glass.wrapping import laid_out, units

LINE_HEIGHT = 20
# More than fits on the lines shown, and few enough to lay out at every word.
CHARACTERS_LAID_OUT = 3000

Piece = tuple[str, Tone]


class LiveTranscript(QWidget):
    """Shows the last lines of the session on the pill, as they are spoken and cleaned."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.setFixedWidth(width)
        self._pieces: list[Piece] = []
        self._lines = 0

    def say(self, pieces: list[Piece], most_lines: int) -> None:
        self._pieces = [(text + " ", tone) for text, tone in pieces if text]
        while sum(len(text) for text, _ in self._pieces[1:]) > CHARACTERS_LAID_OUT:
            del self._pieces[0]
        # It never shrinks within a session, so that the buttons below stay under the pointer.
        needed = self._laid_out().lineCount() if self._pieces else 0
        self._lines = min(most_lines, max(needed, self._lines)) if needed else 0
        self.setFixedHeight(self._lines * LINE_HEIGHT)
        self.setAccessibleName("".join(text for text, _ in self._pieces).strip())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = self._laid_out()
        first = max(0, layout.lineCount() - self._lines)
        with QPainter(self) as painter:
            for number in range(first, layout.lineCount()):
                layout.lineAt(number).draw(painter, QPointF(0, (number - first) * LINE_HEIGHT + 1))

    def _laid_out(self) -> QTextLayout:
        spans, start = [], 0
        for text, tone in self._pieces:
            style, span = QTextCharFormat(), QTextLayout.FormatRange()
            style.setForeground(colour(tone))
            style.setFontItalic(tone is Tone.FAINT)
            span.start = start
            span.length = units(text)
            span.format = style
            start += span.length
            spans.append(span)
        return laid_out("".join(text for text, _ in self._pieces), font(), self.width(), spans)
