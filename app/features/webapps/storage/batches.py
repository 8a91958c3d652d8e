"""Batches and their rows. Each change of a row is stored before the next thing is done."""

from collections.abc import Iterable
from dataclasses import asdict, replace

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, func, insert, or_, update
from sqlmodel import col, select

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.features.webapps.events import BatchChanged
from autoclawd.app.features.webapps.tables import BatchItemRow, BatchRunRow
from autoclawd.app.features.webapps.values.batches import Batch, BatchRow, BatchStatus, RowStatus
from autoclawd.app.storage.database import Database

FIRST_ROWS = 5
_BATCH = TypeAdapter(Batch)
_ROW = TypeAdapter(BatchRow)


def _id_of(row: BatchRow) -> str:
    return f"{row.batch_id}/{row.number}"


class BatchStore:
    """Keeps batches in the database. A change to one that has been forgotten changes nothing."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.transaction = database.write

    def add(self, batch: Batch, rows: Iterable[BatchRow]) -> None:
        with self._database.write() as session:
            session.add(BatchRunRow(**{name: getattr(batch, name) for name in BatchRunRow.model_fields}))
            session.flush()
            session.exec(insert(BatchItemRow), params=[asdict(row) | {"id": _id_of(row)} for row in rows])
            self._database.announce(BatchChanged(batch.id))

    def get(self, id: str) -> Batch:
        for batch in self._select(1, col(BatchRunRow.id) == id):
            return batch
        raise NotFound(f"There is no batch {id[:80]!r}. `autoclawd batches list` shows their ids.")

    def newest(self, target: str | None, limit: int) -> list[Batch]:
        return self._select(limit, *([col(BatchRunRow.target) == target] if target else []))

    def under_way(self) -> list[Batch]:
        """One that was stopped still has its last row to finish."""
        busy = select(BatchItemRow.batch_id).where(BatchItemRow.status == RowStatus.RUNNING)
        return self._select(-1, or_(col(BatchRunRow.status) == BatchStatus.RUNNING, col(BatchRunRow.id).in_(busy)))

    def put(self, batch: Batch) -> None:
        with self._database.write() as session:
            changes = {"status": batch.status, "reason": batch.reason, "origin": batch.origin}
            session.exec(update(BatchRunRow).where(col(BatchRunRow.id) == batch.id).values(changes))
            self._database.announce(BatchChanged(batch.id))

    def remove(self, id: str) -> None:
        with self._database.write() as session:
            session.exec(delete(BatchRunRow).where(col(BatchRunRow.id) == id))
            self._database.announce(BatchChanged(id))

    def rows(self, id: str, *statuses: RowStatus, offset: int = 0, limit: int = -1) -> list[BatchRow]:
        conditions = [col(BatchItemRow.batch_id) == id, col(BatchItemRow.status).in_(statuses or list(RowStatus))]
        return self._rows(*conditions, offset=offset, limit=limit)

    def rows_run_elsewhere(self, batch: Batch) -> list[BatchRow]:
        """Those of other batches of its routine or workflow that were, or may have been, submitted."""
        others = select(BatchRunRow.id).where(BatchRunRow.target == batch.target, BatchRunRow.id != batch.id)
        statuses = (RowStatus.RUNNING, RowStatus.DONE, RowStatus.UNCERTAIN)
        return self._rows(col(BatchItemRow.batch_id).in_(others), col(BatchItemRow.status).in_(statuses))

    def put_rows(self, *rows: BatchRow) -> None:
        with self._database.write() as session:
            for row in rows:
                changes = {name: getattr(row, name) for name in ("status", "started", "reason", "outputs")}
                session.exec(update(BatchItemRow).where(col(BatchItemRow.id) == _id_of(row)).values(changes))
            for id in {row.batch_id for row in rows}:
                self._database.announce(BatchChanged(id))

    def _rows(self, *conditions: ColumnElement[bool], offset: int = 0, limit: int = -1) -> list[BatchRow]:
        query = select(BatchItemRow).where(*conditions).order_by(col(BatchItemRow.number)).offset(offset).limit(limit)
        with self._database.read() as session:
            return [_ROW.validate_python(row.model_dump()) for row in session.exec(query)]

    def _select(self, limit: int, *conditions: ColumnElement[bool]) -> list[Batch]:
        query = select(BatchRunRow).where(*conditions).order_by(col(BatchRunRow.created_at).desc()).limit(limit)
        with self._database.read() as session:
            return [self._counted(_BATCH.validate_python(row.model_dump())) for row in session.exec(query).all()]

    def _counted(self, batch: Batch) -> Batch:
        query = select(BatchItemRow.status, func.count()).where(BatchItemRow.batch_id == batch.id)
        with self._database.read() as session:
            counts = {RowStatus(status): count for status, count in session.exec(query.group_by(BatchItemRow.status))}
        shown = () if batch.status is BatchStatus.READY else (RowStatus.FAILED, RowStatus.UNCERTAIN)
        first_rows = tuple(self.rows(batch.id, *shown, limit=FIRST_ROWS))
        return replace(batch, created_at=batch.created_at.astimezone(), counts=counts, first_rows=first_rows)
