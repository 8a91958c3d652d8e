"""Runs the Claude Code program on one job, with every tool call through the job's policy."""

import queue
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from autoclawd.app.domain.grants import AccessRequest
from autoclawd.app.domain.runs import RunActivity, RunQuestion, StopCause
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.loops import AsyncThread
from autoclawd.app.providers.claude_options import ClaudeJob

# A step to show, or a place to which the run is sending something.
Report = RunActivity | tuple[SpendingPurpose, str]


class ClaudeEnding(Enum):
    """Why Claude Code stopped working on a job."""

    FINISHED = auto()
    ASKED = auto()
    CAPPED = auto()
    STOPPED = auto()
    FAILED = auto()


@dataclass(frozen=True, kw_only=True)
class ClaudeOutcome:
    """`text` is Claude's summary, or the cause of an early end. `cost_usd` is the whole session's, if known.

    `warning` says why work that ended by itself may not be whole.
    """

    ending: ClaudeEnding
    text: str = ""
    session: str | None = None
    cost_usd: float | None = None
    request: AccessRequest | None = None
    questions: tuple[RunQuestion, ...] = ()
    cap: StopCause | None = None
    refusals: int = 0
    warning: str = ""


class ClaudeCode:
    """Runs a job in Claude Code for a caller on an ordinary thread."""

    def __init__(self, host: AsyncThread, environment: Mapping[str, str]) -> None:
        self._host = host
        self._environment = environment

    def work(self, job: ClaudeJob, report: Callable[[Report], None], halt: threading.Event) -> ClaudeOutcome:
        """Block until the job ends. `report` is called on this thread."""
        # Loaded here, because the SDK takes over a second to import and would stall the asyncio thread.
        from autoclawd.app.providers.claude_session import ClaudeSession

        activities: queue.SimpleQueue[Report | None] = queue.SimpleQueue()
        future = self._host.submit(ClaudeSession(job, self._environment, activities.put, halt).run())
        future.add_done_callback(lambda _: activities.put(None))
        try:
            for activity in iter(activities.get, None):
                report(activity)
        except BaseException:
            halt.set()
            future.exception()
            raise
        return future.result()
