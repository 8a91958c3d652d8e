"""What becomes of a task when Claude Code stops."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.runs import StopCause
from autoclawd.app.domain.text import plain
from autoclawd.app.providers.claude_outcome import ClaudeEnding, ClaudeOutcome
from autoclawd.app.tasks.left_out import reason_for_no_diff

REASON_CHARACTERS = 500
# How the run of a skill is told to say that it could not do it. A workflow must not go on from there.
_GIVING_UP = re.compile(r"[\s*#]*FAILED\**:[\s*]*")
_CAPS = {
    StopCause.MONEY: "It stopped at the spending cap (see Budget in Settings).",
    StopCause.TURNS: "It stopped at the limit of turns (see Runs in Settings).",
    StopCause.TIME: "It stopped at the time limit (see Runs in Settings).",
}
_UNFINISHED = "The work may be unfinished; you can continue it."
_NOTHING_YET = "It has changed nothing yet; you can continue it."
_REFUSED = "Some of its steps were refused; its activity shows which."


@dataclass(frozen=True)
class Conclusion:
    """The status that a task takes when its run ends, and why."""

    status: TaskStatus
    reason: str = ""
    needs: WaitReason | None = None

    @property
    def is_finished(self) -> bool:
        return self.status in (TaskStatus.REVIEW, TaskStatus.APPLIED, TaskStatus.DONE)


def conclude(
    outcome: ClaudeOutcome,
    sandbox_problem: str | None,
    *,
    has_changes: bool,
    is_reply: bool,
    is_standalone: bool,
    ignored: Iterable[str] = (),
) -> Conclusion:
    """`ignored` are the run's new files that are not in its diff."""
    ready = TaskStatus.DONE if is_standalone else TaskStatus.REVIEW
    match outcome:
        case ClaudeOutcome(request=AccessRequest() as request):
            return Conclusion(TaskStatus.WAITING, _asking(request, sandbox_problem), WaitReason.PERMISSION)
        case ClaudeOutcome(questions=[_, *_] as questions):
            return Conclusion(TaskStatus.WAITING, " ".join(each.text for each in questions), WaitReason.ANSWER)
        case ClaudeOutcome(ending=ClaudeEnding.FAILED | ClaudeEnding.STOPPED) if has_changes and is_reply:
            cause = outcome.text or "AutoClawd ended during the run."
            return Conclusion(ready, f"The change you asked for may be unfinished. {cause}")
        case ClaudeOutcome(ending=ClaudeEnding.FAILED) if has_changes:
            go_on = " You can continue it." if outcome.cap else ""
            return Conclusion(ready, f"The work is unfinished. {outcome.text}{go_on}")
        case ClaudeOutcome(ending=ClaudeEnding.FAILED):
            return Conclusion(TaskStatus.FAILED, outcome.text)
        case ClaudeOutcome(ending=ClaudeEnding.STOPPED):
            cure = "Continue it, or retry." if outcome.cap else "Retry it."
            return Conclusion(TaskStatus.INTERRUPTED, f"AutoClawd ended during the run. {cure}")
        case ClaudeOutcome(cap=StopCause() as cap) if has_changes:
            return Conclusion(ready, _said(_CAPS[cap], outcome.text, _UNFINISHED))
        case ClaudeOutcome(cap=StopCause() as cap):
            return Conclusion(TaskStatus.FAILED, _said(_CAPS[cap], outcome.text, _NOTHING_YET))
        case ClaudeOutcome(text=text) if gave_up := _GIVING_UP.match(text):
            return Conclusion(
                TaskStatus.FAILED, plain(text[gave_up.end() :])[:REASON_CHARACTERS] or "It gave up. Retry."
            )
    refused = _said(outcome.warning, _REFUSED if outcome.refusals else "")
    if has_changes or (is_standalone and outcome.text):
        return Conclusion(ready, refused)
    if refused or is_standalone:
        return Conclusion(
            TaskStatus.FAILED, f"It changed nothing. {refused}" if refused else "It gave no result. Retry."
        )
    return Conclusion(TaskStatus.DONE, reason_for_no_diff(ignored))


def _said(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _asking(request: AccessRequest, sandbox_problem: str | None) -> str:
    match request.access:
        case Access.SHELL:
            return f"It wants to {request.phrase}\n{sandbox_problem}"
        case Access.READ | Access.WRITE:
            asking = f"It wants to {request.access} outside its copy: {request.target}"
        case _:
            asking = f"It wants to {request.phrase}."
    return f"{asking}\n“{request.why}”" if request.why else asking
