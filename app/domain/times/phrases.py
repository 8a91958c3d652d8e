"""Finds the time phrases of a text. A phrase is understood whole or not at all."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from autoclawd.app.domain.times.fields import CLOCK_FIELDS, DAY_FIELDS, NotUnderstood, TimeFields
from autoclawd.app.domain.times.grammar import ALL_DAYS, Role, with_half_of
from autoclawd.app.domain.times.lengths import length_of
from autoclawd.app.domain.times.parts import Part, runs_of_parts
from autoclawd.app.domain.times.words import Word, words_of

# A pasted page is not one sentence, and its later times are not when it is due.
LONGEST_TEXT = 4000
LONGEST_EVENT_WORDS = 6
_DEADLINES = ("by", "before", "due", "within", "until", "no later")
_DETERMINERS = ("the", "a", "an", "my", "our", "your", "his", "their", "'s", "black", "cyber")
_BOUNDS = {"until": "until", "to": "until", "through": "until", "-": "until", "ending": "until"} | dict.fromkeys(
    ("starting", "beginning", "from"), "starting"
)
_EVENT = re.compile(
    r"\b(?:(?:when|once|as soon as|next time|before|after) (?:i|we)\b(?! forget)|(?:before|after) (?:the|my|our)\b)"
    r"(?:(?! to \w+ \w)[^,.;!?]){2,60}",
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
    runs = (each for run in runs_of_parts(text, words, is_answer=is_answer) for each in _trimmed(run))
    phrases = [phrase for run in runs if (phrase := _phrase(text, words, run))]
    if not re.search(r"\b(remind|don.t (let me )?forget)", text, re.IGNORECASE):
        return phrases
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
    possible = [each for each in possible if each.lead != "for" or each.follows_remind] or possible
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


def _trimmed(run: list[Part]) -> Iterator[list[Part]]:
    """Without the prepositions and conjunctions that belong to the words around it."""
    times = [place for place, part in enumerate(run) if part.is_a_time]
    if not times:
        return
    first, last = times[0], times[-1]
    while first and run[first - 1].role in (Role.LEAD, Role.STRAY):
        first -= 1
    # "Log in at nine" and "turn it on tomorrow" keep their particles, and "the other day" is no part of what follows.
    while (
        first < times[0] - 1
        and run[first].text in ("in", "on", "over", "for", "of")
        and run[first + 1].role is Role.LEAD
    ):
        if run[first + 1].text in ("about", "around", "like"):
            break
        first += 1
    if (
        first == times[0] - 1
        and run[first].text in ("in", "on", "over")
        and re.match("to|yes|in ", run[first + 1].text)
    ):
        first += 1
    for place in range(last + 1, len(run)):
        if run[place].role is Role.STRAY and all(each.text in ("or", "of", "and a") for each in run[last + 1 : place]):
            last = place
    yield run[first : last + 1]


def _phrase(text: str, words: Sequence[Word], run: list[Part]) -> TimePhrase | None:
    first, last = run[0].first, run[-1].last
    start, end = words[first].start, words[last - 1].end
    if re.search(r"\w[-_/]$|[#$£€]$", text[max(0, start - 2) : start]) or re.match(r"[-_/]\w|\w", text[end : end + 2]):
        return None
    before = words[first - 1].text if first else ""
    after = [word.text for word in words[last : last + 2]]
    lead = run[0].text if run[0].role is Role.LEAD else ""
    try:
        times = _times(run)
    except NotUnderstood:
        times = ()
    is_deadline = any(part.text.startswith(_DEADLINES) for part in run if part is run[0] or part.text == "by")
    is_exact = any(each.clock or each.from_now for each in times)
    hangs_on_an_event = after[:1] in (["after"], ["before"]) and not (is_exact or is_deadline)
    has_an_exception = after[:1] in (["except"], ["unless"], ["excluding"]) or (
        after[:1] in (["until"], ["starting"]) and any(each.every for each in times)
    )
    if hangs_on_an_event or has_an_exception or (run[-1].has("shift") and not run[-1].has("weekdays")):
        times, end = (), _end_of_clause(words, last)
    # "The Monday meeting" and "Friday's release" are things, and "about Friday" is a subject.
    is_a_thing = (before in _DETERMINERS and not lead and not hangs_on_an_event) or after[:1] == ["'s"]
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


def _end_of_clause(words: Sequence[Word], place: int) -> int:
    end = words[place - 1].end
    for word in words[place : place + LONGEST_EVENT_WORDS]:
        if word.text in ("to", "and", "that", "about", *",.;!?"):
            break
        end = word.end
    return end


def _times(run: list[Part]) -> tuple[TimeFields, ...]:
    if any(part.fields is None or part.text == "or" for part in run):
        raise NotUnderstood
    groups: list[list[TimeFields]] = [[]]
    bounds: dict[str, list[TimeFields]] = {"starting": [], "until": [], "except": []}
    current, link = groups[0], ""
    is_a_range, repeats = run[0].text == "between", any(part.has("every") for part in run)
    for part in run:
        assert part.fields is not None
        word = part.text.split()[0]
        if part.is_a_time:
            _check_link(link, part, current)
            is_listed = part.has("weekdays", "clock") and any(
                each.has(*part.fields.given.keys() - {"every"}) for each in current[-1:]
            )
            if is_listed and link in ("", ",") and current is groups[-1] and not part.has("day_part"):
                groups.append(current := [])
            elif part.has("every", "times") and current is not groups[-1]:
                current = current if current is bounds["except"] else groups[-1]
            current.append(part.fields)
            link = ""
            continue
        link = part.text
        if "time" in link.split() and link not in ("some time", "any time"):
            current.append(TimeFields(from_now=length_of("0 minute")))
        elif "not" in link.split() or word == "except":
            current = bounds["except"]
        elif word in _BOUNDS and (current or repeats) and (word != "from" or repeats):
            current = bounds[_BOUNDS[word]]
        elif "and" in link.split() and is_a_range:
            current = bounds["until"]
        elif "and" in link.split() and current is groups[-1]:
            groups.append(current := [])
    shared = TimeFields(**{name: reduce(or_, bounds[name]) for name in ("starting", "until") if bounds[name]})
    times = _completed([reduce(or_, group) for group in groups if group])
    return tuple(_excepting(each | shared, bounds["except"]) for each in times)


def _check_link(link: str, part: Part, earlier: list[TimeFields]) -> None:
    """ "The Monday after Christmas" is not the two of them put together."""
    if earlier and link.endswith(("after", "before")) and not part.has(*CLOCK_FIELDS):
        raise NotUnderstood


def _excepting(fields: TimeFields, exceptions: list[TimeFields]) -> TimeFields:
    """ "Friday, not Thursday" is Friday, and "every day except Sunday" is six days a week."""
    if not (exceptions and fields.every):
        return fields
    if fields.every not in ((1, "day"), (1, "week")):
        raise NotUnderstood
    days = set(fields.weekdays or ALL_DAYS)
    for each in exceptions:
        is_weekend = each.span is not None and each.span.unit == "weekend" and each.span.count is None
        if not is_weekend and (not each.weekdays or each.given.keys() - {"weekdays", "every"}):
            raise NotUnderstood
        days -= set(each.weekdays or (5, 6))
    if not days:
        raise NotUnderstood
    return replace(fields, every=(1, "week"), weekdays=tuple(sorted(days)))


def _completed(times: list[TimeFields]) -> list[TimeFields]:
    """In a list, each takes what it lacks from the others: "Monday and Thursday at nine"."""
    completed: list[TimeFields] = []
    for place, fields in enumerate(times):
        for other in (*reversed(times[:place]), *times[place + 1 :]):
            fields = _completed_from(fields, other)
        later = times[place + 1].clock if place + 1 < len(times) else None
        if fields.clock and later and not times[place + 1].has(*DAY_FIELDS):
            fields = replace(fields, clock=with_half_of(fields.clock, later))
        last = completed[-1] if completed else None
        is_alike = last and replace(last, weekdays=None) == replace(fields, weekdays=None)
        if last and is_alike and last.every and last.weekdays and fields.weekdays and not fields.nth:
            fields = replace(completed.pop(), weekdays=tuple(sorted({*last.weekdays, *fields.weekdays})))
        completed.append(fields)
    if not completed:
        raise NotUnderstood
    return completed


def _completed_from(fields: TimeFields, other: TimeFields) -> TimeFields:
    if fields.from_now and fields.from_now.is_on_the_clock:
        return fields
    names = ["zone", "times", "lasting"]
    if not fields.has("days_ahead", "from_now", "which"):
        names += ["every"]
    if not fields.has(*CLOCK_FIELDS):
        names += CLOCK_FIELDS
    if not fields.has(*DAY_FIELDS, "from_now"):
        names += [*DAY_FIELDS, *(["from_now"] if other.from_now and not other.from_now.is_on_the_clock else [])]
    elif fields.day and other.day:
        names += ["month", "year", "span"]
    elif fields.weekdays and other.weekdays and not fields.has("which", "span", "day"):
        names += ["span", "which"]
    return fields | other.only(*(name for name in names if not fields.has(name)))
