"""Text on screen. It is always plain text, whatever it holds."""

import html

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from autoclawd.app.domain.text import inert, plain
from autoclawd.ui.glass.tokens import SMALL, TEXT, Tone, colour, font, tokens

CHIP_HEIGHT = 20
SHORTEST_FACT = 10


def as_tip(text: str) -> str:
    """A tooltip guesses whether its text is HTML, so it is given HTML."""
    return f'<span style="white-space: pre-wrap">{html.escape(inert(text))}</span>' if text else ""


def as_caption(text: str) -> str:
    """For a button or a menu, in which & would make a shortcut, and a tab a second column."""
    return plain(text).replace("&", "&&")


def set_tip(widget: QWidget, text: str) -> None:
    widget.setToolTip(as_tip(text))


def restyle(widget: QWidget, **properties: object) -> None:
    """Set the properties that the style sheet selects on."""
    for name, value in properties.items():
        widget.setProperty(name, str(value).lower())
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def elided(text: str, metrics: QFontMetrics, width: int) -> str:
    """In a line such as "shop · 2 files", a fact goes whole rather than leave a stump."""
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
    whole, _, stump = shown.rpartition(" ·")
    return whole if shown != text and whole and len(stump) <= SHORTEST_FACT else shown


def paint_line(painter: QPainter, area: QRectF, text: str, tone: Tone, size: int = TEXT, *, bold: bool = False) -> int:
    """One line, elided to fit. Returns the width that it took."""
    painter.setFont(font(size, bold=bold))
    painter.setPen(colour(tone))
    shown = elided(plain(text[:400]), painter.fontMetrics(), int(area.width()))
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
    return painter.fontMetrics().horizontalAdvance(shown)


def chip_width(text: str) -> int:
    return QFontMetrics(font(SMALL - 1)).horizontalAdvance(text) + 18


def paint_chip(painter: QPainter, area: QRectF, text: str, tone: Tone) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(tone, 0.14 if tokens().is_dark else 0.11))
    painter.drawRoundedRect(area, CHIP_HEIGHT / 2, CHIP_HEIGHT / 2)
    paint_line(painter, area.adjusted(9, 0, -7, 0), text, tone, SMALL - 1)


class Label(QLabel):
    """Plain text that wraps and can be selected."""

    def __init__(self, text: str = "", tone: Tone = Tone.PRIMARY, size: int = TEXT, *, bold: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setFont(font(size, bold=bold))
        self.setWordWrap(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setMinimumWidth(1)
        self.setProperty("tone", str(tone))

    def setText(self, text: str) -> None:
        super().setText(inert(text))

    def say(self, text: str, tone: Tone | None = None) -> None:
        """Show the text, or with none, take no room."""
        self.setText(text)
        self.setVisible(bool(text))
        if tone:
            restyle(self, tone=tone)


class Notice(Label):
    """A tinted line that says what is wrong or wanted."""

    def __init__(self, tone: Tone = Tone.FAILED) -> None:
        super().__init__(tone=tone)
        self.setProperty("look", "notice")
        self.hide()


class ElidedLabel(QWidget):
    """One line of plain text, which is elided when there is no room."""

    def __init__(self, text: str = "", tone: Tone = Tone.PRIMARY, size: int = TEXT, *, bold: bool = False) -> None:
        super().__init__()
        self._size, self._bold = size, bold
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.say(text, tone)

    def say(self, text: str, tone: Tone | None = None) -> None:
        self.text = text
        self._tone: Tone = tone or self._tone
        self.setAccessibleName(text)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        metrics = QFontMetrics(font(self._size, bold=self._bold))
        return QSize(metrics.horizontalAdvance(self.text[:400]) + 2, metrics.height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_line(painter, QRectF(self.rect()), self.text, self._tone, self._size, bold=self._bold)


class Chip(ElidedLabel):
    """A short status on a tinted, rounded ground."""

    def __init__(self, text: str = "", tone: Tone = Tone.SECONDARY) -> None:
        super().__init__(text, tone)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(chip_width(self.text), CHIP_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_chip(painter, QRectF(self.rect()), self.text, self._tone)
