"""How likely each sentence is to belong in the notes, and under which heading. `packaging/notes` fits the weights."""

import functools
import re
import zlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autoclawd import resources
from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence
from autoclawd.app.features.meetings.choosing.tidying import clauses_of
from autoclawd.app.memory.topics import topic

Array = NDArray[Any]

# The weights fit this model's vectors. Without it, a second set of weights goes by the words alone.
SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2"
BUCKETS = 2**14
WORDINGS = ("other", "action", "decision", "question", "summary")
_WORD = re.compile(r"[\w']+|\?")


@dataclass(frozen=True)
class SentenceScores:
    """For each sentence: the chance of each of `WORDINGS` in its own words, and of being in minutes given its context.

    `clause` says, for each wording, which of the sentence's clauses is likeliest to be that.
    `typical` is how much it has in common with the rest of the talk, and `likeness` compares each pair.
    """

    wording: Array
    clause: Array
    action: Array
    decision: Array
    typical: Array
    likeness: Array


def scores_of(sentences: Sequence[SpokenSentence], vectors: Array, weights: Mapping[str, Array]) -> SentenceScores:
    """`vectors` has a row for each sentence, and no columns if there is no model."""
    common = set(weights["common"].tolist())
    wording, clause = wordings_of(sentences, common, weights)
    by_words = np.array([weights["grams"][grams(each.text, common)].sum(axis=0) for each in sentences])
    likeness = likeness_of(sentences, vectors)
    around = context(sentences, wording, by_words + vectors @ weights["vectors"] + weights["biases"], likeness)
    hidden = np.maximum(0, around @ weights["hidden"] + weights["hidden_biases"])
    action, decision = (1 / (1 + np.exp(-(hidden @ weights["output"] + weights["output_biases"])))).T
    return SentenceScores(wording, clause, action, decision, _standard(likeness.mean(axis=1)), likeness)


def wordings_of(
    sentences: Sequence[SpokenSentence], common: Collection[str], weights: Mapping[str, Array]
) -> tuple[Array, Array]:
    """People run several things into a sentence, so each clause is read alone, and the likeliest counts."""
    chances = []
    for sentence in sentences:
        sums = [weights["wording"][grams(clause, common)].sum(axis=0) for clause in clauses_of(sentence.text)]
        odds = np.exp(np.array(sums, np.float64) + weights["wording_biases"])
        chances.append(odds / odds.sum(axis=1, keepdims=True))
    return np.array([each.max(axis=0) for each in chances]), np.array([each.argmax(axis=0) for each in chances])


@functools.cache
def shipped_weights(*, has_vectors: bool) -> dict[str, Array]:
    with np.load(resources.NOTES / ("meaning.npz" if has_vectors else "words.npz")) as stored:
        return {name: array if name == "common" else array.astype(np.float32) for name, array in stored.items()}


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def grams(text: str, common: Collection[str]) -> list[int]:
    """Runs of up to three words. Uncommon words all count as one, so that no meeting's subject is learned."""
    words = ["^", *(word if word in common else "_" for word in words_of(text)), "$"]
    runs = {" ".join(words[start : start + size]) for size in (1, 2, 3) for start in range(len(words) - size + 1)}
    return sorted({zlib.crc32(run.encode()) % BUCKETS for run in runs})


def likeness_of(sentences: Sequence[SpokenSentence], vectors: Array) -> Array:
    """The cosines of their rarer words, averaged with those of their vectors."""
    topics = [topic(each.text) for each in sentences]
    counts = Counter(word for words in topics for word in words)
    columns = {word: place for place, word in enumerate(word for word, count in counts.items() if count > 1)}
    table = np.zeros((len(sentences), len(columns)), np.float32)
    for row, words in zip(table, topics, strict=True):
        rarity = {word: np.log(1 + len(sentences) / counts[word]) for word in words}
        length = np.linalg.norm(list(rarity.values()))
        for word in words & columns.keys():
            row[columns[word]] = rarity[word] / length
    by_words: Array = table @ table.T
    return (by_words + vectors @ vectors.T) / 2 if vectors.size else by_words


def context(sentences: Sequence[SpokenSentence], wording: Array, own: Array, likeness: Array) -> Array:
    """What is known of each sentence from its place in the meeting. `own` is what its words alone suggest."""
    count = len(sentences)
    places = np.arange(count)
    apart = np.abs(places[:, None] - places).astype(np.float32)
    signs = np.column_stack([np.log(wording[:, 1:] + 1e-4), own])
    nearby = [_mean_over(np.exp(-apart / reach) * (apart > 0), signs) for reach in (1.5, 8)]
    alike = _mean_over(np.maximum(likeness, 0) ** 3 * (apart > 0), signs)
    lengths = np.array([len(each.text.split()) for each in sentences])
    spoken = Counter[str | None]()
    for each, length in zip(sentences, lengths, strict=True):
        spoken[each.first.speaker] += length
    return np.column_stack(
        [
            signs,
            *nearby,
            alike,
            places / count,
            np.exp((places - count) / 25),
            np.log(lengths),
            np.log1p([len(topic(each.text)) for each in sentences]),
            [spoken[each.first.speaker] / max(spoken.values()) for each in sentences],
            _standard(likeness.mean(axis=1)),
            _mean_over(np.exp(-apart / 5) * (apart > 0), likeness, by_row=True),
            (likeness * (places < places[:, None] - 5)).max(axis=1),
            (likeness * (places > places[:, None] + 5)).max(axis=1),
        ]
    )


def _mean_over(weights: Array, values: Array, *, by_row: bool = False) -> Array:
    total = weights.sum(axis=1) + 1e-6
    mean: Array = (weights * values).sum(axis=1) / total if by_row else weights @ values / total[:, None]
    return mean


def _standard(values: Array) -> Array:
    standard: Array = (values - values.mean()) / (values.std() + 1e-6)
    return standard
