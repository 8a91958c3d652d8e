"""Whisper's second try at a line, prompted with the terms that sound closest to what it wrote the first time.

A prompt changes other words too, and often for the worse. So only the places where it now wrote a term are taken.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations

from autoclawd.app.domain.sound_alike import likeness
from autoclawd.app.domain.vocabulary import letters_of

_LEAST_LIKENESS, _CLOSE = 0.5, 0.75
_MOST_WORDS_OF_A_TERM = 7
_DENIAL = re.compile(r"\b(?:not|never|cannot)\b|n['’]t\b", re.IGNORECASE)
_CLOSING = re.compile(r"[.,!?;:]*$")


def decoded_again(
    phrases: Sequence[str], decode: Callable[[str], str], sound_alikes: Callable[[str], Sequence[str]]
) -> list[str]:
    """`phrases` are the first decode, and `decode` takes a prompt. `sound_alikes` gives the closest term first."""
    terms = sound_alikes("".join(phrases).strip())
    if not terms:
        return list(phrases)
    # Whisper heeds the end of a prompt most.
    again = decode(", ".join(reversed(terms)) + ".").split()
    first = [(number, word) for number, phrase in enumerate(phrases) for word in phrase.split()]
    changed = list(phrases)
    for start, end, words in reversed(list(_changes([word for _, word in first], again, terms))):
        numbers = {number for number, _ in first[start:end]}
        first[start:end] = [(min(numbers), word) for word in words]
        for number in numbers:
            changed[number] = "".join(f" {word}" for own, word in first if own == number)
    return changed


def _changes(first: list[str], again: list[str], terms: Sequence[str]) -> Iterator[tuple[int, int, list[str]]]:
    """Each stretch of the first decode that is to be replaced, with its new words."""
    places = list(_places_of(terms, again))
    matcher = SequenceMatcher(None, list(map(letters_of, first)), list(map(letters_of, again)), autojunk=False)
    for change, start, end, new_start, new_end in matcher.get_opcodes():
        touched = [(begins, ends) for begins, ends in places if begins < new_end and new_start < ends]
        if not touched:
            continue
        if change == "replace":
            # The words beside a term stay as they were, unless the first decode ran them into it.
            term = again[max(new_start, min(touched)[0]) : min(new_end, max(ends for _, ends in touched))]
            if len(term) < new_end - new_start and (own := _words_that_sound_like(term, first, start, end)):
                (start, end), new_start = own, max(new_start, min(touched)[0])
                new_end = new_start + len(term)
        old, new = " ".join(first[start:end]), " ".join(again[new_start:new_end])
        if len(_DENIAL.findall(old)) != len(_DENIAL.findall(new)):
            continue
        if change == "delete" and end - start == 1:
            yield start, end, []
        elif change == "replace" and likeness(old, new) >= _LEAST_LIKENESS:
            # After a list for a prompt, Whisper is free with commas.
            closing = old[len(_CLOSING.sub("", old)) :]
            yield start, end, (_CLOSING.sub("", new, count=1) + closing).split()


def _words_that_sound_like(term: list[str], words: list[str], start: int, end: int) -> tuple[int, int] | None:
    """The closest part of the words from `start` to `end`, if it is close and is not all of them."""
    parts = combinations(range(start, end + 1), 2)
    alike, best = max((likeness(" ".join(words[slice(*part)]), " ".join(term)), part) for part in parts)
    return best if alike >= _CLOSE and best != (start, end) else None


def _places_of(terms: Sequence[str], words: list[str]) -> Iterator[tuple[int, int]]:
    wanted = set(map(letters_of, terms))
    for start in range(len(words)):
        for end in range(start + 1, min(len(words), start + _MOST_WORDS_OF_A_TERM) + 1):
            if letters_of(re.sub(r"['’]s\b", "", " ".join(words[start:end]))) in wanted:
                yield start, end
