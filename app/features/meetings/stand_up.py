"""The stand-up: what was finished, what is open and what is blocked, since the last working day."""

import calendar
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta

from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.search import Hit, HitKind
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.text import plain
from autoclawd.app.features.meetings import documents
from autoclawd.app.features.meetings.commits import own_commits
from autoclawd.app.features.meetings.maker import NotesMaker
from autoclawd.app.features.meetings.pages import FINISHED, MeetingPages
from autoclawd.app.features.meetings.store import MeetingStore
from autoclawd.app.features.meetings.values import ItemKind, MeetingNotes, MeetingStatus, NoteItem, StandUp
from autoclawd.app.memory.topics import say_the_same
from autoclawd.app.pipeline.replies import phrases
from autoclawd.app.services import Lazy
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.tasks import TaskStore

MOST_LINES = 12
# An action item from an earlier meeting is still open, for so long.
ACTIONS_STAY = timedelta(days=14)
_STUCK = (TaskStatus.WAITING, TaskStatus.FAILED, TaskStatus.INTERRUPTED)
_OPEN = (TaskStatus.REVIEW, TaskStatus.RUNNING, TaskStatus.QUEUED, TaskStatus.PROPOSED)
_LACKS = {
    WaitReason.KEY: "needs a key",
    WaitReason.BUDGET: "over budget",
    WaitReason.PERMISSION: "needs my consent",
    WaitReason.ANSWER: "needs my answer",
}


def last_working_day(moment: datetime) -> datetime:
    """Its first moment. On a Monday, that is Friday's."""
    day = moment.date() - timedelta(days=1)
    while day.weekday() > calendar.FRIDAY:
        day -= timedelta(days=1)
    return datetime.combine(day, time()).astimezone()


@dataclass(frozen=True)
class StandUpWriter:
    """It is for colleagues, so it has only tasks that are work on a project or were taken on in a meeting."""

    tasks: TaskStore
    projects: ProjectStore
    observations: ObservationStore
    store: MeetingStore
    pages: MeetingPages
    maker: Lazy[NotesMaker]

    def write(self, since: datetime, moment: datetime) -> tuple[StandUp, list[Hit]]:
        """With the tasks and the words that it draws on."""
        meetings = list(self._meetings(since))
        mine = [item for notes in meetings for item in notes.of(ItemKind.ACTION) if item.is_mine]
        tasks = self._tasks({item.task_id for item in mine})
        closed = [task for task in tasks if task.status in FINISHED and task.updated_at >= since]
        finished = [task for task in closed if self._closed_at(task) >= since and not task.is_waiting_on_someone]
        blocked = [task for task in tasks if _is_blocked(task)]
        still_open = [task for status in _OPEN for task in tasks if task.status is status and task not in blocked]
        listed = {task.id for task in tasks}
        items = [
            item for item in mine if item.task_id not in listed and item.task_status in (None, TaskStatus.POSSIBLE)
        ]
        attended = [notes for notes in meetings if notes.meeting.started_at >= since]
        stand_up = StandUp(
            since=since,
            finished=_cut(
                [phrases.described(task) for task in reversed(finished)]
                + [_said(item) for item in items if item.done_at and item.done_at >= since]
                + [f"Meeting: {notes.meeting.title}" for notes in reversed(attended)]
                + list(self._commits(since, finished))
            ),
            open=_cut(
                [_said(item, documents.due(item)) for item in items if not item.done_at]
                + [phrases.described(task, _progress(task), phrases.due(task, moment)) for task in still_open]
            ),
            blocked=_cut([phrases.described(task, _obstacle(task)) for task in blocked]),
        )
        drawn_on = [phrases.hit_of(task) for task in (*finished, *still_open, *blocked)]
        cited = [*items, *(item for notes in attended for item in notes.items[:1])]
        return stand_up, drawn_on + [self._hit(item) for item in cited if item.lines]

    def _tasks(self, taken_on: Collection[str | None]) -> list[Task]:
        """What a call or an import merely proposed may be anyone's work, unless the owner took it on."""
        tasks = []
        for task in self.tasks.newest(*_OPEN, *_STUCK, *FINISHED):
            is_from_others = any(quote.source in (Source.FILE, Source.SYSTEM_AUDIO) for quote in task.quotes)
            is_anyones = is_from_others and task.status is TaskStatus.PROPOSED and not task.is_waiting_on_someone
            if task.id in taken_on:
                tasks.append(replace(task, assignee=None))
            elif task.project and not is_anyones:
                tasks.append(task)
        return [task for task in tasks if not (task.is_question or task.came_to_nothing)]

    def _meetings(self, since: datetime) -> Iterator[MeetingNotes]:
        """Those that the owner took part in."""
        self.store.adopt_imports()
        for meeting in self.store.newest(MeetingStatus.DUE, MeetingStatus.STALE, MeetingStatus.READY):
            if meeting.started_at < since - ACTIONS_STAY:
                return
            notes = self.pages.of(meeting.id)
            if notes.lines and (meeting.is_live or notes.owner) and meeting.status is not MeetingStatus.READY:
                self.maker().choose_if_needed(meeting.id)
                notes = self.pages.of(meeting.id)
            if notes.items and (meeting.is_live or notes.owner or any(item.is_mine for item in notes.items)):
                yield notes

    def _closed_at(self, task: Task) -> datetime:
        return max((change.at for change in self.tasks.history(task.id)), default=task.updated_at)

    def _commits(self, since: datetime, finished: list[Task]) -> Iterator[str]:
        for project in self.projects.all():
            titles = [task.title for task in finished if task.project_id == project.id]
            for subject in own_commits(project.path, since):
                if not any(say_the_same(subject, title) for title in titles):
                    yield f"{subject} ({project.name})"

    def _hit(self, item: NoteItem) -> Hit:
        line = self.observations.get(item.lines[0])
        return Hit(
            id=line.id,
            kind=HitKind.UTTERANCE,
            text=line.text,
            at=line.at,
            start=line.start,
            origin=line.origin,
            speaker=line.speaker,
            conversation_id=line.conversation_id,
        )


def _said(item: NoteItem, *facts: str) -> str:
    known = ", ".join(filter(None, (item.project, *facts)))
    return f"{item.text.rstrip('.')} ({known})" if known else item.text.rstrip(".")


def _is_blocked(task: Task) -> bool:
    return task.status in _STUCK or (task.status in _OPEN and task.is_waiting_on_someone)


def _progress(task: Task) -> str:
    return "in review" if task.status is TaskStatus.REVIEW else "under way" if task.status.is_active else ""


def _obstacle(task: Task) -> str:
    if task.is_waiting_on_someone:
        return f"waiting for {task.assignee}"
    if task.status is TaskStatus.WAITING:
        return _LACKS.get(task.needs or WaitReason.APPROVAL, "waiting for me")
    return "its run failed" if task.status is TaskStatus.FAILED else "its run was interrupted"


def _cut(lines: list[str]) -> tuple[str, ...]:
    rest = [f"And {len(lines) - MOST_LINES:,} more"] if len(lines) > MOST_LINES + 1 else lines[MOST_LINES:]
    return tuple(map(plain, lines[:MOST_LINES] + rest))
