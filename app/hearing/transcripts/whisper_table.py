"""Whisper's table of start, end and text (.tsv, or whisper.cpp's .csv), also after a spreadsheet has saved it."""

import csv
import re
from collections.abc import Iterator

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.imports import UnknownKindOfFile
from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.transcripts.clocks import CLOCK, seconds_of
from autoclawd.app.hearing.transcripts.values import OPENING_LINES, Transcript, TranscriptText

_COLUMNS = {"start", "end", "text"}
_WHOLE = re.compile(r"\d{1,12}(?:[.,]0)?|[1-9]\d{0,2}(?:[ ,'’]\d{3})+")
_DECIMAL = re.compile(r"\d{1,9}(?:[.,]\d{1,20})?")


def read(text: TranscriptText) -> Transcript | None:
    for place, line in enumerate(text.lines[:OPENING_LINES]):
        for delimiter in "\t,;|":
            header = [cell.strip(' "').lower() for cell in line.split(delimiter)]
            if _COLUMNS.issubset(header):
                return Transcript(_said(text, dict(_rows(text, place + 1, header, delimiter))))
    if text.suffix in (".tsv", ".csv"):
        raise UnknownKindOfFile.at(text.path)
    return None


def _rows(text: TranscriptText, first: int, header: list[str], delimiter: str) -> Iterator[tuple[int, dict[str, str]]]:
    """With their line numbers. Whisper quotes nothing, so with tabs a quotation mark is part of the words."""
    is_tabbed = delimiter == "\t"
    lines = (f"{line}\n" for line in text.lines[first:])
    reader = csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE if is_tabbed else csv.QUOTE_MINIMAL)
    try:
        for cells in reader:
            if header[-1] == "text":
                cells[len(header) - 1 :] = [delimiter.join(filter(None, cells[len(header) - 1 :]))]
            row = dict.fromkeys(header, "") | {name: cell.strip() for name, cell in zip(header, cells, strict=False)}
            if any(row.values()) and row["start"].lower() != "start":
                yield (
                    first + reader.line_num,
                    {name: _unquoted(cell) if is_tabbed else cell for name, cell in row.items()},
                )
    except csv.Error:
        raise UserError(f"{text.path} has a damaged row on line {first + reader.line_num}. Export it again.") from None


def _unquoted(cell: str) -> str:
    """A spreadsheet puts quotation marks around a cell, and doubles those in it."""
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell


def _said(text: TranscriptText, rows: dict[int, dict[str, str]]) -> list[Words]:
    """Whisper counts in whole milliseconds. A table that has fractions counts in seconds."""
    is_whole = all(_WHOLE.fullmatch(row[name]) for row in rows.values() for name in ("start", "end") if row[name])

    def seconds(cell: str, number: int) -> float | None:
        if not cell:
            return None
        if is_whole:
            return int(re.sub(r"[.,]0$|\D", "", cell)) / 1000
        if _DECIMAL.fullmatch(cell) or re.fullmatch(CLOCK, cell):
            return seconds_of(cell)
        raise UserError(f"{text.path} has a damaged time on line {number}. Write it in milliseconds, as 62000.")

    return [
        Words(
            raw=row["text"],
            speaker=row.get("speaker"),
            start=seconds(row["start"], number),
            end=seconds(row["end"], number),
        )
        for number, row in rows.items()
    ]
