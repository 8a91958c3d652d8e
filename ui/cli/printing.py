"""Lines and tables. Everything is printed as text: no markup, and no control characters."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autoclawd.app.domain.text import inert

Json = dict[str, Any]


def text(value: object, style: str = "") -> Text:
    shown = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return Text(inert(shown), style)


def line(value: object, style: str = "") -> None:
    Console().print(text(value, style), soft_wrap=True)


def table(rows: Iterable[Sequence[object]], *headings: str) -> None:
    rows = list(rows)
    grid = Table(box=None, pad_edge=False, show_header=bool(headings), header_style="dim")
    for place, heading in enumerate(headings or [""] * len(rows[0])):
        grid.add_column(heading, overflow="fold", no_wrap=place == 0)
    for row in rows:
        grid.add_row(*map(text, row))
    if Console().is_terminal:
        return Console().print(grid)
    # In a pipe, a row stays on one line for grep, and is not padded to the length of the longest.
    with (console := Console(width=10_000)).capture() as printed:
        console.print(grid)
    line("\n".join(each.rstrip() for each in printed.get().splitlines()))


def records(found: list[Json], *fields: str) -> None:
    if not found:
        return line("None yet.", "dim")
    fields = fields or tuple(found[0])
    table(([record[field] for field in fields] for record in found), *map(str.upper, fields))


def minute(at: str | None) -> str:
    return (at or "")[:16].replace("T", " ")
