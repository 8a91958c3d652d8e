"""Batches as a model gets them: without their rows' values, or the words of pages that it may not see."""

from dataclasses import replace

from autoclawd.app.features.webapps.agent_views import WITHHELD, without_typed
from autoclawd.app.features.webapps.batches.runner import BatchRunner
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.features.webapps.storage.batches import BatchStore
from autoclawd.app.features.webapps.values.batches import Batch, BatchRow


def shown_batch(webapps: WebAppService, runner: BatchRunner, store: BatchStore, batch: Batch) -> Batch:
    """Its notes name the columns of the owner's file."""
    rows = tuple(shown_row(webapps, runner, store, row) for row in batch.first_rows)
    typed = [value for row in batch.first_rows for value in row.inputs.values()]
    return replace(batch, notes=(), reason=without_typed(webapps, batch.reason, typed), first_rows=rows)


def shown_row(webapps: WebAppService, runner: BatchRunner, store: BatchStore, row: BatchRow) -> BatchRow:
    blank = replace(row, inputs=dict.fromkeys(row.inputs, ""))
    has_page_text = row.started and (row.reason or row.outputs)
    if has_page_text and not runner.worker(store.get(row.batch_id)).may_quote(row.started or ""):
        return replace(blank, reason=WITHHELD if row.status.is_trouble else "", outputs={})
    return replace(blank, reason=without_typed(webapps, row.reason, row.inputs.values()))
