"""Rules that count a length from a moment: "in two hours", "a week from", "the last ten minutes"."""

from autoclawd.app.domain.times.fields import TimeFields
from autoclawd.app.domain.times.grammar.terms import WEEKDAY, Reader, unclear
from autoclawd.app.domain.times.lengths import LENGTH, UNIT, length_of

_ROUGHLY = "(?:(?:about|around|roughly|like|approximately|exactly|just|another) )?"
LENGTHS: dict[str, Reader] = {
    rf"(?:in|within|after) {_ROUGHLY}({LENGTH})(?: 's| ')?(?: time| from now)?(?! (?:ago|from|before|after)\b)": (
        lambda found: TimeFields(from_now=length_of(found[1]))
    ),
    rf"(?:in|within|over|during) the (?:next|coming) ({LENGTH}|hour|half hour)": lambda found: TimeFields(
        from_now=length_of(found[1])
    ),
    rf"(?:in|within|after) (?:\d+|an? {UNIT}) (?:or|to|-) \d+(?: {UNIT})?": unclear,
    "within the (hour)": lambda found: TimeFields(from_now=length_of(found[1])),
    rf"({LENGTH}) (?:from (?:right )?now|hence|later)": lambda found: TimeFields(from_now=length_of(found[1])),
    rf"({LENGTH}) (?:or so )?(?:ago|back)": lambda found: TimeFields(from_now=-length_of(found[1])),
    rf"({LENGTH}|the (?:day|week)) (from|after|before|prior to|ahead of)": lambda found: TimeFields(
        shift=length_of(found[1]) if found[2] in ("from", "after") else -length_of(found[1])
    ),
    rf"((?:a|\d) (?:week|fortnight))(?: on)?(?= (?:today|tomorrow|{WEEKDAY})\b)": lambda found: TimeFields(
        shift=length_of(found[1])
    ),
    rf"for {_ROUGHLY}(?:the next )?({LENGTH})(?! (?:ago|from|before|after)\b)": lambda found: TimeFields(
        lasting=length_of(found[1])
    ),
    rf"for the next ({UNIT})": lambda found: TimeFields(lasting=length_of(found[1])),
    rf"(?:the )?(?:last|past|previous) ({LENGTH})": lambda found: TimeFields(lately=length_of(found[1])),
    rf"(?:the last|(?:the )?past|last(?= hour| minute)) ({UNIT}(?: and a half)?)(?! of)": lambda found: TimeFields(
        lately=length_of(found[1])
    ),
}
