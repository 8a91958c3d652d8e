"""Gives the turns of a talk that state tasks."""

from collections.abc import Callable, Sequence

from autoclawd.app.pipeline.meaning import meaning_of
from autoclawd.app.pipeline.meaning.words import spoken
from autoclawd.app.pipeline.spotting.descriptions import description_of
from autoclawd.app.pipeline.spotting.lessons import LessonAdjustment
from autoclawd.app.pipeline.spotting.values import POSSIBLE, Lesson, SpottedLine, TalkTurn


class Spotter:
    """The model's view of a talk, as moved by what the user has taught."""

    def __init__(self, lessons: Sequence[Lesson] = ()) -> None:
        self._teaching = LessonAdjustment(lessons)

    def spots(
        self, turns: Sequence[TalkTurn], floor: float = POSSIBLE, evidence: Callable[[str], float] = lambda text: 0.0
    ) -> list[SpottedLine]:
        """The tasks with a confidence of `floor` or more, in order. A turn that describes one is not another."""
        from autoclawd.app.pipeline.spotting.confidence import confidences

        if not turns:
            return []
        meanings = [meaning_of(turn.text) for turn in turns]
        descriptions = {
            place: found for place in range(len(turns)) if (found := description_of(turns, meanings, place))
        }
        described = {place: found[0] for place, found in descriptions.items() if meanings[place].lacks_object}
        spots: list[SpottedLine] = []
        for place, confidence in enumerate(confidences(turns, meanings, described, evidence)):
            confidence = self._teaching.moved(spoken(turns[place].text), confidence)
            if confidence >= floor:
                members = (*descriptions.get(place, ()), place)
                while spots and spots[-1].main in members:
                    confidence = max(confidence, spots.pop().confidence)
                spots.append(SpottedLine(place, members, confidence))
        return spots
