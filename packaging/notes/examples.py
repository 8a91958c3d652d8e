"""The examples for one pass of training. Each pass has every labelled sentence, among other unlabelled ones."""

import random
import re
from dataclasses import dataclass, field, replace

import labels
import numpy as np
from labels import LETTERS, Label
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from talks import Talk

from autoclawd.app.features.meetings.choosing.reading import WordFate
from autoclawd.app.features.meetings.choosing.sentences import worth_weighing
from autoclawd.app.features.meetings.choosing.trimming import joined

# So many sentences of no kind, and so many that no minutes rest on, are drawn for each that is or has.
OTHERS = 1.8
UNMINUTED = 4.5
EXAMPLES_OF_A_WORDING = 3
_HESITATIONS = ("like,", "you know,", "kind of,", "yeah,", "I mean,", "basically,", "sort of,", "I guess,", "sorry,")
_OPENINGS = ("I think…", "Yeah, so,", "And then, yeah,", "The…", "I guess the, the…", "Okay, cool, so", "I was just…")


@dataclass(frozen=True)
class Example:
    """Only what is known is taught. `answers` are to `QUESTIONS`, by name."""

    words: list[str]
    kind: int | None = None
    answers: dict[str, bool] = field(default_factory=dict)
    fates: tuple[WordFate, ...] = ()


def labelled(talk: Talk, found: dict[str, Label]) -> list[Example]:
    texts = [each.text for each in worth_weighing(talk.heard)]
    return [_example(text.split(), found.get(labels.key_of(text), Label())) for text in texts]


def minuted(talk: Talk) -> list[Example]:
    """By the links of AMI's annotators."""
    examples = []
    for sentence in worth_weighing(talk.heard):
        kinds = {kind for kind, _ in talk.items(id for id, _ in sentence.quotes)}
        answers = {"is_minuted_action": "items" in kinds, "is_minuted_decision": "decision" in kinds}
        examples.append(Example(sentence.text.split(), answers=answers))
    return examples


class Passes:
    """Makes each pass from the sentences that a model labelled, and those of the meetings that have minutes."""

    def __init__(self, by_model: list[Example], by_minutes: list[Example]) -> None:
        self._chance = random.Random(0)
        self._by_model = _Pool(by_model, [each.kind != LETTERS["O"] for each in by_model], OTHERS)
        self._by_minutes = _Pool(by_minutes, [any(each.answers.values()) for each in by_minutes], UNMINUTED)
        self._written = [_example(*line) for line in labels.written_lines()]
        self._wordings = labels.sections_of("wordings.txt")

    def next(self) -> list[Example]:
        chance = self._chance
        said = [*self._by_model.drawn(chance), *self._written, *self._from_frames()]
        trimmed = [each for each in said if each.fates and chance.random() < 0.45]
        examples = [*said, *self._by_minutes.drawn(chance)]
        return [*map(self._transcribed, examples), *(new for each in trimmed for new in self._trims(each))]

    def _from_frames(self) -> list[Example]:
        """The plainest wordings, which real talk seldom has."""
        choice = self._chance.choice
        values = {name: lines[0].split("|") for name, lines in self._wordings.items() if name.startswith("{")}
        values["{do}"] += ["{verb} {object}"] * 50

        def filled(frame: str) -> list[str]:
            while slot := re.search(r"\{\w+\}", frame):
                frame = frame.replace(slot[0], choice(values[slot[0]]), 1)
            return frame.split()

        return [
            Example(filled(frame), LETTERS[name[0].upper()])
            for name, frames in self._wordings.items()
            if name not in values
            for frame in frames * EXAMPLES_OF_A_WORDING
        ]

    def _trims(self, example: Example) -> list[Example]:
        """The sentence as it was trimmed, and with a cut in the wrong place."""
        chance = self._chance
        kept = [place for place, fate in enumerate(example.fates) if fate]
        if len(kept) < 4:
            return []
        wrong = set(kept)
        size = chance.randint(1, min(5, len(kept) // 3))
        dropped = [place for place, fate in enumerate(example.fates) if not fate]
        if dropped and chance.random() < 0.45:
            edge = chance.choice([place for place in dropped if {place - 1, place + 1} & wrong])
            wrong |= {place for place in dropped if abs(place - edge) < size}
        else:
            start = chance.choice([0, len(kept) - size, chance.randrange(len(kept) - size)])
            wrong -= set(kept[start : start + size])
        fates = [max(fate, WordFate.KEEP) if n in wrong else WordFate.DROP for n, fate in enumerate(example.fates)]
        right = joined(example.words, example.fates).split()
        its_fates = tuple(example.fates[place] for place in kept)
        return [
            Example(right, example.kind, {**example.answers, "is_fluent": True}, its_fates),
            Example(joined(example.words, fates).split(), answers={"is_fluent": False}),
        ]

    def _transcribed(self, example: Example) -> Example:
        """As other transcribers would have it: with no punctuation, or with a mark and a filler at each hesitation."""
        chance, style = self._chance, self._chance.random()
        if style < 0.1:
            return replace(example, words=[word.rstrip(",.?…") or word for word in example.words])
        if style < 0.55:
            return example
        fates = example.fates or (WordFate.KEEP,) * len(example.words)
        said = [(word, WordFate.DROP) for word in chance.choice(_OPENINGS).split()] if chance.random() < 0.15 else []
        for place, (word, fate) in enumerate(zip(example.words, fates, strict=True)):
            is_last = place + 1 == len(fates)
            ends_a_false_start = not is_last and not fate and fates[place + 1]
            if word[-1].isalnum() and not is_last and chance.random() < (0.6 if ends_a_false_start else 0.07):
                word += chance.choice(",,,…")
            if not is_last and chance.random() < 0.015:
                again = example.words[place : place + chance.randint(1, 3)]
                said += [(each, WordFate.DROP) for each in f"{' '.join(again).rstrip(',.?…')}…".split()]
            said.append((word, fate))
            if word.endswith(",") and not is_last and chance.random() < 0.15:
                said += [(each, WordFate.DROP) for each in chance.choice(_HESITATIONS).split()]
        fates = tuple(fate for _, fate in said) if example.fates else ()
        return replace(example, words=[word for word, _ in said], fates=fates)


class _Pool:
    """Most sentences are plainly of no interest, so those that a linear model finds hard are drawn more often."""

    def __init__(self, examples: list[Example], is_wanted: list[bool], others_for_each: float) -> None:
        table = TfidfVectorizer(ngram_range=(1, 2), min_df=8).fit_transform(" ".join(each.words) for each in examples)
        chances = LogisticRegression().fit(table, is_wanted).predict_proba(table)[:, 1]
        self._wanted = [each for each, wanted in zip(examples, is_wanted, strict=True) if wanted]
        self._others = [each for each, wanted in zip(examples, is_wanted, strict=True) if not wanted]
        self._weights = chances[np.logical_not(is_wanted)] ** 0.7
        self._count = round(others_for_each * len(self._wanted))

    def drawn(self, chance: random.Random) -> list[Example]:
        draw = np.random.default_rng(chance.getrandbits(32))
        places = draw.choice(len(self._others), self._count, replace=False, p=self._weights / self._weights.sum())
        return [*self._wanted, *(self._others[place] for place in places)]


def _example(words: list[str], label: Label) -> Example:
    return Example(words, label.kind, {"stands_alone": label.stands_alone}, label.fates)
