"""An answer as it is written: its words, whose citations can be clicked, and then its sources."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QTextCharFormat, QTextLayout, QTextLine
from PySide6.QtWidgets import QSizePolicy, QWidget

from autoclawd.app.domain.answers import CITATION, Answer
from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.search import Hit
from autoclawd.ui.glass.labels import Label
from autoclawd.ui.glass.layout import column, frame, refill, row
from autoclawd.ui.glass.sources import OpenHit, SourceRow
from autoclawd.ui.glass.tokens import HEADING, SMALL, TEXT, Tone, colour, font
from autoclawd.ui.glass.wording import shorten
from autoclawd.ui.glass.wrapping import laid_out, units

# What the pill has room for. The dashboard has the rest.
BRIEF_CHARACTERS, BRIEF_LINES, BRIEF_SOURCES = 420, 7, 3


def _brief(text: str) -> str:
    """As many whole lines as there is room for, and a mark if there are more."""
    first, *others = [line for line in text.splitlines() if line.strip()] or [""]
    kept = [shorten(first, BRIEF_CHARACTERS)]
    for line in others:
        if len(kept) == BRIEF_LINES or sum(map(len, kept)) + len(line) > BRIEF_CHARACTERS:
            return "\n".join([*kept, "…"])
        kept.append(line)
    return "\n".join(kept)


class CitedText(QWidget):
    """Shows an answer's words, with citations that can be clicked.

    Painted, not rich text, since a model's words may hold any markup.
    """

    def __init__(self, size: int, open_hit: OpenHit) -> None:
        super().__init__()
        self._size, self._open_hit, self._line_height = size, open_hit, size + 8
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setMouseTracking(True)
        self._pressed: Hit | None = None
        self.say("", {}, Tone.PRIMARY)

    def say(self, text: str, cited: dict[int, Hit], tone: Tone) -> None:
        self._text, self._tone = text.replace("\n", "\u2028").replace(" [", "\u00a0["), tone
        self._links = [
            (range(units(self._text[: mark.start()]), units(self._text[: mark.end()])), cited[int(mark[1])])
            for mark in CITATION.finditer(self._text)
            if int(mark[1]) in cited
        ]
        self.setAccessibleName(text)
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        return self._laid_out(width).lineCount() * self._line_height

    def sizeHint(self) -> QSize:
        return QSize(1, self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = self._laid_out(self.width())
        with QPainter(self) as painter:
            painter.setPen(colour(self._tone))
            for number in range(layout.lineCount()):
                layout.lineAt(number).draw(painter, QPointF(0, number * self._line_height + 1))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._cited_at(event):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.unsetCursor()
        event.setAccepted(self._pressed is not None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._cited_at(event) if event.button() is Qt.MouseButton.LeftButton else None
        event.setAccepted(self._pressed is not None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        event.setAccepted(pressed is not None)
        if pressed and pressed == self._cited_at(event):
            self._open_hit(pressed)

    def _cited_at(self, event: QMouseEvent) -> Hit | None:
        layout = self._laid_out(self.width())
        number = int(event.position().y() // self._line_height)
        if not 0 <= number < layout.lineCount() or event.position().x() > layout.lineAt(number).naturalTextWidth():
            return None
        place = layout.lineAt(number).xToCursor(event.position().x(), QTextLine.CursorPosition.CursorOnCharacter)
        return next((hit for span, hit in self._links if place in span), None)

    def _laid_out(self, width: int) -> QTextLayout:
        style, formats = QTextCharFormat(), []
        style.setForeground(colour(Tone.ACCENT))
        style.setFont(font(self._size - 2, bold=True))
        for span, _ in self._links:
            link = QTextLayout.FormatRange()
            formats.append(link)
            link.start = span.start
            link.length = len(span)
            link.format = style
        return laid_out(self._text, font(self._size), width, formats)


class AnswerView(QWidget):
    """Shows an answer as it is written, and then its sources."""

    def __init__(self, open_hit: OpenHit, *, is_brief: bool) -> None:
        super().__init__()
        self._open_hit, self._is_brief = open_hit, is_brief
        self._words = CitedText(TEXT if is_brief else HEADING, open_hit)
        self._note = Label(size=SMALL)
        self._note.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self._rows = column(spacing=0 if is_brief else 4)
        self._sources = frame(row(self._rows, margins=(2, 4, 2, 4) if is_brief else (8, 8, 8, 8)))
        self._sources.setProperty("look", "inset" if is_brief else "card")
        self._listed: dict[int, Hit] = {}
        inset = 10 if is_brief else 0
        said = column(self._words, self._note, spacing=4, margins=(inset, 0, inset, 0))
        self.setLayout(column(said, self._sources, spacing=8 if is_brief else 16))

    def present(self, answer: Answer, *, is_whole: bool) -> None:
        cited = answer.numbered()
        if is_whole and cited and answer.only_quotes:
            self._words.say("These passages come closest.", {}, Tone.PRIMARY)
        elif answer.answer:
            text = _brief(answer.answer) if self._is_brief else answer.answer
            self._words.say(text, cited, Tone.PRIMARY)
        else:
            self._words.say("No answer." if is_whole else "Looking…", {}, Tone.PRIMARY if is_whole else Tone.FAINT)
        self._note.say(answer.note, Tone.SECONDARY if cited and answer.only_quotes else Tone.WAITING)
        listed = dict(list(cited.items())[: BRIEF_SOURCES if self._is_brief else None])
        if answer.intent is not Intent.MEMORY_QUESTION and (self._is_brief or answer.model is None):
            # Each line of a report is its own source.
            listed = {}
        # Left alone when nothing has changed, or a click could land between two rows' lives.
        if listed != self._listed:
            self._listed, lines = listed, 2 if self._is_brief else 6
            refill(self._rows, [SourceRow(n, hit, self._open_hit, lines=lines) for n, hit in listed.items()])
        self._sources.setVisible(bool(listed))
