"""What the policy makes of one tool call."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from autoclawd.app.domain.grants import AccessRequest
from autoclawd.app.domain.runs import RunQuestion
from autoclawd.app.domain.spending import SpendingPurpose


@dataclass(frozen=True)
class CallAllowed:
    """`sends` is where the call may send something. `arguments` replace its own."""

    sends: tuple[tuple[SpendingPurpose, str], ...] = ()
    arguments: Mapping[str, Any] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class CallRefused:
    """The call is not made, and Claude is told the reason and goes on."""

    reason: str


@dataclass(frozen=True)
class CallNeedsOwner:
    """The call asks the owner questions, so the run waits for the answers."""

    questions: tuple[RunQuestion, ...]


# The last two stop the run until the owner answers.
Verdict = CallAllowed | CallRefused | AccessRequest | CallNeedsOwner
