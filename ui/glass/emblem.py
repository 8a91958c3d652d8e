"""A skill's or a capability's emoji, on a tile."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QWidget

from autoclawd.ui.glass.icons import paint_icon
from autoclawd.ui.glass.tokens import Tone, colour, font

SIDE = 40


def paint_emblem(painter: QPainter, area: QRectF, emoji: str) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(Tone.ACCENT, 0.14))
    painter.drawRoundedRect(area, 10, 10)
    if not _can_be_drawn(emoji):
        return paint_icon(painter, area, "flash", colour(Tone.ACCENT), int(area.height() / 2))
    painter.setFont(font(int(area.height() / 2)))
    painter.setPen(colour(Tone.ACCENT))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, emoji)


def _can_be_drawn(emoji: str) -> bool:
    """A file may give a word instead, and a machine may have no font for it."""
    layout = QTextLayout(emoji[:16], font())
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return not emoji.isascii() and all(all(run.glyphIndexes()) for run in layout.glyphRuns())


class Emblem(QWidget):
    """Shows a skill's or a capability's emoji on a tile."""

    def __init__(self, emoji: str = "") -> None:
        super().__init__()
        self.emoji = emoji
        self.setFixedSize(SIDE, SIDE)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_emblem(painter, QRectF(self.rect()), self.emoji)
