"""Running a workflow for each row of a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, ToolGroup
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.features.webapps.actions.batches import (
    BATCH_FIELDS,
    FOLLOW_BATCH,
    Columns,
    Repeats,
    RowsFile,
    RowsOutput,
    RowsReplay,
    RowsText,
    SharedInputs,
    SheetName,
    StartNow,
)
from autoclawd.app.features.webapps.values.batches import Batch
from autoclawd.app.features.workflows.actions.workflows import WORKFLOWS

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.batches.runner import BatchRunner


@action(
    WORKFLOWS,
    needs=Right.PROPOSE,
    tool="run_workflow_for_each_row",
    chat=ChatOffer(ToolGroup.AUTOMATIONS, "Preparing a batch", BATCH_FIELDS, without="file sheet"),
    follow=FOLLOW_BATCH,
    shows_progress=True,
)
def workflows_each(
    runner: BatchRunner,
    origin: Origin,
    *,
    slug: str,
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
    """Make a batch that runs a workflow for each row of a table. Nothing is done until it is started."""
    from autoclawd.app.features.webapps.batches.sources import RowRequest

    request = RowRequest(
        file=file, csv=csv, replay=replay, output=output, sheet=sheet, columns=columns or {}, inputs=inputs or {}
    )
    return runner.add(Schedulable.WORKFLOW, slug, request, origin, repeats=repeats, start=start)
