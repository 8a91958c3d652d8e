"""Runs the fine-tuned MiniLM that ships with the app, on one thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autoclawd import resources
from autoclawd.app.pipeline.meaning.labels import HEADS, OPENING_ROLES, WordRole
from autoclawd.app.providers.on_demand import OnDemand
from autoclawd.app.providers.onnx_sessions import open_session

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from tokenizers import Tokenizer

FOLDER = Path(resources.__file__).parent / "detector"
MODEL, TOKENIZER = "meaning.onnx", "tokenizer.json"
_ROLES = tuple(WordRole)


@dataclass(frozen=True)
class EncodedLine:
    """`firsts` has the place of each word's first token, as far as the words fit."""

    ids: list[int]
    segments: list[int]
    firsts: list[int]


@dataclass(frozen=True)
class Encoded:
    """The chance of each answer of each head, and for each word its role and the chance of every role."""

    chances: dict[str, dict[Any, float]]
    roles: tuple[WordRole, ...]
    role_chances: "NDArray[np.float16]"


def encoded(tokenizer: "Tokenizer", earlier: Sequence[str], words: Sequence[str]) -> EncodedLine:
    found = tokenizer.encode(list(earlier or words), list(words) if earlier else None, is_pretokenized=True)
    owners = list(zip(found.type_ids, found.word_ids, strict=True))
    firsts = [place for place, owner in enumerate(owners) if owner[1] is not None and owner != owners[place - 1]]
    return EncodedLine(found.ids, found.type_ids, firsts)


class Encoder:
    """The model, loaded from a folder."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._session = open_session(folder / MODEL)

    def encode(self, earlier: Sequence[str], words: Sequence[str]) -> Encoded:
        """Sentences go singly, because a quantised model's answers vary with the rest of a batch."""
        import numpy as np

        tokens = encoded(self._tokenizer, earlier, words)
        given = {"ids": np.array([tokens.ids], np.int64), "segments": np.array([tokens.segments], np.int64)}
        scores, roles = (each[0] for each in self._session.run(None, given))
        chances, first = {}, 0
        for name, choices in HEADS.items():
            odds = np.exp(scores[first : first + len(choices)].astype(float))
            chances[name] = dict(zip(choices, (odds / odds.sum()).tolist(), strict=True))
            first += len(choices)
        by_word = np.exp(roles[tokens.firsts])
        found = _with_its_verb([_ROLES[number] for number in by_word.argmax(1)])
        cut_off = [WordRole.NONE] * (len(earlier) + len(words) - len(found))
        return Encoded(chances, (*found, *cut_off), (by_word / by_word.sum(1, keepdims=True)).astype(np.float16))


def _with_its_verb(roles: list[WordRole]) -> list[WordRole]:
    """Words are labelled singly, but the rest of a thing to do always follows its first word."""
    first = next((place for place, role in enumerate(roles) if role in (*OPENING_ROLES, WordRole.MORE)), 0)
    if first and roles[first] is WordRole.MORE and roles[first - 1] is WordRole.NONE:
        roles[first - 1] = WordRole.DO
    return roles


SHIPPED = OnDemand(Encoder)


def shipped() -> Encoder:
    return SHIPPED.get(FOLDER)
