"""Answers to questions about what is remembered, and the citations in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.search import Hit

CITATION = re.compile(r"\[([1-9]\d{0,2})\]")
# As models write them: [1], [1, 2], [1-3], [^1] and 【1†L4】.
_WRITTEN = re.compile(r"(?<! )( *)[\[【]\^?([1-9]\d{0,2}(?: ?[,;–-] ?\d{1,3})*)(?:†[^\]】]*)?[\]】]")
_UNFINISHED = re.compile(r"(?<! ) *[\[【][^\]】]{0,20}$")


@dataclass(frozen=True)
class DirectAnswer:
    """An answer that needs no model. `[1]` in `text` cites the first of `cited`."""

    text: str
    cited: tuple[Hit, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Answer:
    """`[1]` in `answer` cites the first of `sources`, and `passages` are those of them that still exist.

    `intent` is what `question` was taken to mean. `note` says why no model wrote it, or what else to beware of.
    """

    id: str
    at: datetime
    question: str
    answer: str = ""
    sources: tuple[str, ...] = ()
    passages: tuple[Hit, ...] = ()
    model: str | None = None
    note: str = ""
    intent: Intent = Intent.MEMORY_QUESTION

    @property
    def only_quotes(self) -> bool:
        """With no model, a question for memory is answered with the best passages."""
        return self.model is None and self.intent is Intent.MEMORY_QUESTION

    def numbered(self) -> dict[int, Hit]:
        return {self.sources.index(hit.id) + 1: hit for hit in self.passages}


def with_citations(written: str, shown: Sequence[Hit], *, is_whole: bool) -> tuple[str, tuple[Hit, ...]]:
    """Numbers the citations in order of appearance, and drops those of anything that was not shown."""
    cited: dict[int, int] = {}

    def renumbered(found: re.Match[str]) -> str:
        numbers: list[int] = []
        for part in re.split("[,;]", found[2]):
            ends = list(map(int, re.findall(r"\d+", part)))
            numbers += range(max(1, ends[0]), min(len(shown), ends[-1]) + 1)
        marks = "".join(f"[{cited.setdefault(number, len(cited) + 1)}]" for number in dict.fromkeys(numbers))
        return marks and found[1] + marks

    text = _WRITTEN.sub(renumbered, written if is_whole else _UNFINISHED.sub("", written))
    return text.strip(), tuple(shown[number - 1] for number in cited)
