"""How likely each sentence is to belong in the notes, given the talk around it. `packaging/notes` fits the weights."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from autoclawd.app.features.meetings.choosing.reading import KINDS, Array, SentenceReading
from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence
from autoclawd.app.memory.topics import topic

CONTEXT = "context.npz"


@dataclass(frozen=True)
class SentenceScores:
    """For each sentence, the chance that it is of each of `KINDS`, that it stands alone, and that minutes would rest an
    action or a decision on it. `likeness` compares each pair of them by their rarer words.
    """

    kinds: Array
    stands_alone: Array
    minuted: Array
    likeness: Array


def scores_of(
    sentences: Sequence[SpokenSentence], readings: Sequence[SentenceReading], weights: Mapping[str, Array]
) -> SentenceScores:
    likeness = likeness_of(sentences)
    chances = 1 / (1 + np.exp(-(context(sentences, readings, likeness) @ weights["weights"] + weights["biases"])))
    kinds, stands_alone, minuted = np.split(chances, [len(KINDS), len(KINDS) + 1], axis=1)
    return SentenceScores(kinds, stands_alone[:, 0], minuted, likeness)


def likeness_of(sentences: Sequence[SpokenSentence]) -> Array:
    topics = [topic(each.text) for each in sentences]
    counts = Counter(word for words in topics for word in words)
    columns = {word: place for place, word in enumerate(word for word, count in counts.items() if count > 1)}
    table = np.zeros((len(sentences), len(columns)), np.float32)
    for row, words in zip(table, topics, strict=True):
        rarity = {word: np.log(1 + len(sentences) / counts[word]) for word in words}
        length = np.linalg.norm(list(rarity.values()))
        for word in words & columns.keys():
            row[columns[word]] = rarity[word] / length
    likeness: Array = table @ table.T
    return likeness


def own_signs(readings: Sequence[SentenceReading]) -> Array:
    """The model's answers, as log-odds, in the order of `SentenceScores`."""
    rows = [(*each.kinds, each.stands_alone, each.is_minuted_action, each.is_minuted_decision) for each in readings]
    chances = np.clip(rows, 1e-4, 1 - 1e-4)
    signs: Array = np.log(chances / (1 - chances))
    return signs


def context(sentences: Sequence[SpokenSentence], readings: Sequence[SentenceReading], likeness: Array) -> Array:
    """What is known of each sentence: from its own words, its neighbours, those like it, and its place."""
    count = len(sentences)
    places = np.arange(count)
    apart = np.abs(places[:, None] - places).astype(np.float32)
    signs = own_signs(readings)
    chances = 1 / (1 + np.exp(-signs))
    nearby = [_mean_over(np.exp(-apart / reach) * (apart > 0), chances) for reach in (1.5, 8)]
    alike = _mean_over(likeness**2 * (apart > 0), chances)
    lengths = np.array([len(each.text.split()) for each in sentences])
    spoken = Counter[str | None]()
    for each, length in zip(sentences, lengths, strict=True):
        spoken[each.first.speaker] += length
    return np.column_stack(
        [
            signs,
            np.log(np.column_stack([*nearby, alike]) + 0.02),
            places / count,
            np.exp((places - count) / 25),
            np.log(lengths),
            np.log1p([len(topic(each.text)) for each in sentences]),
            [spoken[each.first.speaker] / max(spoken.values()) for each in sentences],
            [each.text.endswith("?") for each in sentences],
            [len({each.first.speaker for each in sentences[max(0, place - 5) : place + 6]}) for place in range(count)],
            typicality(likeness),
            (likeness * (places < places[:, None] - 5)).max(axis=1),
            (likeness * (places > places[:, None] + 5)).max(axis=1),
        ]
    )


def typicality(likeness: Array) -> Array:
    """How much each sentence has in common with the rest, in standard deviations."""
    means = likeness.mean(axis=1)
    standard: Array = (means - means.mean()) / (means.std() + 1e-6)
    return standard


def _mean_over(weights: Array, values: Array) -> Array:
    mean: Array = weights @ values / (weights.sum(axis=1, keepdims=True) + 1e-6)
    return mean
