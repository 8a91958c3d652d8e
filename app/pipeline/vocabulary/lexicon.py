"""Some terms, ready to be looked up by their letters and by their sound."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from autoclawd.app.domain.sound_alike import likeness, pronunciation_of
from autoclawd.app.domain.vocabulary import Term, letters_of, parts_of
from autoclawd.app.projects.background import is_ordinary

MOST_WORDS = 7
_LEAST_LIKENESS, _LEAST_SCORE, _MOST_WEIGHED = 0.66, 0.78, 40
# What is added to the likeness: for each unit of weight, for each doubling of the length, for a name,
# for words that Whisper made up, and for a term that the user has before them.
_WEIGHT, _LENGTH, _NAME, _MADE_UP, _AT_HAND = 0.015, 0.055, 0.04, 0.06, 0.06
# "the scoreboard" is much like getScoreboard, but "the" is not like "get".
_LEAST_DIFFERING, _GOOD_DIFFERING, _DIFFERING = 0.4, 0.7, 0.3
_WORD = re.compile(r"[^\W_]+(?:[_.'’][^\W_]+)*")


@dataclass(frozen=True)
class Stretch:
    """Neighbouring words of a text."""

    start: int
    end: int
    text: str

    def contains(self, other: "Stretch") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Stretch") -> bool:
        return self.start < other.end and other.start < self.end


def stretches(text: str, gaps: Collection[str] = (" ", "-")) -> Iterator[Stretch]:
    """Every run of up to `MOST_WORDS` words with nothing but one of the `gaps` between them."""
    found = list(_WORD.finditer(text))
    for place, first in enumerate(found):
        end = None
        for word in found[place : place + MOST_WORDS]:
            if end and text[end : word.start()] not in gaps:
                break
            end = word.end()
            yield Stretch(first.start(), end, text[first.start() : end])


class Lexicon:
    """Terms that have the same letters are kept together, in the order given."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self._by_letters: dict[str, list[Term]] = defaultdict(list)
        for term in terms:
            self._by_letters[letters_of(term.spelling)].append(term)
        self.terms = [forms[0] for forms in self._by_letters.values()]
        self._pronunciations = list(zip(*map(pronunciation_of, self._by_letters), strict=True))

    def spelled_as(self, text: str) -> list[Term]:
        return self._by_letters.get(letters_of(text), [])

    def sound_alikes(self, text: str, at_hand: Collection[str] = (), least: float = _LEAST_SCORE) -> dict[Term, float]:
        """The terms that may have been said where the text has other letters, each with a score near 1.

        `at_hand` holds the letters of those that are on the screen or were edited lately.
        """
        # Whisper puts commas and stops into a name that it does not know.
        found = list(stretches(text, (" ", "-", ", ", ". ")))
        written = [each for each in found if self.spelled_as(each.text)]
        # A term that is written already may be a part of a longer one, but is not taken apart.
        whole = [each for each in written if len(parts_of(each.text)) > 2]
        found = [each for each in found if not any(other.contains(each) for other in written)]
        found = [each for each in found if all(each.contains(other) for other in whole if each.overlaps(other))]
        if not (found and self.terms):
            return {}
        heard = zip(*(pronunciation_of(each.text) for each in found), strict=True)
        pairs = zip(heard, self._pronunciations, strict=True)
        table = np.mean([cdist(*pair, scorer=Indel.normalized_similarity) for pair in pairs], axis=0)
        rows, best = table.argmax(axis=0), table.max(axis=0)
        known = {self.spelled_as(each.text)[0] for each in written}
        near = [
            (_score(term, words, float(best[column]), at_hand), term, words)
            for column in np.flatnonzero(best >= _LEAST_LIKENESS)
            for term, words in [(self.terms[column], found[rows[column]].text)]
            if term not in known and len(words) > 2
        ]
        scores = {}
        for score, term, words in sorted(near, key=lambda each: -each[0])[:_MOST_WEIGHED]:
            if (differing := _likeness_where_they_differ(words, term)) >= _LEAST_DIFFERING:
                scores[term] = score - _DIFFERING * max(0, _GOOD_DIFFERING - differing)
        return {term: score for term, score in scores.items() if score >= least}


def _score(term: Term, words: str, alike: float, at_hand: Collection[str]) -> float:
    length = min(len(letters_of(words)), len(term.spelling), 16)
    score = alike + _WEIGHT * term.weight + _LENGTH * math.log2(length / 8)
    score += _NAME * term.is_name + _AT_HAND * (letters_of(term.spelling) in at_hand)
    return score + _MADE_UP * (not is_ordinary(words))


def _likeness_where_they_differ(words: str, term: Term) -> float:
    heard, own = ([part.lower() for part in parts_of(each)] for each in (words.replace("'", ""), term.spelling))
    for end in (0, -1):
        while heard and own and heard[end] == own[end]:
            del heard[end], own[end]
    # Whisper may add a small word, but does not leave out a whole one.
    return likeness("".join(heard), "".join(own)) if own else 0.5
