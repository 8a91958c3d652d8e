"""What was found or cited: how it is named, and where it leads."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from autoclawd.app.domain.search import Hit, HitKind
from autoclawd.app.domain.stamps import now
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import PaintedButton
from autoclawd.ui.glass.labels import paint_line, set_tip
from autoclawd.ui.glass.tokens import BUTTON_RADIUS, SMALL, Tone, colour, font
from autoclawd.ui.glass.wrapping import wrapped

KINDS = {
    HitKind.UTTERANCE: ("Talk", "message-outline"),
    HitKind.FACT: ("Fact", "lightbulb-outline"),
    HitKind.TASK: ("Task", "checkbox-marked-circle-outline"),
    HitKind.CLIPBOARD: ("Clipboard", "clipboard-outline"),
    HitKind.PLACE: ("Place", "map-marker-outline"),
    HitKind.SONG: ("Song", "music-note"),
    HitKind.SCREEN: ("Screen", "monitor"),
    HitKind.SCREENSHOT: ("Screenshot", "image-outline"),
}
LINE_HEIGHT = 20

OpenHit = Callable[[Hit], object]


def opener(turn_to: Callable[[str], object], open_task: Callable[[str], object]) -> OpenHit:
    def open_hit(hit: Hit) -> object:
        if hit.kind is HitKind.TASK:
            return open_task(hit.id)
        return turn_to(f"{'World' if hit.kind is HitKind.FACT else 'Timeline'}/{hit.id}")

    return open_hit


def origin_line(hit: Hit, now: datetime) -> str:
    return wording.facts(hit.speaker or KINDS[hit.kind][0], f"{wording.day(hit.at.date(), now)} {hit.at:%H:%M}")


class SourceRow(PaintedButton):
    """A citation's number, its words on up to `lines` lines, and where they came from."""

    def __init__(self, number: int, hit: Hit, open_hit: OpenHit, *, lines: int) -> None:
        super().__init__(f"Source {number}: {hit.text[:400]}")
        self._number, self._hit, self._most_lines = number, hit, lines
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        set_tip(self, wording.shorten(hit.text, 400))
        self.clicked.connect(lambda: open_hit(hit))

    def heightForWidth(self, width: int) -> int:
        return 30 + LINE_HEIGHT * len(self._lines(width))

    def sizeHint(self) -> QSize:
        return QSize(1, self.heightForWidth(self.width()))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.setBrush(colour(Tone.PRIMARY, 0.07 if self.underMouse() else 0))
        painter.drawRoundedRect(area, BUTTON_RADIUS, BUTTON_RADIUS)
        badge = QRectF(8, 7, 18, 18)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(Tone.ACCENT, 0.16))
        painter.drawEllipse(badge)
        painter.setPen(colour(Tone.ACCENT))
        painter.setFont(font(SMALL - 1, bold=True))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(self._number))
        line = QRectF(36, 6, self.width() - 44, LINE_HEIGHT)
        for words in self._lines(self.width()):
            paint_line(painter, line, words, Tone.PRIMARY)
            line.translate(0, LINE_HEIGHT)
        paint_line(painter, line.translated(0, -1), origin_line(self._hit, now()), Tone.FAINT, SMALL)

    def _lines(self, width: int) -> list[str]:
        is_said = self._hit.kind is HitKind.UTTERANCE
        return wrapped(f"“{self._hit.text}”" if is_said else self._hit.text, width - 46, self._most_lines)
