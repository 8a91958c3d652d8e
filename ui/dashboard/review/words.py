"""Which removed line became which added one, and the words in which the two differ."""

import re
from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz.distance import Indel

Span = tuple[int, int]

LONGEST_LINE = 1000
_ALIKE = 0.55
# In a larger block, a line is only compared with the one at its own place.
_MOST_COMPARISONS = 900
_WORD = re.compile(r"\w+|\s+|.")


def matching_lines(removed: Sequence[str], added: Sequence[str]) -> list[tuple[int, int]]:
    """The places of the pairs, in order, that together are most alike."""
    if len(removed) * len(added) > _MOST_COMPARISONS:
        return [(place, place) for place, pair in enumerate(zip(removed, added, strict=False)) if _likeness(*pair)]
    best: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0, ())] * (len(added) + 1)
    for old, line in enumerate(removed):
        above = best.copy()
        for new, other in enumerate(added):
            choices = [above[new + 1], best[new]]
            if likeness := _likeness(line, other):
                score, pairs = above[new]
                choices.append((score + likeness, (*pairs, (old, new))))
            best[new + 1] = max(choices, key=lambda choice: choice[0])
    return list(best[-1][1])


def changed_words(old: str, new: str) -> tuple[list[Span], list[Span]]:
    before, after = _WORD.findall(old), _WORD.findall(new)
    steps = [step for step in Indel.opcodes(before, after) if step.tag != "equal"]
    return (
        _spans(before, [(step.src_start, step.src_end) for step in steps]),
        _spans(after, [(step.dest_start, step.dest_end) for step in steps]),
    )


def _likeness(one: str, other: str) -> float:
    if max(len(one), len(other)) > LONGEST_LINE:
        return 0
    return Indel.normalized_similarity(one.strip(), other.strip(), score_cutoff=_ALIKE)


def _spans(words: list[str], places: list[Span]) -> list[Span]:
    """In characters. Those with only a space between them are joined."""
    offsets = [0, *accumulate(map(len, words))]
    spans: list[Span] = []
    for start, end in ((offsets[first], offsets[last]) for first, last in places if last > first):
        if spans and start - spans[-1][1] <= 1:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans
