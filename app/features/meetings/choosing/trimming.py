"""Makes a spoken sentence fit to be read, by only taking words out.

The model says which words an editor would drop, and rules bound the harm that it can do. What is left is one unbroken
passage, less its stumbles, and it keeps any denial or condition that governs it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

import numpy as np

from autoclawd.app.features.meetings.choosing.reading import Array, SentenceReader, SentenceReading, WordFate
from autoclawd.app.memory.topics import meaningful

FEWEST_WORDS = 4
PASSAGES_TRIED = 3
LONGEST_RESTART = 6
# Added to the log-odds of keeping each word, since a line that is too long misleads less than one that is too short.
FOR_KEEPING = 0.4
_MARKS = ",.;:?!…"
_CONDITIONS = frozenset("if unless whether until once assuming".split())
_GOVERNS = re.compile("|".join([*_CONDITIONS, r"not|never|nobody|cannot|without|only|\w+n't"]))
_JOINS = frozenset({"so", "but", "and", "because", "anyway"})
_SUBJECTS = frozenset("i i'm i'll i've we we're we'll we've it's there's let's they".split())
_LEADS_ON = _JOINS | frozenset(
    "the a an of to for with from in on at by as our my your their are be will would can should could or if into i we "
    "i'm i'll we'll we're it's just some very also they".split()
)
_DETERMINERS = frozenset("the this that what which any some same".split())
_FOLLOWS_ON = frozenset("is are was were or which that of to than whereas".split())
_LEANING = re.compile(r"(?:this|that|these|those|it|they|he|she|then|another|or|which)\b", re.IGNORECASE)
_VAGUE = re.compile(
    r"\b(?:i think|i guess|i mean|i feel|i don't know|kind of|sort of|stuff|whatever|\w*things?)\b", re.I
)
_FILLERS = frozenset({"basically", "actually", "essentially", "just", "yeah", "i mean", "kind of", "sort of"})
_FILLERS_IF_SET_OFF = frozenset({"like", "okay", "well", "right", "sorry", "you know", "i think", "i guess"})


@dataclass(frozen=True)
class TrimmedSentence:
    """The words that are left, and what the model makes of them alone."""

    text: str
    reading: SentenceReading


@dataclass(frozen=True)
class _Word:
    said: str
    fates: Array

    @cached_property
    def bare(self) -> str:
        return self.said.strip(_MARKS).lower()

    @property
    def has_a_mark(self) -> bool:
        return self.said[-1] in _MARKS

    @property
    def for_keeping(self) -> float:
        return float(np.log(1 / np.clip(self.fates[WordFate.DROP], 0.02, 0.98) - 1))


def trimmed(words: Sequence[str], fates: Array, reader: SentenceReader) -> TrimmedSentence:
    """The best to read of the likeliest few. `fates` has a row for each word."""
    ways = [TrimmedSentence(text, reader.read(text.split())) for text in ways_to_trim(words, fates)]
    merits = [way.reading.is_fluent * (0.3 + way.reading.stands_alone) * 0.85**rank for rank, way in enumerate(ways)]
    return ways[merits.index(max(merits))]


def ways_to_trim(words: Sequence[str], fates: Array) -> list[str]:
    """The likeliest first."""
    fluent = _without_asides(_without_restarts([_Word(*each) for each in zip(words, fates, strict=True)]))
    gains = np.cumsum([0, *(word.for_keeping + FOR_KEEPING for word in fluent)])
    spans = sorted(_passages(fluent), key=lambda span: gains[span[0]] - gains[span[1]])[:PASSAGES_TRIED]
    passages = [fluent[start:end] for start, end in spans] or [fluent]
    return [joined([word.said for word in each], _commas(each)) for each in passages]


def joined(words: Sequence[str], fates: Sequence[WordFate]) -> str:
    """As one sentence, without the marks that a transcriber puts wherever a speaker hesitates."""
    kept = [(word, fate) for word, fate in zip(words, fates, strict=True) if fate is not WordFate.DROP]
    parts = ((word.rstrip(_MARKS) or word) + "," * (fate is WordFate.COMMA_AFTER) for word, fate in kept)
    text = " ".join(parts).rstrip(",")
    return text[:1].upper() + text[1:] + ("?" if kept and kept[-1][0].endswith("?") else ".")


def flaws_in(text: str) -> float:
    """From 0, for a sentence that does not hedge, repeat itself, lean on another or run on."""
    words = [word.strip(_MARKS) for word in text.lower().split()]
    pairs = list(pairwise(words))
    repeats = min(2, len(pairs) - len(set(pairs))) / 2
    return len(_VAGUE.findall(text)) / 2 + repeats + bool(_LEANING.match(text)) + max(0, len(words) - 28) / 10


def _without_restarts(words: list[_Word]) -> list[_Word]:
    """As in "we have a… we have two options"."""
    kept: list[_Word] = []
    for place, word in enumerate(words):
        ahead = [each.bare for each in words[place : place + 2 * LONGEST_RESTART]]
        has_paused = bool(kept) and kept[-1].said.endswith(("…", "..."))
        for size in range(min(LONGEST_RESTART, len(kept)), 0, -1):
            begun = [each.bare for each in kept[-size:]]
            is_doubted = min(each.for_keeping for each in (*kept[-size:], word)) < 1
            is_a_number = any(map(str.isdigit, word.bare))
            is_repeated = begun == ahead[:size] and (has_paused or is_doubted or size > 1) and not is_a_number
            is_unfinished = size < 4 and kept[-1].has_a_mark and {begun[0], begun[-1]} <= _LEADS_ON
            is_broken_off = has_paused or (is_doubted and is_unfinished)
            if is_repeated or (is_broken_off and begun[0] == word.bare and _adds_nothing(begun, ahead)):
                del kept[-size:]
                break
        kept.append(word)
    return kept


def _without_asides(words: list[_Word]) -> list[_Word]:
    """Within a sentence, only a filler is dropped, and only where the model takes it for one."""
    kept = list(words)
    for size in (2, 1):
        for place in range(len(kept) - size, -1, -1):
            run, before = kept[place : place + size], kept[place - 1 : place]
            said = " ".join(_bare(run))
            is_set_off = all(word.has_a_mark for word in (*before, *run[-1:]))
            is_a_filler = said in _FILLERS or (is_set_off and said in _FILLERS_IF_SET_OFF)
            is_meant = _governs(_bare(before)) or (said.endswith(" of") and not _DETERMINERS.isdisjoint(_bare(before)))
            if is_a_filler and not is_meant and sum(word.for_keeping for word in run) < 0:
                del kept[place : place + size]
    return kept or words


def _bare(words: Sequence[_Word]) -> list[str]:
    return [word.bare for word in words]


def _adds_nothing(dropped: Sequence[str], around: Sequence[str]) -> bool:
    return all(word in around or not (meaningful(word) or _GOVERNS.fullmatch(word)) for word in dropped)


def _passages(words: Sequence[_Word]) -> Iterator[tuple[int, int]]:
    """Those that begin and end where a clause could."""
    is_unpunctuated = not any(word.has_a_mark for word in words[:-1])
    bare = _bare(words)

    def is_a_break(place: int, dropped: Sequence[_Word]) -> bool:
        if not dropped or not _JOINS.isdisjoint(bare[place - 1 : place + 1]):
            return True
        is_plain = all(word.for_keeping < -0.5 for word in dropped)
        is_idle = is_plain and (is_unpunctuated or not meaningful(" ".join(_bare(dropped))))
        begins_again = words[place - 1].said.endswith("…") and not _SUBJECTS.isdisjoint(bare[place : place + 1])
        return (begins_again or bare[place - 1] not in _LEADS_ON) and (words[place - 1].has_a_mark or is_idle)

    starts = [n for n in range(len(words)) if is_a_break(n, words[:n]) and not _leads_into(bare[:n])]
    ends = [n for n in range(1, len(words) + 1) if is_a_break(n, words[n:]) and not _governs(bare[n:])]
    for start in starts:
        for end in ends:
            is_asked = words[end - 1].said.endswith("?")
            opens = bare[start] not in _JOINS and (start == 0 or is_asked or bare[start] not in _FOLLOWS_ON)
            closes = bare[end - 1] not in _LEADS_ON and bare[end : end + 1] != ["then"]
            if end - start >= FEWEST_WORDS and opens and closes:
                yield start, end


def _leads_into(dropped: Sequence[str]) -> bool:
    """A condition reaches past an "and", as in "if it builds and the tests pass"."""
    clause = takewhile(lambda word: word not in _JOINS - {"and"}, reversed(dropped))
    return _governs(dropped[::-1]) or not _CONDITIONS.isdisjoint(clause)


def _governs(dropped: Sequence[str]) -> bool:
    """Whether these words, the nearest first, deny or limit the passage before another clause begins."""
    for place, word in enumerate(dropped):
        if _GOVERNS.fullmatch(word):
            return True
        if word in _JOINS:
            return any(map(_GOVERNS.fullmatch, dropped[place + 1 : place + 2]))
    return False


def _commas(words: Sequence[_Word]) -> list[WordFate]:
    fates = []
    for word, following in pairwise(words):
        chance = word.fates[WordFate.COMMA_AFTER] / (1 - word.fates[WordFate.DROP] + 1e-6)
        opens_a_clause = following.bare in {*_JOINS, *_SUBJECTS, "which", "then"}
        needed = 0.6 if word.bare in _LEADS_ON or not word.has_a_mark else 0 if opens_a_clause else 0.04
        fates.append(WordFate.COMMA_AFTER if chance >= needed else WordFate.KEEP)
    return [*fates, WordFate.KEEP]
