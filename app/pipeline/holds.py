"""One push-to-talk hold is one request. Only an errand stands apart from the hold's other tasks."""

from collections.abc import Sequence
from dataclasses import replace

from autoclawd.app.pipeline.meaning import WorkKind, meaning_of
from autoclawd.app.pipeline.spotting import SpottedLine
from autoclawd.app.pipeline.talk import Sentence

_LIKELY = 0.5


def belongs_to(sentence: Sentence, request: Sentence) -> bool:
    """Whether it is part of this request, for being said in the same hold."""
    if not (sentence.is_held and sentence.observation.id == request.observation.id):
        return False
    meaning = meaning_of(sentence.text)
    return meaning.states_a_task <= _LIKELY or WorkKind.ERRAND not in (meaning.work, meaning_of(request.text).work)


def with_whole_holds(talk: Sequence[Sentence], spots: dict[int, SpottedLine]) -> dict[int, SpottedLine]:
    """Each hold's surest line takes in what was said before it. What follows is read against its task."""
    holds: dict[str, list[int]] = {}
    for place, sentence in enumerate(talk):
        if sentence.is_held and sentence.may_hold_a_task and not sentence.address:
            holds.setdefault(sentence.observation.id, []).append(place)
    for places in holds.values():
        if not (own := [spots[place] for place in places if place in spots]):
            continue
        first = max(own, key=lambda spot: spot.confidence)
        before = [place for place in places if place < first.main and belongs_to(talk[place], talk[first.main])]
        spots = {main: spot for main, spot in spots.items() if main not in before}
        spots[first.main] = replace(first, turns=tuple(sorted({*first.turns, *before})))
    return spots
