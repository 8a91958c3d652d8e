"""Pieces of text become lines, and lines lose their secrets."""

from collections.abc import Iterable

from autoclawd.app.domain.screen import Box, TextPiece
from autoclawd.app.domain.secrets import redacted
from autoclawd.app.domain.text import plain

MOST_CHARACTERS = 30_000


def joined(pieces: Iterable[TextPiece]) -> list[TextPiece]:
    """Neighbours that stand level make one line. A text of several lines shares its height out among them."""
    runs: list[TextPiece] = []
    for piece in pieces:
        if runs and is_level(last := runs[-1].box, piece.box):
            # Text that is bold in part comes in runs that touch, and that bring their own spaces.
            gap = "" if abs(piece.box.x - last.right) <= 2 else " "
            runs[-1] = TextPiece(runs[-1].text + gap + piece.text, _around(last, piece.box))
        else:
            runs.append(piece)
    lines = []
    room = MOST_CHARACTERS
    for run in runs:
        texts = run.text.splitlines()
        box = run.box
        for number, text in enumerate(map(plain, texts)):
            if text and (room := room - len(text)) >= 0:
                top = box.y + number * box.height // len(texts)
                lines.append(TextPiece(text, Box(box.x, top, box.width, max(1, box.height // len(texts)))))
    return lines


def without_secrets(lines: list[TextPiece]) -> list[TextPiece]:
    """All at once, because a label may stand on the line above its value."""
    texts = redacted(text_of(lines)).split("\n")
    return [TextPiece(text, line.box) for text, line in zip(texts, lines, strict=False)]


def text_of(lines: Iterable[TextPiece]) -> str:
    return "\n".join(line.text for line in lines)


def is_level(one: Box, other: Box) -> bool:
    return 2 * (min(one.bottom, other.bottom) - max(one.y, other.y)) > min(one.height, other.height)


def _around(one: Box, other: Box) -> Box:
    x, y = min(one.x, other.x), min(one.y, other.y)
    return Box(x, y, max(one.right, other.right) - x, max(one.bottom, other.bottom) - y)
