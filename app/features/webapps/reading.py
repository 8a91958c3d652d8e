"""Reads values and tables from a live page: what the owner points at, and what a replay looks for."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

from playwright.async_api import Frame, Page
from pydantic import TypeAdapter

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps import elements, output_matching
from autoclawd.app.features.webapps.output_matching import PageTable, PageValue
from autoclawd.app.features.webapps.step_runner import CLICK_MILLISECONDS, StepRunner
from autoclawd.app.features.webapps.tab import BrowserTab
from autoclawd.app.features.webapps.targets import TargetNotReady
from autoclawd.app.features.webapps.values.outputs import (
    MOST_PAGES,
    MOST_ROWS,
    NAME_CHARACTERS,
    TABLE_CHARACTERS,
    VALUE_CHARACTERS,
    OutputKind,
    OutputTarget,
    ReplayOutput,
    TableTarget,
    unused_name,
)

_VALUE = TypeAdapter(PageValue)
_TABLE = TypeAdapter(PageTable)


async def pointed_output(
    page: Page, point: tuple[float, float], kind: OutputKind, typed: Sequence[str], taken: Collection[str]
) -> tuple[OutputTarget, ReplayOutput]:
    """The target at this point, under a name that is not `taken`, and what it holds now."""
    under = await elements.at(page, *point)
    frame = under.frame if under else page.main_frame
    left, top = under.corner if under else (0, 0)
    site = elements.site_of_frame(frame)
    place = (point[0] - left, point[1] - top)
    described = await elements.ask(frame, "tableAt", *place)
    table = _TABLE.validate_python(described) if described else None
    if table and (kind is OutputKind.TABLE or (table.pointed and any(table.columns))):
        _require_whole(table)
        others = [each for _, each in await _tables(page, site, table.is_list)]
        whole = output_matching.table_target(table, others)
        if kind is OutputKind.TABLE:
            target, seen = OutputTarget(name="", table=whole), _table_output(table.headings, table.rows)
        else:
            target = output_matching.cell_target(table, whole, typed)
            seen = _value_output(output_matching.cell_of(target, table, {}))
    elif kind is OutputKind.VALUE and (described := await elements.ask(frame, "valueAt", *place)):
        value = _VALUE.validate_python(described)
        seen = _value_output(value.text)
        target = output_matching.value_target(value, await _values(page, site, value.tag))
    else:
        raise UserError(f"There is no {kind} there that can be read. Point at another place.")
    words = " ".join(re.findall(r"\w+", (target.column or target.label).lower()))[: NAME_CHARACTERS - 4].strip()
    return replace(target, name=unused_name(words or kind.value, taken), site=site), seen


class OutputReader:
    """Reads the outputs of one replay. `changed_inputs` gives each input's value by its taught one, in lower case."""

    def __init__(self, tab: BrowserTab, performer: StepRunner, changed_inputs: Mapping[str, str]) -> None:
        self._tab = tab
        self._performer = performer
        self._changed_inputs = changed_inputs

    async def read(self, target: OutputTarget) -> ReplayOutput:
        try:
            if target.table and not target.column:
                return await self._whole_table(target.site, target.table)
            return _value_output(await self._performer.targets.patiently(partial(self._value, target)))
        except UserError as error:
            raise UserError(f"The step was done, but {{{target.name}}}, {target}, was not read. {error}") from None

    async def _value(self, target: OutputTarget) -> str:
        if not target.table:
            return output_matching.value_of(target, await _values(self._tab.page, target.site, target.tag))
        _, table = await self._table(target.site, target.table)
        return output_matching.cell_of(target, table, self._changed_inputs)

    async def _table(self, site: str, target: TableTarget, before: PageTable | None = None) -> tuple[Frame, PageTable]:
        found = await _tables(self._tab.page, site, target.is_list)
        frame, table = found[output_matching.place_of_table(target, [each for _, each in found])]
        if before and (table.rows == before.rows or table.columns != before.columns):
            raise TargetNotReady("Its next page did not come.")
        return frame, table

    async def _whole_table(self, site: str, target: TableTarget) -> ReplayOutput:
        """Through all of its pages."""
        rows: list[tuple[str, ...]] = []
        table = None
        for number in range(1, MOST_PAGES + 1):
            frame, table = await self._performer.targets.patiently(partial(self._table, site, target, table))
            _require_whole(table)
            rows += table.rows
            output = _table_output(table.headings, rows)
            if not (control := await elements.ask(frame, "nextPage", table.key, number + 1)):
                return output
            self._tab.traffic.begin_step()
            turning = await elements.handle_of(frame, "element", control)
            await self._tab.until_asked(turning.click(timeout=CLICK_MILLISECONDS, no_wait_after=True))
            await self._performer.require_calm()
        raise UserError(f"It has over {MOST_PAGES} pages. Filter it first, or download it.")


def _frames(page: Page, site: str) -> list[Frame]:
    return [frame for frame in elements.frames_of(page) if elements.site_of_frame(frame) == site_read(page, site)]


def site_read(page: Page, site: str) -> str:
    """A target that was not recorded here has no site, and means the page's own."""
    return site or elements.site_of_frame(page.main_frame)


async def _values(page: Page, site: str, tag: str) -> list[PageValue]:
    frames = _frames(page, site)
    return [_VALUE.validate_python(each) for frame in frames for each in await elements.ask(frame, "values", tag)]


async def _tables(page: Page, site: str, are_lists: bool) -> list[tuple[Frame, PageTable]]:
    return [
        (frame, _TABLE.validate_python(each))
        for frame in _frames(page, site)
        for each in await elements.ask(frame, "tables", are_lists)
    ]


def _require_whole(table: PageTable) -> None:
    if table.rows_out_of_sight:
        raise UserError("That table draws only the rows that are in sight. Teach its download instead.")


def _value_output(text: str) -> ReplayOutput:
    if len(text) > VALUE_CHARACTERS:
        raise UserError(f"It is over the limit of {VALUE_CHARACTERS:,} characters. Point at a part of it.")
    return ReplayOutput(kind=OutputKind.VALUE, text=text)


def _table_output(columns: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> ReplayOutput:
    if len(rows) > MOST_ROWS or sum(len(cell) for row in rows for cell in row) > TABLE_CHARACTERS:
        limits = f"{MOST_ROWS:,} rows or {TABLE_CHARACTERS:,} characters"
        raise UserError(f"It is over the limit of {limits}. Filter it first, or download it.")
    return ReplayOutput(kind=OutputKind.TABLE, columns=columns, rows=tuple(rows), row_count=len(rows))
