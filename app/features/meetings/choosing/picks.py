"""Which sentences make the notes, when there is no language model to write them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from autoclawd.app.features.meetings.choosing.scores import WORDINGS, Array, SentenceScores
from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence
from autoclawd.app.features.meetings.values import ItemKind
from autoclawd.app.memory.topics import topic

MOST_LINES = 25
# A meeting gets a line for so many of its words.
WORDS_A_LINE = 90
FEWEST_SUMMARY_LINES = 2
MOST = {ItemKind.ACTION: 9, ItemKind.DECISION: 8, ItemKind.QUESTION: 3}
PLAINLY_WORDED = 0.5
LIKELY_IN_MINUTES = {ItemKind.ACTION: 0.25, ItemKind.DECISION: 0.45}
REPEATS = 0.7
FEWEST_SUBJECT_WORDS = 2
FEWEST_SUMMARY_SUBJECT_WORDS = 4
_LOOK_BACK = 3


@dataclass(frozen=True)
class Pick:
    """The sentence at `place`. If it does not say what it is about, the one at `context` does."""

    kind: ItemKind
    place: int
    context: int | None = None

    @property
    def places(self) -> tuple[int, ...]:
        return (self.place,) if self.context is None else (self.context, self.place)


def picks_of(
    sentences: Sequence[SpokenSentence], scores: SentenceScores, tasks: Collection[int], unwanted: Collection[int]
) -> list[Pick]:
    """In the order of the talk. Those at `tasks` are known to state tasks. No other of the `unwanted` is picked."""
    picker = _Picker(sentences, scores, unwanted)
    for place in sorted(tasks)[: MOST_LINES - FEWEST_SUMMARY_LINES]:
        picker.take(Pick(ItemKind.ACTION, place))
    picker.add_stated()
    picker.add_summary()
    return sorted(picker.picks, key=lambda pick: pick.place)


class _Picker:
    def __init__(self, sentences: Sequence[SpokenSentence], scores: SentenceScores, unwanted: Collection[int]) -> None:
        self._sentences = sentences
        self._scores = scores
        self._subject_words = np.array([len(topic(each.text)) for each in sentences])
        self._is_asked = np.array([each.text.endswith("?") for each in sentences])
        self._is_free = np.ones(len(sentences), bool)
        self._is_free[list(unwanted)] = False
        self.picks: list[Pick] = []

    def take(self, pick: Pick) -> None:
        self.picks.append(pick)
        self._is_free[list(pick.places)] = False

    def add_stated(self) -> None:
        """Decisions, actions and open questions, the surest first."""
        strengths = {kind: self._strength(kind) for kind in MOST}
        ranked = sorted(
            (
                (-strength[place], int(place), kind)
                for kind, strength in strengths.items()
                for place in np.flatnonzero(strength >= 1)
            )
        )
        for _, place, kind in ranked:
            same_kind = [pick.place for pick in self.picks if pick.kind is kind]
            has_room = len(same_kind) < MOST[kind] and len(self.picks) < MOST_LINES - 2 * FEWEST_SUMMARY_LINES
            is_new = self._is_free[place] and self._scores.likeness[place, same_kind].max(initial=0) < REPEATS
            if has_room and is_new and (pick := self._standing_alone(kind, place)):
                self.take(pick)
        self.picks = [pick for pick in self.picks if not self._is_settled_later(pick)]

    def add_summary(self) -> None:
        """What minutes are likeliest to mention and the talk keeps coming back to, with little repetition."""
        scores = self._scores
        words = sum(len(each.text.split()) for each in self._sentences)
        wanted = min(MOST_LINES, max(words // WORDS_A_LINE, len(self.picks) + FEWEST_SUMMARY_LINES))
        worth = np.log(scores.decision + scores.action + 0.005) + 0.25 * scores.typical - 0.7 * self._is_asked
        places = np.arange(len(worth))
        while len(self.picks) < wanted:
            taken = [pick.place for pick in self.picks]
            repeats = scores.likeness[:, taken].max(axis=1, initial=0)
            crowding = np.exp(-np.abs(places[:, None] - taken) * MOST_LINES / len(places)).sum(axis=1)
            may_stand = self._is_free & (self._subject_words >= FEWEST_SUMMARY_SUBJECT_WORDS) & (repeats < REPEATS)
            if not may_stand.any():
                return
            self.take(
                Pick(ItemKind.SUMMARY, int(np.where(may_stand, worth - 2 * repeats - 0.2 * crowding, -np.inf).argmax()))
            )

    def _strength(self, kind: ItemKind) -> Array:
        """From 1 up, a sentence is of this kind: by its own wording, or by what minutes tend to hold."""
        strength: Array = self._scores.wording[:, WORDINGS.index(kind)] / PLAINLY_WORDED
        if kind is ItemKind.QUESTION:
            return strength
        in_minutes = self._scores.action if kind is ItemKind.ACTION else self._scores.decision
        strength = strength + in_minutes / LIKELY_IN_MINUTES[kind]
        return strength * ~self._is_asked if kind is ItemKind.DECISION else strength

    def _standing_alone(self, kind: ItemKind, place: int) -> Pick | None:
        """ "Let's go with that" needs the sentence that it answers."""
        if self._subject_words[place] >= FEWEST_SUBJECT_WORDS:
            return Pick(kind, place)
        earlier = range(place - 1, max(-1, place - 1 - _LOOK_BACK), -1)
        context = next((each for each in earlier if self._subject_words[each] >= FEWEST_SUBJECT_WORDS), None)
        if context is not None and self._is_free[context]:
            return Pick(kind, place, context)
        return Pick(kind, place) if self._subject_words[place] and context is None else None

    def _is_settled_later(self, pick: Pick) -> bool:
        later = [each.place for each in self.picks if each.kind is ItemKind.DECISION and each.place > pick.place]
        return pick.kind is ItemKind.QUESTION and self._scores.likeness[pick.place, later].max(initial=0) > 0.5
