"""A merge of two sets of changes to a file that, unlike git's, lets them lie on neighbouring lines."""

from difflib import SequenceMatcher
from io import BytesIO
from itertools import pairwise
from typing import NamedTuple


class _Replacement(NamedTuple):
    start: int
    end: int
    lines: tuple[bytes, ...]


def merged_lines(base: bytes, one: bytes, other: bytes) -> bytes | None:
    """Nothing if both change the same line or insert at the same place, or if a file is not text."""
    if any(b"\0" in each for each in (base, one, other)):
        return None
    lines = BytesIO(base).readlines()
    replacements = sorted({*_replacements(lines, one), *_replacements(lines, other)})
    for earlier, later in pairwise(replacements):
        if later.start < earlier.end or later.end == earlier.start:
            return None
    for start, end, new in reversed(replacements):
        lines[start:end] = new
    is_whole = all(line.endswith(b"\n") for line in lines[:-1])
    return b"".join(lines) if is_whole else None


def _replacements(base: list[bytes], changed: bytes) -> list[_Replacement]:
    lines = BytesIO(changed).readlines()
    steps = SequenceMatcher(None, base, lines).get_opcodes()
    return [_Replacement(start, end, tuple(lines[a:b])) for kind, start, end, a, b in steps if kind != "equal"]
