"""Which sentences make the notes, when there is no language model to write them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from autoclawd.app.features.meetings.choosing.merits import merits_of
from autoclawd.app.features.meetings.choosing.reading import Array
from autoclawd.app.features.meetings.choosing.scores import SentenceScores, likeness_of, typicality
from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence
from autoclawd.app.features.meetings.choosing.trimming import TrimmedSentence
from autoclawd.app.features.meetings.values import ItemKind

MOST_LINES = 25
MOST = {ItemKind.ACTION: 10, ItemKind.DECISION: 7, ItemKind.QUESTION: 3}
# The chance from which a sentence is filed under one of those headings.
SURE = {ItemKind.ACTION: 0.45, ItemKind.DECISION: 0.5, ItemKind.QUESTION: 0.5}
READABLE = 0.25
# An action that is missed costs more than one that reads badly.
READABLE_ACTION = 0.15
REPEATS = 0.55
ANSWERS = 0.4
# The summary has a line for so many sentences of talk.
SENTENCES_A_LINE = 45
FEWEST_SUMMARY_LINES = 2
USUAL_SUMMARY_LINES = 5
MOST_SUMMARY_LINES = 8
# What a sentence gains for the summary, in log-odds, for each unit of these.
TYPICAL = 0.15
REPEATING = -2.0
CROWDING = -0.35
# These are merits as a detail.
WORTH_A_LINE = 0.03
WORTH_JOINING_A_DETAIL = 0.01
WORTH_JOINING_A_POINT = 0.06
JOINS_WITHIN = 3
JOINED_WORDS = 45


@dataclass(frozen=True)
class Pick:
    """A line of the notes, and the places of the one or two sentences that it is made of."""

    kind: ItemKind
    text: str
    places: tuple[int, ...]

    @property
    def place(self) -> int:
        return self.places[-1]


def picks_of(
    sentences: Sequence[SpokenSentence],
    scores: SentenceScores,
    trim: Callable[[int], TrimmedSentence],
    tasks: Collection[int],
    unwanted: Collection[int],
) -> list[Pick]:
    """In the order of the talk. Those at `tasks` state tasks. No other of the `unwanted` is picked."""
    picker = _Picker(sentences, scores, trim, unwanted)
    for place in sorted(tasks)[: MOST_LINES - FEWEST_SUMMARY_LINES]:
        picker.take(ItemKind.ACTION, place)
    picker.add_stated()
    picker.add_summary()
    picker.extend_points()
    picker.add_details()
    return sorted(picker.picks, key=lambda pick: pick.place)


def typical_picks(sentences: Sequence[SpokenSentence], tasks: Collection[int], unwanted: Collection[int]) -> list[Pick]:
    """For a language that the model cannot read: the sentences that have most in common with the rest."""
    likeness = likeness_of(sentences)
    worth = typicality(likeness) + np.log([min(len(each.text), 150) for each in sentences])
    taken: list[int] = []
    for place in np.argsort(-worth).tolist():
        is_new = sentences[place].text not in (sentences[each].text for each in taken)
        if is_new and place not in unwanted and likeness[place, taken].max(initial=0) < REPEATS:
            taken.append(place)
        if len(taken) == _summary_lines(len(sentences)):
            break
    kinds = dict.fromkeys(taken, ItemKind.SUMMARY) | dict.fromkeys(
        sorted(tasks)[: MOST_LINES - len(taken)], ItemKind.ACTION
    )
    return [Pick(kinds[place], sentences[place].text, (place,)) for place in sorted(kinds)]


def _summary_lines(sentences: int) -> int:
    return min(MOST_SUMMARY_LINES, max(FEWEST_SUMMARY_LINES, sentences // SENTENCES_A_LINE))


class _Picker:
    def __init__(
        self,
        sentences: Sequence[SpokenSentence],
        scores: SentenceScores,
        trim: Callable[[int], TrimmedSentence],
        unwanted: Collection[int],
    ) -> None:
        self._sentences = sentences
        self._likeness = scores.likeness
        self._merits = merits_of(sentences, scores, trim)
        self._trim = trim
        self._is_free = np.ones(len(sentences), bool)
        self._is_free[list(unwanted)] = False
        self._pairs = list(self._find_pairs())
        self.picks: list[Pick] = []

    def take(self, kind: ItemKind, *places: int) -> None:
        between = " " if places[-1] - places[0] == 1 else " […] "
        self.picks.append(Pick(kind, between.join(self._trim(place).text for place in places), places))
        self._is_free[list(places)] = False

    def add_stated(self) -> None:
        """Decisions, actions and open questions, the surest first."""
        chances, readable = self._merits.kinds, self._merits.readable
        found = [(kind, place) for kind in MOST for place in np.flatnonzero(chances[kind] >= SURE[kind]).tolist()]
        for kind, place in sorted(found, key=lambda each: -chances[each[0]][each[1]] * readable[each[1]]):
            same_kind = self._places_of(kind)
            has_room = len(same_kind) < MOST[kind] and len(self.picks) < MOST_LINES - 2 * FEWEST_SUMMARY_LINES
            is_new = self._is_free[place] and self._likeness[place, same_kind].max(initial=0) < REPEATS
            if has_room and is_new and readable[place] >= (READABLE_ACTION if kind is ItemKind.ACTION else READABLE):
                self.take(kind, place)
        self.picks = [pick for pick in self.picks if not self._is_settled_later(pick)]

    def add_summary(self) -> None:
        """The main points that read well alone, from all parts of the talk."""
        count, merits = len(self._sentences), self._merits
        wanted = max(USUAL_SUMMARY_LINES, _summary_lines(count))
        point = merits.kinds[ItemKind.SUMMARY] + merits.kinds[ItemKind.DECISION]
        worth = np.log(merits.readable * point + 1e-6) + TYPICAL * typicality(self._likeness)
        for number in range(min(wanted, MOST_LINES - len(self.picks))):
            apart = np.abs(np.arange(count)[:, None] - self._places_of(ItemKind.SUMMARY))
            crowding = np.exp(-apart * 2 * wanted / count).sum(axis=1)
            least = READABLE if number >= FEWEST_SUMMARY_LINES else READABLE / 6
            repeats = self._repeats()
            may_stand = self._is_free & (repeats < REPEATS) & (merits.readable * np.sqrt(point) >= least)
            if not may_stand.any():
                return
            place = np.where(may_stand, worth + CROWDING * crowding + REPEATING * repeats, -np.inf).argmax()
            self.take(ItemKind.SUMMARY, int(place))

    def extend_points(self) -> None:
        """A point often goes on in the next sentence."""
        merits = self._merits
        for pick in [pick for pick in self.picks if pick.kind in (ItemKind.SUMMARY, ItemKind.DECISION)]:
            following = pick.place + 1
            is_at_hand = (pick.place, following) in self._pairs and self._is_free[following]
            is_at_hand = is_at_hand and not self._trim(following).text.endswith("?")
            if is_at_hand and merits.fluent[following] > 0.8 and merits.as_a_detail[following] >= WORTH_JOINING_A_POINT:
                self.picks.remove(pick)
                self.take(pick.kind, pick.place, following)

    def add_details(self) -> None:
        """What minutes may well hold, though it fits no heading surely or does not stand alone."""
        worth = self._merits.as_a_detail
        passages = [*([place] for place in np.flatnonzero(worth).tolist()), *map(list, self._pairs)]
        for places in sorted(passages, key=lambda places: -worth[places].sum()):
            if len(self.picks) >= MOST_LINES or worth[places].sum() < WORTH_A_LINE:
                return
            if self._is_free[places].all() and self._repeats()[places].max() < REPEATS:
                self.take(ItemKind.DETAIL, *places)

    def _find_pairs(self) -> Iterator[tuple[int, int]]:
        """One speaker's sentences that are close together, and short enough to be one line."""
        worthy = np.flatnonzero(self._merits.as_a_detail >= WORTH_JOINING_A_DETAIL).tolist()
        for first, second in combinations(worthy, 2):
            one, other = self._sentences[first].first, self._sentences[second].first
            is_near = second - first <= JOINS_WITHIN and (one.speaker, one.source) == (other.speaker, other.source)
            if is_near and len(f"{self._trim(first).text} {self._trim(second).text}".split()) <= JOINED_WORDS:
                yield first, second

    def _places_of(self, kind: ItemKind) -> list[int]:
        return [pick.place for pick in self.picks if pick.kind is kind]

    def _repeats(self) -> Array:
        """For each sentence, its likeness to the nearest that has been taken."""
        taken = [place for pick in self.picks for place in pick.places]
        repeats: Array = self._likeness[:, taken].max(axis=1, initial=0)
        return repeats

    def _is_settled_later(self, pick: Pick) -> bool:
        later = [place for place in self._places_of(ItemKind.DECISION) if place > pick.place]
        return pick.kind is ItemKind.QUESTION and self._likeness[pick.place, later].max(initial=0) > ANSWERS
