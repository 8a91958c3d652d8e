"""How well some words fit a project. A small network weighs each term by how the project and others use it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from autoclawd.app.projects.background import (
    ENGLISH_RATE,
    IN_FILES,
    IN_HISTORIES,
    PASSAGE_RATE,
    SUBJECT_RATE,
    TermBackground,
    shipped_background,
)
from autoclawd.app.projects.index import ProjectIndex
from autoclawd.app.projects.terms import Keys, Numbers, TermCounts, keys_of, phrases_of, stem, word_keys, words
from autoclawd.resources import PLACING

MOST_WORDS = 60
_MOST_SHOWN = 3
_LEAST_WEIGHT_SHOWN = 0.25


@dataclass(frozen=True)
class ProjectQuery:
    """Each different term of some words. `traits` is what can be said of a term without looking at any project."""

    phrases: list[str]
    keys: Keys
    traits: Numbers

    @classmethod
    def of(cls, text: str, background: TermBackground) -> "ProjectQuery":
        found = words(text)[:MOST_WORDS]
        keys = np.array(keys_of(found), np.uint32)
        count = len(found)
        shares = background.shares(keys)
        places = np.arange(len(keys))
        # The two words of a pair. For a single word, both are the word itself.
        first, second = (np.where(places < count, places, places - count + offset) for offset in (0, 1))
        spread = shares[:, IN_FILES]
        english = np.log(shares[:, ENGLISH_RATE]) / 5 + 2
        traits = np.column_stack(
            [
                shares,
                places >= count,
                np.minimum(spread[first], spread[second]),
                np.minimum(english[first], english[second]),
                np.maximum(english[first], english[second]),
                np.full(len(keys), np.log1p(count) - 2),
            ]
        )
        kept = np.sort(np.unique(keys, return_index=True)[1])
        phrases = phrases_of(found)
        return cls([phrases[n] for n in kept], keys[kept], traits[kept].astype(np.float32))


@dataclass(frozen=True)
class ProjectMatch:
    """`score` is the log of how much likelier the words are from this project than from any other, or from talk.

    `phrases` are those that speak for the project, weightiest first.
    """

    score: float
    phrases: tuple[str, ...]


def _counts(keys: Keys, index: ProjectIndex) -> list[Numbers]:
    contents = index.contents
    activity = index.activity
    # A file that was edited since the contents were read may have new words.
    text = np.maximum(contents.text[keys], activity.edited_text[keys])
    subjects = activity.subjects[keys]
    return [text, subjects, contents.names[keys], contents.description[keys], activity.latest[keys]]


def features(keys: Keys, traits: Numbers, index: ProjectIndex) -> Numbers:
    """A row for each term."""
    counts = _counts(keys, index)
    totals = [index.contents.text.total, index.activity.subjects.total]
    expected = [totals[0] * traits[:, PASSAGE_RATE], totals[1] * traits[:, SUBJECT_RATE]]
    columns = [
        *(np.log1p(count) / 2 for count in counts),
        *(count > 0 for count in counts),
        *(np.log((count + 0.3) / (usual + 0.3)) / 2 for count, usual in zip(counts, expected, strict=False)),
        *(np.full(len(keys), np.log1p(total) / 3 - 1.5) for total in totals),
        *(np.sqrt(traits[:, column]) for column in (IN_FILES, IN_HISTORIES)),
        *(np.log(traits[:, column]) / 5 + 2 for column in (PASSAGE_RATE, SUBJECT_RATE, ENGLISH_RATE)),
        traits[:, ENGLISH_RATE + 1 :],
    ]
    return np.column_stack(columns).astype(np.float32)


def term_weights(rows: Numbers, network: Mapping[str, Numbers]) -> Numbers:
    hidden = np.maximum(rows @ network["hidden"] + network["hidden_bias"], 0)
    return (hidden @ network["output"] + network["output_bias"]).astype(np.float32)


@cache
def shipped_network() -> dict[str, Numbers]:
    with np.load(PLACING / "network.npz") as arrays:
        return dict(arrays)


def query_of(text: str) -> ProjectQuery:
    return ProjectQuery.of(text, shipped_background())


def match(query: ProjectQuery, index: ProjectIndex) -> ProjectMatch:
    weights = term_weights(features(query.keys, query.traits, index), shipped_network())
    is_known = np.any(_counts(query.keys, index), axis=0)
    shown: list[str] = []
    for place in np.argsort(-weights):
        phrase = query.phrases[place]
        is_new = set(phrase.split()).isdisjoint(" ".join(shown).split())
        if weights[place] >= _LEAST_WEIGHT_SHOWN and is_known[place] and is_new:
            shown.append(phrase)
    return ProjectMatch(float(weights.sum()), tuple(shown[:_MOST_SHOWN]))


def has_phrase(counts: TermCounts, phrase: str) -> bool:
    """Whether its one word, or each pair of its words, was counted."""
    found = words(phrase)
    keys = keys_of(found)
    return bool(found) and bool(counts[np.array(keys[len(found) :] or keys, np.uint32)].all())


def file_named_by(phrases: tuple[str, ...], index: ProjectIndex) -> str | None:
    """The file nearest the top whose whole name is one of the phrases."""
    for phrase in phrases:
        stems = list(map(stem, words(phrase)))
        beginning = stems[0].decode()[:-1]
        for path in index.contents.paths:
            name = path.rpartition("/")[2].partition(".")[0]
            if beginning in name.casefold() and b"".join(map(stem, words(name))) == b"".join(stems):
                return path
    return None


def telling_terms(index: ProjectIndex, most: int) -> list[str]:
    """The words of its file names, README and dependencies that the project uses much and others little."""
    found = [word for word in index.contents.words if len(word) > 2]
    keys = word_keys(found)
    shares = shipped_background().shares(keys)
    contents = index.contents
    uses = contents.text[keys] + contents.names[keys] + index.activity.subjects[keys]
    usual = contents.text.total * (shares[:, PASSAGE_RATE] + shares[:, ENGLISH_RATE])
    weights = np.log1p(uses) * np.log((uses + 1) / (usual + 1)) * (1.1 - shares[:, IN_FILES])
    return [found[place] for place in np.argsort(-weights, kind="stable")[:most] if weights[place] > 0]
