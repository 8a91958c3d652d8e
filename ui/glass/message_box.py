"""A box for one line or several."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QTextEdit

from autoclawd.ui.glass.icons import paint_icon
from autoclawd.ui.glass.tokens import Tone, colour

TALLEST = 160
ICON_WIDTH = 22


class MessageBox(QTextEdit):
    """A box in which a message of one line or several is typed.

    Enter sends its text and Shift+Enter begins a line. It grows with the text, and its prompt is its name too.
    """

    entered = Signal()
    resized = Signal()

    def __init__(self, prompt: str, icon: str = "", *, look: str = "bare") -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True, placeholderText=prompt)
        self.setAccessibleName(prompt)
        self.setProperty("look", look)
        self.setToolTip("Shift+Enter begins a new line")
        self._icon = icon
        self.setViewportMargins(ICON_WIDTH if icon else 0, 0, 0, 0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def text(self) -> str:
        return self.toPlainText()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        is_handled = super().event(event)
        # Beside the text, which has a widget and a paint event of its own.
        if isinstance(event, QPaintEvent) and self._icon:
            with QPainter(self) as painter:
                area = QRectF(8, self.viewport().y(), ICON_WIDTH, self._line_height())
                paint_icon(painter, area, self._icon, colour(Tone.FAINT))
        return is_handled

    def _line_height(self) -> int:
        return self.fontMetrics().height() + 2 * int(self.document().documentMargin())

    def _fit(self) -> None:
        margins = self.contentsMargins()
        text = max(self._line_height(), int(self.document().size().height())) + 1
        height = min(TALLEST, text + margins.top() + margins.bottom())
        if height != self.maximumHeight():
            self.setFixedHeight(height)
            self.resized.emit()
