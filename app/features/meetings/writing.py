"""Notes in a language model's words. It reads a meeting in parts, and what it cannot point at is dropped."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from autoclawd.app.domain.tasks import as_title
from autoclawd.app.domain.text import plain
from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence
from autoclawd.app.features.meetings.speakers import MeetingSpeakers
from autoclawd.app.features.meetings.values import DraftItem, ItemKind
from autoclawd.app.memory.reading import MOST_CLOUD_CALLS, TALK_CHARACTERS
from autoclawd.app.memory.topics import say_the_same, topic
from autoclawd.app.providers.chat.service import ChatService
from autoclawd.app.providers.language_model import LanguageModel

CLOUD_PART_CHARACTERS = 20_000
# Each part begins with the end of the one before, so that a proposal is read together with its answer.
OVERLAP = 3
MOST_NOTES = 12
NOTE_CHARACTERS = 400
_NEAR = 2


class WrittenNote(BaseModel):
    """One line of the notes."""

    line: int
    kind: Literal["summary", "decision", "action", "question"]
    text: str
    person: str


class PartNotes(BaseModel):
    """The notes of one part of a meeting."""

    notes: list[WrittenNote] = Field(json_schema_extra={"maxItems": MOST_NOTES})


class Overview(BaseModel):
    """What is seen only from all of the notes."""

    title: str
    outdated: list[int]


@dataclass
class WrittenNotes:
    """`unread` are the sentences of the parts for which the model gave nothing usable."""

    title: str = ""
    drafts: list[DraftItem] = field(default_factory=list)
    unread: list[SpokenSentence] = field(default_factory=list)


@dataclass(frozen=True)
class NotesWriter:
    """Writes one meeting's notes. `progress` is given the share that is done, and may raise to stop it."""

    model: LanguageModel
    service: ChatService
    speakers: MeetingSpeakers
    progress: Callable[[float], None]

    def written(self, sentences: Sequence[SpokenSentence]) -> WrittenNotes:
        notes = WrittenNotes()
        parts = list(self._parts(sentences))
        for number, part in enumerate(parts):
            self.progress(number / len(parts))
            drafts = self._read(part)
            if drafts is None:
                notes.unread += part
            for draft in drafts or ():
                if not any(_repeats(draft, earlier) for earlier in notes.drafts):
                    notes.drafts.append(draft)
        if notes.drafts and self.model.may_answer:
            self.progress(0.99)
            self._review(notes)
        return notes

    def _parts(self, sentences: Sequence[SpokenSentence]) -> Iterator[list[SpokenSentence]]:
        most = CLOUD_PART_CHARACTERS if self.service.is_cloud else TALK_CHARACTERS
        part: list[SpokenSentence] = []
        for sentence in sentences:
            if len(part) > OVERLAP and sum(len(self._shown(each)) + 8 for each in (*part, sentence)) > most:
                yield part
                part = part[-OVERLAP:]
            part.append(sentence)
        if part:
            yield part

    def _shown(self, sentence: SpokenSentence) -> str:
        speaker = self.speakers.of(sentence.first)
        return f"{speaker}: {sentence.said}" if speaker else sentence.said

    def _read(self, part: list[SpokenSentence]) -> list[DraftItem] | None:
        if not self.model.may_answer:
            return None
        lines = [f"{number}. {self._shown(each)}" for number, each in enumerate(part, 1)]
        answer = self.model.ask_service(self.service, "meeting_part", {"lines": lines}, PartNotes, MOST_CLOUD_CALLS)
        # A weak model hands lines back as they came, greetings and all. The chosen sentences are better than that.
        if answer is None or 2 * sum(_is_copied(note, part) for note in answer.notes) > len(answer.notes):
            return None
        drafts = [draft for note in answer.notes[:MOST_NOTES] if (draft := self._grounded(note, part))]
        return drafts if drafts or not answer.notes else None

    def _grounded(self, note: WrittenNote, part: list[SpokenSentence]) -> DraftItem | None:
        """A small model miscounts lines, so the nearest of those that share most with the note is taken."""
        wanted = topic(note.text)
        place = max(
            range(len(part)),
            key=lambda n: (len(wanted & topic(part[n].text)) + 1.5 * (n + 1 == note.line), -abs(n + 1 - note.line)),
        )
        around = " ".join(map(self._shown, part[max(0, place - 2 * _NEAR) : place + _NEAR + 1]))
        if not wanted or len(wanted & topic(around)) < len(wanted) / 3:
            return None
        person = plain(note.person)
        is_mentioned = note.kind == "action" and person and person.casefold() in around.casefold()
        is_the_speaker = is_mentioned and person == self.speakers.of(part[place].first)
        return DraftItem(
            kind=ItemKind(note.kind),
            text=plain(note.text)[:NOTE_CHARACTERS],
            at=part[place].first.at,
            quotes=part[place].quotes,
            person=person if is_mentioned and not is_the_speaker else None,
            taken_in=part[place].first.id if is_the_speaker else None,
        )

    def _review(self, notes: WrittenNotes) -> None:
        """Only a reader of all the parts can give a title, or see that a question was answered later."""
        room = (CLOUD_PART_CHARACTERS if self.service.is_cloud else TALK_CHARACTERS) // len(notes.drafts)
        listed = [f"{number}. {each.kind}: {each.text}"[:room] for number, each in enumerate(notes.drafts, 1)]
        answer = self.model.ask_service(self.service, "meeting_whole", {"notes": listed}, Overview, MOST_CLOUD_CALLS)
        if answer:
            notes.title = as_title(answer.title)
            outdated = [each for number, each in enumerate(notes.drafts, 1) if number in answer.outdated]
            notes.drafts = [each for each in notes.drafts if not (each in outdated and _has_a_successor(each, notes))]


def _is_copied(note: WrittenNote, part: Sequence[SpokenSentence]) -> bool:
    return any(each.said.rstrip(".") in note.text for each in part if len(each.said) > len(note.text) / 2)


def _repeats(draft: DraftItem, earlier: DraftItem) -> bool:
    return draft.kind is earlier.kind and draft.person == earlier.person and say_the_same(draft.text, earlier.text)


def _has_a_successor(draft: DraftItem, notes: WrittenNotes) -> bool:
    """The model's word alone drops nothing: there has to be a later decision on the same matter."""
    later = (each for each in notes.drafts if each.kind is ItemKind.DECISION and each.at > draft.at)
    is_revisable = draft.kind in (ItemKind.DECISION, ItemKind.QUESTION)
    return is_revisable and any(topic(each.text) & topic(draft.text) for each in later)
