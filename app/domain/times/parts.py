"""Finds the parts of time phrases in a text, and leaves out those that their neighbours show to be something else."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from autoclawd.app.domain.times.fields import DAY_FIELDS, Clock, TimeFields
from autoclawd.app.domain.times.grammar import Role, rules
from autoclawd.app.domain.times.words import Word

# A time may be followed by one of these. After a number, any other word is probably what it counts.
_FUNCTION_WORDS = frozenset(
    "to and or but so then on at in for with about if when because as that please instead thanks okay ok too i i'll "
    "i'm we we'll you it before after from until the a my remind not is was would will works actually rather".split()
)
_CLOCK_LEADS = re.compile(r"\b(at|by|before|after|around|about|until|than|since|due|from)$")
_DAY_LEADS = re.compile(
    r"\b(on|by|before|after|until|than|since|due|from|for|in|during|over|at|starting|between|around)$"
)
# As they were written. These are ordinary words or names more often than they are times.
_ALSO_WORDS = {"sat", "sun", "wed", "mon", "mond", "satu", "sund", "thur", "cob"}
_TIMES = (Role.SURE, Role.HOUR, Role.LOOSE, Role.ADVERB, Role.TRAILING)


@dataclass(frozen=True)
class Part:
    """The words from `first` up to `last`, which is not included. `fields` is None if they were not understood."""

    role: Role
    text: str
    first: int
    last: int
    fields: TimeFields | None

    @property
    def is_a_time(self) -> bool:
        return self.role in _TIMES

    def has(self, *names: str) -> bool:
        return bool(self.fields and self.fields.has(*names))


def runs_of_parts(text: str, words: Sequence[Word], *, is_answer: bool) -> Iterator[list[Part]]:
    """Parts that follow each other with no other word between them."""
    parts = list(_scan(text, words))
    run: list[Part] = []
    for place, part in enumerate(parts):
        if run and run[-1].last != part.first:
            yield run
            run = []
        following = next((each for each in parts[place + 1 : place + 2] if each.first == part.last), None)
        if kept := _in_context(part, run, following, words, is_answer=is_answer):
            run.append(kept)
    yield run


def _scan(text: str, words: Sequence[Word]) -> Iterator[Part]:
    spelled = " ".join(word.text for word in words)
    starts, place = list(accumulate((len(word.text) + 1 for word in words), initial=0)), 0
    while place < len(words):
        matches = ((rule, rule.pattern.match(spelled, starts[place])) for rule in rules())
        found = [(rule, match) for rule, match in matches if match]
        for rule, match in sorted(found, key=lambda each: -each[1].end()):
            try:
                if (fields := rule.read(match)) is None:
                    continue
            except ValueError:
                fields = None
            last = place + match[0].count(" ") + 1
            is_also_a_word = text[words[place].start : words[last - 1].end].lower() in _ALSO_WORDS
            yield Part(Role.LOOSE if is_also_a_word else rule.role, match[0], place, last, fields)
            place = last - 1
            break
        place += 1


def _in_context(
    part: Part, run: list[Part], following: Part | None, words: Sequence[Word], *, is_answer: bool
) -> Part | None:
    """`run` is the parts just before it."""
    lead = run[-1].text if run and run[-1].role is Role.LEAD else ""
    times = [each for each in run if each.is_a_time]
    is_after_a_time = bool(times) and (run[-1].is_a_time or (len(run) > 1 and run[-2].is_a_time))
    is_before_a_time = following is not None and following.role in (Role.SURE, Role.ADVERB, Role.TRAILING)
    next_word = words[part.last].text if part.last < len(words) else "."
    is_closed = next_word in _FUNCTION_WORDS or next_word in ".,;:!?)" or is_before_a_time
    match part.role:
        case Role.TRAILING:
            is_of_a_clock = part.fields is not None or any(each.has("clock") for each in times)
            return (
                part
                if run and (run[-1].is_a_time or (is_after_a_time and run[-1].text == ",")) and is_of_a_clock
                else None
            )
        case Role.ADVERB:
            return part if is_closed or (following and following.is_a_time) or not part.first else None
        case Role.LOOSE if part.has("year") and not part.has("month") and lead == "at":
            return replace(part, role=Role.HOUR, fields=_as_clock(part.text))
        case Role.LOOSE:
            return part if _is_a_date(part, run, following, is_closed=is_closed, is_answer=is_answer) else None
        case Role.HOUR:
            before = words[run[0].first - 1].text if run and run[0].first else ""
            opens = bool(run) and lead == "at" and before in ("", "me")
            is_plural = next_word.endswith("s") or next_word in ("%", "percent", "of", "point", "-")
            if not (is_closed or ((opens or (times and lead == "at")) and not is_plural)):
                return None
            is_led = bool(_CLOCK_LEADS.search(lead)) or (lead in ("like", "say", "maybe", "roughly") and len(run) > 1)
            if is_led and lead in ("about", "from") and not (len(run) > 1 or is_before_a_time or is_answer):
                return None
            is_listed = is_after_a_time and run[-1].role is Role.JOIN and run[-1].text != ","
            is_beside = (is_after_a_time and not lead and not is_listed) or (
                is_before_a_time and not part.text.isdigit()
            )
            is_set = lead == "for" and (is_after_a_time or is_before_a_time or before in ("reminder", "alarm", "it"))
            if part.fields is None and not (lead == "at" and times) and not is_listed:
                return part if lead == "at" and not part.text.isdigit() else None
            is_listed = is_listed and times[-1].has("clock")
            is_alone = not part.first or (is_answer and not lead)
            return (
                part
                if is_led or is_beside or is_listed or is_set or (is_alone and (is_answer or is_before_a_time))
                else None
            )
    return part


def _is_a_date(part: Part, run: list[Part], following: Part | None, *, is_closed: bool, is_answer: bool) -> bool:
    lead = run[-1].text if run and run[-1].role is Role.LEAD else ""
    is_after_a_time = any(each.is_a_time for each in run[-2:])
    is_beside = is_after_a_time or (following is not None and following.role in (Role.SURE, Role.HOUR))
    is_of = following is not None and following.text == "of"
    if part.has("day_part"):
        is_of_a_day = bool(run) and run[-1].is_a_time
        return (
            is_of_a_day
            or (is_closed and (is_after_a_time or is_answer or lead in ("by", "until", "before")))
            or (is_of and part.text.startswith("the"))
        )
    if part.has("day") and not part.has("month"):
        has_article = part.text.startswith("the ")
        is_led = bool(_DAY_LEADS.search(lead)) and lead not in ("in", "at")
        is_late = has_article and not lead and part.fields is not None and (part.fields.day or 0) > 3
        return (
            (is_closed or is_of or is_beside)
            and (is_led or is_beside or is_late or is_answer or (is_of and has_article))
            and (is_closed or following is not None)
        )
    if part.has("year") and not part.has("month"):
        return lead in ("in", "since", "before", "after", "until", "during", "by", "from") or (
            is_answer or any(each.has(*DAY_FIELDS) for each in run[-2:])
        )
    is_led = bool(_DAY_LEADS.search(lead)) and (lead != "for" or not part.has("month") or is_closed)
    is_named_month = part.has("month") and not part.has("day", "nth")
    return (
        (is_led and (is_closed or is_named_month)) or is_answer or (is_beside and (is_closed or following is not None))
    )


def _as_clock(digits: str) -> TimeFields | None:
    hour, minute = divmod(int(digits), 100)
    return TimeFields(clock=Clock(hour, minute, is_certain=True)) if minute < 60 else None
