"""Fits the route for a meeting's action items over the model's answers, and validates it by leaving out a site."""

from dataclasses import dataclass

import corpus
import numpy as np
from sklearn.linear_model import LogisticRegression

from autoclawd.app.pipeline.meaning import meaning_of
from autoclawd.app.pipeline.spotting.context import TurnContext

# False lines in an hour of meeting that the route may add, as possible and as shown.
_FALSE_AN_HOUR = (26, 0.8)
_SHOWN_TO_SURE, _NEAR_SECONDS, _FOLDS = 3, 25, 5
_PROBE_LOOSENESS, _SIGN_LOOSENESS, _CUE_LOOSENESS = (0.003, 0.001), 0.05, 0.03
_LEARNT_SHARE = 1 / 3


@dataclass(frozen=True)
class Read:
    """A meeting as the model reads it. `labels` says of each turn whether it is an action item, and near one."""

    meeting: corpus.Meeting
    context: TurnContext
    vectors: np.ndarray
    labels: np.ndarray


def read(meeting: corpus.Meeting) -> Read:
    context = TurnContext(meeting.turns, [meaning_of(turn.text) for turn in meeting.turns])
    is_item = np.array([bool(meeting.items(number)) for number in range(len(meeting.turns))])
    moments = np.array([turn.at for turn in meeting.turns])
    is_near = (abs(moments[:, None] - moments[is_item]) < _NEAR_SECONDS).any(1)
    return Read(meeting, context, context.vectors(), np.column_stack([is_item, is_near]))


def fitted(talks: list[Read]) -> dict[str, np.ndarray]:
    """The signs are weighed, and the edges placed, on scores from probes that never heard the meeting's team."""
    teams = sorted({talk.meeting.name[:-1] for talk in talks})
    by_team = _unseen_signs(talks, [teams.index(talk.meeting.name[:-1]) % _FOLDS for talk in talks])
    weights, bias = _linear(np.concatenate(by_team), _labels(talks)[:, 0], _SIGN_LOOSENESS)
    # They are fitted apart, so that the learnt signs cannot crowd out the worded ones.
    cued = [talk.context.worded_signs() for talk in talks]
    cue_weights, cue_bias = _linear(np.concatenate(cued), _labels(talks)[:, 0], _CUE_LOOSENESS)
    weights, cue_weights = weights * _LEARNT_SHARE, cue_weights * (1 - _LEARNT_SHARE)
    bias = bias * _LEARNT_SHARE + cue_bias * (1 - _LEARNT_SHARE)

    def scored(signs: list[np.ndarray]) -> list[np.ndarray]:
        return [learnt @ weights + worded @ cue_weights + bias for learnt, worded in zip(signs, cued, strict=True)]

    scores = scored(by_team)
    report("Teams left out", talks, scores)
    by_site = _unseen_signs(talks, [talk.meeting.name.startswith("E") for talk in talks])
    report("Sites left out of the probes", talks, scored(by_site))
    possible, shown = _edges(talks, scores)
    found = {"signs": weights, "worded_signs": cue_weights, "signs_bias": bias}
    found["edges"] = [possible, shown, shown + _SHOWN_TO_SURE]
    return {name: np.asarray(array, np.float32) for name, array in (found | _probes(talks)).items()}


def report(name: str, talks: list[Read], scores: list[np.ndarray]) -> None:
    def items(edge: float) -> set[tuple[str, int]]:
        return {
            (talk.meeting.name, item)
            for talk, own in zip(talks, scores, strict=True)
            for turn in np.flatnonzero(own > edge)
            for item in talk.meeting.items(turn)
        }

    for rate, edge in zip(_FALSE_AN_HOUR, _edges(talks, scores), strict=True):
        print(f"{name}: {len(items(edge)) / len(items(-np.inf)):.0%} of action items at {rate} false lines an hour")


def _labels(talks: list[Read]) -> np.ndarray:
    return np.concatenate([talk.labels for talk in talks])


def _unseen_signs(talks: list[Read], folds: list) -> list[np.ndarray]:
    probes = {
        fold: _probes([talk for talk, its in zip(talks, folds, strict=True) if its != fold]) for fold in set(folds)
    }
    return [
        talk.context.signs(talk.vectors @ probes[fold]["probes"] + probes[fold]["probe_biases"])
        for talk, fold in zip(talks, folds, strict=True)
    ]


def _probes(talks: list[Read]) -> dict[str, np.ndarray]:
    vectors, labels = np.concatenate([talk.vectors for talk in talks]), _labels(talks)
    # A third of the lines that are far from any action item say as much as all of them.
    kept = labels[:, 1] | (np.arange(len(labels)) % 3 == 0)
    lines = [_linear(vectors[kept], labels[kept, head], looseness) for head, looseness in enumerate(_PROBE_LOOSENESS)]
    return {
        "probes": np.column_stack([line[0] for line in lines]),
        "probe_biases": np.array([line[1] for line in lines]),
    }


def _linear(values: np.ndarray, answers: np.ndarray, looseness: float) -> tuple[np.ndarray, float]:
    mean, spread = values.mean(0), values.std(0) + 1e-6
    model = LogisticRegression(C=looseness, max_iter=300).fit((values - mean) / spread, answers)
    weights = model.coef_[0] / spread
    return weights, model.intercept_[0] - mean @ weights


def _edges(talks: list[Read], scores: list[np.ndarray]) -> list[float]:
    false = np.sort(np.concatenate(scores)[~_labels(talks)[:, 0]])[::-1]
    return [false[int(rate * sum(talk.meeting.hours for talk in talks))] for rate in _FALSE_AN_HOUR]
