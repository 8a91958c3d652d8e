"""Fits the route for a meeting's action items over the model's answers."""

from dataclasses import dataclass

import corpus
import numpy as np
from sklearn.linear_model import LogisticRegression

from autoclawd.app.pipeline.meaning import meaning_of
from autoclawd.app.pipeline.spotting.context import TurnContext

# False lines in an hour of meeting that the route may add, as possible and as shown. The pipeline joins or drops
# many of them, and the highest are mostly work that was handed out and has no label.
_FALSE_AN_HOUR = (45, 2)
_SHOWN_TO_SURE, _LOOSENESS = 3, 0.05


@dataclass(frozen=True)
class ReadMeeting:
    """A meeting as the model reads it. `is_item` says of each turn whether it is an action item."""

    meeting: corpus.Meeting
    context: TurnContext
    is_item: np.ndarray


def read(meeting: corpus.Meeting) -> ReadMeeting:
    context = TurnContext(meeting.turns, [meaning_of(turn.text) for turn in meeting.turns])
    return ReadMeeting(meeting, context, np.array([bool(meeting.items(turn)) for turn in range(len(meeting.turns))]))


def fitted(talks: list[ReadMeeting]) -> dict[str, np.ndarray]:
    """The edges are placed on the meetings that the model did not learn from."""
    new = [talk for talk in talks if not talk.meeting.teaches_the_model]
    _report(new, _scores(new, *_linear([talk for talk in talks if talk.meeting.teaches_the_model])))
    weights, bias = _linear(talks)
    possible, shown = _edges(new, _scores(new, weights, bias))
    found = {"signs": weights, "signs_bias": bias, "edges": [possible, shown, shown + _SHOWN_TO_SURE]}
    return {name: np.asarray(array, np.float32) for name, array in found.items()}


def _report(talks: list[ReadMeeting], scores: list[np.ndarray]) -> None:
    def items(edge: float) -> set[tuple[str, int]]:
        return {
            (talk.meeting.name, item)
            for talk, own in zip(talks, scores, strict=True)
            for turn in np.flatnonzero(own > edge)
            for item in talk.meeting.items(turn)
        }

    for rate, edge in zip(_FALSE_AN_HOUR, _edges(talks, scores), strict=True):
        share = len(items(edge)) / len(items(-np.inf))
        print(f"Other sites: {share:.0%} of action items at {rate} false lines an hour")


def _linear(talks: list[ReadMeeting]) -> tuple[np.ndarray, float]:
    values = np.concatenate([talk.context.signs() for talk in talks])
    answers = np.concatenate([talk.is_item for talk in talks])
    mean, spread = values.mean(0), values.std(0) + 1e-6
    model = LogisticRegression(C=_LOOSENESS, max_iter=300).fit((values - mean) / spread, answers)
    weights = model.coef_[0] / spread
    return weights, model.intercept_[0] - mean @ weights


def _scores(talks: list[ReadMeeting], weights: np.ndarray, bias: float) -> list[np.ndarray]:
    return [talk.context.signs() @ weights + bias for talk in talks]


def _edges(talks: list[ReadMeeting], scores: list[np.ndarray]) -> list[float]:
    false = np.sort(np.concatenate([own[~talk.is_item] for talk, own in zip(talks, scores, strict=True)]))[::-1]
    return [false[int(rate * sum(talk.meeting.hours for talk in talks))] for rate in _FALSE_AN_HOUR]
