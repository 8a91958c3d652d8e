"""How usual each term is in software at large and in everyday English. A project's own words stand out against it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from autoclawd.app.projects.terms import Keys, Numbers, keys_of, looked_up, word_keys, words
from autoclawd.resources import PLACING

# The share of projects that have the term in their files, and in their commit subjects. Then the share of passages,
# of subjects and of everyday sentences that have it.
IN_FILES, IN_HISTORIES, PASSAGE_RATE, SUBJECT_RATE, ENGLISH_RATE = range(5)
# A share is stored in a byte, as this many steps for each power of e above the rarest.
RAREST, STEPS = 1e-6, 6
# The shares of projects from which a word is ordinary, a pair of words is usual, and a word is everywhere.
_ORDINARY, _USUAL, _EVERYWHERE = 0.3, 0.12, 2 / 3
_RARE = 1e-4


@dataclass(frozen=True)
class TermBackground:
    """For the checksum of each term, a row of shares."""

    keys: Keys
    levels: NDArray[np.uint8]

    @classmethod
    def of(cls, keys: Keys, shares: Numbers) -> "TermBackground":
        return cls(keys, (STEPS * np.log(shares.clip(min=RAREST) / RAREST)).round().astype(np.uint8))

    def shares(self, keys: Keys) -> Numbers:
        return (RAREST * np.exp(looked_up(self.keys, self.levels, keys) / STEPS)).astype(np.float32)


@cache
def shipped_background() -> TermBackground:
    with np.load(PLACING / "background.npz") as arrays:
        return TermBackground(np.cumsum(arrays["key_steps"], dtype=np.uint32), arrays["levels"].T)


@cache
def _dictionary() -> Keys:
    keys: Keys = np.load(PLACING / "dictionary.npy")
    return keys


def is_ordinary(text: str) -> bool:
    """Whether these are all words that people use with no project in mind: "it's dangerous", but not "itsdangerous"."""
    keys = word_keys(words(text))
    return bool((_are_english(keys) | (shipped_background().shares(keys)[:, IN_FILES] >= _ORDINARY)).all())


def is_english(text: str) -> bool:
    """Whether these are all words of everyday English. "nginx" is ordinary, but not English."""
    return bool(_are_english(word_keys(words(text))).all())


def _are_english(keys: Keys) -> NDArray[np.bool_]:
    is_said = shipped_background().shares(keys)[:, ENGLISH_RATE] > 2 * RAREST
    return is_said | (looked_up(_dictionary(), _dictionary(), keys) > 0)


def is_everywhere(word: str) -> bool:
    """Whether this is one word that most projects have, such as "black" or "server"."""
    shares = _shares_of_words(word)
    return len(shares) == 1 and bool(shares[0, IN_FILES] >= _EVERYWHERE)


def is_usual_pair(first: str, second: str) -> bool:
    """Whether many projects have the end of one text next to the beginning of the other, as they do "on click"."""
    found = [*words(first)[-1:], *words(second)[:1]]
    shares = shipped_background().shares(np.array(keys_of(found)[2:], np.uint32))
    return bool((shares[:, IN_FILES] >= _USUAL).any())


def is_usual_phrase(text: str) -> bool:
    """Whether many projects have each pair of its words side by side, as they do "file name"."""
    found = words(text)
    shares = shipped_background().shares(np.array(keys_of(found)[len(found) :], np.uint32))
    return bool((shares[:, IN_FILES] >= _ORDINARY).all())


def sounds_technical(text: str) -> bool:
    """Whether its words are likelier in software than in everyday talk."""
    shares = _shares_of_words(text)
    ratios = np.log((shares[:, SUBJECT_RATE] + _RARE) / (shares[:, ENGLISH_RATE] + _RARE))
    # Whole sentences have small words that commit subjects lack, so no one word may count for much against.
    return bool(ratios.clip(min=-0.5).sum() > 1)


def _shares_of_words(text: str) -> Numbers:
    return shipped_background().shares(word_keys(words(text)))
