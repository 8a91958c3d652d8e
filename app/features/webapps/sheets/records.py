"""Finds the headings among a sheet's cells, and gives each row below them as the values of some inputs."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.sheets.grid import Grid, SheetLine
from autoclawd.app.features.webapps.values.outputs import MOST_ROWS

# The headings are among this many first lines. Those above them are titles.
TITLE_LINES = 30
_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum|summe|gesamt):?", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class SheetRecords:
    """`values` are by the numbers of their lines. `notes` say which lines and columns were left out."""

    values: dict[int, dict[str, str]]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Table:
    grid: Grid
    heading: SheetLine
    body: Sequence[SheetLine]
    matches: int

    @property
    def fit(self) -> tuple[int, int]:
        return self.matches, sum(map(bool, self.heading.cells))


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold()) or heading


def records_in(
    grids: Sequence[Grid], headings: Mapping[str, str], optional: Collection[str] = (), sheet: str | None = None
) -> SheetRecords:
    """`headings` gives the heading of each input's column. Case, spaces and punctuation in it do not count."""
    table = _chosen(grids, set(map(_key, headings.values())), sheet)
    places = _places(table.heading, headings, optional)
    if table.grid.fault:
        raise UserError(table.grid.fault)
    lines, notes = _data_lines(table)
    if not 0 < len(lines) <= MOST_ROWS:
        raise UserError(f"There are {len(lines):,} rows below the headings. Give 1 to {MOST_ROWS:,}.")
    values = {line.number: _values(line, table, places) for line in lines}
    if empty := [number for number, each in values.items() if not any(each.values())]:
        notes.append(f"Left out, with no value for any input: {_numbered(empty)}.")
    if unused := [each for place, each in enumerate(table.heading.cells) if each and place not in places.values()]:
        notes.append(f"No input takes these columns: {', '.join(unused)[:200]}.")
    if len(empty) == len(values):
        raise UserError("No row has a value for any input. Fill the columns in.")
    return SheetRecords(
        values={number: each for number, each in values.items() if any(each.values())}, notes=tuple(notes)
    )


def _chosen(grids: Sequence[Grid], keys: set[str], sheet: str | None) -> _Table:
    named = [grid for grid in grids if sheet is None or grid.name.casefold() == sheet.casefold()]
    if not named:
        raise UserError(
            f"There is no such sheet. The file has: {', '.join(each.name for each in grids if each.name) or 'none'}."
        )
    tables = [max(found, key=lambda each: each.matches) for grid in named if (found := list(_readings(grid, keys)))]
    if not tables:
        raise UserError(next((grid.fault for grid in named if grid.fault), "It is empty. Give headings and rows."))
    # With one column, every delimiter fits the heading. The right one leaves the rows whole.
    best = max(tables, key=lambda each: (*each.fit, not each.grid.fault, -sum(len(line.cells) for line in each.body)))
    rivals = [each.grid.name for each in tables if each.grid.name and each.body and each.matches == best.matches > 0]
    if len(rivals) > 1:
        raise UserError(
            f"Several sheets have these columns: {', '.join(rivals)}. Name one, as in: --sheet {rivals[0]!r}"
        )
    return next((each for each in tables if each.grid.name in rivals), best)


def _readings(grid: Grid, keys: set[str]) -> Iterator[_Table]:
    lines = [line for line in grid.lines if any(line.cells) or line.faults]
    widest_first = sorted(enumerate(lines[:TITLE_LINES]), key=lambda each: -min(sum(map(bool, each[1].cells)), 2))
    for place, line in widest_first:
        yield _Table(grid, line, lines[place + 1 :], len(keys & set(map(_key, line.cells))))


def _places(heading: SheetLine, headings: Mapping[str, str], optional: Collection[str]) -> dict[str, int]:
    places = {}
    missing = []
    for name, wanted in headings.items():
        exact = [place for place, cell in enumerate(heading.cells) if cell == wanted]
        found = exact or [place for place, cell in enumerate(heading.cells) if _key(cell) == _key(wanted)]
        if len(found) > 1:
            raise UserError(f"{len(found)} columns are called {wanted!r}. Rename all but one.")
        if found:
            places[name] = found[0]
        elif name not in optional:
            missing.append(name)
    if missing or not places:
        name = (missing or list(headings))[0]
        there = ", ".join(filter(None, heading.cells))[:300]
        cure = f"Name its column (--column {name}=HEADING), or give it one value for every row (--input {name}=VALUE)."
        raise UserError(f"No column is called {headings[name]!r}. The columns are: {there}. {cure}")
    return places


def _data_lines(table: _Table) -> tuple[list[SheetLine], list[str]]:
    lines = [line for line in table.body if line.cells != table.heading.cells]
    notes = []
    if hidden := [line.number for line in lines if line.is_hidden]:
        notes.append(f"Left out, as hidden in the sheet: {_numbered(hidden)}.")
        lines = [line for line in lines if not line.is_hidden]
    if totals := [line.number for line in lines if _is_a_total(line)]:
        notes.append(f"Left out, as a total: {_numbered(totals)}.")
    return [line for line in lines if not _is_a_total(line)], notes


def _is_a_total(line: SheetLine) -> bool:
    """The word, and after it nothing but figures."""
    first, *rest = [cell for cell in line.cells if cell] or [""]
    return bool(_TOTAL.fullmatch(first) and rest) and not any(re.search(r"[^\W\d]{4}", cell) for cell in rest)


def _values(line: SheetLine, table: _Table, places: Mapping[str, int]) -> dict[str, str]:
    for place, fault in line.faults:
        if place in places.values():
            raise UserError(fault)
    width = len(table.heading.cells)
    if any(line.cells[width:]):
        raise UserError(f"Line {line.number} has more cells than there are headings. Put quotes around each value.")
    if len(line.cells) <= max(places.values()):
        raise UserError(f"Line {line.number} has {len(line.cells)} of {width} cells. Complete it, or delete it.")
    return {name: line.cells[place] for name, place in places.items()}


def _numbered(numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - 10:,} more" if len(numbers) > 10 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"
