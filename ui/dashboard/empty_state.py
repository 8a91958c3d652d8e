"""What stands in the middle of a page that has nothing else to show: a heading, a line, and what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from autoclawd.ui.glass.labels import Label
from autoclawd.ui.glass.layout import column, refill, row
from autoclawd.ui.glass.tokens import HEADING, Tone


class EmptyState(QWidget):
    """Fills a view that has nothing to show, and says what to do next."""

    def __init__(self, heading: str = "", advice: str = "") -> None:
        super().__init__()
        self._heading = Label(heading, size=HEADING, bold=True)
        self._advice = Label(advice, Tone.SECONDARY)
        for label in (self._heading, self._advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = row()
        parts = (self._heading, self._advice, 8, row(None, self._buttons, None))
        self.setLayout(column(None, *parts, None, margins=(40, 0, 40, 0)))

    def say(self, heading: str, advice: str, *buttons: QWidget) -> None:
        # Left alone when nothing has changed, or a click could land between two buttons' lives.
        names = [each.accessibleName() for each in buttons]
        shown = "\n".join([heading, advice, *names])
        if self.property("shown") != shown:
            self.setProperty("shown", shown)
            self._heading.setText(heading)
            self._advice.setText(advice)
            refill(self._buttons, list(buttons))
