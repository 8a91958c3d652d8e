"""A text to touch up and copy: the stand-up, or the follow-up message."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTextEdit, QWidget

from autoclawd.app.domain.text import inert
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import ElidedLabel
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.tokens import SMALL, Tone

_UNSENT = "Nothing is sent. Change what you like, and copy it."


class DraftView(QWidget):
    """Shows a draft in a box where it can be edited."""

    def __init__(self, on_close: Callable[[], object]) -> None:
        super().__init__()
        self._title = ElidedLabel(size=18, bold=True)
        self._hint = ElidedLabel(_UNSENT, Tone.FAINT, SMALL)
        self._text = QTextEdit(acceptRichText=False)
        self._text.setAccessibleName("The draft")
        self._text.setProperty("look", "field")
        top = row(self._title, None, button("Back", on_close, "quiet"), button("Copy", self._copy, "primary"))
        self.setLayout(column(top, self._hint, self._text, margins=(24, 22, 24, 20), grow=self._text))

    def present(self, title: str, text: str) -> None:
        self._title.say(title)
        self._hint.say(_UNSENT)
        self._text.setPlainText(inert(text))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._text.toPlainText())
        self._hint.say("Copied.")
