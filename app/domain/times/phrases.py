"""Finds the time phrases of a text. A phrase is understood whole or not at all."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from autoclawd.app.domain.times.fields import CLOCK_FIELDS, DAY_FIELDS, NotUnderstood, TimeFields
from autoclawd.app.domain.times.grammar.rules import RuleRole
from autoclawd.app.domain.times.joining import joined
from autoclawd.app.domain.times.lengths import UNIT
from autoclawd.app.domain.times.parts import TimePart, ends_a_phrase, runs_of_parts
from autoclawd.app.domain.times.words import NormalisedWord, words_of

# A pasted page is not one sentence, and its later times are not when it is due.
LONGEST_TEXT = 4000
LONGEST_EVENT_WORDS = 6
_DEADLINES = ("by", "before", "due", "within", "until", "no later", "on or", "at or", "in time")
_DETERMINERS = ("the", "a", "an", "my", "our", "your", "his", "their", "'s", "black", "cyber")
_BY_AN_AMOUNT = re.compile(
    r"\b(?:(?:in|de)cre(?:ase|ment)|reduce|raise|lower|bump|multiply|divide|scale|shift|offset|indent|off)\b[^,.;]*$",
    re.I,
)
# These say that there is no time. Only a reminder has to have one.
_WHENEVER = re.compile(r"later( on)?|soon|shortly|some ?day|at some point|one of these days", re.IGNORECASE)
_EVENT = re.compile(
    r"\b(?:(?:when|once|as soon as|next time|before|after) (?:i|we)\b(?! forget)"
    r"|(?:before|(?<!look )after|during) (?=\w)(?!i forget)"
    r"|at (?=\w+ ?time\b)|on (?=(?:my \w*|\w+(?:['’]s)? ?)day\b)|in (?=(?:\d\d?|five|ten|fifteen|twenty|thirty)\W*$))"
    r"(?:(?! to \w+ \w)[^,.;!?]){1,60}",
    re.IGNORECASE,
)


@dataclass(frozen=True, kw_only=True)
class TimePhrase:
    """Words that say when, with their preposition. `times` has two for "Monday and Thursday", and none if unclear.

    `may_be_due` is false where grammar alone shows that it is no due time, as in "Friday's release" and "last week".
    """

    start: int
    end: int
    text: str
    times: tuple[TimeFields, ...] = ()
    lead: str = ""
    may_be_due: bool = True
    is_deadline: bool = False
    is_for_a_reminder: bool = False
    follows_remind: bool = False

    @property
    def is_understood(self) -> bool:
        return bool(self.times)

    def has(self, *names: str) -> bool:
        return any(each.has(*names) for each in self.times)


def find_times(text: str, *, is_answer: bool = False) -> list[TimePhrase]:
    """In an answer to "when?", or a correction such as "make it four", a bare number or month is a time too."""
    text = text[:LONGEST_TEXT]
    words = words_of(text)
    runs = (_trimmed(each) for run in runs_of_parts(text, words, is_answer=is_answer) for each in _split(run))
    phrases = [phrase for run in runs if run and (phrase := _phrase(text, words, run))]
    # One that hangs on an event takes in the words of that event.
    phrases = [each for place, each in enumerate(phrases) if all(one.end < each.end for one in phrases[:place])]
    if not re.search(r"\b(remind(er)?|don.t (let me )?forget)\b", text, re.IGNORECASE):
        return [replace(each, may_be_due=False) if _WHENEVER.fullmatch(each.text) else each for each in phrases]
    if any(each.may_be_due and each.is_understood for each in phrases):
        phrases = [each for each in phrases if not _WHENEVER.fullmatch(each.text)]
    if not any(each.may_be_due for each in phrases) and (event := _EVENT.search(text)):
        others = [each for each in phrases if each.end <= event.start() or event.end() <= each.start]
        phrases = [*others, TimePhrase(start=event.start(), end=event.end(), text=event[0])]
    return sorted(
        (replace(each, is_deadline=False, is_for_a_reminder=True) for each in phrases), key=lambda each: each.start
    )


def whole_phrase(text: str) -> TimePhrase | None:
    """A typed time, if all of it is one phrase and was understood."""
    match find_times(text, is_answer=True):
        case [phrase] if phrase.is_understood and not without_times(text, [phrase]).strip(" .,!?"):
            return phrase
    return None


def likely_due(phrases: Sequence[TimePhrase]) -> list[TimePhrase]:
    """Those of one sentence that say when it is due, as far as grammar can tell."""
    possible = [each for each in phrases if each.may_be_due]
    # "Tomorrow, book a table for Friday"
    possible = [each for each in possible if each.lead != "for" or each.follows_remind or each.has("every")] or possible
    if not (asked := next((each for each in possible if each.follows_remind), None)):
        return possible
    later = [each for each in possible if each.start > asked.start]
    chosen = [each for each in possible if each not in later]
    if asked.has("clock", "from_now"):
        # In "remind me at three to book the room on Friday", only the speaker knows which day is meant.
        has_day = any(each.has(*DAY_FIELDS, "from_now", "every") for each in chosen)
        return chosen if has_day else chosen + [replace(each, times=()) for each in later if each.has(*DAY_FIELDS)]
    if not asked.has(*DAY_FIELDS, "every"):
        return possible
    return chosen + [each for each in later if each.has(*CLOCK_FIELDS) and not each.has(*DAY_FIELDS)]


def without_times(text: str, phrases: Iterable[TimePhrase]) -> str:
    for phrase in sorted(phrases, key=lambda each: -each.start):
        before, after = text[: phrase.start].rstrip(), text[phrase.end :].lstrip()
        is_set_off = after[:1] in ",.!?"
        text = before.rstrip(",") + after if is_set_off else f"{before} {after}"
    return text.strip().lstrip(", ")


def stops_within_times(text: str) -> set[int]:
    """The places of the full stops that end no sentence, as in "2 p.m. Pacific" and "Feb. 20"."""
    if not re.search(r"(?i)([ap]\.m|\b[a-z]{3,4})\. \w", text):
        return set()
    stops = set()
    for phrase in find_times(text):
        # In "at 3 p.m. Tomorrow we ship", a new sentence has begun.
        is_closed = re.match(r"\.?\s*($|[.,!?]|(to|and|about|that)\b)", text[phrase.end :])
        for stop in re.finditer(r"\.(?= )", phrase.text):
            if is_closed or not phrase.text[: stop.start()].lower().endswith(".m"):
                stops.add(phrase.start + stop.start())
    return stops


def _split(run: list[TimePart]) -> list[list[TimePart]]:
    """In "walk for twenty minutes at six", the length is part of the thing to do."""
    if any(part.has("every") for part in run):
        return [run]
    return [list(parts) for _, parts in groupby(run, lambda part: part.has("lasting"))]


def _trimmed(run: list[TimePart]) -> list[TimePart]:
    """Without the prepositions and conjunctions that belong to the words around it."""
    times = [place for place, part in enumerate(run) if part.is_a_time]
    if not times:
        return []
    first, last = times[0], times[-1]
    while first and _belongs_before(run[first - 1], run[first]):
        first -= 1
    for place in range(last + 1, len(run)):
        if run[place].role is RuleRole.STRAY and all(each.text in ("or", "of") for each in run[last + 1 : place]):
            last = place
    return run[first : last + 1]


def _belongs_before(part: TimePart, following: TimePart) -> bool:
    if part.role is RuleRole.STRAY:
        # "Study two hours tomorrow"
        return not re.search(rf"\b{UNIT}$", part.text) or following.text in ("of", "after", "before")
    # "Log in at nine" and "turn it on tomorrow" keep their particles.
    is_a_particle = part.text in ("in", "on", "over") and re.match(r"(at|on|in|by|before|to\w+)\b", following.text)
    return part.role is RuleRole.LEAD and not is_a_particle


def _phrase(text: str, words: Sequence[NormalisedWord], run: list[TimePart]) -> TimePhrase | None:
    first, last = run[0].first, run[-1].last
    start, end = words[first].start, words[last - 1].end
    if re.search(r"\w[-_/]$|[#$£€]$", text[max(0, start - 2) : start]) or re.match(r"[-_/]\w|\w", text[end : end + 2]):
        return None
    if (
        [part.role for part in run[1:]] == [RuleRole.HOUR]
        and run[0].text == "by"
        and _BY_AN_AMOUNT.search(text[:start])
    ):
        return None
    before = words[first - 1].text if first else ""
    after = [word.text for word in words[last : last + 2]]
    lead = run[0].text if run[0].role is RuleRole.LEAD else ""
    try:
        times = joined(run)
    except NotUnderstood:
        times = ()
    is_deadline = any(part.text.startswith(_DEADLINES) for part in run if part is run[0] or part.text == "by")
    is_exact = any(each.clock or each.from_now for each in times)
    hangs_on_an_event = after[:1] in (["after"], ["before"]) and not (is_exact or is_deadline)
    has_an_exception = after[:1] in (["except"], ["unless"], ["excluding"]) or (
        after[:1] in (["until"], ["starting"]) and any(each.every for each in times)
    )
    if hangs_on_an_event or has_an_exception or (run[-1].has("shift") and not run[-1].has("weekdays")):
        times = ()
        end = _end_of_clause(words, last)
    # "The Monday meeting" and "Friday's release" are things, and "about Friday" is a subject.
    is_a_thing = (before in _DETERMINERS and not lead and not ends_a_phrase("".join(after[:1]))) or after[:1] == ["'s"]
    has_clock = any(each.has("clock", "every", "from_now", "shift") for each in times)
    is_a_subject = lead in ("about", "of", "since", "from", "like") and bool(times) and not has_clock
    return TimePhrase(
        start=start,
        end=end,
        text=text[start:end],
        times=times,
        lead=lead,
        may_be_due=not (is_a_thing or is_a_subject or before == "not" or any(map(_is_no_due_time, times))),
        is_deadline=is_deadline,
        follows_remind=bool(re.search(r"\bremind(er| me| us)\W*$", text[max(0, start - 20) : start], re.IGNORECASE)),
    )


def _is_no_due_time(fields: TimeFields) -> bool:
    counts = (fields.days_ahead, fields.which, fields.span and fields.span.count)
    is_past = any(count and count < 0 for count in counts) or (fields.from_now and fields.from_now.span.days < 0)
    return bool(is_past or fields.lately or fields.given.keys() == {"lasting"})


def _end_of_clause(words: Sequence[NormalisedWord], place: int) -> int:
    end = words[place - 1].end
    for word in words[place : place + LONGEST_EVENT_WORDS]:
        if word.text in ("to", "and", "that", "about", *",.;!?"):
            break
        end = word.end
    return end
