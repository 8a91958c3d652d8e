"""An Excel workbook's cells, as the text that a person would type for each."""

import io
import re
import warnings
import zipfile
import zlib
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from openpyxl import load_workbook

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.sheets.grid import MOST_COLUMNS, UNPACKED_BYTES, Grid, SheetLine

_UNREADABLE = "The file is not a workbook that can be read. Save it as .xlsx with no password, or as CSV."
# Excel keeps 15 digits of a number, and writes zeros for the rest.
_DIGITS = 15
_UNREAD = re.compile(rb'<pivotCache [^<>]*/>|<Relationship [^<>]*/(pivotTable|drawing)"[^<>]*/>')


def grids_in_workbook(content: bytes) -> list[Grid]:
    """One for each sheet that is not hidden."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(each.file_size for each in archive.infolist() if _is_markup(each.filename)) > UNPACKED_BYTES:
                raise UserError(f"The workbook is over {UNPACKED_BYTES // 10**6} MB unpacked. Save its sheet as CSV.")
            content = _without_pivot_tables(archive)
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (load_workbook(io.BytesIO(content), data_only=each) for each in (True, False))
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, SyntaxError, OSError, RuntimeError):
        raise UserError(_UNREADABLE) from None
    return [_grid(sheet, formulas[sheet.title]) for sheet in values.worksheets if sheet.sheet_state == "visible"]


def _without_pivot_tables(archive: zipfile.ZipFile) -> bytes:
    """openpyxl fails on some that Excel writes. What they show is in the cells as well. Pictures go too."""
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as written:
        for name in filter(_is_markup, archive.namelist()):
            written.writestr(name, _UNREAD.sub(b"", archive.read(name)))
    return copy.getvalue()


def _is_markup(name: str) -> bool:
    return name.endswith((".xml", ".rels"))


def _grid(sheet: Any, formulas: Any) -> Grid:
    texts = defaultdict[int, dict[int, str]](dict)
    faults = defaultdict[int, list[tuple[int, str]]](list)
    # The public ways to iterate make a cell for every empty place, and one stray cell can span billions of those.
    for (row, column), cell in sheet._cells.items():
        if column > MOST_COLUMNS:
            continue
        if fault := _fault(cell, formulas.cell(row, column)):
            faults[row].append((column - 1, f"The cell {cell.coordinate} {fault}"))
        if text := _text(cell.value, cell.number_format):
            texts[row][column - 1] = text
    for merged in sheet.merged_cells.ranges:
        for row in texts.keys() & range(merged.min_row + 1, merged.max_row + 1):
            texts[row][merged.min_col - 1] = texts.get(merged.min_row, {}).get(merged.min_col - 1, "")
    width = 1 + max((place for cells in texts.values() for place in cells), default=0)
    lines = (
        SheetLine(
            row,
            tuple(texts[row].get(place, "") for place in range(width)),
            is_hidden=bool(sheet.row_dimensions[row].hidden),
            faults=tuple(faults[row]),
        )
        for row in sorted({*texts, *faults})
    )
    return Grid(lines=tuple(lines), name=sheet.title)


def _fault(cell: Any, as_written: Any) -> str:
    if cell.data_type == "e":
        return f"has the error {cell.value}. Correct it."
    if cell.value is None and cell.data_type == "n" and as_written.data_type == "f":
        return "has a formula that was never worked out. Open the workbook in a spreadsheet, and save it."
    if isinstance(cell.value, int | float) and abs(cell.value) >= 10**_DIGITS:
        return "has a number that is too long for a spreadsheet to keep. Enter it as text."
    return ""


def _text(value: object, style: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, style)
        case datetime() if value.time() == time() and "h" not in style.lower():
            return value.date().isoformat()
        case datetime():
            return f"{value.date().isoformat()} {_text(value.time(), style)}"
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case date():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    return str(value).replace("_x000D_", "").strip()


def _number(value: float, style: str) -> str:
    """With the decimals and the leading zeros that the sheet shows, but no currency and no thousands' separator."""
    pattern = re.sub(r'"[^"]*"|\[[^]]*]|[_*].|\\', "", style).partition(";")[0]
    number = Decimal(f"{value:.{_DIGITS}g}") * (100 if "%" in pattern else 1)
    digits = re.search(r"([#0,]*0)(?:\.([0#]+))?", pattern)
    if not digits or "E" in pattern.upper() or "#" in (digits[2] or "") or "/" in pattern:
        return f"{number.normalize():f}" + "%" * ("%" in pattern)
    if re.fullmatch(r"0+([ -]0+)+", pattern):
        # A postal code or a telephone number.
        figures = iter(f"{number:0{pattern.count('0')}.0f}")
        return re.sub("0", lambda _: next(figures), pattern) + "".join(figures)
    decimals = len(digits[2] or "")
    rounded = number.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP, Context(prec=400))
    width = digits[1].count("0") + (decimals and decimals + 1)
    return f"{rounded:0{width}f}" + "%" * ("%" in pattern)
