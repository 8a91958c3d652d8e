"""Transcribers put a capital wherever a speaker has paused. This tells those from the capitals of names."""

import re
from collections.abc import Iterator, Sequence

from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence
from autoclawd.app.projects.background import is_english


class StrayCapitals:
    """A word is a name if it is a speaker's, or if the meeting also has its capital where nobody paused."""

    def __init__(self, sentences: Sequence[SpokenSentence]) -> None:
        unpaused = (word for each in sentences for word, follows_a_pause in _capitalised(each) if not follows_a_pause)
        speakers = {word for each in sentences for word in (each.first.speaker or "").split()}
        self._names = {word for word in (*unpaused, *speakers) if len(word) > 1}

    def lowered(self, sentence: SpokenSentence) -> list[str]:
        """Its words."""
        paused = {word for word, follows_a_pause in _capitalised(sentence) if follows_a_pause}
        stray = {word for word in paused - self._names if is_english(word) or word == "A"}
        return [word.lower() if _capitalised_part(word) in stray else word for word in sentence.text.split()]


def _capitalised(sentence: SpokenSentence) -> Iterator[tuple[str, bool]]:
    for _, part in sentence.parts:
        words = part.split()
        for before, word in zip(["…", *words], words, strict=False):
            if found := _capitalised_part(word):
                yield found, before.endswith(("…", ".", ","))


def _capitalised_part(word: str) -> str:
    """That is "We" of "We'll", and nothing of "I'll", "API" or "DevNet"."""
    found = re.fullmatch(r"([A-HJ-Z][a-z]*|I[a-z]+)(?:'[a-z]+)?\W*", word)
    return found[1] if found else ""
