"""Whether a text on a page mentions a value that was typed, and how closely."""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE_OR_TIME = re.compile(
    rf"\b(?:{_MONTH} \d\d?(?:st|nd|rd|th)?\b(?:,? \d{{4}})?|\d\d?\.? {_MONTH}(?:,? \d{{4}})?"
    r"|\d{1,4}([-/.])\d\d?\1\d{1,4}|\d\d?:\d\d(?::\d\d)?)",
    re.IGNORECASE,
)


class Closeness(IntEnum):
    """For “Ada”, in order: Grace, Canada, Adam, Ada Lovelace, Ada."""

    NONE = 0
    INSIDE_A_WORD = 1
    START_OF_A_WORD = 2
    WORDS = 3
    WHOLE = 4


def folded(text: str) -> str:
    return " ".join(text.casefold().split())


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d[\d.,]*", text.strip()))


def closeness(value: str, *texts: str) -> Closeness:
    """In the text that mentions it best. A number is not mentioned by a date, a time or a longer number."""
    return max((_closeness(folded(value), folded(text)) for text in texts), default=Closeness.NONE)


def _closeness(value: str, text: str) -> Closeness:
    if not value or value not in text:
        return Closeness.NONE
    if value == text:
        return Closeness.WHOLE
    spelt = re.escape(value)
    if is_number(value):
        is_there = re.search(rf"(?<!\w)(?<!\d[.,]){spelt}(?!\w|[.,]0*[1-9])", _DATE_OR_TIME.sub("", text))
        return Closeness.WORDS if is_there else Closeness.NONE
    if re.search(rf"(?<!\w){spelt}(?!\w)", text):
        return Closeness.WORDS
    return Closeness.START_OF_A_WORD if re.search(rf"(?<!\w){spelt}", text) else Closeness.INSIDE_A_WORD


def swapped(text: str, changes: Mapping[str, str]) -> str:
    """Whole words only, and all at once, so that one change does not feed another."""
    olds = sorted((old for old in changes if old.strip()), key=len, reverse=True)
    if not olds:
        return text
    choices = "|".join(f"({re.escape(old.strip())})" for old in olds)
    return re.sub(rf"(?i)(?<!\w)(?:{choices})(?!\w)", lambda old: changes[olds[(old.lastindex or 1) - 1]].strip(), text)


def without(text: str, cells: Iterable[str]) -> str:
    """What is left of a name such as “Edit row 4, Ada” without the data of its row."""
    return folded(re.sub(r"[\W\d]+", " ", swapped(text, dict.fromkeys(cells, ""))))
