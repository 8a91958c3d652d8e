"""Wordings with which people hand out work in a meeting, as inputs to the trained route for action items.

They decide nothing, and that route starts no run. The model alone has too few action items to learn from: with a
recording site left out, it found 23% of them, and these wordings 40%.
"""

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class MeetingCue(IntEnum):
    YOU_WILL = 0
    I_WILL = 1
    SOMEONE_WILL = 2
    ASKING = 3
    WORK = 4
    PAPERWORK = 5
    NEXT_TIME = 6
    DUTIES = 7
    AGENDA = 8
    PAST = 9
    DENIAL = 10
    DESCRIPTION = 11
    QUESTION = 12
    LISTING = 13
    CHAIRING = 14


PLEDGES = [MeetingCue.YOU_WILL, MeetingCue.I_WILL, MeetingCue.SOMEONE_WILL, MeetingCue.ASKING]
DEEDS = [MeetingCue.WORK, MeetingCue.PAPERWORK]

# "You'll see" and "I'll show you" are in the future tense, but leave nobody with work.
_NO_WORK = (
    r"(?! (?:\w+ly |just |now |all |also )?(?:not|never|see|say|have (?:a|an|the|some|no)|need|want|like|know"
    r"|get (?:a|an|the|some|to)|find that|be (?!\w+ing|responsible|in charge)|go (?:through|over|on|back)|start with"
    r"|talk|discuss|show|present|tell|come|move|use|press|notice|lose)\b) \w"
)
_WILL = r"(?:'ll| will| shall|(?:'m|'re|'s| am| are| is)?(?: (?!not |never )\w+)? going to|(?: will)? ha(?:ve|s) to)"
_NO_NAME = r"(?!(?:i|you|two|guys|we|it|that|they|this|there|which|what|people|who|is|are|not|and|just|be)\b)"
_WORDINGS = {
    MeetingCue.YOU_WILL: r"you(?: two| guys| both| all| each)?" + _WILL + _NO_WORK + r"\w*",
    MeetingCue.I_WILL: "i" + _WILL + _NO_WORK + r"\w*",
    MeetingCue.SOMEONE_WILL: "(?<!')"
    + _NO_NAME
    + r"[a-z]+(?: will|(?:'s| is| are) going to| has to)"
    + _NO_WORK
    + r"\w*",
    MeetingCue.ASKING: r"(?:like|want|need|ask|expect) (?:you|everyone|everybody)(?: \w+){0,2} to|i(?:'ll| will) ask"
    r"|(?:can|could|would|will) you (?!see|hear|say|think|like|want|mean|have|be )\w+"
    r"|if (?:you|everyone|everybody)(?: guys)? could|maybe you (?:can|could)",
    MeetingCue.WORK: r"work(?:ing)? (?:on|out|together|with)|look(?:ing)? (?:into|at|for|up)|(?:take|have) a look"
    r"|think(?:ing)? about|(?:find|figure|sort)(?:ing)? out|com(?:e|ing) up with|focus\w* on|check|prepar\w+"
    r"|investigat\w+|research|evaluat\w+|tak(?:e|ing) care|responsible|in charge|finish|complete|fill (?:in|out)",
    MeetingCue.PAPERWORK: r"e ?mail\w*|send|sent|write|minutes of|the minutes|report|summary|folder|documents?|notes",
    MeetingCue.NEXT_TIME: r"next (?:meeting|time|week|step|phase|stage)s?|mean ?time|meanwhile|between now"
    r"|until then|by then"
    r"|(?:after|before) (?:this|the meeting|lunch)|tomorrow|(?:by|on|before) \w+day|in (?:\w+ minutes|half an hour)",
    MeetingCue.DUTIES: r"tasks?|assignments?|actions?|homework|instructions|your job|things to do|individual\w*",
    MeetingCue.AGENDA: r"agenda|this meeting|today|first of all|welcome|presentations?|last meeting|previous",
    MeetingCue.PAST: r"was|were|did|had|said|found|thought|been|already",
    MeetingCue.DENIAL: r"\w+n't|not|no|never",
    MeetingCue.DESCRIPTION: r"it's|it is|that's|there's|they|because|would be|could be|should be",
    MeetingCue.QUESTION: r"^(?:\w+ )?(?:what|how|why|which|is|are|do|does)",
    MeetingCue.LISTING: r"^and",
    MeetingCue.CHAIRING: r"our agenda|agenda (?:is|today|for today)|(?:for|in|during) this meeting|after the opening"
    r"|(?:start|open|begin)\w* (?:the|our|this) meeting|(?:take|taking|through|over) (?:the )?(?:minutes|notes)",
}
_PATTERNS = [re.compile(rf"\b(?:{_WORDINGS[cue]})\b") for cue in MeetingCue]


def cues(lines: Sequence[str]) -> NDArray[np.float32]:
    """A row for each spoken line, with a 1 for each cue that it holds."""
    return np.array(
        [[bool(pattern.search(line.replace("gonna", "going to"))) for pattern in _PATTERNS] for line in lines],
        np.float32,
    )
