"""Finds the parts of time phrases in a text, and leaves out those that their neighbours show to be something else."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from autoclawd.app.domain.times.fields import ClockTime, TimeFields
from autoclawd.app.domain.times.grammar.rules import RuleRole, rules
from autoclawd.app.domain.times.words import NormalisedWord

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
_TIMES = (RuleRole.SURE, RuleRole.HOUR, RuleRole.LOOSE, RuleRole.ADVERB, RuleRole.TRAILING)


@dataclass(frozen=True)
class TimePart:
    """The words from `first` up to `last`, which is not included. `fields` is None if they were not understood."""

    role: RuleRole
    text: str
    first: int
    last: int
    fields: TimeFields | None

    @property
    def is_a_time(self) -> bool:
        return self.role in _TIMES

    def has(self, *names: str) -> bool:
        return bool(self.fields and self.fields.has(*names))


@dataclass(frozen=True)
class PartContext:
    """What stands around a part: the parts that touch it on each side, and the words beyond those."""

    before: Sequence[TimePart]
    after: Sequence[TimePart]
    word_before: str
    word_after: str
    is_answer: bool

    @property
    def lead(self) -> str:
        return self.before[-1].text if self.before and self.before[-1].role is RuleRole.LEAD else ""

    @property
    def join(self) -> str:
        return self.before[-1].text if self.before and self.before[-1].role is RuleRole.JOIN else ""

    @property
    def time_before(self) -> TimePart | None:
        """With at most a conjunction and a preposition between."""
        return next((each for each in reversed(self.before[-3:]) if each.is_a_time), None)

    @property
    def time_after(self) -> TimePart | None:
        """With at most one conjunction or preposition between."""
        return next((each for each in self.after[:2] if each.is_a_time), None)

    @property
    def touches_a_time(self) -> bool:
        return bool(self.after) and self.after[0].role in (RuleRole.SURE, RuleRole.ADVERB, RuleRole.TRAILING)

    @property
    def is_closed(self) -> bool:
        return ends_a_phrase(self.word_after) or self.touches_a_time


def ends_a_phrase(word: str) -> bool:
    return word in _FUNCTION_WORDS or word in ".,;:!?)"


def runs_of_parts(text: str, words: Sequence[NormalisedWord], *, is_answer: bool) -> Iterator[list[TimePart]]:
    """Parts that follow each other with no other word between them."""
    parts = list(_scan(text, words))
    texts = [*(word.text for word in words), ""]
    run: list[TimePart] = []
    for place, part in enumerate(parts):
        if run and run[-1].last != part.first:
            yield run
            run = []
        after = [part]
        for each in parts[place + 1 : place + 3]:
            after += [each] if each.first == after[-1].last else []
        setting = PartContext(run, after[1:], texts[(run or [part])[0].first - 1], texts[part.last], is_answer)
        if kept := _in_its_setting(part, setting):
            run.append(kept)
    yield run


def _scan(text: str, words: Sequence[NormalisedWord]) -> Iterator[TimePart]:
    spelled = " ".join(word.text for word in words)
    starts = list(accumulate((len(word.text) + 1 for word in words), initial=0))
    place = 0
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
            yield TimePart(RuleRole.LOOSE if is_also_a_word else rule.role, match[0], place, last, fields)
            place = last - 1
            break
        place += 1


def _in_its_setting(part: TimePart, setting: PartContext) -> TimePart | None:
    match part.role:
        case RuleRole.SURE if re.fullmatch(r"from \d+ (to|-) \d+", part.text):
            # "Raise the limit from 3 to 5 tomorrow"
            return part if setting.time_before or setting.is_answer or setting.word_before in ("", "me") else None
        case RuleRole.SURE if re.fullmatch(r"between \d+ and \d+", part.text):
            return part if setting.is_closed else None
        case RuleRole.SURE if re.fullmatch(r"\d+ (to|of|after|before|until) \d+", part.text):
            # "Page 5 of 10"
            is_led = setting.lead in ("at", "by", "before", "around", "until") or setting.time_before
            return part if (is_led and setting.is_closed) or setting.is_answer else None
        case RuleRole.TRAILING:
            return _trailing(part, setting)
        case RuleRole.ADVERB:
            return part if setting.is_closed or setting.time_after or setting.time_before or not part.first else None
        case RuleRole.HOUR:
            return _number(part, setting)
        case RuleRole.LOOSE if part.has("day_part"):
            return _part_of_day(part, setting)
        case RuleRole.LOOSE if re.fullmatch(r"\d{4}", part.text):
            return _year(part, setting)
        case RuleRole.LOOSE if part.has("day") and not part.has("month"):
            return _ordinal(part, setting)
        case RuleRole.LOOSE:
            return _name(part, setting)
    return part


def _unclear(part: TimePart) -> TimePart:
    return replace(part, role=RuleRole.SURE, fields=None)


def _trailing(part: TimePart, setting: PartContext) -> TimePart | None:
    if not (setting.time_before and (setting.before[-1].is_a_time or setting.join == ",")):
        return None
    # After a day, "dinner time" is not a zone.
    is_an_unknown_zone = part.fields is None and any(each.has("clock") for each in setting.before)
    return part if part.fields is not None or is_an_unknown_zone else None


def _number(part: TimePart, setting: PartContext) -> TimePart | None:
    """An hour, a day of the month, or nothing to do with time."""
    lead = setting.lead
    earlier = setting.time_before
    later = setting.time_after
    opens = lead == "at" and (earlier or setting.word_before in ("", "me"))
    counts = setting.word_after.endswith("s") or setting.word_after in ("%", "percent", "of", "point", "-")
    if not (setting.is_closed or (opens and not counts) or (later and setting.word_after == "-")):
        return None
    if lead == "on" and (earlier or later) and re.fullmatch(r"\d\d?", part.text):
        # "On 15 at eight"
        return replace(part, fields=TimeFields(day=int(part.text)))
    if earlier:
        return _number_after_a_time(part, earlier, setting)
    is_plain = part.text.isdigit()
    # "Three Fridays from now", and "from 13 to 15 July"
    if (
        is_plain
        and not _CLOCK_LEADS.search(lead)
        and setting.touches_a_time
        and later
        and later.role is RuleRole.ADVERB
    ):
        return _unclear(part) if later.has("weekdays") else None
    if is_plain and later and later.has("day") and setting.word_after in ("to", "-", "and", "or", "through", "of"):
        is_a_day = part.text.isdigit() and len(part.text) < 3 and lead != "at"
        return replace(part, fields=TimeFields(day=int(part.text))) if is_a_day else part
    if part.fields is None:
        return part if lead == "at" and not (is_plain and len(part.text) > 2) else None
    is_set = lead == "for" and (setting.touches_a_time or setting.word_before in ("reminder", "alarm", "it"))
    is_led = _CLOCK_LEADS.search(lead) and (lead not in ("about", "from") or len(setting.before) > 1 or later)
    is_hedged = lead in ("like", "say", "maybe", "roughly") and len(setting.before) > 1
    is_beside = setting.touches_a_time and (not is_plain or not part.first or setting.word_after == "ish")
    return part if is_set or is_led or is_hedged or is_beside or setting.is_answer else None


def _number_after_a_time(part: TimePart, earlier: TimePart, setting: PartContext) -> TimePart:
    if setting.lead or not part.text.isdigit() or len(part.text) > 2:
        return part
    number = int(part.text)
    # "August 20 and 30", and "Friday 23"
    is_listed_day = earlier.has("day") and setting.join not in ("", ",")
    if is_listed_day or (earlier.has("weekdays") and not setting.join and number > 12):
        return replace(part, fields=TimeFields(day=number))
    return _unclear(part) if earlier.has("day") and number > 12 else part


def _part_of_day(part: TimePart, setting: PartContext) -> TimePart | None:
    is_after_a_day = bool(setting.before) and setting.before[-1].is_a_time
    is_led = setting.lead in ("by", "until", "before") and part.text != "lunch"
    is_listed = setting.time_before and (setting.join or part.text != "lunch")
    is_of_a_day = setting.word_after == "of" and setting.time_after
    return (
        part
        if is_after_a_day or is_of_a_day or (setting.is_closed and (is_listed or is_led or setting.is_answer))
        else None
    )


def _year(part: TimePart, setting: PartContext) -> TimePart | None:
    if setting.lead == "at":
        hour, minute = divmod(int(part.text), 100)
        return replace(part, fields=TimeFields(clock=ClockTime(hour, minute, is_certain=True)) if minute < 60 else None)
    is_led = setting.lead in ("in", "since", "before", "after", "until", "during", "by", "from")
    return part if is_led or setting.is_answer or setting.time_before else None


def _ordinal(part: TimePart, setting: PartContext) -> TimePart | None:
    assert part.fields and part.fields.day is not None
    later = setting.time_after
    if later and later.has("nth") and setting.word_after in ("and", ","):
        # "The first and third Friday of the month"
        return replace(part, fields=TimeFields(nth=part.fields.day))
    if later and (later.has("nth", "week_of_month") or (later.has("weekdays") and setting.touches_a_time)):
        return _unclear(part)
    if later and later.has("days_ahead") and not (part.text.startswith("the ") and setting.lead):
        return None
    if later and (setting.word_after in ("of", "and", "to", "or", "-") or setting.touches_a_time):
        return part
    is_led = _DAY_LEADS.search(setting.lead) and (setting.lead not in ("in", "at") or later)
    # "The first" and "the second" are more often things than days.
    is_late = part.text.startswith("the ") and not setting.lead and part.fields.day > 3
    is_a_date = is_led or is_late or setting.time_before or setting.is_answer
    return part if is_a_date and (setting.is_closed or later) else None


def _name(part: TimePart, setting: PartContext) -> TimePart | None:
    """A month, a holiday, "the weekend", "Sat" or "3/14"."""
    is_a_month = part.has("month") and not part.has("day", "nth")
    is_led = _DAY_LEADS.search(setting.lead) and (setting.is_closed or (is_a_month and setting.lead != "for"))
    if setting.lead == "for" and part.has("day", "nth", "days_after_easter") and not setting.time_before:
        # A present for Christmas is not due on Christmas Day.
        is_led = is_led and "/" in part.text
    is_before = setting.time_after and (setting.word_after in ("at", ",") or setting.after[0].is_a_time)
    is_a_verb = part.text in ("may", "march") and not setting.lead
    is_beside = (is_before and not is_a_verb) or (setting.time_before and (setting.is_closed or setting.time_after))
    return part if is_led or is_beside or setting.is_answer else None
