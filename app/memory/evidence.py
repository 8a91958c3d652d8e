"""What a model is shown for a question: the best hits, each among its neighbouring lines, within a budget."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count

from autoclawd.app.domain.observations import Observation
from autoclawd.app.domain.search import Hit, HitKind
from autoclawd.app.memory.search.terms import telling
from autoclawd.app.storage.observations import ObservationStore

# With the instructions and a reply, this fits Ollama's usual context.
BUDGET_BYTES = 7000
LINE_CHARACTERS = 500
LINES_BEFORE = 2
LINES_AFTER = 3
# What JSON adds around a line, and around a passage.
_LINE_BYTES = 35
_PASSAGE_BYTES = 75


@dataclass
class Evidence:
    """`best` are the hits themselves, best first. `passages` are in the order in which they happened."""

    question: str
    best: list[Hit] = field(default_factory=list)
    passages: list[list[Hit]] = field(default_factory=list)

    @property
    def lines(self) -> list[Hit]:
        """As the model knows them: its number 1 is the first."""
        return [line for passage in self.passages for line in passage]

    def quoted(self, now: datetime) -> str:
        numbers = count(1)

        def line(hit: Hit) -> dict[str, object]:
            who = {"who": hit.speaker} if hit.speaker else {}
            return {"n": next(numbers), **who, "text": excerpt(hit.text, self.question)}

        passages = [
            {"kind": each[0].kind, "when": _moment(each[0].at), "lines": list(map(line, each))}
            for each in self.passages
        ]
        return json.dumps({"passages": passages, "now": _moment(now), "question": self.question}, ensure_ascii=False)


def gather(question: str, hits: Sequence[Hit], observations: ObservationStore, spoken_as: str | None) -> Evidence:
    """Nothing that was said to AutoClawd as a question or a command is evidence, and least of all `spoken_as`."""
    evidence = Evidence(question)
    room = BUDGET_BYTES
    for hit in hits:
        lines = [hit]
        if hit.kind is HitKind.UTTERANCE:
            talk = observations.beside(hit.id, LINES_BEFORE, LINES_AFTER)
            lines = [
                hit_of_observation(each) for each in talk if each.text and each.id != spoken_as and not each.is_command
            ]
        if hit.id not in (ids := {line.id for line in lines}):
            continue
        evidence.best.append(hit)
        known = {line.id for line in evidence.lines}
        size = sum(len(excerpt(each.text, question).encode()) + _LINE_BYTES for each in lines if each.id not in known)
        if size + _PASSAGE_BYTES > room and evidence.passages:
            continue
        room -= size + _PASSAGE_BYTES
        overlapping = [passage for passage in evidence.passages if ids & {line.id for line in passage}]
        joined = {line.id: line for passage in (*overlapping, lines) for line in passage}
        evidence.passages = [passage for passage in evidence.passages if passage not in overlapping]
        evidence.passages.append(sorted(joined.values(), key=lambda line: (len(line.id), line.id)))
    evidence.passages.sort(key=lambda passage: passage[0].at)
    return evidence


def excerpt(text: str, question: str) -> str:
    """Of a long text, the part where the question's words begin."""
    if len(text) <= LINE_CHARACTERS:
        return text
    found = re.search("|".join(map(re.escape, telling(question))), text, re.IGNORECASE)
    start = max(0, min((found.start() if found else 0) - LINE_CHARACTERS // 4, len(text) - LINE_CHARACTERS))
    end = start + LINE_CHARACTERS
    return f"{'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}"


def _moment(at: datetime) -> str:
    return f"{at:%A %Y-%m-%d %H:%M}"


def hit_of_observation(heard: Observation) -> Hit:
    return Hit(
        id=heard.id,
        kind=HitKind(heard.kind),
        text=heard.text,
        at=heard.at,
        start=heard.start,
        origin=heard.origin,
        speaker=heard.speaker,
        conversation_id=heard.conversation_id,
    )
