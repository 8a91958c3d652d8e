"""All the rules in order, with those for the small words between times."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from autoclawd.app.domain.times.grammar.clocks import CLOCKS, HOURS, TRAILING
from autoclawd.app.domain.times.grammar.dates import DAYS, LOOSE
from autoclawd.app.domain.times.grammar.lengths import LENGTHS
from autoclawd.app.domain.times.grammar.repeats import ADVERBS, REPEATS
from autoclawd.app.domain.times.grammar.terms import (
    NOTHING,
    Reader,
    unclear,
)
from autoclawd.app.domain.times.lengths import LENGTH, UNIT


class RuleRole(Enum):
    """What a part needs around it to be about time."""

    SURE = auto()
    # A number, which is an hour after "at".
    HOUR = auto()
    # "May", "the third", "morning": a time after a preposition, or beside another part.
    LOOSE = auto()
    # "Weekly", "Mondays": a time unless a noun follows.
    ADVERB = auto()
    # A zone, or "sharp": only after another part.
    TRAILING = auto()
    # "At", "on", "around".
    LEAD = auto()
    # "And", "or", "to", a comma.
    JOIN = auto()
    # A word of time that no rule reads. It spoils the phrase that it touches.
    STRAY = auto()


@dataclass(frozen=True)
class GrammarRule:
    """`read` gives None if the words are not this part after all, and raises ValueError if they make no sense."""

    role: RuleRole
    pattern: re.Pattern[str]
    read: Reader


# Times that only the speaker can put on a calendar.
_VAGUE = (
    r"later(?: on)?|soon|shortly|someday|some day|at some point|in a (?:little |short )?(?:bit|while|moment)"
    r"|1 of these day|(?:in the|this|next) (?:spring|summer|autumn|fall|winter)|(?:in )?the new year"
    r"|(?:at|by|before|after) (?:sunrise|sunset|dawn|dusk|dark)|in the (?:early|small) hour(?: of the morning)?"
    r"|every (?:so often|now and (?:then|again))|(?:the )?end of (?:the|this|next) sprint|(?:this|next) sprint"
    rf"|(?:the )?(?:next|following) (?:day|morning)|(?:the )?(?:next|coming|upcoming) (?:{LENGTH})"
)
_LEAD = (
    r"(?:on|at|by) or before|in time for|no later than|(?:just|right) (?:before|after)"
    r"|(?:due )?(?:at|on|by|before|for)|due"
    r"|in|of|from|since|after|during|over|within|until|between|around|about|roughly|approximately|like|say|maybe"
    r"|some ?time|any ?time|once|(?:later|earlier)(?: on)?(?= to[dnm]| this| in| next| at| around| , at)"
    r"|(?:starting|beginning)(?: on| from| in| at)?|ending(?: on)?|the week (?:of|starting|beginning)"
)
_SAME_TIME = r"(?:at )?(?:this|(?:the )?same) time"
_JOIN = r", and|and(?: again| then| also)?|or|,|to|through|-|(?:but )?not|except(?: for)?"
CORRECTION = r"(?:, )?(?:(?:no|sorry|wait|actually|i mean|(?:or )?rather|make (?:that|it))(?: ,)? ?){1,3}(?<! )"
_STRAY = (
    rf"\d+ (?:up)?coming|upcoming|{LENGTH}|(?:the )?{UNIT}"
    r"|every|other|next|following|half|quarter|past|early|late|[ap]m|oclock|ago|twice"
)


@cache
def rules() -> list[GrammarRule]:
    """The longest match wins, and of equals the first."""
    tables: tuple[tuple[RuleRole, dict[str, Reader]], ...] = (
        *((RuleRole.SURE, table) for table in (LENGTHS, DAYS, CLOCKS, REPEATS)),
        (RuleRole.LEAD, {_LEAD: NOTHING, _SAME_TIME: NOTHING}),
        (RuleRole.ADVERB, ADVERBS | {_VAGUE: unclear}),
        (RuleRole.LOOSE, LOOSE),
        (RuleRole.HOUR, HOURS),
        (RuleRole.TRAILING, TRAILING),
        (RuleRole.JOIN, {_JOIN: NOTHING, CORRECTION: NOTHING}),
        (RuleRole.STRAY, {_STRAY: unclear}),
    )
    return [
        GrammarRule(role, re.compile(rf"(?:{pattern})(?![^ ])"), read)
        for role, table in tables
        for pattern, read in table.items()
    ]
