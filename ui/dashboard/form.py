"""The rows and sections that forms are made of."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from autoclawd.ui.glass.labels import ElidedLabel, Label
from autoclawd.ui.glass.layout import Item, column, frame, row, rule
from autoclawd.ui.glass.tokens import SMALL, Tone

FIELD_WIDTH = 250


class FormRow(QWidget):
    """A title and a note on the left, controls on the right, and below them a wide control and an error."""

    def __init__(self, title: str, *controls: Item, note: str = "", wide: QWidget | None = None) -> None:
        super().__init__()
        self.note = Label(tone=Tone.FAINT, size=SMALL)
        self.error = Label(tone=Tone.FAILED, size=SMALL)
        self.error.hide()
        text = column(Label(title), self.note, spacing=2)
        below = [wide, self.error] if wide else [self.error]
        self.setLayout(column(row(text, 12, *controls, grow=text), *below, spacing=6, margins=(16, 10, 16, 10)))
        self.note.say(note)


def line_edit(name: str) -> QLineEdit:
    edit = QLineEdit()
    edit.setAccessibleName(name)
    edit.setFixedWidth(FIELD_WIDTH)
    return edit


def ruled(fields: Sequence[QWidget]) -> list[QWidget]:
    return [part for field in fields for part in (rule(), field)][1:]


def heading(title: str) -> ElidedLabel:
    return ElidedLabel(title.upper(), Tone.FAINT, SMALL - 1, bold=True)


def section(title: str, fields: Sequence[QWidget]) -> QWidget:
    return frame(column(heading(title), frame(column(*ruled(fields), spacing=0), "card"), margins=(0, 12, 0, 0)))
