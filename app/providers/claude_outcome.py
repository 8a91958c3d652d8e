"""What Claude Code reports while it works on a job, and how the job ended."""

from dataclasses import dataclass
from enum import Enum, auto

from autoclawd.app.domain.grants import AccessRequest
from autoclawd.app.domain.runs import RunActivity, RunQuestion, StopCause
from autoclawd.app.domain.spending import SpendingPurpose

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
