"""Answers "write my stand-up" when that is said or typed to AutoClawd."""

import re
from dataclasses import dataclass

from autoclawd.app.domain.answers import CITATION, DirectAnswer
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.meetings.stand_up import StandUpWriter, last_working_day
from autoclawd.app.memory.topics import meaningful
from autoclawd.app.services import Lazy

_STAND_UP = re.compile(r"\bstand[\s-]?ups?\b", re.IGNORECASE)
# The report is asked for by its name. With any other subject, the sentence is a task or a question about the meeting.
_ABOUT_THE_REPORT = frozenset(
    "write writing draft prepare prep generate create compose show read tell help together ready summarise summarize "
    "daily morning quick short update updates report note notes summary message text dot".split()
)
_ABOUT_THE_MEETING = re.compile(
    r"\b(?:when|where|who|was|were|did|said|don't|not|tomorrow|yesterday)\b"
    r"|\b(?:before|after|during|to|from|is) (?:the |our )?stand|\bwe\b|^\W*stand[\s-]?up (?:is|at)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class StandUpRequest:
    """The stand-up as a spoken report."""

    writer: Lazy[StandUpWriter]

    def is_asked_for(self, text: str) -> bool:
        rest, mentions = _STAND_UP.subn(" ", text.replace("’", "'"))
        return bool(mentions) and _ABOUT_THE_REPORT.issuperset(meaningful(rest)) and not _ABOUT_THE_MEETING.search(text)

    def answer(self) -> DirectAnswer:
        stand_up, drawn_on = self.writer().write(last_working_day(now()), now())
        # Brackets in what was said must not pass for a citation.
        return DirectAnswer(CITATION.sub(r"(\1)", stand_up.text), tuple({hit.id: hit for hit in drawn_on}.values()))
