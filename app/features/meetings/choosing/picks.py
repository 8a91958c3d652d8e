"""Which sentences make the notes, when there is no language model to write them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from autoclawd.app.features.meetings.choosing.scores import WORDINGS, Array, SentenceScores
from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence, unspaced_words
from autoclawd.app.features.meetings.choosing.tidying import clauses_of, flaws_in, tidied
from autoclawd.app.features.meetings.values import ItemKind
from autoclawd.app.memory.topics import topic
from autoclawd.app.pipeline.meaning import meaning_of

MOST_LINES = 25
MOST = {ItemKind.ACTION: 9, ItemKind.DECISION: 8, ItemKind.QUESTION: 3}
PLAINLY_WORDED = 0.6
LIKELY_IN_MINUTES = {ItemKind.ACTION: 0.25, ItemKind.DECISION: 0.4}
# The model of meaning is asked about no more of the likeliest actions than this.
MOST_ASKED = 40
REPEATS = 0.7
FEWEST_SUBJECT_WORDS = 2
LONG_SENTENCE_WORDS = 25
JOINED_WORDS = 35
JOINS_WITHIN = 1.5
# A summary has a line for so many words of talk. Past its usual length, only what minutes may well hold is added.
WORDS_A_LINE = 70
FEWEST_SUMMARY_LINES = 2
USUAL_SUMMARY_LINES = 7
MOST_SUMMARY_LINES = 5
WORTH_ANOTHER_LINE = 0.03
# What a sentence gains for the summary, in log-odds, for each unit of these.
TYPICAL = 0.2
STATES_A_POINT = 2.0
FLAWED = -0.25
REPEATING = -1.0
CROWDING = -0.03
_LOOK_BACK = 3


@dataclass(frozen=True)
class Pick:
    """A line of the notes, and the places of the sentences that it is made of. The last of them states it."""

    kind: ItemKind
    text: str
    places: tuple[int, ...]

    @property
    def place(self) -> int:
        return self.places[-1]


def picks_of(
    sentences: Sequence[SpokenSentence], scores: SentenceScores, tasks: Collection[int], unwanted: Collection[int]
) -> list[Pick]:
    """In the order of the talk. Those at `tasks` are known to state tasks. No other of the `unwanted` is picked."""
    picker = _Picker(sentences, scores, unwanted)
    for place in sorted(tasks)[: MOST_LINES - FEWEST_SUMMARY_LINES]:
        picker.take(Pick(ItemKind.ACTION, picker.texts[place], (place,)))
    picker.add_stated()
    picker.add_summary()
    picker.shorten_summary()
    return sorted(picker.picks, key=lambda pick: pick.place)


class _Picker:
    def __init__(self, sentences: Sequence[SpokenSentence], scores: SentenceScores, unwanted: Collection[int]) -> None:
        self._sentences = sentences
        self._scores = scores
        self.texts = [tidied(each.text) for each in sentences]
        self._subject_words = np.array([len(topic(text)) + unspaced_words(text) for text in self.texts])
        self._is_asked = np.array([text.endswith("?") for text in self.texts])
        self._is_free = np.ones(len(sentences), bool)
        self._is_free[list(unwanted)] = False
        self.picks: list[Pick] = []

    def take(self, pick: Pick) -> None:
        self.picks.append(pick)
        self._is_free[list(pick.places)] = False

    def add_stated(self) -> None:
        """Decisions, actions and open questions, the surest first."""
        strengths = {kind: self._strength(kind) for kind in MOST}
        found = [(kind, int(place)) for kind in MOST for place in np.flatnonzero(strengths[kind] >= 1)]
        for kind, place in sorted(found, key=lambda each: -strengths[each[0]][each[1]]):
            same_kind = [pick.place for pick in self.picks if pick.kind is kind]
            has_room = len(same_kind) < MOST[kind] and len(self.picks) < MOST_LINES - 2 * FEWEST_SUMMARY_LINES
            is_new = self._is_free[place] and self._scores.likeness[place, same_kind].max(initial=0) < REPEATS
            if has_room and is_new and (pick := self._standing_alone(kind, place)):
                self.take(pick)
        self.picks = [pick for pick in self.picks if not self._is_settled_later(pick)]

    def add_summary(self) -> None:
        """What minutes are likeliest to mention and the talk keeps coming back to, with little repetition."""
        scores = self._scores
        words = sum(len(text.split()) + unspaced_words(text) for text in self.texts)
        wanted = min(MOST_LINES, words // WORDS_A_LINE)
        fewest_free = self._is_free.sum() - FEWEST_SUMMARY_LINES
        usual = len(self.picks) + USUAL_SUMMARY_LINES
        in_minutes = scores.decision + scores.action
        point = scores.wording[:, 1:].max(axis=1)
        flaws = np.array(list(map(flaws_in, self.texts))) + 2 * self._is_asked
        worth = np.log(in_minutes + 0.02) + TYPICAL * scores.typical + STATES_A_POINT * point + FLAWED * flaws
        places = np.arange(len(worth))
        while len(self.picks) < wanted or (self._is_free.sum() > fewest_free and len(self.picks) < MOST_LINES):
            taken = [place for pick in self.picks for place in pick.places]
            repeats = scores.likeness[:, taken].max(axis=1, initial=0)
            crowding = np.exp(-np.abs(places[:, None] - taken) * MOST_LINES / len(places)).sum(axis=1)
            may_stand = self._is_free & (self._subject_words >= FEWEST_SUBJECT_WORDS) & (repeats < REPEATS)
            # In a short talk, the best that is left may be a greeting, and so may its neighbour.
            is_short_talk = len(self.picks) >= wanted
            if is_short_talk:
                may_stand &= self._subject_words > FEWEST_SUBJECT_WORDS
            if len(self.picks) >= usual:
                may_stand &= (in_minutes * np.exp(FLAWED * flaws) >= WORTH_ANOTHER_LINE) | ((point > 0.5) & (flaws < 1))
            if not may_stand.any():
                return
            best = int(np.where(may_stand, worth + REPEATING * repeats + CROWDING * crowding, -np.inf).argmax())
            alone = Pick(ItemKind.SUMMARY, self._cut_down(ItemKind.SUMMARY, best), (best,))
            self.take(alone if is_short_talk else self._with_a_neighbour(alone, worth))

    def shorten_summary(self) -> None:
        """The lines that read best by themselves stay in it. The rest go to the end, where they bury nothing."""
        scores = self._scores
        point = scores.wording[:, [WORDINGS.index(ItemKind.DECISION), WORDINGS.index(ItemKind.SUMMARY)]].max(axis=1)
        weight = np.log(scores.decision + 0.05) + STATES_A_POINT * point + TYPICAL * scores.typical

        def merit(pick: Pick) -> float:
            fullness = min(len(topic(pick.text)), 6) / 3
            flaws = flaws_in(pick.text) + 2 * self._is_asked[pick.place]
            return float(weight[pick.place] + fullness - flaws)

        summary = sorted((pick for pick in self.picks if pick.kind is ItemKind.SUMMARY), key=merit, reverse=True)
        details = summary[min(MOST_SUMMARY_LINES, max(FEWEST_SUMMARY_LINES, len(summary) // 2)) :]
        self.picks = [replace(pick, kind=ItemKind.DETAIL) if pick in details else pick for pick in self.picks]

    def _with_a_neighbour(self, pick: Pick, worth: Array) -> Pick:
        """A short sentence seldom makes its point alone. The better of the same speaker's adjoining ones joins it."""
        place, text = pick.place, pick.text

        def may_join(other: int) -> bool:
            if not (0 <= other < len(self.texts) and self._is_free[other] and text == self.texts[place]):
                return False
            one, another = self._sentences[place].first, self._sentences[other].first
            is_one_voice = (one.speaker, one.source) == (another.speaker, another.source)
            is_short = len(f"{text} {self.texts[other]}".split()) <= JOINED_WORDS
            return is_one_voice and is_short and worth[other] > worth[place] - JOINS_WITHIN

        other = max(filter(may_join, (place - 1, place + 1)), key=worth.__getitem__, default=None)
        if other is None:
            return pick
        places = tuple(sorted((place, other)))
        return Pick(ItemKind.SUMMARY, " ".join(self.texts[each] for each in places), places)

    def _strength(self, kind: ItemKind) -> Array:
        """From 1 up, a sentence is of this kind: by its own wording, or by what minutes tend to hold."""
        worded: Array = self._scores.wording[:, WORDINGS.index(kind)] / PLAINLY_WORDED
        if kind is ItemKind.QUESTION:
            return worded
        if kind is ItemKind.DECISION:
            return np.where(self._is_asked, 0, worded + self._scores.decision / LIKELY_IN_MINUTES[kind])
        strength = self._scores.action / LIKELY_IN_MINUTES[kind]
        for place in np.argsort(-worded)[:MOST_ASKED]:
            if worded[place] > 0.1:
                # Only the plainest wording is enough without the model of meaning.
                meant = meaning_of(self._clause(kind, place)).states_a_task
                strength[place] += 0.72 * worded[place] + 0.6 * meant
        return strength

    def _clause(self, kind: ItemKind, place: int) -> str:
        return clauses_of(self._sentences[place].text)[int(self._scores.clause[place, WORDINGS.index(kind)])]

    def _cut_down(self, kind: ItemKind, place: int) -> str:
        """A long sentence gives way to the clause that has the wording, if that can stand alone."""
        text, clause = self.texts[place], self._clause(kind, place)
        is_worded = self._scores.wording[place, WORDINGS.index(kind)] > PLAINLY_WORDED / 2
        is_better = len(text.split()) > LONG_SENTENCE_WORDS and len(topic(clause)) > FEWEST_SUBJECT_WORDS
        return clause if is_worded and is_better else text

    def _standing_alone(self, kind: ItemKind, place: int) -> Pick | None:
        """A sentence like "let's go with that" needs the one that it answers."""
        text = self._cut_down(kind, place)
        if self._subject_words[place] >= FEWEST_SUBJECT_WORDS:
            return Pick(kind, text, (place,))
        earlier = range(place - 1, max(-1, place - 1 - _LOOK_BACK), -1)
        context = next((each for each in earlier if self._subject_words[each] >= FEWEST_SUBJECT_WORDS), None)
        if context is not None and self._is_free[context]:
            return Pick(kind, f"{self.texts[context]} {text}", (context, place))
        return Pick(kind, text, (place,)) if self._subject_words[place] and context is None else None

    def _is_settled_later(self, pick: Pick) -> bool:
        later = [each.place for each in self.picks if each.kind is ItemKind.DECISION and each.place > pick.place]
        return pick.kind is ItemKind.QUESTION and self._scores.likeness[pick.place, later].max(initial=0) > 0.5
