"""Puts a meeting's page together from what is stored now, so that a new name or a finished task shows at once."""

from collections.abc import Mapping
from dataclasses import dataclass

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.observations import Observation
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.voices import OWNER_LABEL
from autoclawd.app.features.meetings.speakers import MeetingSpeakers
from autoclawd.app.features.meetings.store import MeetingStore
from autoclawd.app.features.meetings.tables import MeetingItemRow
from autoclawd.app.features.meetings.values import ItemKind, MeetingNotes, NoteItem
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore

UNSTARTED = (TaskStatus.POSSIBLE, TaskStatus.PROPOSED)
FINISHED = (TaskStatus.DONE, TaskStatus.APPLIED)


@dataclass(frozen=True)
class MeetingPages:
    """Reads notes. It makes none."""

    store: MeetingStore
    tasks: TaskStore
    projects: ProjectStore
    settings: SettingsFile

    def of(self, id: str) -> MeetingNotes:
        meeting = self.store.get(id)
        heard = self.store.lines(meeting)
        rows = [row for row in self.store.items(id) if row.text]
        reader = _ItemReader(
            speakers=MeetingSpeakers(heard, self.settings.current.voice.owner_names),
            lines={line.id: line for line in heard},
            tasks={task.id: task for task in self.tasks.among([row.task_id for row in rows if row.task_id])},
            projects={project.id: project.name for project in self.projects.all()},
        )
        return MeetingNotes(
            meeting=meeting,
            people=reader.speakers.people,
            owner=reader.speakers.owner,
            items=tuple(map(reader.item, rows)),
            lines=len(heard),
        )


@dataclass(frozen=True, kw_only=True)
class _ItemReader:
    speakers: MeetingSpeakers
    lines: Mapping[str, Observation]
    tasks: Mapping[str, Task]
    projects: Mapping[str, str]

    def item(self, row: MeetingItemRow) -> NoteItem:
        said = [self.lines[id] for id in dict.fromkeys(id for id, _ in row.quotes) if id in self.lines]
        task = self.tasks.get(row.task_id or "")
        taker = self.lines.get(row.taken_in or "")
        person = self.speakers.of(taker) if taker else row.person
        is_mine = self.speakers.is_owners(taker) if taker else bool(person and self.speakers.is_owner(person))
        project = self.projects.get((task and task.project_id) or row.project_id or "")
        done_at = task.updated_at if task and task.status in FINISHED else row.done_at
        is_open_work = row.kind == ItemKind.ACTION and project is not None and done_at is None
        may_run = is_open_work and (is_mine or person is None) and (task is None or task.status in UNSTARTED)
        is_own_wording = row.is_edited or (bool(said) and all(map(self._is_surely_the_owners, said)))
        return NoteItem(
            id=row.id,
            kind=ItemKind(row.kind),
            text=row.text,
            at=row.at.astimezone(),
            lines=tuple(line.id for line in said),
            quote=" ".join(words for _, words in row.quotes),
            speaker=self.speakers.of(said[-1]) if said else None,
            person=(self.speakers.owner or OWNER_LABEL) if is_mine else person,
            is_mine=is_mine,
            due=row.due and row.due.astimezone(),
            is_all_day=row.is_all_day,
            project=project,
            task_id=task.id if task else None,
            task_status=task.status if task else None,
            done_at=done_at and done_at.astimezone(),
            is_edited=row.is_edited,
            may_run=may_run,
            runs_with_mine=may_run and is_mine and is_own_wording and (row.is_edited or _is_trusted(task)),
        )

    def _is_surely_the_owners(self, line: Observation) -> bool:
        """With the speakers playing, what the microphone hears may be the other side of the call."""
        return self.speakers.is_owners(line) and _may_start_work(line.origin)


def _is_trusted(task: Task | None) -> bool:
    """Other people's words may have joined it."""
    return task is None or _may_start_work(task.origin)


def _may_start_work(origin: Origin) -> bool:
    return origin.may(Right.RUN) or origin is Origin.OVERHEARD
