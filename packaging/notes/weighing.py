"""Fits the linear model that weighs the encoder's answers in their context."""

import examples
import labels
import numpy as np
from sklearn.linear_model import LogisticRegression
from talks import Talk

from autoclawd.app.features.meetings.choosing import scores
from autoclawd.app.features.meetings.choosing.reading import KINDS, SentenceReader
from autoclawd.app.features.meetings.choosing.sentences import worth_weighing

_PENALTY = 0.015
# A sentence's own answer to the same question is held back this many times less than the other signs.
_OWN = 6


def fitted(reader: SentenceReader, labelled: list[Talk], minuted: list[Talk]) -> dict[str, np.ndarray]:
    """The encoder must not have heard these talks, or it would be trusted too far."""
    found = labels.labelled_talks()
    by_model = [
        [*(each.kind == kind for kind in range(len(KINDS))), each.answers["stands_alone"]]
        for talk in labelled
        for each in examples.labelled(talk, found[talk.name])
    ]
    by_minutes = [list(each.answers.values()) for talk in minuted for each in examples.minuted(talk)]
    tables = _context(reader, labelled), _context(reader, minuted)
    jobs = [
        (table, column)
        for table, rows in zip(tables, (by_model, by_minutes), strict=True)
        for column in np.transpose(rows)
    ]
    weights, biases = zip(*(_fitted(table, column, own) for own, (table, column) in enumerate(jobs)), strict=True)
    return {"weights": np.column_stack(weights), "biases": np.array(biases)}


def _context(reader: SentenceReader, talks: list[Talk]) -> np.ndarray:
    tables = []
    for sentences in (worth_weighing(talk.heard) for talk in talks):
        readings = [reader.read(each.text.split()) for each in sentences]
        tables.append(scores.context(sentences, readings, scores.likeness_of(sentences)))
    return np.concatenate(tables)


def _fitted(table: np.ndarray, is_right: np.ndarray, own: int) -> tuple[np.ndarray, float]:
    mean, spread = table.mean(axis=0), table.std(axis=0) + 1e-6
    spread[own] /= _OWN
    model = LogisticRegression(C=_PENALTY, max_iter=300).fit((table - mean) / spread, is_right)
    weights = model.coef_[0] / spread
    return weights, model.intercept_[0] - mean @ weights
