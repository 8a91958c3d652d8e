"""Syntax colours, worked out a little at a time and only as far as a file has been looked at."""

import functools
from collections.abc import Iterator
from typing import Any

from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Token

from autoclawd.ui.dashboard.review.lines import DiffLine, LineMark
from autoclawd.ui.dashboard.review.words import LONGEST_LINE

# The start, the end, and the name of a colour token.
Ink = tuple[int, int, str]

_INKS = {
    Token.Comment: "faint",
    Token.Comment.Preproc: "code_keyword",
    Token.Keyword: "code_keyword",
    Token.Operator.Word: "code_keyword",
    Token.Keyword.Constant: "code_constant",
    Token.Keyword.Type: "code_constant",
    Token.Number: "code_constant",
    Token.Name.Constant: "code_constant",
    Token.Name.Builtin: "code_constant",
    Token.Name.Attribute: "code_constant",
    Token.String: "code_string",
    Token.Name.Function: "code_name",
    Token.Name.Class: "code_name",
    Token.Name.Decorator: "code_name",
    Token.Name.Tag: "code_name",
    Token.Generic.Heading: "code_name",
    Token.Generic.Subheading: "code_name",
}


class Colouring:
    """Works out a file's syntax colours a little at a time.

    Each version of a file is read as a whole, so that a line within a long string or comment is known as such.
    """

    def __init__(self, path: str, lines: list[DiffLine]) -> None:
        self._inks: dict[DiffLine, list[Ink]] = {}
        self._lexer = _lexer_for(path.rpartition("/")[2])
        self._old = self._read([line for line in lines if line.old is not None], only=LineMark.REMOVED)
        self._new = self._read([line for line in lines if line.new is not None], only=None)

    def inks(self, line: DiffLine) -> list[Ink] | None:
        """None until `advance` has come to the line."""
        return self._inks.get(line) if self._lexer and line.mark is not LineMark.REMARK else []

    def advance(self, towards: DiffLine) -> None:
        """By one line."""
        if not next(self._old if towards.mark is LineMark.REMOVED else self._new, False):
            self._inks.setdefault(towards, [])

    def _read(self, lines: list[DiffLine], only: LineMark | None) -> Iterator[bool]:
        # Some lexers take minutes over a minified line.
        text = "".join(f"{line.text if len(line.text) <= LONGEST_LINE else ''}\n" for line in lines)
        ahead, column = iter(lines), 0
        inks: list[Ink] = []
        for _, kind, value in self._lexer.get_tokens_unprocessed(text):
            ink = _ink_of(kind)
            for number, piece in enumerate(value.split("\n")):
                if number:
                    line = next(ahead, None)
                    if line and only in (None, line.mark):
                        self._inks[line] = inks
                    inks, column = [], 0
                    yield True
                if ink and piece:
                    inks.append((column, column + len(piece), ink))
                column += len(piece)


def _lexer_for(name: str) -> Any:
    stem, _, suffix = name.rpartition(".")
    # Looking one up takes milliseconds, and only these are known by more than their ending.
    is_known_by_name = not stem or suffix in ("txt", "lock", "conf", "in") or name.startswith(("Makefile", "Docker"))
    return _lexer_named(name if is_known_by_name else f"file.{suffix}")


@functools.lru_cache(maxsize=200)
def _lexer_named(name: str) -> Any:
    found = find_lexer_class_for_filename(name)
    return found() if found else None


@functools.cache
def _ink_of(kind: Any) -> str | None:
    return _INKS.get(kind) or (_ink_of(kind.parent) if kind.parent else None)
