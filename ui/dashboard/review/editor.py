"""The box in which a comment is written, among the lines that it is about."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QWidget

from autoclawd.app.domain.comments import Comment
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import ElidedLabel
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.message_box import MessageBox
from autoclawd.ui.glass.tokens import SMALL, Tone


class _Box(MessageBox):
    """Its row has one height, so it scrolls where another would grow."""

    def _fit(self) -> None:
        self.setFixedHeight(56)


class CommentEditor(QWidget):
    """The box in which a comment on some lines of a diff is written.

    `changed` gives the comment before and after each key.
    """

    changed = Signal(object, object)
    closed = Signal()
    HEIGHT = 106

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.comment: Comment | None = None
        self._box = _Box("What should change here?", look="field")
        self._lines = ElidedLabel(tone=Tone.FAINT, size=SMALL - 1)
        self._box.textChanged.connect(self._store)
        self._box.entered.connect(self._close)
        foot = row(self._lines, None, button("Keep", self._close, compact=True))
        self.setLayout(column(self._box, foot, spacing=6, margins=(8, 6, 8, 6)))
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()

    def edits(self, comment: Comment | None) -> bool:
        """Whatever its words were."""
        return bool(comment and self.comment and replace(comment, text=self.comment.text) == self.comment)

    def begin(self, comment: Comment) -> None:
        self.comment = None
        self._box.setPlainText(comment.text)
        self._box.moveCursor(QTextCursor.MoveOperation.End)
        self._lines.say(f"On {comment.lines}")
        self.comment = comment
        self.show()
        self._box.setFocus()

    def put_away(self) -> None:
        self.comment = None
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """No key goes on to the view, where it would move or untick."""
        if event.key() == Qt.Key.Key_Escape:
            self._close()

    def _store(self) -> None:
        if before := self.comment:
            self.comment = replace(before, text=self._box.text())
            self.changed.emit(before, self.comment)

    def _close(self) -> None:
        self.put_away()
        self.closed.emit()
