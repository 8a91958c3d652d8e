"""The user's changes to a meeting's notes."""

from dataclasses import dataclass
from typing import Any

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.spoken_secrets import without_secrets
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import as_title
from autoclawd.app.domain.text import plain
from autoclawd.app.domain.times.dues import parse_due
from autoclawd.app.domain.voices import NAME_CHARACTERS, is_the_owners_name
from autoclawd.app.features.meetings.pages import UNSTARTED
from autoclawd.app.features.meetings.speakers import MeetingSpeakers
from autoclawd.app.features.meetings.store import MeetingStore
from autoclawd.app.features.meetings.values import DraftItem, ItemKind
from autoclawd.app.pipeline.speaker_names import SpeakerNames
from autoclawd.app.services import Lazy
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.decisions import TaskDecisions


@dataclass(frozen=True, kw_only=True)
class ItemChanges:
    """None leaves a field as it is, and an empty text clears it."""

    text: str | None = None
    kind: ItemKind | None = None
    person: str | None = None
    due: str | None = None
    project: str | None = None
    done: bool | None = None


@dataclass(frozen=True)
class NotesEditor:
    """Each change is kept when the notes are made again."""

    store: MeetingStore
    projects: ProjectStore
    tasks: TaskStore
    decisions: TaskDecisions
    names: Lazy[SpeakerNames]
    settings: SettingsFile

    def rename(self, id: str, title: str) -> None:
        self.store.amend(id, title=checked_title(title), is_named=True)

    def add(self, id: str, text: str, changes: ItemChanges) -> None:
        with self.store.transaction():
            draft = DraftItem(kind=ItemKind.NOTE, text=_typed(text), at=now())
            self.change(self.store.add_item(self.store.get(id).id, draft, is_edited=True), changes)

    def change(self, item: str, changes: ItemChanges) -> None:
        with self.store.transaction():
            row = self.store.item(item)
            columns = self._columns(changes)
            if columns.get("text", row.text) != row.text:
                columns["is_edited"] = True
            self.store.amend_item(item, **columns)
            if row.task_id and self.tasks.get(row.task_id).status in UNSTARTED:
                self._carry_to_task(row.task_id, columns)

    def remove(self, item: str) -> None:
        self.store.amend_item(item, text="", person=None, taken_in=None, task_id=None)

    def name(self, id: str, person: str, name: str) -> None:
        """In the talk itself too, so the Timeline agrees."""
        name = _person(checked_text(name, "The name"))
        heard = self.store.lines(self.store.get(id))
        speakers = MeetingSpeakers(heard, self.settings.current.voice.owner_names)
        theirs = [line for line in heard if speakers.of(line) == person]
        named = [row for row in self.store.items(id) if row.person == person]
        if not (theirs or named):
            raise NotFound(f"Nobody in that meeting is called {person!r}. `autoclawd meetings show` lists them.")
        is_owner = person == speakers.owner
        owner_names = self.settings.current.voice.owner_names
        if is_owner and not speakers.is_owner(name):
            self.settings.set("voice.owner_names", [*owner_names, name])
        labelled = {line.conversation_id: line for line in theirs if line.speaker}
        for line in [*labelled.values(), *(line for line in theirs if not line.speaker)]:
            self.names().name(line, name, only=not line.speaker, keep=False)
        for row in named:
            self.store.amend_item(row.id, person=name)
        self.store.amend(id)

    def _columns(self, changes: ItemChanges) -> dict[str, Any]:
        columns: dict[str, Any] = {}
        if changes.text is not None:
            columns["text"] = _typed(changes.text)
        if changes.kind is not None:
            columns["kind"] = changes.kind
        if changes.person is not None:
            columns |= {"person": _person(changes.person) or None, "taken_in": None}
        if changes.due is not None:
            due = parse_due(changes.due, now()) if changes.due.strip() else None
            columns |= {"due": due and due.at, "is_all_day": bool(due and due.is_all_day)}
        if changes.project is not None:
            columns["project_id"] = self.projects.get(changes.project).id if changes.project else None
        if changes.done is not None:
            columns["done_at"] = now() if changes.done else None
        return columns

    def _carry_to_task(self, id: str, columns: dict[str, Any]) -> None:
        """So that the Inbox agrees. A task that has been changed waits to be run."""
        shared: dict[str, Any] = {
            name: columns[name] for name in ("due", "is_all_day", "project_id") if name in columns
        }
        if "due" in columns:
            shared["remind_at"] = columns["due"]
        if "person" in columns:
            is_me = is_the_owners_name(columns["person"] or "", self.settings.current.voice.owner_names)
            shared["assignee"] = None if is_me else columns["person"]
        if columns.get("is_edited"):
            shared["title"] = as_title(columns["text"])
        if shared:
            self.tasks.amend(id, starts_at=None, **shared)
        if columns.get("done_at"):
            self.decisions.close(id, TaskStatus.DONE)


def checked_title(title: str) -> str:
    return as_title(without_secrets(checked_text(title, "The title")))


def _typed(text: str) -> str:
    return without_secrets(plain(checked_text(text)))


def _person(name: str) -> str:
    if len(name) > NAME_CHARACTERS:
        raise UserError(f"A name has {NAME_CHARACTERS} characters at most. Shorten it.")
    return plain(name)
