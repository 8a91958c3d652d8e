"""One reading of a conversation by the language model. What it cannot point at in the words is dropped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from autoclawd.app.domain.memory import Fact, FactFinding, FactKind
from autoclawd.app.domain.observations import Observation
from autoclawd.app.domain.rights import Right, lowest
from autoclawd.app.domain.tasks import as_title
from autoclawd.app.domain.text import plain
from autoclawd.app.memory.rules import SENTENCE_CHARACTERS, by_salience
from autoclawd.app.memory.topics import topic
from autoclawd.app.providers.chat.service import ChatService
from autoclawd.app.providers.language_model import LanguageModel

# Ollama silently drops the start of a prompt that overflows its 4,096 tokens.
TALK_CHARACTERS = 6000
MOST_NOTES = 6
# Minutes can wait, so they leave the last of an hour's calls to tasks.
MOST_CLOUD_CALLS = 30


class ReadFact(BaseModel):
    line: int
    kind: Literal["decision", "fact", "question", "person"]
    text: str


class Minutes(BaseModel):
    title: str
    summary: str
    notes: list[ReadFact] = Field(json_schema_extra={"maxItems": MOST_NOTES})


@dataclass(frozen=True)
class ConversationReading:
    """The title, the summary and the findings that are believed from a model's reading."""

    title: str
    summary: str
    findings: list[FactFinding]


def read(
    model: LanguageModel,
    service: ChatService,
    heard: Sequence[Observation],
    project_of: Mapping[str, str | None],
    known: Sequence[Fact],
) -> ConversationReading | None:
    """`known` is what the rules found in it, whose lines are sure to be shown."""
    shown = _excerpt(heard, {quote.observation for fact in known for quote in fact.quotes})
    lines = [
        f"{number}. {f'{line.speaker}: ' if line.speaker else ''}{line.text[:SENTENCE_CHARACTERS]}"
        for number, line in enumerate(shown, 1)
    ]
    if (
        minutes := model.ask_service(service, "read_conversation", {"lines": lines}, Minutes, MOST_CLOUD_CALLS)
    ) is None:
        return None
    findings = [
        FactFinding(
            kind=FactKind(note.kind),
            text=plain(note.text)[:SENTENCE_CHARACTERS],
            project_id=None if note.kind == "person" else project_of[line.id],
            # Its wording may draw on any of what it read.
            origin=lowest(*(each.origin for each in shown)),
            at=line.at,
            quotes=((line.id, line.text[:SENTENCE_CHARACTERS]),),
        )
        for note in minutes.notes[:MOST_NOTES]
        if (line := _evidence(note, shown))
    ]
    return ConversationReading(as_title(minutes.title), plain(minutes.summary)[:SENTENCE_CHARACTERS], findings)


def _excerpt(heard: Sequence[Observation], cited: set[str]) -> list[Observation]:
    chosen = set()
    room = TALK_CHARACTERS
    for line in sorted(by_salience(heard), key=lambda line: line.id not in cited and not line.origin.may(Right.RUN)):
        if topic(line.text) and (room := room - min(len(line.text), SENTENCE_CHARACTERS) - 12) > 0:
            chosen.add(line.id)
    return [line for line in heard if line.id in chosen]


def _evidence(note: ReadFact, shown: Sequence[Observation]) -> Observation | None:
    """A small model miscounts lines, so the one that shares most with the note is taken, the nearest among equals."""
    wanted = topic(note.text)
    if note.kind == "person":
        is_a_name = wanted and note.text[:1].isupper() and len(note.text.split()) <= 3
        return next((line for line in shown if is_a_name and note.text in f"{line.speaker} {line.text}"), None)
    shares = [
        (len(wanted & topic(line.text)), -abs(number - note.line), number) for number, line in enumerate(shown, 1)
    ]
    shared, _, number = max(shares, default=(0, 0, 0))
    return shown[number - 1] if shared > 1 and shared >= len(wanted) / 2 else None
