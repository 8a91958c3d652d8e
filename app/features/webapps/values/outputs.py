"""What a routine reads from its pages, and what a replay found there."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count
from typing import Self

from autoclawd.app.domain.errors import UserError

NAME_CHARACTERS = 40
MOST_ROWS = 10_000
MOST_PAGES = 200
VALUE_CHARACTERS = 10_000
TABLE_CHARACTERS = 5_000_000
DOWNLOAD_BYTES = 100_000_000
# The name of a download that was given none.
DOWNLOAD = "file"


class OutputKind(StrEnum):
    """What an output holds."""

    VALUE = "value"
    TABLE = "table"
    FILE = "file"


@dataclass(frozen=True, kw_only=True)
class TableTarget:
    """A table, by its headings. One that has none, as a list, goes by its `mark`. `title` tells it from a twin."""

    columns: tuple[str, ...] = ()
    title: str = ""
    mark: str = ""
    is_list: bool = False


@dataclass(frozen=True, kw_only=True)
class OutputTarget:
    """Where an output is read. It never goes by the text that stood there, since that is what changes.

    A `table` is read whole, or else one cell of it: that in `column`, in the row that has `row_text` in `row_column`,
    or in its only row. Any other value is the element of this `tag` that has this `label`, or else this `mark`.
    """

    name: str
    site: str = ""
    table: TableTarget | None = None
    column: str = ""
    row_column: str = ""
    row_text: str = ""
    tag: str = ""
    label: str = ""
    mark: str = ""

    @property
    def kind(self) -> OutputKind:
        return OutputKind.TABLE if self.table and not self.column else OutputKind.VALUE

    def __str__(self) -> str:
        if self.column:
            return f"“{self.column}” in " + (f"the row of “{self.row_text}”" if self.row_text else "the only row")
        if self.table and self.table.columns:
            return f"the table of “{', '.join(self.table.columns)[:80]}”"
        if self.table:
            return "the list" if self.table.is_list else "the table"
        return f"the value by “{self.label}”" if self.label else "the value that was pointed at"


@dataclass(frozen=True, kw_only=True)
class ReplayOutput:
    """A value's `text`, a table, or the name of a downloaded `file`. Anyone may have written what it holds.

    A table has `row_count` rows, of which a listing gives none and an agent gets a part at a time. An output
    `is_withheld` from an agent that may not see its page.
    """

    name: str = ""
    replay_id: str = ""
    kind: OutputKind
    text: str = ""
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    row_count: int = 0
    file: str = ""
    site: str = ""
    is_withheld: bool = False

    def without_rows(self) -> Self:
        return replace(self, rows=())

    def __str__(self) -> str:
        if self.kind is OutputKind.TABLE:
            return f"{self.row_count:,} row{'s' * (self.row_count != 1)} of {', '.join(self.columns)}"
        return self.file or self.text


@dataclass(frozen=True, kw_only=True)
class OutputPart:
    """Some of an output as text, which for a table is CSV. `next_offset` is where the rest begins, if any is left."""

    text: str
    next_offset: int | None = None


def checked_output_name(name: str) -> str:
    if not re.fullmatch(rf"\w([\w -]{{0,{NAME_CHARACTERS - 2}}}\w)?", name):
        raise UserError(f"Name each output with 1 to {NAME_CHARACTERS} letters and digits.")
    return name


def unused_name(wanted: str, taken: Collection[str]) -> str:
    names = (f"{wanted} {number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name not in taken)
