"""Makes a batch's rows of a file, some CSV text or an earlier output, and checks every one before any is run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.webapps.batches.work import RowJob
from autoclawd.app.features.webapps.output_files import output_named
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.features.webapps.sheets.delimited import grids_in_text
from autoclawd.app.features.webapps.sheets.files import content_of, grids_in
from autoclawd.app.features.webapps.sheets.grid import Grid, SheetLine
from autoclawd.app.features.webapps.sheets.records import SheetRecords, records_in
from autoclawd.app.features.webapps.values.outputs import OutputKind


@dataclass(frozen=True, kw_only=True)
class RowRequest:
    """Where rows come from. `columns` gives an input's heading, and `inputs` a value that every row has."""

    file: Path | None = None
    csv: str | None = None
    replay: str | None = None
    output: str | None = None
    sheet: str | None = None
    columns: Mapping[str, str]
    inputs: Mapping[str, str]


def read_rows(webapps: WebAppService, job: RowJob, request: RowRequest, origin: Origin) -> tuple[str, SheetRecords]:
    """Gives a name for where they came from, and the rows."""
    if sum(each is not None for each in (request.file, request.csv, request.replay)) != 1:
        raise UserError("Give the rows in one way: as a file, as CSV text, or as the output of a replay.")
    if unknown := sorted({*request.columns, *request.inputs} - set(job.inputs)):
        raise UserError(f"{job.name} has no input {unknown[0][:40]!r}. It has: {', '.join(job.inputs) or 'none'}.")
    headings = {name: request.columns.get(name, name) for name in job.inputs if name not in request.inputs}
    if not headings:
        raise UserError(f"{job.name} has no input left for a column to fill, so every row would do the same.")
    if origin is not Origin.OWNER and (request.file or job.files):
        raise Forbidden("Only the owner can have files read or uploaded.")
    if request.replay and (scraped := sorted(job.files & headings.keys())):
        raise UserError(f"A page's text cannot choose the file to upload as {scraped[0]}. Give it with --input.")
    source, grids = _grids(webapps, request, origin)
    records = records_in(grids, headings, job.optional - request.columns.keys(), request.sheet)
    for number, values in records.values.items():
        for name in job.files & values.keys() if request.file else ():
            values[name] = _beside(request.file or Path(), values[name])
        values.update(request.inputs)
        try:
            job.check(values)
        except UserError as error:
            raise UserError(f"Row {number} cannot be run, so none was. {error}") from None
    return source, records


def _grids(webapps: WebAppService, request: RowRequest, origin: Origin) -> tuple[str, list[Grid]]:
    if request.file:
        return request.file.name, grids_in(content_of(request.file))
    if request.csv is not None:
        return "the rows given", grids_in_text(request.csv)
    replay = webapps.library.replays.get(request.replay or "")
    if origin is not Origin.OWNER:
        webapps.require_shown(replay)
    name, output = output_named(replay, request.output)
    source = f"{{{name}}} of {replay.routine}"
    if output.kind is OutputKind.FILE:
        return source, grids_in(content_of(webapps.files.path_of(replay, name)))
    if output.kind is OutputKind.VALUE:
        raise UserError(f"{source} is one value. Choose a table or a download.")
    return source, [Grid(lines=tuple(SheetLine(*each) for each in enumerate((output.columns, *output.rows))))]


def _beside(table: Path, paths: str) -> str:
    """A short path starts at the folder of the file that names it."""
    whole = (Path.home() / each[2:] if each.startswith("~/") else table.parent / each for each in paths.splitlines())
    return "\n".join(map(str, whole))
