"""Orders the candidates. Talk spreads one thought over several lines, so a line is judged with its neighbours."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping

from autoclawd.app.memory.search.matching import TermMatches, among
from autoclawd.app.storage.search_index import IndexedPassage

# Having all the words counts 1, and so does a cosine of 1. These are shares of that.
# What a neighbour's words and meaning are worth, by its distance.
NEARBY = {-2: (0.4, 0.2), -1: (0.5, 0.3), 1: (0.4, 0.2), 2: (0.3, 0.2)}
# The same for a question just before, which the line probably answers without repeating it.
QUESTION = (0.8, 0.6)
CONVERSATION = 0.3
SPEAKER = 0.3
EXACT = 0.5
LENGTH = 0.1
LONG_CHARACTERS = 400
STALE = 0.5
# Below this cosine, a passage that shares no word with the query is not about it.
RELATED = 0.3


def rank(
    candidates: Collection[int],
    passages: Mapping[int, IndexedPassage],
    matches: TermMatches,
    cosines: Mapping[int, float],
) -> list[int]:
    """Best first, without those that nothing connects to the query. `passages` has the neighbours too."""
    known = list(passages)
    terms = [(term.weight, among(known, term.entries)) for term in matches.terms]
    spoken = among(known, matches.spoken)
    exact = among(known, matches.exact)
    related = {entry for entry, cosine in cosines.items() if cosine >= RELATED}.union(*(found for _, found in terms))
    best_of: defaultdict[str | None, float] = defaultdict(float)
    for entry, cosine in cosines.items():
        if entry in passages and (talk := passages[entry].conversation_id):
            best_of[talk] = max(best_of[talk], cosine)

    def neighbours(entry: int) -> dict[int, tuple[float, float]]:
        talk = passages[entry].conversation_id
        return {
            entry + distance: QUESTION if distance == -1 and _asks(other.text) else worth
            for distance, worth in NEARBY.items()
            if talk and (other := passages.get(entry + distance)) and other.conversation_id == talk
        }

    def score(entry: int, near: Mapping[int, tuple[float, float]]) -> float:
        passage = passages[entry]
        own = cosines.get(entry, 0)
        wording = sum(
            weight * (1 if entry in found else max((near[each][0] for each in near if each in found), default=0))
            for weight, found in terms
        )
        meaning = own + sum(worth * max(0, cosines.get(each, 0) - own) for each, (_, worth) in near.items())
        return (
            wording
            + meaning
            + CONVERSATION * max(own, best_of[passage.conversation_id])
            + SPEAKER * (entry in spoken)
            + EXACT * (entry in exact)
            + LENGTH * math.log(5 + min(len(passage.text), LONG_CHARACTERS))
            - STALE * passage.is_stale
        )

    scores = {}
    for entry in passages.keys() & candidates:
        near = neighbours(entry)
        answers = near.get(entry - 1) == QUESTION and entry - 1 in related
        if entry in related or answers or (entry in spoken and (matches.is_only_names or related & near.keys())):
            scores[entry] = (score(entry, near), passages[entry].at, entry)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _asks(text: str) -> bool:
    return any(mark in text for mark in "?？؟")
