"""Takes batches from row to row. A row is stored as running before it begins, so a crash repeats none."""

import logging
import threading
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from autoclawd.app.domain.errors import Forbidden, NotFound, Stopped, UserError, explain
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.events import Bus, Forgotten, Publish, WorkProgressed
from autoclawd.app.feature import Features
from autoclawd.app.features.webapps.batches.duplicates import already_run
from autoclawd.app.features.webapps.batches.sources import RowRequest, read_rows
from autoclawd.app.features.webapps.batches.work import OffersRowWorker, RowResult, RowWorker
from autoclawd.app.features.webapps.events import BatchChanged, BatchEnded
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.features.webapps.storage.batches import BatchStore
from autoclawd.app.features.webapps.values.batches import Batch, BatchRow, BatchStatus, RowStatus
from autoclawd.app.loops import turns
from autoclawd.app.services import Process, Services

log = logging.getLogger(__name__)

# So many rows in trouble, one after another, point to a fault that all the others would meet too.
MOST_FAILURES = 3
_LOST = "Nothing says how it went: AutoClawd ended as it began, or it has been forgotten."


class BatchRunner:
    """The app's `loop` moves every batch on. A command has none, and sees only its own batch through."""

    def __init__(
        self,
        store: BatchStore,
        webapps: WebAppService,
        features: Features,
        services: Services,
        bus: Bus,
        process: Process,
        stop: threading.Event,
    ) -> None:
        self._store = store
        self._webapps = webapps
        self._bus = bus
        self._process = process
        self._stop = stop
        workers = [each.row_worker(services) for each in features if isinstance(each, OffersRowWorker)]
        self._workers = {each.kind: each for each in workers}
        self._news = (BatchChanged, Forgotten, *(event for each in workers for event in each.news))
        self._failures = Counter[str]()
        # Held while a row begins, when nothing says yet how it stands.
        self._turn = threading.Lock()
        for batch in store.under_way():
            # It does not go on by itself: hours may have passed, and the owner may have done the rest by hand.
            self._settle(batch)
            self._end(batch, "AutoClawd ended while it ran.")

    def worker(self, batch: Batch) -> RowWorker:
        return self._workers[batch.kind]

    def add(
        self, kind: Schedulable, target: str, request: RowRequest, origin: Origin, *, repeats: bool, start: bool
    ) -> Batch:
        job = self._workers[kind].job(target)
        if start:
            self._workers[kind].require_allowed(job.target, origin)
        source, records = read_rows(self._webapps, job, request, origin)
        batch = Batch(
            id=new_id(),
            kind=kind,
            target=job.target,
            name=job.name,
            origin=origin,
            source=source,
            created_at=now(),
            notes=records.notes,
            repeats=repeats,
        )
        rows = [BatchRow(batch_id=batch.id, number=number, inputs=values) for number, values in records.values.items()]
        with self._store.transaction():
            self._store.add(batch, rows)
            self._leave_out_duplicates(batch)
        return self.start(batch.id, origin) if start else self._store.get(batch.id)

    def start(self, id: str, origin: Origin, repeat: Collection[int] = (), skip: Collection[int] = ()) -> Batch:
        """Runs the rows that are pending or failed, and of the uncertain ones only those to `repeat`."""
        batch = self._store.get(id)
        self.worker(batch).require_allowed(batch.target, origin)
        if batch.origin is Origin.OWNER and origin is not Origin.OWNER:
            raise Forbidden("Only the owner can start a batch that is theirs.")
        with self._turn:
            for each in self._store.under_way():
                self._settle(each)
        with self._store.transaction():
            if other := next((each for each in self._store.under_way() if self._is_in_the_way(each, batch)), None):
                raise UserError(f"The batch {other.id} of {batch.name} is under way. Let it end, or stop it.")
            self._leave_out_duplicates(batch)
            self._look_again(batch)
            self._store.put_rows(*_chosen(self._store.rows(id), repeat, skip))
            self._store.put(replace(batch, status=BatchStatus.RUNNING, reason="", origin=origin))
            self._failures.pop(id, None)
        return self._store.get(id) if self._process.is_app else self._follow(id)

    def stop(self, id: str) -> Batch:
        with self._store.transaction():
            if (batch := self._store.get(id)).status is BatchStatus.RUNNING:
                self._store.put(replace(batch, status=BatchStatus.STOPPED, reason="It was stopped."))
        return self._store.get(id)

    def remove(self, id: str) -> None:
        with self._store.transaction():
            batch = self._store.get(id)
            if batch.status is BatchStatus.RUNNING or batch.count(RowStatus.RUNNING):
                raise UserError("That batch is under way. Stop it, and let its last row end.")
            self._store.remove(id)

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.alarm(*self._news) as alarm:
            for _ in turns(alarm, stop):
                for batch in self._store.under_way():
                    self._advance(batch)

    def _follow(self, id: str) -> Batch:
        with self._bus.alarm(*self._news) as alarm:
            for _ in turns(alarm, self._stop):
                self._advance(self._store.get(id))
                running = self._store.rows(id, RowStatus.RUNNING)
                if waiting := next((row for row in running if row.reason), None):
                    self._end(self._store.get(id), f"Row {waiting.number} waits for you.")
                if (batch := self._store.get(id)).status is not BatchStatus.RUNNING and (waiting or not running):
                    return batch
        raise Stopped

    def _advance(self, batch: Batch) -> None:
        """One row at most. Each change is announced, which brings the next."""
        try:
            with self._turn:
                if self._settle(batch) and batch.status is BatchStatus.RUNNING:
                    self._begin_next(batch)
        except Stopped:
            raise
        except Exception as error:
            # One batch that cannot go on must not hold up the others.
            log.warning("Batch %s could not go on", batch.id, exc_info=not isinstance(error, UserError))
            self._end(batch, explain(error))

    def _settle(self, batch: Batch) -> bool:
        """Stores the result of its running row. False if that has none yet."""
        for row in self._store.rows(batch.id, RowStatus.RUNNING):
            result = self._result(batch, row) or RowResult(RowStatus.UNCERTAIN, _LOST)
            if (ended := _with_result(row, result)) != row:
                self._store.put_rows(ended)
            if ended.status is RowStatus.RUNNING:
                return False
            self._failures[batch.id] = self._failures[batch.id] + 1 if ended.status.is_trouble else 0
            if result.was_stopped:
                self._end(batch, f"It was stopped during row {row.number}.")
        return True

    def _look_again(self, batch: Batch) -> None:
        """The owner may have seen a row through by hand since. One that may have been submitted stays so."""
        for row in self._store.rows(batch.id, RowStatus.FAILED, RowStatus.UNCERTAIN):
            if (result := self._result(batch, row)) and result.status is not RowStatus.FAILED:
                self._store.put_rows(_with_result(row, result))

    def _result(self, batch: Batch, row: BatchRow) -> RowResult | None:
        try:
            return self.worker(batch).result(row.started) if row.started else None
        except NotFound:
            return None

    def _begin_next(self, batch: Batch) -> None:
        if not (waiting := self._store.rows(batch.id, RowStatus.PENDING, limit=1)):
            return self._end(batch, "Some rows need you.")
        if self._failures[batch.id] >= MOST_FAILURES:
            return self._end(batch, f"{MOST_FAILURES} rows went wrong, one after another.")
        if self.worker(batch).is_busy(batch.target):
            return
        row = waiting[0]
        running = replace(row, status=RowStatus.RUNNING, started=None, reason="", outputs={})
        with self._store.transaction():
            if self._store.get(batch.id).status is not BatchStatus.RUNNING:
                return
            self._store.put_rows(running)
        self._bus.publish(WorkProgressed(batch.name, 1 - batch.count(RowStatus.PENDING) / batch.count()))
        self._begin(batch, row, running)

    def _begin(self, batch: Batch, row: BatchRow, running: BatchRow) -> None:
        started: list[str] = []

        def note(id: str) -> None:
            started.append(id)
            self._store.put_rows(replace(running, started=id))

        try:
            self.worker(batch).begin(batch.target, batch.origin, row, note)
        except Exception as error:
            if not started:
                was_refused = isinstance(error, UserError) and not isinstance(error, Stopped)
                status = RowStatus.FAILED if was_refused else RowStatus.UNCERTAIN
                self._store.put_rows(replace(row, status=status, reason=explain(error)))
            raise

    def _end(self, batch: Batch, reason: str) -> None:
        """`reason` counts only if rows are left."""
        with self._store.transaction():
            found = [each for each in self._store.under_way() if each.id == batch.id]
            if not found or found[0].status is not BatchStatus.RUNNING:
                return
            is_done = found[0].count() == found[0].count(RowStatus.DONE, RowStatus.SKIPPED)
            status = BatchStatus.DONE if is_done else BatchStatus.STOPPED
            ended = replace(found[0], status=status, reason="" if is_done else reason)
            self._store.put(ended)
        self._bus.publish(WorkProgressed(batch.name, 1))
        self._bus.publish(BatchEnded(ended))

    def _leave_out_duplicates(self, batch: Batch) -> None:
        if not batch.repeats:
            self._store.put_rows(*already_run(self._store.rows(batch.id), self._store.rows_run_elsewhere(batch)))

    def _is_in_the_way(self, other: Batch, batch: Batch) -> bool:
        return other.target == batch.target and (other.status is BatchStatus.RUNNING or other.id != batch.id)


def _with_result(row: BatchRow, result: RowResult) -> BatchRow:
    return replace(row, status=result.status, reason=result.reason, outputs=result.outputs)


def _chosen(rows: list[BatchRow], repeat: Collection[int], skip: Collection[int]) -> list[BatchRow]:
    """The rows whose status changes as a batch starts."""
    open_rows = {row.number: row for row in rows if row.status not in (RowStatus.DONE, RowStatus.RUNNING)}
    if wrong := sorted({*repeat, *skip} - open_rows.keys() | set(repeat) & set(skip)):
        raise UserError(f"Row {wrong[0]} is done, under way, named twice or not in the batch. Leave it out.")
    again = {*repeat, *(number for number, row in open_rows.items() if row.status is RowStatus.FAILED)} - set(skip)
    return [
        *(replace(open_rows[number], status=RowStatus.PENDING, reason="") for number in again),
        *(replace(open_rows[number], status=RowStatus.SKIPPED, reason="You skipped it.") for number in skip),
    ]
