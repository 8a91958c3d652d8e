"""Runs the small model that reads a meeting's sentences, one at a time. `packaging/notes` trains it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autoclawd import resources
from autoclawd.app.features.meetings.values import ItemKind
from autoclawd.app.pipeline.meaning.encoder import FOLDER, TOKENIZER
from autoclawd.app.providers.onnx_sessions import open_session

Array = NDArray[Any]

MODEL = "sentences.onnx"
# The weights depend on these orders. A sentence may also be of none of the kinds, which comes last.
KINDS = (ItemKind.ACTION, ItemKind.DECISION, ItemKind.QUESTION, ItemKind.SUMMARY)
QUESTIONS = ("stands_alone", "is_fluent", "is_minuted_action", "is_minuted_decision")


class WordFate(IntEnum):
    """What an editor would do with a spoken word."""

    DROP = 0
    KEEP = 1
    COMMA_AFTER = 2


@dataclass(frozen=True)
class SentenceReading:
    """The chance of each of `KINDS`, of a yes to each of `QUESTIONS`, and for each word of each `WordFate`.

    A sentence stands alone if, once trimmed, it would be understood in the notes. It is fluent if it is whole and needs
    no trimming. It is minuted if minutes that people wrote would rest an action or a decision on it.
    """

    kinds: Array
    stands_alone: float
    is_fluent: float
    is_minuted_action: float
    is_minuted_decision: float
    fates: Array


class SentenceReader:
    """The model, which is in memory only for as long as this is."""

    def __init__(self, folder: Path = resources.NOTES) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(FOLDER / TOKENIZER))
        self._session = open_session(folder / MODEL)

    def read(self, words: Sequence[str]) -> SentenceReading:
        tokens = self._tokenizer.encode(list(words), is_pretokenized=True)
        answers, by_token = (each[0] for each in self._session.run(None, {"ids": np.array([tokens.ids], np.int64)}))
        kinds, questions = np.split(answers, [len(KINDS) + 1])
        # Words past the model's limit, and those that have no token, are kept.
        fates = np.tile(np.eye(len(WordFate))[WordFate.KEEP], (len(words), 1))
        firsts = first_tokens(tokens.word_ids)
        fates[list(firsts)] = _chances(by_token[list(firsts.values())])
        yes = dict(zip(QUESTIONS, (1 / (1 + np.exp(-questions))).tolist(), strict=True))
        return SentenceReading(kinds=_chances(kinds)[:-1], fates=fates, **yes)


def first_tokens(word_of_token: Sequence[int | None]) -> dict[int, int]:
    """The place of each word's first token."""
    return {word: place for place, word in reversed(list(enumerate(word_of_token))) if word is not None}


def _chances(scores: Array) -> Array:
    odds = np.exp(scores.astype(float))
    chances: Array = odds / odds.sum(axis=-1, keepdims=True)
    return chances
