"""Which value or table an output's target means. As with a step's target, where there is doubt the answer is none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.targets import TargetNotReady
from autoclawd.app.features.webapps.values.outputs import OutputTarget, TableTarget, unused_name


@dataclass(frozen=True, kw_only=True)
class PageValue:
    """As `resources/page_reading.js` describes it. Unless it `is_labelled`, `label` is only the text before it."""

    tag: str
    mark: str
    text: str
    label: str = ""
    is_labelled: bool = False


@dataclass(frozen=True, kw_only=True)
class PageTable:
    """`pointed` is the row and the column of the cell under the pointer."""

    key: int = 0
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    title: str = ""
    mark: str = ""
    is_list: bool = False
    rows_out_of_sight: int = 0
    pointed: tuple[int, int] | None = None

    @property
    def headings(self) -> tuple[str, ...]:
        """One of its own for each column."""
        names: list[str] = []
        for number, column in enumerate(self.columns, 1):
            names.append(unused_name(column or ("Item" if self.is_list else f"Column {number}"), names))
        return tuple(names)


def value_target(value: PageValue, others: Sequence[PageValue]) -> OutputTarget:
    """The text before a value may itself be data, so it counts only where nothing else tells the value apart."""
    bare = OutputTarget(name="", tag=value.tag)
    by_mark = [] if value.is_labelled else [replace(bare, mark=value.mark)]
    by_label = [replace(bare, label=value.label), replace(bare, label=value.label, mark=value.mark)]
    for target in (*by_mark, *(by_label if value.label else ())):
        if [each.text for each in _values_meant(target, others)] == [value.text]:
            return target
    raise UserError("Nothing tells that value from the others. Point at one that has a label, or read its table.")


def _values_meant(target: OutputTarget, values: Sequence[PageValue]) -> list[PageValue]:
    label = target.label.casefold()
    return [each for each in values if label in ("", each.label.casefold()) and target.mark in ("", each.mark)]


def value_of(target: OutputTarget, values: Sequence[PageValue]) -> str:
    found = _values_meant(target, values)
    _require_one(len(found))
    return found[0].text


def table_target(table: PageTable, others: Sequence[PageTable]) -> TableTarget:
    columns = tuple(filter(None, table.columns))
    plain = TableTarget(columns=columns, mark="" if columns else table.mark, is_list=table.is_list)
    for target in (plain, replace(plain, title=table.title)):
        if sum(_is_meant(target, each) for each in others) == 1:
            return target
    raise UserError("Nothing tells that table from another on the page: they have the same headings and title.")


def _is_meant(target: TableTarget, table: PageTable) -> bool:
    has_columns = set(map(str.casefold, target.columns)) <= set(map(str.casefold, table.columns))
    return has_columns and target.title in ("", table.title) and target.mark in ("", table.mark)


def place_of_table(target: TableTarget, tables: Sequence[PageTable]) -> int:
    places = [place for place, each in enumerate(tables) if _is_meant(target, each)]
    _require_one(len(places))
    return places[0]


def cell_target(table: PageTable, target: TableTarget, typed: Sequence[str]) -> OutputTarget:
    """Its row goes by what was typed, where that is in it, so that the row can follow an input."""
    assert table.pointed
    row_number, column = table.pointed
    row = table.rows[row_number]
    cell = OutputTarget(name="", table=target, column=table.headings[column])
    keys = [
        (heading, text)
        for place, (heading, text) in enumerate(zip(table.headings, row, strict=True))
        if place != column
    ]
    by_typed = [(heading, each.strip()) for each in reversed(typed) for heading, text in keys if _has_words(text, each)]
    for heading, text in (*by_typed, *(keys if len(table.rows) > 1 else ())):
        if text and _rows_with(table, heading, text) == [row]:
            return replace(cell, row_column=heading, row_text=text)
    if len(table.rows) > 1:
        raise UserError("Nothing tells that row from the others. Read the whole table.")
    return cell


def cell_of(target: OutputTarget, table: PageTable, changed_inputs: Mapping[str, str]) -> str:
    """`changed_inputs` gives the present value of an input by its taught one, in lower case."""
    if not {target.column, target.row_column or target.column} <= set(table.headings):
        raise TargetNotReady("The table has no such column.")
    wanted = changed_inputs.get(target.row_text.casefold(), target.row_text)
    rows = _rows_with(table, target.row_column, wanted) if target.row_column else table.rows
    if len(rows) != 1:
        raise TargetNotReady(f"The table has {len(rows) or 'no'} such rows.")
    return rows[0][table.headings.index(target.column)]


def _rows_with(table: PageTable, heading: str, text: str) -> list[tuple[str, ...]]:
    place = table.headings.index(heading)
    exact = [row for row in table.rows if row[place].casefold() == text.strip().casefold()]
    return exact or [row for row in table.rows if _has_words(row[place], text)]


def _has_words(text: str, words: str) -> bool:
    """Between spaces, so that 12 is not taken for a part of 12.50 or of INV-12-3."""
    return bool(words.strip() and re.search(rf"(?i)(?<!\S){re.escape(words.strip())}(?![^\s,])", text))


def _require_one(count: int) -> None:
    if count != 1:
        raise TargetNotReady(f"The page has {count} like it." if count else "It is not on the page.")
