"""Plain text, broken into lines for painting."""

from PySide6.QtGui import QFont, QTextLayout, QTextOption

from autoclawd.app.domain.text import plain
from autoclawd.ui.glass.tokens import font

# More than a few lines can hold.
_CHARACTERS = 1000


def laid_out(text: str, face: QFont, width: float, formats: list[QTextLayout.FormatRange] | None = None) -> QTextLayout:
    layout, option = QTextLayout(text, face), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setFormats(formats or [])
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
    layout.endLayout()
    return layout


def units(text: str) -> int:
    """Its length as Qt counts it, in UTF-16."""
    return len(text.encode("utf-16-le")) // 2


def wrapped(text: str, width: float, most: int) -> list[str]:
    """The last line holds all that is left, for `paint_line` to elide."""
    text = plain(text[:_CHARACTERS])
    layout = laid_out(text, font(), width)
    encoded = text.encode("utf-16-le")
    starts = [2 * layout.lineAt(number).textStart() for number in range(min(most, layout.lineCount()))]
    return [encoded[a:b].decode("utf-16-le", "replace") for a, b in zip(starts, [*starts[1:], None], strict=True)]
