"""Tables as CSV in which every cell stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"\s*[=+@\-\t\r＝＋＠－]")
_NUMBER = re.compile(r"-[$€£]?\d[\d.,]*%?")


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


def as_csv_file(rows: Iterable[Sequence[str]]) -> bytes:
    """Excel takes a file for UTF-8 only if it begins with the mark."""
    return as_csv(rows).encode("utf-8-sig")


def _guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    """Without the apostrophe, or the formula `="007"`, by which a program kept it text."""
    if quoted := re.fullmatch(r'="([^"]*)"', cell):
        return quoted[1]
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell
