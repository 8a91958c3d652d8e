"""The cells of a sheet, before it is known where its headings are."""

from dataclasses import dataclass

FILE_BYTES = 5_000_000
UNPACKED_BYTES = 20_000_000
MOST_COLUMNS = 200


@dataclass(frozen=True)
class SheetLine:
    """`number` is its line in a CSV file, or its row in a workbook. `faults` say why a cell has no value, by place."""

    number: int
    cells: tuple[str, ...]
    is_hidden: bool = False
    faults: tuple[tuple[int, str], ...] = ()


@dataclass(frozen=True, kw_only=True)
class Grid:
    """One sheet of a workbook, which has a `name`, or one way to split a text. With a `fault`, it ends early."""

    lines: tuple[SheetLine, ...]
    name: str = ""
    fault: str = ""
