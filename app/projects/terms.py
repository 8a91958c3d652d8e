"""Text as terms that are the same whether it was written as code or spoken, and counts of them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint32]
Numbers = NDArray[np.float32]

MOST_TERMS = 400_000
_BATCH = 200_000
# "parseHTTPHeader2" is four words. In Chinese and Japanese each character is one, so that pairs find their words.
_WORD = re.compile(r"[A-Z]?[a-zß-öø-ɏ]+|[A-Z]+s?(?![a-z])|\d+|[\u3040-\u9fff]|[^\W\x00-\x7f\u3040-\u9fff]+")
_CONTRACTION = re.compile(r"(?<=\w)['’](?:s|re|ve|ll|d|m|t)\b")
_ARTICLES = frozenset(("a", "an", "the"))


def words(text: str) -> list[str]:
    """As they are written, without articles."""
    text = text if text.isascii() else unicodedata.normalize("NFC", text)
    return [word for word in _WORD.findall(_CONTRACTION.sub("", text)) if word.lower() not in _ARTICLES]


@lru_cache(maxsize=20_000)
def stem(word: str) -> bytes:
    """The same for "cache", "Caches", "cached" and "caching"."""
    word = word.casefold()
    if len(word) > 3 and word[-1] == "s" and word[-2] not in "su":
        word = word[:-1]
    if len(word) > 5 and word.endswith("ing"):
        word = word[:-3]
    elif len(word) > 4 and word.endswith("ed"):
        word = word[:-2]
    if len(word) > 3:
        word = word.removesuffix("e")
        if word[-1] == "y":
            word = word[:-1] + "i"
        elif word[-1] == word[-2]:
            word = word[:-1]
    return word.encode()


def keys_of(found: Sequence[str]) -> list[int]:
    """One key for each word, and then one for each pair. The pair "web hook" has the key of the word "webhook"."""
    stems = list(map(stem, found))
    singles = list(map(crc32, stems))
    return singles + list(map(crc32, stems[1:], singles))


def word_keys(found: Sequence[str]) -> Keys:
    """Without those of the pairs."""
    return np.array([crc32(stem(word)) for word in found], np.uint32)


def phrases_of(found: Sequence[str]) -> list[str]:
    """What each of `keys_of` stands for."""
    return [*found, *map(" ".join, pairwise(found))]


def looked_up(table: Keys, values: NDArray[np.generic], keys: Keys) -> Numbers:
    """The value or row of each key in a sorted table, and zero for a key that is not in it."""
    found = np.zeros((len(keys), *values.shape[1:]), np.float32)
    if len(table):
        places = np.searchsorted(table, keys).clip(max=len(table) - 1)
        is_known = table[places] == keys
        found[is_known] = values[places[is_known]]
    return found


@dataclass(frozen=True)
class TermCounts:
    """In how many of `total` texts each term stands. It holds checksums of the terms, and no words."""

    keys: Keys
    counts: Keys
    total: int

    @classmethod
    def of(cls, texts: Iterable[str]) -> "TermCounts":
        counted = cls(np.zeros(0, np.uint32), np.zeros(0, np.uint32), 0)
        batch: list[int] = []
        total = 0
        for text in texts:
            total += 1
            batch += set(keys_of(words(text)))
            if len(batch) > _BATCH:
                counted = counted._with(batch, total)
                batch.clear()
        return counted._with(batch, total)

    def __getitem__(self, keys: Keys) -> Numbers:
        return looked_up(self.keys, self.counts, keys)

    def _with(self, batch: list[int], total: int) -> "TermCounts":
        new_keys, new_counts = np.unique(np.array(batch, np.uint32), return_counts=True)
        keys = np.sort(np.concatenate([self.keys, new_keys[self[new_keys] == 0]]), kind="stable")
        counts = np.zeros(len(keys), np.uint32)
        counts[np.searchsorted(keys, self.keys)] = self.counts
        counts[np.searchsorted(keys, new_keys)] += new_counts.astype(np.uint32)
        if len(keys) > MOST_TERMS:
            kept = np.sort(np.argpartition(counts, -MOST_TERMS)[-MOST_TERMS:])
            keys = keys[kept]
            counts = counts[kept]
        return TermCounts(keys, counts, total)
