"""A batch runs a routine or a workflow once for each row of a table."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.schedules import Schedulable


class BatchStatus(StrEnum):
    """A batch is `READY` until it is confirmed, and `DONE` only when each row is done or skipped."""

    READY = "ready"
    RUNNING = "running"
    STOPPED = "stopped"
    DONE = "done"


class RowStatus(StrEnum):
    """A `FAILED` row is known not to have been submitted. An `UNCERTAIN` one may have been."""

    PENDING = "pending"
    RUNNING = "running"
    DONE = "done"
    SKIPPED = "skipped"
    FAILED = "failed"
    UNCERTAIN = "uncertain"

    @property
    def is_trouble(self) -> bool:
        return self in (RowStatus.FAILED, RowStatus.UNCERTAIN)


@dataclass(frozen=True, kw_only=True)
class BatchRow:
    """`number` is its line in the file, or its place in an output. `started` is the id of its replay or run.

    `outputs` are those of what was started, each in a few words.
    """

    batch_id: str
    number: int
    inputs: dict[str, str]
    status: RowStatus = RowStatus.PENDING
    started: str | None = None
    reason: str = ""
    outputs: dict[str, str] = field(default_factory=dict)

    @property
    def key(self) -> tuple[tuple[str, str], ...]:
        """It is the same for rows that would do the same."""
        return tuple(sorted(self.inputs.items()))


@dataclass(frozen=True, kw_only=True)
class Batch:
    """`target` is a routine's id or a workflow's slug. `source` says where its rows came from, as they were then.

    `notes` say what was left out. With `repeats`, rows that another batch has run are run again. `first_rows` are a
    sample to confirm it by, or once it has begun, the first rows that need the owner.
    """

    id: str
    kind: Schedulable
    target: str
    name: str
    origin: Origin
    source: str
    created_at: datetime
    status: BatchStatus = BatchStatus.READY
    reason: str = ""
    notes: tuple[str, ...] = ()
    repeats: bool = False
    counts: dict[RowStatus, int] = field(default_factory=dict)
    first_rows: tuple[BatchRow, ...] = ()

    def count(self, *statuses: RowStatus) -> int:
        return sum(self.counts.get(status, 0) for status in statuses or RowStatus)

    @property
    def summary(self) -> str:
        """As in: 200 rows: 197 done, 2 failed, 1 uncertain."""
        parts = ", ".join(f"{count:,} {status}" for status in RowStatus if (count := self.count(status)))
        return f"{self.count():,} row{'s' * (self.count() != 1)}: {parts}"
