"""Recognises forgotten lines where a run or a chat has a copy of them."""

import re
from collections.abc import Iterable

from autoclawd.app.domain.forgetting import letters

# A line is recognised anywhere by its beginning. A shorter one, such as "Yes", is within all sorts of other text.
FEWEST_LETTERS = 12
MOST_LETTERS = 60
_SPEAKER_OR_TIME = re.compile(r"^.*?[:\]] ")


class Quotations:
    """Made from lines, each with the stored moment at which it was said."""

    def __init__(self, lines: Iterable[tuple[str, str]]) -> None:
        self._beginnings: dict[str, set[str]] = {}
        self._short: dict[str, str] = {}
        for text, at in lines:
            mark = letters(text)[:MOST_LETTERS]
            if len(mark) >= FEWEST_LETTERS:
                self._beginnings.setdefault(mark[:FEWEST_LETTERS], set()).add(mark)
            elif mark:
                self._short[mark] = min(at, self._short.get(mark, at))

    def __bool__(self) -> bool:
        return bool(self._beginnings or self._short)

    def has_long_line_in(self, text: str) -> bool:
        known = letters(text) if self._beginnings else ""
        # Whichever is fewer is gone through: the lines, or the places in the text.
        if len(self._beginnings) < 200:
            return any(mark in known for marks in self._beginnings.values() for mark in marks)
        return any(
            known.startswith(mark, place)
            for place in range(len(known))
            for mark in self._beginnings.get(known[place : place + FEWEST_LETTERS], ())
        )

    def has_short_line_in(self, text: str, written_at: str | None = None) -> bool:
        """Only as a line of its own, and only in what was written after it was said."""
        for line in text.splitlines() if self._short else ():
            for mark in {letters(line), letters(_SPEAKER_OR_TIME.sub("", line))} & self._short.keys():
                if written_at is None or written_at >= self._short[mark]:
                    return True
        return False
