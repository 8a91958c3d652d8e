"""A meeting, and its notes."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from autoclawd.app.domain.lifecycle import TaskStatus

LIVE = "live"
WRITING = "Writing the notes"
OTHERS = "Others"
CONSENT = "Tell the others that you are taking notes. In many places, transcribing people needs their consent."


class MeetingStatus(StrEnum):
    """`DUE` has no notes yet. `STALE` has lost words to forgetting, and gets new notes when it is next read."""

    RECORDING = "recording"
    DUE = "due"
    STALE = "stale"
    READY = "ready"
    REMOVED = "removed"


class ItemKind(StrEnum):
    """The sections of the notes, in their order. `NOTE` is what the user typed, and `DETAIL` is not for sending."""

    SUMMARY = "summary"
    DECISION = "decision"
    ACTION = "action"
    QUESTION = "question"
    NOTE = "note"
    DETAIL = "detail"


HEADINGS = {
    ItemKind.SUMMARY: "Summary",
    ItemKind.DECISION: "Decisions",
    ItemKind.ACTION: "Action items",
    ItemKind.QUESTION: "Open questions",
    ItemKind.NOTE: "My notes",
    ItemKind.DETAIL: "Also said",
}


@dataclass(frozen=True, kw_only=True)
class Meeting:
    """The talk of one `thread` between two moments. `app` is the program whose call it was.

    `written_by` is the language model that wrote its notes, and `problem` says why none did, or not for all of it.
    """

    id: str
    title: str
    status: MeetingStatus
    thread: str
    started_at: datetime
    ended_at: datetime | None
    app: str
    written_by: str | None
    problem: str

    @property
    def is_live(self) -> bool:
        """It was heard as it happened, and not imported."""
        return self.thread == LIVE


@dataclass(frozen=True, kw_only=True)
class DraftItem:
    """A line of notes before it is stored. `quotes` pairs the ids of utterances with the words that it rests on.

    An action is for the `person` named, or for whoever spoke the utterance `taken_in`.
    """

    kind: ItemKind
    text: str
    at: datetime
    quotes: tuple[tuple[str, str], ...] = ()
    person: str | None = None
    taken_in: str | None = None
    due: datetime | None = None
    is_all_day: bool = False
    project_id: str | None = None
    task_id: str | None = None


@dataclass(frozen=True, kw_only=True)
class NoteItem:
    """One line of the notes. `lines` are the utterances that it links to, and `quote` their words.

    `speaker` said them, and `person` is to do it. `runs_with_mine` is whether "Run all of mine" would start it.
    """

    id: str
    kind: ItemKind
    text: str
    at: datetime
    lines: tuple[str, ...]
    quote: str
    speaker: str | None
    person: str | None
    is_mine: bool
    due: datetime | None
    is_all_day: bool
    project: str | None
    task_id: str | None
    task_status: TaskStatus | None
    done_at: datetime | None
    is_edited: bool
    may_run: bool
    runs_with_mine: bool


@dataclass(frozen=True, kw_only=True)
class MeetingNotes:
    """A meeting's page. `people` are those who spoke, the most talkative first. `reminder` is shown once."""

    meeting: Meeting
    people: tuple[str, ...]
    owner: str | None
    items: tuple[NoteItem, ...]
    lines: int
    reminder: str = ""

    def of(self, kind: ItemKind) -> list[NoteItem]:
        return [item for item in self.items if item.kind is kind]

    def actions_by_person(self) -> dict[str | None, list[NoteItem]]:
        """The owner's first, and last those that nobody took."""
        grouped: dict[str | None, list[NoteItem]] = {}
        for item in sorted(self.of(ItemKind.ACTION), key=lambda item: (not item.is_mine, item.person is None)):
            grouped.setdefault(item.person, []).append(item)
        return grouped


@dataclass(frozen=True, kw_only=True)
class StandUp:
    """What the user has finished since a moment, what is open, and what is blocked."""

    since: datetime
    finished: tuple[str, ...]
    open: tuple[str, ...]
    blocked: tuple[str, ...]

    @property
    def text(self) -> str:
        sections = {f"Finished since {self.since:%A}": self.finished, "Open": self.open, "Blocked": self.blocked}
        return "\n\n".join(
            "\n".join([f"{heading}:", *(f"- {line}" for line in lines or ["Nothing"])])
            for heading, lines in sections.items()
        )
