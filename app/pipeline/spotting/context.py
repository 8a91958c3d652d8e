"""What the turns around a line say about it."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from autoclawd.app.pipeline.meaning import Meaning, SpeechAct, WordRole, WorkKind
from autoclawd.app.pipeline.spotting.busyness import FADING_SECONDS, busyness
from autoclawd.app.pipeline.spotting.cues import DEEDS, PLEDGES, MeetingCue, cues
from autoclawd.app.pipeline.spotting.values import TURNS_AFTER, TURNS_BEFORE, TalkTurn

Floats = NDArray[np.float32]
_LATELY, _MOST_WORDS = 0.02, 100
_SCENE_SECONDS, _LIKELY_SCENE = 15, 0.25
_SIGNAL_ACTS = (SpeechAct.REQUEST, SpeechAct.COMMITMENT, SpeechAct.SUGGESTION, SpeechAct.NARRATION, SpeechAct.QUESTION)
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
        self._recent_words = _total(self._before, self._words)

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

    def vectors(self) -> Floats:
        return np.array([each.encoded.vector for each in self._meanings], np.float32)

    def handing_out(self, weights: Mapping[str, Floats]) -> Floats:
        """For each line, the log-odds that it hands out work in a meeting."""
        probed = self.vectors() @ weights["probes"] + weights["probe_biases"]
        learnt, worded = self.signs(probed) @ weights["signs"], self.worded_signs() @ weights["worded_signs"]
        return np.asarray(learnt + worded + weights["signs_bias"], np.float32)

    def signs(self, probed: Floats) -> Floats:
        """`probed` has two log-odds a line, from its vector: that it is an action item, and that it is near one."""
        acts = np.array([[each.chance(act) for act in _SIGNAL_ACTS] for each in self._meanings], np.float32)
        jobs = np.array([each.names_a_job for each in self._meanings], np.float32)
        errands = np.array([each.chance_of_work(WorkKind.ERRAND) for each in self._meanings], np.float32)
        named = [
            [role in each.roles for role in (WordRole.WHO, WordRole.WHEN, WordRole.DO, WordRole.ING)]
            for each in self._meanings
        ]
        own = [*log_odds(acts).clip(-6, 4).T, log_odds(jobs).clip(-6, 4), errands, *np.array(named).T, *probed.T]
        own += [np.log1p(self._words), np.log1p(np.minimum(self._recent_words, _MOST_WORDS))]
        # "Yeah" and "okay" say nothing either way.
        said = np.column_stack([acts[:, 0], acts[:, 1], jobs, 1 / (1 + np.exp(-probed))]) * (self._words > 2)[:, None]
        around = [_total(side, column) for side in (self._before, self._after) for column in said.T]
        around += [_total(self._by_the_speaker(side), said[:, 3]) for side in (self._before, self._after)]
        return np.column_stack([*own, *np.log(np.minimum(around, 3) + 0.05)]).astype(np.float32)

    def worded_signs(self) -> Floats:
        found = cues([" ".join(word.text for word in each.words) for each in self._meanings])
        pledge = found[:, PLEDGES].max(1)
        job = pledge * found[:, DEEDS].max(1)
        topics = job, *found[:, [MeetingCue.NEXT_TIME, MeetingCue.DUTIES, MeetingCue.AGENDA, MeetingCue.PAPERWORK]].T
        around = [_total(self._by_the_speaker(side), pledge) for side in (self._before, self._after)]
        around += [_total(self._before, topic) + _total(self._after, topic) for topic in topics]
        signs = [found, job, np.log1p(self._words), *np.log1p(3 * np.minimum(around, 2))]
        return np.column_stack(signs).astype(np.float32)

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
