"""Spells a text in the one way that the grammar reads: lower case, numbers as digits, and abbreviations in full."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from autoclawd.app.domain.text import lowered

WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
MONTHS = "january february march april may june july august september october november december".split()

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_CARDINALS = {word: n for n, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_ORDINALS = {f"{word}th": n for n, word in enumerate(_SMALL) if n > 3} | {
    **{"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12},
    **{"twentieth": 20, "thirtieth": 30},
}
_UNITS = {
    "second": "seconds sec secs",
    "minute": "minutes min mins",
    "hour": "hours hr hrs",
    "day": "days",
    "week": "weeks wk wks",
    "fortnight": "fortnights",
    "month": "months",
    "quarter": "quarters qtr",
    "year": "years yr yrs",
}
_SPELLINGS = (
    {other: unit for unit, others in _UNITS.items() for other in others.split()}
    | {name[:length]: name for name in WEEKDAYS for length in (3, 4, 5) if name[:length] not in ("frida", "sunda")}
    | {name[:3]: name for name in MONTHS}
    | {"sept": "september", "weds": "wednesday", "o'clock": "oclock", "tonite": "tonight", "@": "at", "&": "and"}
    | dict.fromkeys(("tmrw", "tmr", "tomorow", "tommorow", "tommorrow"), "tomorrow")
    | dict.fromkeys(("till", "til"), "until")
    | {"thru": "through", "each": "every", "–": "-", "—": ",", "midday": "noon"}
    | {f"{word}ish": word for word in ("noon", "afternoon", "midnight", "lunchtime")}
    | {"wednsday": "wednesday", "wensday": "wednesday", "twelveth": "twelfth", "untill": "until", "wkend": "weekend"}
)
_AFTER_DIGITS = {"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week"}
_GLUED_HALF = re.compile(r"(?:\d:\d\d|\bat \d\d?)$")
_TOKEN = re.compile(
    r"""\d{4}-\d\d-\d\dt[\d:]+(?:z|[+-][\d:]+)? | (?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?=\.\d)
    | \d{4}-\d\d?-\d\d?(?!\d) | \d{1,4}(?:[/.-]\d\d?[/.-]\d{4}|/\d\d?(?:/\d\d)?)(?!\d)
    | \d+(?:st|nd|rd|th)\b | \d\d?h\d\d\b | \d+(?:[:.]\d+)*
    | (?P<half>[ap])(?:\ ?\.\ ?m\b\.?|\ ?m\b) | o['\ ]\ ?clock\b | 's\b
    | [^\W\d]\w*(?:[./]\w+|'(?!s\b)\w+)* | \S""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class NormalisedWord:
    """A word as the grammar spells it, and where it stands in the text."""

    text: str
    start: int
    end: int


def words_of(text: str) -> list[NormalisedWord]:
    # Only ASCII digits are numbers, and no letter changes its length, so that positions hold.
    spelled = re.sub(r"(?![0-9])\d", "#", lowered(text)).replace("’", "'")
    return list(_without_hyphens(list(_with_numbers(list(_tokens(spelled))))))


def _tokens(text: str) -> Iterator[NormalisedWord]:
    last = ""
    for found in _TOKEN.finditer(text):
        word = f"{found['half']}m" if found["half"] else re.sub(r"^o\W+clock", "oclock", found[0])
        if word in ("a", "p") and _GLUED_HALF.search(text[max(0, found.start() - 6) : found.start()]):
            word += "m"
        # 8h30 is on a clock of 24 hours.
        word = re.sub(r"^(\d\d?)h(?=\d)", lambda hour: f"{hour[1]:0>2}:", word)
        is_suffix = text[found.start() - 1 : found.start()].isdigit()
        is_abbreviation_mark = word == "." and last != "may" and _SPELLINGS.get(last) in MONTHS
        if not is_abbreviation_mark:
            yield NormalisedWord((is_suffix and _AFTER_DIGITS.get(word)) or _SPELLINGS.get(word, word), *found.span())
        last = word


def _with_numbers(words: list[NormalisedWord]) -> Iterator[NormalisedWord]:
    # "Twenty seconds" is no ordinal, though its unit is spelled "second" by now.
    texts = ["" if word.text == "second" and word.end - word.start != len("second") else word.text for word in words]
    place = 0
    while place < len(words):
        number, count = _number(texts[place : place + 7], texts[place - 1] if place else "")
        yield NormalisedWord(number, words[place].start, words[place + count - 1].end) if count else words[place]
        place += count or 1


def _number(texts: list[str], before: str) -> tuple[str, int]:
    """The number that the words begin with, in digits, and how many words it takes."""
    if texts[0] in ("oh", "o", "zero") and 0 < _CARDINALS.get("".join(texts[1:2]), 0) < 10:
        is_on_a_clock = texts[0] == "zero" or before in _CARDINALS or before == "at" or before.isdigit()
        return (f"0{_CARDINALS[texts[1]]}", 2) if is_on_a_clock else ("", 0)
    value, count = _below_a_hundred(texts)
    if texts[:2] == ["a", "hundred"]:
        value = 1
        count = 1
    if not count or texts[:count] == ["second"]:
        return "", 0
    if texts[count - 1] in _ORDINALS:
        return f"{value}th", count
    if scale := {"hundred": 100, "thousand": 1000}.get("".join(texts[count : count + 1])):
        joined = count + 1 + (texts[count + 1 : count + 2] == ["and"])
        rest, more = _below_a_hundred(texts[joined:])
        return str(value * scale + rest), joined + more if more else count + 1
    return str(value), count


def _below_a_hundred(texts: list[str]) -> tuple[int, int]:
    numbers = _CARDINALS | _ORDINALS
    if not texts or texts[0] not in numbers:
        return 0, 0
    place = 2 if texts[1:2] == ["-"] else 1
    ones = numbers.get("".join(texts[place : place + 1]), 0)
    return (numbers[texts[0]] + ones, place + 1) if texts[0] in _TENS and 0 < ones < 10 else (numbers[texts[0]], 1)


def _without_hyphens(words: list[NormalisedWord]) -> Iterator[NormalisedWord]:
    """Those of "half-past" and "mid-March" go. Those of "Mon-Fri", "3-5" and "ten-minute" say something."""
    for place, word in enumerate(words):
        if word.text == "-" and 0 < place < len(words) - 1:
            before, after = words[place - 1], words[place + 1]
            is_tight = before.end == word.start and word.end == after.start
            if is_tight and before.text.isalpha() and before.text not in (*WEEKDAYS, "am", "pm", "utc", "gmt"):
                continue
        yield replace(word, text="2nd") if _is_an_ordinal_second(words, place) else word


def _is_an_ordinal_second(words: list[NormalisedWord], place: int) -> bool:
    before = words[place - 1].text if place else ""
    after = "".join(word.text for word in words[place + 1 : place + 2])
    is_placed = before in ("the", "every", *MONTHS) or after in ("of", "week", *WEEKDAYS)
    return words[place].text == "second" and is_placed and not before.isdigit()
