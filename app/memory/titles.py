"""A title for some talk, with no language model: what it was said to be about, or else what it keeps naming."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from autoclawd.app.domain.observations import Observation
from autoclawd.app.domain.tasks import as_title
from autoclawd.app.domain.text import stem
from autoclawd.app.memory.topics import OPENING, is_a_number, meaningful, topic

MOST_WORDS = 9
PHRASE_WORDS = 3
_OPENING_LINES = 15
_TOKEN = re.compile(r"[^\W_]+(?:['’.-][^\W_]+)*|[^\w\s]")
# A noun follows these.
_LEADS = frozenset("the a an our my your their this that these those new about for of on with in".split())
_ANNOUNCED = re.compile(
    r"\b(?:(?:here|today|meeting|call|want|wanted)\b[^.?!]{0,25}?\b(?:talk about|discuss|go over|is about)"
    r"|welcome(?:,? \w+)?,? to|this is (?=(?:the|our) [^.?!,]{3,40} (?:meeting|call|review)\b))"
    r" ?(?:the |our |today's )?([^.?!,;…]+)",
    re.IGNORECASE,
)


def title_of(heard: Sequence[Observation]) -> str:
    said = [line.text for line in heard if line.text and not line.is_command]
    lines = said or [line.text for line in heard if line.text]
    people = topic(" ".join({line.speaker or "" for line in heard}))
    if len(lines) > 3 and (subject := _announced(lines) or _recurring(lines, people)):
        return as_title(subject)
    fullest = max(lines, key=lambda line: len(topic(line)), default="")
    sentence = max(re.split(r"(?<=[.!?]) ", fullest), key=lambda each: len(topic(each)))
    words = OPENING.sub("", sentence).split()
    is_too_long = len(words) > MOST_WORDS + 3
    return as_title(" ".join(words[:MOST_WORDS]).rstrip(",") + "…" if is_too_long else " ".join(words))


def _announced(lines: Sequence[str]) -> str:
    for found in _ANNOUNCED.finditer(" ".join(lines[:_OPENING_LINES])):
        words = re.split(r" (?:and then|and (?:I|we)|which|because|where|so|today)\b", found[1])[0].split()
        if topic(" ".join(words)) and len(words) <= MOST_WORDS and meaningful(words[-1]):
            return " ".join(words)
    return ""


def _recurring(lines: Sequence[str], people: frozenset[str]) -> str:
    """Its two weightiest noun phrases. One word counts for less than several, and has to recur more."""
    counts = Counter[tuple[str, ...]]()
    as_a_noun: dict[tuple[str, ...], Counter[str]] = {}
    for words, is_a_noun in (each for line in lines for each in _phrases(line)):
        key = tuple(stem(word.casefold()) for word in words)
        counts[key] += 1
        if is_a_noun:
            as_a_noun.setdefault(key, Counter())[" ".join(words)] += 1
    weights = {
        key: (counts[key] + 2 * spellings.total()) * _weight(spellings.most_common(1)[0][0])
        for key, spellings in as_a_noun.items()
        if counts[key] > 1 and (len(key) > 1 or spellings.total() > 1)
    }
    chosen: list[tuple[str, ...]] = []
    for key in sorted(weights, key=weights.__getitem__, reverse=True):
        is_too_vague = len(key) == 1 and any(len(each) > 1 for each in chosen)
        if (
            len(chosen) < 2
            and not is_too_vague
            and not set(key) & {*people, *(word for each in chosen for word in each)}
        ):
            chosen.append(key)
    is_too_little = sum(map(len, chosen)) < 2
    return "" if is_too_little else " and ".join(as_a_noun[key].most_common(1)[0][0] for key in chosen)


def _weight(phrase: str) -> float:
    """A single word says little, and least if it is no name."""
    return (1 if phrase.islower() else 1.6, 4, 5)[phrase.count(" ")]


def _phrases(line: str) -> Iterator[tuple[list[str], bool]]:
    """Each few meaningful words in a row, and whether they stand as a noun phrase would: whole, and after its lead."""
    before = ""
    for has_meaning, group in groupby(_TOKEN.findall(line), _may_be_in_a_title):
        run = [word for word, _ in groupby(group)]
        for size in range(1, PHRASE_WORDS + 1) if has_meaning else ():
            for start in range(len(run) - size + 1):
                is_whole = start == 0 and (size == len(run) or size > 1)
                yield run[start : start + size], is_whole and before in _LEADS
        before = run[-1].casefold()


def _may_be_in_a_title(word: str) -> bool:
    return bool(meaningful(word)) and not is_a_number(word.casefold()) and not re.search("['’]", word)
