"""What the user has taught moves the confidence of lines that are worded alike."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import prod, sqrt

from autoclawd.app.pipeline.meaning.words import is_content, spoken
from autoclawd.app.pipeline.spotting.values import Lesson

# Teaching alone shows a task, and never lifts one to where it may run unasked.
_TASK, _NO_TASK = 0.7, 0.05
_UNRELATED, _SAME = 0.25, 0.8
_COMMON_WEIGHT = 0.35
_NEGATIONS = {"not", "no", "never", "already"}


class LessonAdjustment:
    """Moves a line's confidence towards what the user did with lines that are worded alike."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        """Of lessons with the same words, the last counts."""
        latest = {spoken(lesson.text): lesson.is_task for lesson in lessons}
        self._lessons = [(is_task, _is_denied(line)) for line, is_task in latest.items()]
        self._holders: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for number, line in enumerate(latest):
            for term, weight in _terms(line).items():
                self._holders[term].append((number, weight))

    def moved(self, line: str, confidence: float) -> float:
        if not self._holders:
            return confidence
        likeness: defaultdict[int, float] = defaultdict(float)
        for term, weight in _terms(line).items():
            for number, other in self._holders.get(term, ()):
                likeness[number] += weight * other
        pulls: dict[bool, list[float]] = {True: [], False: []}
        for number, alike in likeness.items():
            is_task, is_denied = self._lessons[number]
            if alike > _UNRELATED and is_denied == _is_denied(line):
                pulls[is_task].append(min(0.999, (alike - _UNRELATED) / (_SAME - _UNRELATED)))
        up, down = (prod(1 - pull for pull in pulls[is_task]) for is_task in (True, False))
        if up == down == 1:
            return confidence
        # Where lessons disagree, the nearer ones win.
        for_task, against = 1 / max(up, 1e-9) - 1, 1 / max(down, 1e-9) - 1
        pulled = for_task * max(confidence, _TASK) + against * min(confidence, _NO_TASK)
        return (confidence + pulled) / (1 + for_task + against)


def _is_denied(line: str) -> bool:
    return any(word in _NEGATIONS or word.endswith("n't") for word in line.split())


def _terms(line: str) -> dict[str, float]:
    """Words and pairs of words, as a vector of length 1."""
    words = [(word.removesuffix("s"), 1 if is_content(word) else _COMMON_WEIGHT) for word in line.split()]
    terms = dict(words) | {f"{a} {b}": (x + y) / 4 for (a, x), (b, y) in pairwise(words)}
    length = sqrt(sum(weight**2 for weight in terms.values()))
    return {term: weight / length for term, weight in terms.items()}
