"""CSV and its relatives, as spreadsheets and people write them."""

import csv
import io
import re

from autoclawd.app.domain.decoding import decode
from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.csv_text import unguarded
from autoclawd.app.features.webapps.sheets.grid import Grid, SheetLine

_DELIMITERS = ",;\t|"


def decoded(content: bytes) -> str:
    text = decode(content).text
    if "\0" in text or text.startswith("%PDF-"):
        raise UserError("The file is not text. Save it as CSV in UTF-8, or as an Excel workbook (.xlsx).")
    return text


def grids_in_text(text: str) -> list[Grid]:
    """One for each delimiter that it may have. The headings then show which is right."""
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text):
        return [_split(text[declared.end() :], declared[1])]
    return [_split(text, delimiter) for delimiter in _DELIMITERS]


def _split(text: str, delimiter: str) -> Grid:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    lines = []
    number = 1
    try:
        for cells in reader:
            lines.append(SheetLine(number, tuple(unguarded(cell).replace("\r\n", "\n").strip() for cell in cells)))
            number = reader.line_num + 1
    except csv.Error:
        fault = (
            f"Line {number} has a quotation mark that is not closed where its cell ends, or a huge cell. Correct it."
        )
        return Grid(lines=tuple(lines), fault=fault)
    return Grid(lines=tuple(lines))
