"""Text that an MCP client has put on the pill."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QWidget

from autoclawd.app import events
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass.controls import IconButton
from autoclawd.ui.glass.labels import ElidedLabel, Label, set_tip
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.tokens import FLOATING_WIDTH, SMALL, Tone
from autoclawd.ui.glass.wrapping import wrapped

MOST_LINES = 12


class PillCanvas(QWidget):
    """Shows an MCP client's note on the pill, marked as an agent's."""

    changed = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.text, self._label = "", Label()
        # So that it cannot pass for a word of AutoClawd's own.
        source = ElidedLabel("From an agent", Tone.FAINT, SMALL)
        top = row(source, IconButton("close", "Close the note", lambda: self._show("")), grow=source)
        self._column = column(top, self._label, spacing=0, margins=(18, 0, 10, 14))
        self.setLayout(self._column)
        self.setFixedWidth(FLOATING_WIDTH)
        bridge.happened.connect(self._notice)

    def sizeHint(self) -> QSize:
        return QSize(FLOATING_WIDTH, self._column.totalHeightForWidth(FLOATING_WIDTH))

    def _notice(self, event: events.Event) -> None:
        match event:
            case events.CanvasSet(text):
                self._show(text)
            case events.Forgotten():
                self._show("")

    def _show(self, text: str) -> None:
        self.text = text
        lines = [each for line in text.splitlines() for each in wrapped(line, FLOATING_WIDTH - 36, MOST_LINES) or [""]]
        is_cut = len(lines) > MOST_LINES
        self._label.setText("\n".join([*lines[: MOST_LINES - 1], "…"] if is_cut else lines))
        set_tip(self._label, text if is_cut else "")
        self.changed.emit()
