"""The words of a query, and where each occurs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from autoclawd.app.memory.search.scope import Entries, SearchScope, entries_in
from autoclawd.app.memory.search.terms import MOST_TERMS, phrase, telling, without, words
from autoclawd.app.memory.search.vectors import highest
from autoclawd.app.storage.search_index import IndexReader

SHORTEST_PREFIX = 3
# A phrase is slow to look up, for its common words. A longer query has enough others to single a line out.
LONGEST_PHRASE = 6
# In talk, a speaker's name is mostly someone else addressing them.
NAME_IN_TEXT = 0.25
# A first guess at the ranking, in whole numbers: a word's worth by its distance, from least to most.
_WORTH_NEARBY = ((-2, 3), (2, 4), (-1, 4), (1, 6), (0, 10))
_SCALE, _SPEAKER = 1000, 3


@dataclass(frozen=True)
class QueryTerm:
    """A query's weights add up to 1. `entries` are sorted."""

    weight: float
    entries: Entries


@dataclass(frozen=True)
class TermMatches:
    """`spoken` is by people whom the query names, and `topic` the query without them. `exact` has it word for word."""

    terms: list[QueryTerm]
    spoken: Entries
    exact: Entries
    topic: str
    is_only_names: bool


def among(wanted: Sequence[int], entries: Entries) -> set[int]:
    """Those of `wanted` that are in the sorted `entries`."""
    sought = np.array(wanted, np.int32)
    found = entries.take(entries.searchsorted(sought), mode="clip") == sought if len(entries) else []
    return set(sought[found].tolist())


def match(reader: IndexReader, query: str, total: int) -> TermMatches:
    def having(column: str, expression: str) -> Entries:
        return entries_in(reader.matching(f"{column}: {expression}"))

    wanted, all_words = telling(query), words(query)
    speakers = {word: found for word in wanted if len(found := having("speaker", phrase(word)))}
    names = set(speakers) if len(speakers) < len(wanted) else set()
    runs = (tuple(wanted[start : start + size]) for size in (2, 3, 4) for start in range(len(wanted) - size + 1))
    joined = {run: found for run in runs if len(found := having("text", phrase("".join(run))))}
    found_terms = []
    for word in wanted:
        found = having("text", phrase(word))
        # "token bucket" may have been written as the project writes it, TokenBucket.
        for name in (name for name in joined if word in name):
            found = np.union1d(found, joined[name])
        if not len(found) and len(word) >= SHORTEST_PREFIX:
            found = having("text", f"{phrase(word)}*")
        found_terms.append((NAME_IN_TEXT if word in names else 1, found))
    if len(all_words) == len(wanted) == 1:
        exact = found_terms[0][1]
    else:
        exact = having("text", phrase(query if len(all_words) <= (LONGEST_PHRASE if wanted else MOST_TERMS) else ""))
    # A word that nothing has keeps its share, which leaves more of the decision to meaning.
    weighted = [
        (share * math.log(1 + total / max(1, len(found))), found) for share, found in found_terms or [(1, exact)]
    ]
    whole = sum(weight for weight, _ in weighted)
    return TermMatches(
        terms=[QueryTerm(weight / whole, found) for weight, found in weighted if len(found)],
        spoken=np.sort(np.concatenate([exact[:0], *speakers.values()]), kind="stable"),
        exact=exact,
        topic=without(query, names),
        is_only_names=len(speakers) == len(wanted),
    )


def likeliest(matches: TermMatches, scope: SearchScope, count: int) -> list[int]:
    """The entries that have most of the words in or near them."""
    scores = np.zeros(scope.size, np.uint16)
    for term in matches.terms:
        worth, places = np.zeros_like(scores), scope.places(term.entries)
        for distance, tenths in _WORTH_NEARBY:
            worth[places + distance] = math.ceil(_SCALE * term.weight * tenths)
        scores += worth
    spoken = scope.places(matches.spoken)
    # Being the speaker lifts what was found already. Alone, it comes after all of that.
    scores[spoken] += np.where(scores[spoken], np.uint16(_SCALE * _SPEAKER), np.uint16(1))
    scores[scope.places(matches.exact)] += np.uint16(_SCALE * 10)
    return scope.entries(highest(scores * scope.mask, count))
