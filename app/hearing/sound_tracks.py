"""The words of a recording's several sound tracks, such as a microphone's and the computer's, as one talk."""

import heapq
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.echoes import without_leak

_REMEMBERED = 40


def merged(tracks: Sequence[Iterable[Sequence[Words]]]) -> Iterator[Sequence[Words]]:
    """In the order in which they were said. One track is often a mix of the others, and its words are kept once."""
    if len(tracks) == 1:
        yield from tracks[0]
        return
    recent: deque[tuple[int, Words]] = deque(maxlen=_REMEMBERED)
    numbered = (_numbered(number, batches) for number, batches in enumerate(tracks))
    for track, words in heapq.merge(*numbered, key=lambda each: each[1].start or 0):
        meanwhile = [other.raw for number, other in recent if number != track and (other.end or 0) > (words.start or 0)]
        if own := without_leak(words.raw, " ".join(meanwhile)).text:
            kept = replace(words, raw=own)
            recent.append((track, kept))
            yield [kept]


def _numbered(number: int, batches: Iterable[Sequence[Words]]) -> Iterator[tuple[int, Words]]:
    return ((number, words) for words in chain.from_iterable(batches))
