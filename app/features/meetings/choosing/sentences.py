"""A meeting's utterances as whole sentences, which are what notes quote."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from autoclawd.app.domain.observations import Observation

FEWEST_WORDS = 4
MOST_WORDS = 50
LONGEST_PAUSE_SECONDS = 2
_SENTENCE = re.compile(r"\S.*?(?:(?<!\.\.)(?<!\b[A-Z])(?<!\b[DM]r)[.!?](?=\s+[^a-z]|$)|[。！？]|$)")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")
_OPENING = re.compile(
    r"^(?:(?:so|and|but|okay|ok|'kay|alright|all right|yeah|yep|oh|um|uh|anyways?|i mean)(?![\w'-])[\s,.…]*"
    r"|(?:well|right|yes|cool|great|like|you know|now|then)[,…]\s*)+",
    re.IGNORECASE,
)
_TRAILING = re.compile(r"(?:[\s,]+(?:and|but|so|or|um|uh|yeah|because|you know))*[\s,.…-]*$", re.IGNORECASE)
_ENDED = re.compile(r"(?<!\.\.)[.!?。！？][\"”')]?$")


@dataclass(frozen=True)
class SpokenSentence:
    """`parts` are the utterances that hold it, each with its share of the words."""

    parts: tuple[tuple[Observation, str], ...]

    @property
    def first(self) -> Observation:
        return self.parts[0][0]

    @property
    def quotes(self) -> tuple[tuple[str, str], ...]:
        return tuple((line.id, words.replace("’", "'")) for line, words in self.parts)

    @property
    def said(self) -> str:
        return " ".join(words for _, words in self.parts)

    @cached_property
    def text(self) -> str:
        return _without_edges(self.said)


def worth_weighing(heard: Sequence[Observation]) -> list[SpokenSentence]:
    return [each for each in sentences_of(heard) if len(each.text.split()) + _unspaced_words(each.text) >= FEWEST_WORDS]


def _unspaced_words(text: str) -> int:
    """About how many it has in scripts that put no spaces between them."""
    return len(_UNSPACED.findall(text)) // 2


def sentences_of(heard: Sequence[Observation]) -> list[SpokenSentence]:
    """A sentence that was cut into cues is joined again, even across someone else's "mm-hmm"."""
    found: list[SpokenSentence] = []
    latest: dict[tuple[str | None, str], int] = {}
    for line in heard:
        voice = line.speaker, line.source
        for piece in _pieces(line.text):
            place = latest.get(voice)
            if place is not None and _goes_on(found[place], line, piece, is_next=place == len(found) - 1):
                found[place] = replace(found[place], parts=(*found[place].parts, (line, piece)))
            else:
                latest[voice] = len(found)
                found.append(SpokenSentence(((line, piece),)))
    return found


def _without_edges(said: str) -> str:
    """Without the words that only take the floor or trail off."""
    core = _TRAILING.sub("", _OPENING.sub("", said.replace("’", "'")))
    stop = "" if not core or re.search(r"[.!?。！？][\"”')]?$", core) else "."
    return core[:1].upper() + core[1:] + stop


def _pieces(text: str) -> Iterator[str]:
    for sentence in _SENTENCE.findall(text):
        words = sentence.split()
        # Captions with no punctuation are cut into equal parts.
        size = -(-len(words) // -(-len(words) // (MOST_WORDS + 20)))
        yield from (" ".join(words[start : start + size]) for start in range(0, len(words), size))


def _goes_on(sentence: SpokenSentence, line: Observation, piece: str, *, is_next: bool) -> bool:
    last, words = sentence.parts[-1]
    if last is line or _ENDED.search(words) or len(f"{sentence.said} {piece}".split()) > MOST_WORDS:
        return False
    if last.start is None or last.end is None:
        return is_next and line.start is not None and piece[0].islower()
    return (line.at - last.at).total_seconds() - (last.end - last.start) < LONGEST_PAUSE_SECONDS
