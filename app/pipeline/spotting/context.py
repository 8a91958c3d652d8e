"""What the turns around a line say about it."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from autoclawd.app.pipeline.meaning import Meaning, MeetingBusiness, SpeechAct
from autoclawd.app.pipeline.spotting.busyness import FADING_SECONDS, busyness
from autoclawd.app.pipeline.spotting.values import TURNS_AFTER, TURNS_BEFORE, TalkTurn

Floats = NDArray[np.float32]
_LATELY = 0.02
_SCENE_SECONDS, _LIKELY_SCENE = 15, 0.25
_BUSINESS = (MeetingBusiness.HANDS_OUT, MeetingBusiness.LOOKS_AHEAD, MeetingBusiness.CHAIRS)
# For each step away and each line: the neighbour's place, and how much it counts.
_Neighbours = tuple[NDArray[np.intp], Floats]


def log_odds(chances: object) -> Floats:
    clipped = np.clip(np.asarray(chances, np.float32), 1e-4, 1 - 1e-4)
    return np.asarray(np.log(clipped / (1 - clipped)), np.float32)


class TurnContext:
    """The turns of a talk, with what each means by itself."""

    def __init__(self, turns: Sequence[TalkTurn], meanings: Sequence[Meaning]) -> None:
        self._turns, self._meanings = turns, meanings
        self._words = np.array([len(each.words) for each in meanings], np.float32)
        self._moments = np.array([turn.at for turn in turns])
        self._speakers = np.array([turn.speaker or "" for turn in turns])
        self._before = self._neighbours(range(-1, -TURNS_BEFORE - 1, -1))
        self._after = self._neighbours(range(1, TURNS_AFTER + 1))

    def busyness(self) -> list[float]:
        return [
            busyness(self._turns[max(0, place - TURNS_BEFORE) : place], turn.at)
            for place, turn in enumerate(self._turns)
        ]

    def is_a_meeting(self) -> list[bool]:
        """Whether a transcript names another speaker in the turns around each line."""
        places = np.concatenate([self._before[0], self._after[0]])
        nearness = np.concatenate([self._before[1], self._after[1]])
        others = (self._speakers[places] != self._speakers) & (self._speakers[places] != "") & (nearness > _LATELY)
        return list(others.any(0))

    def is_in_a_scene(self) -> list[bool]:
        """Whether the speaker has just said something like "imagine this" or "here's what she wrote"."""
        follows = (np.diff(self._moments) <= _SCENE_SECONDS) & (self._speakers[1:] == self._speakers[:-1])
        sets_a_scene = np.array([each.chance(SpeechAct.SCENE) > _LIKELY_SCENE for each in self._meanings[:-1]], bool)
        return [False, *(follows & sets_a_scene).tolist()]

    def handing_out(self, weights: Mapping[str, Floats]) -> Floats:
        """For each line, the log-odds that it hands out work in a meeting."""
        return np.asarray(self.signs() @ weights["signs"] + weights["signs_bias"], np.float32)

    def signs(self) -> Floats:
        """A row for each line: what it does by itself, and what the lines around it do."""
        parts = np.array([[each.chance_of_business(part) for part in _BUSINESS] for each in self._meanings], np.float32)
        questions = np.array([each.chance(SpeechAct.QUESTION) for each in self._meanings], np.float32)
        own = [log_odds(parts[:, 0]).clip(-6, 5), questions, np.log1p(self._words)]
        # "Yeah" and "okay" say nothing either way.
        said = parts * (self._words > 2)[:, None]
        around = [_total(side, column) for side in (self._before, self._after) for column in said.T]
        around += [_total(self._by_the_speaker(side), said[:, 0]) for side in (self._before, self._after)]
        return np.column_stack([*own, *np.log(np.minimum(around, 3) + 0.1)]).astype(np.float32)

    def _by_the_speaker(self, neighbours: _Neighbours) -> _Neighbours:
        places, nearness = neighbours
        return places, nearness * (self._speakers[places] == self._speakers)

    def _neighbours(self, steps: range) -> _Neighbours:
        wanted = np.add.outer(np.array(steps), np.arange(len(self._words)))
        places = wanted.clip(0, len(self._words) - 1)
        nearness = np.exp(-abs(self._moments[places] - self._moments) / FADING_SECONDS) * (places == wanted)
        return places, nearness.astype(np.float32)


def _total(neighbours: _Neighbours, values: Floats) -> Floats:
    places, nearness = neighbours
    return np.asarray((values[places] * nearness).sum(0), np.float32)
