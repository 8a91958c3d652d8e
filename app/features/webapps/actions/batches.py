"""Batches: a routine or a workflow, run once for each row of a table."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from autoclawd.app.actions.recipes import Limit
from autoclawd.app.declaring import Follow, action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.errors import Forbidden
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.features.webapps.actions.routines import ROUTINES, RoutineId
from autoclawd.app.features.webapps.values.batches import Batch, BatchRow, BatchStatus, RowStatus

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.batches.runner import BatchRunner
    from autoclawd.app.features.webapps.service import WebAppService
    from autoclawd.app.features.webapps.storage.batches import BatchStore

BATCH_FIELDS = "id name status reason counts"
ROWS_ON_A_CARD = 20

BatchId = Annotated[str, Field(description="The batch's id.")]
RowsFile = Annotated[Path | None, Field(description="A CSV file or an Excel workbook, with headings.")]
RowsText = Annotated[str | None, Field(max_length=1_000_000, description="The rows as CSV text, with headings.")]
RowsReplay = Annotated[str | None, Field(description="The id of a replay whose table or download has the rows.")]
RowsOutput = Annotated[str | None, Field(description="That output's name, if the replay has several.")]
SheetName = Annotated[str | None, Field(description="The workbook's sheet, if several fit.")]
Columns = Annotated[dict[str, str] | None, Field(description="An input's column, where its heading is another word.")]
SharedInputs = Annotated[dict[str, str] | None, Field(description="An input that is the same in every row.")]
Repeats = Annotated[bool, Field(description="Also run the rows that an earlier batch has run.")]
StartNow = Annotated[bool, Field(description="Start at once, without a look at the rows.")]


def describe_batch(runner: BatchRunner, store: BatchStore, value: str) -> Iterator[str]:
    batch = store.get(value)
    yield f"{batch.kind.capitalize()}: {batch.name}, for each row of {batch.source}"
    yield batch.summary
    yield from batch.notes
    if batch.repeats:
        yield "Rows that an earlier batch has run are run again."
    for row in store.rows(batch.id, RowStatus.PENDING, RowStatus.FAILED, limit=ROWS_ON_A_CARD):
        yield f"Row {row.number}: {', '.join(f'{name} = {text}' for name, text in row.inputs.items())}"
    if batch.count(RowStatus.PENDING, RowStatus.FAILED) > ROWS_ON_A_CARD:
        yield f"To see the others: autoclawd batches rows {batch.id}"


BATCHES = CommandGroup(
    "batches",
    HelpSection.AUTOMATION,
    "Routines and workflows, run for each row of a table.",
    about={"id": describe_batch},
)


# These ask for the runner, which as it is built settles what a crash has left running.
@action(
    BATCHES, needs=Right.READ, tool="get_batch", chat=ChatOffer(ToolGroup.WEB_APPS, "Following a batch", BATCH_FIELDS)
)
def batches_show(runner: BatchRunner, store: BatchStore, *, id: BatchId) -> Batch:
    """Show how far a batch has come. It has worked only once its status is `done`."""
    return store.get(id)


@action(BATCHES, needs=Right.READ)
def batches_list(
    runner: BatchRunner,
    store: BatchStore,
    *,
    target: Annotated[str | None, Field(description="Only those of this routine's id or workflow's slug.")] = None,
    limit: Limit = 20,
) -> list[Batch]:
    """List the newest batches."""
    return store.newest(target, limit)


@action(BATCHES, needs=Right.READ, tool="list_batch_rows", chat=ChatOffer(ToolGroup.WEB_APPS, "Reading a batch's rows"))
def batches_rows(
    runner: BatchRunner,
    store: BatchStore,
    *,
    id: BatchId,
    status: RowStatus | None = None,
    offset: Annotated[int, Field(ge=0, le=1_000_000)] = 0,
    limit: Annotated[int, Field(ge=1, le=10_000)] = 200,
) -> list[BatchRow]:
    """List a batch's rows, each with its result and its outputs."""
    return store.rows(store.get(id).id, *filter(None, [status]), offset=offset, limit=limit)


@action(BATCHES, needs=Right.CONFIGURE)
def batches_export(runner: BatchRunner, store: BatchStore, *, id: BatchId) -> str:
    """Give a batch's rows as CSV, each with its result and its outputs."""
    from autoclawd.app.features.webapps.csv_text import as_csv

    rows = store.rows(store.get(id).id)
    inputs = list(dict.fromkeys(name for row in rows for name in row.inputs))
    outputs = list(dict.fromkeys(name for row in rows for name in row.outputs))

    def cells(row: BatchRow) -> list[str]:
        given = (row.inputs.get(name, "") for name in inputs)
        return [str(row.number), *given, row.status, row.reason, *(row.outputs.get(name, "") for name in outputs)]

    return as_csv([["batch row", *inputs, "batch result", "batch reason", *outputs], *map(cells, rows)])


def _failure(batch: dict[str, Any]) -> str | None:
    if batch["status"] != BatchStatus.STOPPED:
        return None
    cure = f"To go on: autoclawd batches start {batch['id']}"
    if batch["counts"].get(RowStatus.UNCERTAIN):
        cure += " (an uncertain row may have been submitted: look, then add --repeat ROW or --skip ROW)"
    return f"{batch['reason']} {cure}"


FOLLOW_BATCH = Follow(batches_show, _failure)


def _is_granted(store: BatchStore, webapps: WebAppService, id: str) -> bool:
    batch = store.get(id)
    return batch.kind is Schedulable.ROUTINE and webapps.library.routines.get(batch.target).is_granted


@action(
    BATCHES,
    needs=Right.RUN,
    granted=_is_granted,
    tool="start_batch",
    chat=ChatOffer(ToolGroup.WEB_APPS, "Starting a batch", BATCH_FIELDS),
    follow=FOLLOW_BATCH,
    shows_progress=True,
)
def batches_start(
    runner: BatchRunner,
    origin: Origin,
    *,
    id: BatchId,
    repeat: Annotated[list[int] | None, Field(description="A row to run although it may have been submitted.")] = None,
    skip: Annotated[list[int] | None, Field(description="A row to leave out.")] = None,
) -> Batch:
    """Start a batch, or resume one. No row that was or may have been submitted is run again, unless you name it."""
    if (repeat or skip) and origin is not Origin.OWNER:
        raise Forbidden("Only the owner can say which rows are repeated or skipped.")
    return runner.start(id, origin, repeat or (), skip or ())


@action(
    BATCHES,
    needs=Right.PROPOSE,
    tool="stop_batch",
    chat=ChatOffer(ToolGroup.WEB_APPS, "Stopping a batch", BATCH_FIELDS),
)
def batches_stop(runner: BatchRunner, *, id: BatchId) -> Batch:
    """Stop a batch once the row that is under way has ended."""
    return runner.stop(id)


@action(BATCHES, needs=Right.CONFIGURE)
def batches_remove(runner: BatchRunner, *, id: BatchId) -> None:
    """Remove a batch, and with it the record of which rows it has run."""
    runner.remove(id)


@action(
    ROUTINES,
    needs=Right.PROPOSE,
    tool="replay_for_each_row",
    chat=ChatOffer(ToolGroup.WEB_APPS, "Preparing a batch", BATCH_FIELDS, without="file sheet"),
    follow=FOLLOW_BATCH,
    shows_progress=True,
)
def routines_each(
    runner: BatchRunner,
    origin: Origin,
    *,
    id: RoutineId,
    file: RowsFile = None,
    csv: RowsText = None,
    replay: RowsReplay = None,
    output: RowsOutput = None,
    sheet: SheetName = None,
    columns: Columns = None,
    inputs: SharedInputs = None,
    repeats: Repeats = False,
    start: StartNow = False,
) -> Batch:
    """Make a batch that replays a routine for each row of a table. Nothing is done until it is started."""
    from autoclawd.app.features.webapps.batches.sources import RowRequest

    request = RowRequest(
        file=file, csv=csv, replay=replay, output=output, sheet=sheet, columns=columns or {}, inputs=inputs or {}
    )
    return runner.add(Schedulable.ROUTINE, id, request, origin, repeats=repeats, start=start)
