"""What is on the list, what is due, what is running and what it cost, told from the tasks and the ledger."""

import math
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from autoclawd.app.domain.answers import DirectAnswer
from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.tasks import Priority, Task, TaskMode
from autoclawd.app.ledger import Ledger
from autoclawd.app.pipeline.replies import periods, phrases
from autoclawd.app.pipeline.replies.on_show import TasksOnShow
from autoclawd.app.pipeline.replies.phrases import counted, described, dollars, hit_of, report, standing
from autoclawd.app.storage.tasks import TaskStore

_SHOWN = [status for status in TaskStatus if status.is_open and status is not TaskStatus.POSSIBLE]
LONGEST_REPORT_DAYS = 3650


@dataclass(frozen=True)
class Reports:
    """Each report says which days and which project it covers, so that a misreading shows."""

    tasks: TaskStore
    ledger: Ledger
    on_show: TasksOnShow

    def about(self, intent: Intent, text: str, project: Project | None, now: datetime) -> DirectAnswer:
        if intent is Intent.COST:
            return self._cost(text, project, now)
        tasks = [task for task in self.tasks.newest(*_SHOWN) if project is None or task.project_id == project.id]
        where = f" in {project.name}" if project else ""
        if intent is Intent.RUNNING:
            return self._running(tasks, where, now)
        last = periods.last_day(text, now)
        if intent is Intent.DUE or last:
            return _due(tasks, last, where, now)
        return _listed(tasks, where, now)

    def _running(self, tasks: list[Task], where: str, now: datetime) -> DirectAnswer:
        active = [task for task in reversed(tasks) if task.status.is_active or task.starts_at]
        waiting = [task for task in tasks if task.status is TaskStatus.WAITING]
        # "Is it done?" is about the task on the pill.
        ended = [task for task in self.on_show.meant_at(now)[:1] if task.runs and not where]
        told = {task.id: task for task in (*active, *waiting, *ended)}.values()
        heading = f"{counted(len(active), 'task')} under way{where}." if active else f"Nothing is running{where}."
        return report(heading, [(described(task, standing(task)), hit_of(task)) for task in told])

    def _cost(self, text: str, project: Project | None, now: datetime) -> DirectAnswer:
        today = now.date()
        asked = periods.past(text, now)
        first = max(asked.since.date(), today - timedelta(LONGEST_REPORT_DAYS)) if asked else today
        last = min(today, (asked.until - timedelta(seconds=1)).date()) if asked else today
        paid = [
            each
            for each in self.ledger.departures((today - first).days + 1)
            if each.cost_usd and each.at.date() <= last and (project is None or each.project == project.name)
        ]
        where = f" in {project.name}" if project else ""
        heading = f"Spent{where} {phrases.days_name(first, last, today)}: {dollars(sum(e.cost_usd for e in paid))}."
        if last == today:
            spending = self.ledger.spending(now)
            heading += f" Of today's cap of {dollars(spending.cap_usd)}, {dollars(max(0, spending.free_usd))} is left."
        costs = {each.task_id: 0.0 for each in paid if each.task_id}
        for each in paid:
            if each.task_id:
                costs[each.task_id] += each.cost_usd
        dearest = sorted(self.tasks.among(costs), key=lambda task: -costs[task.id])
        items = [(described(task, dollars(costs[task.id])), hit_of(task)) for task in dearest]
        meant = [] if asked or project else [task for task in self.on_show.meant_at(now)[:1] if task.runs]
        for task in meant:
            cost = "not known until its run ends" if task.status.is_active else dollars(task.cost_usd)
            items = [(f"This task: {described(task, cost)}", hit_of(task)), *(e for e in items if e[1].id != task.id)]
        return report(heading, items, most=5)


def _listed(tasks: list[Task], where: str, now: datetime) -> DirectAnswer:
    def urgency(task: Task) -> tuple[bool, float, bool, bool]:
        is_soon = task.due is not None and task.due.date() <= now.date()
        needs_the_owner = task.mode is not TaskMode.USER and not (task.status.is_active or task.is_for_later)
        deadline = task.due.timestamp() if task.due else math.inf
        return not (is_soon or needs_the_owner), deadline, task.status.is_active, task.priority is not Priority.HIGH

    items = [(_with_due(task, now), hit_of(task)) for task in sorted(tasks, key=urgency)]
    return report(f"{counted(len(tasks), 'open task')}{where}." if tasks else f"Nothing is on your list{where}.", items)


def _due(tasks: list[Task], last: date | None, where: str, now: datetime) -> DirectAnswer:
    """What is due sooner, or overdue, is told too: it has to be done by then as well."""
    dated = sorted((task for task in tasks if task.due), key=lambda task: task.due or now)
    found = [task for task in dated if last is None or (task.due or now).date() <= last]
    when = ""
    if last:
        when = " today" if last == now.date() else f" by the end of {phrases.day_name(last, now.date())}"
    if found:
        late = sum(phrases.is_overdue(task, now) for task in found)
        heading = f"{counted(len(found), 'task')} due{when}{where}{f', {late:,} overdue' * bool(late)}."
        return report(heading, [(_with_due(task, now), hit_of(task)) for task in found])
    later = [(f"Next: {_with_due(task, now)}", hit_of(task)) for task in dated[:1]]
    undated = len(tasks) - len(dated)
    return report(f"Nothing is due{when}{where}.{f' Open with no date: {undated:,}.' * bool(undated)}", later)


def _with_due(task: Task, now: datetime) -> str:
    is_todo = task.mode is TaskMode.USER
    return described(task, "" if is_todo else standing(task), phrases.due(task, now))
