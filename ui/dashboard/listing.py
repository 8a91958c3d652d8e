"""Which tasks the Inbox lists, and in what order."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, islice

from autoclawd.app.domain.digest import BEST_OF_A_DAY, ranked
from autoclawd.app.domain.tasks import Priority, Task
from autoclawd.ui.glass import wording
from autoclawd.ui.state.tasks import TaskGroup

# A string is a heading.
Row = Task | str


@dataclass(frozen=True)
class TaskFilter:
    """Which tasks the Inbox is to list.

    With no `group`, every group but the digest. Of that, each day's best, unless it `is_whole` or is searched.
    """

    text: str = ""
    project_id: str | None = None
    group: TaskGroup | None = None
    is_whole: bool = False


def listed(groups: Mapping[TaskGroup, Mapping[str, Task]], wanted: TaskFilter, now: datetime) -> list[Row]:
    rows: list[Row] = []
    for group in [wanted.group] if wanted.group else [each for each in TaskGroup if each is not TaskGroup.DIGEST]:
        tasks = _ordered(group, _matching(groups[group].values(), wanted))
        if group is TaskGroup.DIGEST:
            most = None if wanted.is_whole or wanted.text.strip() else BEST_OF_A_DAY
            for day, of_day in groupby(tasks, lambda task: task.created_at.date()):
                rows += [wording.day(day, now), *islice(of_day, most)]
        elif tasks:
            rows += [str(group), *tasks]
    return rows


def count_listed(groups: Mapping[TaskGroup, Mapping[str, Task]], wanted: TaskFilter, now: datetime) -> int:
    return sum(isinstance(row, Task) for row in listed(groups, wanted, now))


def _matching(tasks: Iterable[Task], wanted: TaskFilter) -> list[Task]:
    found = [task for task in tasks if wanted.project_id in (None, task.project_id)]
    for word in wanted.text.casefold().split():
        found = [task for task in found if word in _words(task)]
    return found


def _words(task: Task) -> str:
    said = [quote.text for quote in task.quotes]
    return f"{task.title} {task.project or ''} {task.assignee or ''} {' '.join([*task.tags, *said])}".casefold()


def _ordered(group: TaskGroup, tasks: list[Task]) -> list[Task]:
    match group:
        case TaskGroup.DIGEST:
            return sorted(ranked(tasks), key=lambda task: task.created_at.date(), reverse=True)
        case TaskGroup.FINISHED:
            return sorted(tasks, key=lambda task: task.updated_at.timestamp(), reverse=True)
        case TaskGroup.FOR_YOU | TaskGroup.WAITING_ON:
            return sorted(tasks, key=lambda task: (0, task.due.timestamp()) if task.due else (1, _place(task)))
    return sorted(tasks, key=_place)


def _place(task: Task) -> tuple[bool, float]:
    return task.priority is not Priority.HIGH, -task.created_at.timestamp()
