"""Roughly how English spelling sounds, so that "cube cuddle" can be found near "kubectl"."""

import re
from typing import NamedTuple

from rapidfuzz.distance import Indel

from autoclawd.app.domain.vocabulary import letters_of

_DIGITS = dict(enumerate("zero one two three four five six seven eight nine".split(), ord("0")))
# C is the sound of "ch" and "sh".
_SPELLINGS = {
    "ph": "f",
    "t?ch|sh|ti(?=on)": "C",
    "qu": "kw",
    "x": "ks",
    "c(?=[eiy])|z": "s",
    "[cq]": "k",
    "dj|g(?=en|e$)": "j",
    "igh|ee|ea|ie|ey|y": "i",
    "oo|ew|ou": "u",
    "h": "",
}
_SPELLING = re.compile("|".join(f"({pattern})" for pattern in _SPELLINGS))
_SOUNDS = list(_SPELLINGS.values())
_SILENT_R = re.compile(r"(?<=[aeiou])r(?![aeiou])")
_DOUBLED = re.compile(r"(.)\1+")
# Whisper confuses a consonant with its voiced twin, and any vowel with another.
_CONSONANTS = str.maketrans("bdgvmj", "ptkfnC", "aeiouw")


class Pronunciation(NamedTuple):
    """The sounds of a text, and its consonants alone."""

    whole: str
    consonants: str


def pronunciation_of(text: str) -> Pronunciation:
    whole = _SPELLING.sub(lambda found: _SOUNDS[(found.lastindex or 0) - 1], letters_of(text).translate(_DIGITS))
    consonants = _SILENT_R.sub("", whole).translate(_CONSONANTS)
    return Pronunciation(_DOUBLED.sub(r"\1", whole), _DOUBLED.sub(r"\1", consonants))


def likeness(first: str, second: str) -> float:
    """From 0 to 1, for two texts that sound the same."""
    return sum(map(Indel.normalized_similarity, pronunciation_of(first), pronunciation_of(second))) / 2
