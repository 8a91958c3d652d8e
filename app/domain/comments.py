"""Comments on lines of a diff, and the one reply that they make."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

QUOTED_LINES = 12
QUOTED_CHARACTERS = 200


@dataclass(frozen=True, kw_only=True)
class Comment:
    """`first` and `last` are line numbers in the new file, or if it `is_on_old`, in the old one.

    `code` holds the lines as a diff has them, each with its mark.
    """

    path: str
    first: int
    last: int
    is_on_old: bool
    code: tuple[str, ...]
    text: str = ""

    @property
    def lines(self) -> str:
        numbers = f"line {self.first}" if self.first == self.last else f"lines {self.first} to {self.last}"
        return f"old {numbers}" if self.is_on_old else numbers


def as_reply(text: str, comments: Iterable[Comment]) -> str:
    return "\n\n".join(filter(None, [text.strip(), *map(_with_code, comments)]))


def fenced(code: str, language: str = "") -> str:
    """As a block of Markdown that nothing within it can end."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def _with_code(comment: Comment) -> str:
    lines = [line if len(line) <= QUOTED_CHARACTERS else f"{line[:QUOTED_CHARACTERS]}…" for line in comment.code]
    if len(lines) > QUOTED_LINES:
        lines[QUOTED_LINES // 2 : -QUOTED_LINES // 2] = ["…"]
    code = fenced("\n".join(lines), "diff")
    return f"On {json.dumps(comment.path, ensure_ascii=False)}, {comment.lines}:\n{code}\n{comment.text.strip()}"
