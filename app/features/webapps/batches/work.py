"""What a batch needs of the thing that it runs for each row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.events import Event
from autoclawd.app.features.webapps.values.batches import BatchRow, RowStatus
from autoclawd.app.services import Services


@dataclass(frozen=True, kw_only=True)
class RowJob:
    """A routine or a workflow. Its `optional` inputs need no column, and its `files` are paths."""

    kind: Schedulable
    target: str
    name: str
    inputs: tuple[str, ...]
    optional: frozenset[str] = frozenset()
    files: frozenset[str] = frozenset()
    # Raises if a row's values cannot be used.
    check: Callable[[Mapping[str, str]], object]


@dataclass(frozen=True)
class RowResult:
    """How a row's replay or run stands. One that is running has a `reason` only while it waits for the owner."""

    status: RowStatus
    reason: str = ""
    outputs: dict[str, str] = field(default_factory=dict)
    # Whoever stops a row's replay or run does not want the next to begin.
    was_stopped: bool = False


class RowWorker(Protocol):
    """Starts and follows one kind of job. `news` are the events after which a row may have moved on."""

    kind: Schedulable
    news: tuple[type[Event], ...]

    def job(self, target: str) -> RowJob: ...

    def require_allowed(self, target: str, origin: Origin) -> None:
        """Raises `Forbidden` if only the owner could start it, and any other error if nobody could."""

    def is_busy(self, target: str) -> bool: ...

    def begin(self, target: str, origin: Origin, row: BatchRow, note: Callable[[str], object]) -> None:
        """`note` gets the id of what is started. If it raises a `UserError` before that, nothing was done."""

    def result(self, started: str) -> RowResult:
        """Raises `NotFound` for what has been forgotten."""

    def may_quote(self, started: str) -> bool:
        """Whether an agent may read its reason and its outputs."""


@runtime_checkable
class OffersRowWorker(Protocol):
    """A feature whose things a batch can run."""

    def row_worker(self, services: Services) -> RowWorker: ...
