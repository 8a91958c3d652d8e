"""How replies put tasks, days and money into words."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from autoclawd.app.domain.answers import CITATION, DirectAnswer
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.search import Hit, HitKind
from autoclawd.app.domain.tasks import Task, TaskMode

_STATUSES = {
    TaskStatus.POSSIBLE: "in the digest",
    TaskStatus.PROPOSED: "ready to run",
    TaskStatus.WAITING: "waiting for you",
    TaskStatus.REVIEW: "ready to review",
    TaskStatus.FAILED: "marked as failed",
}


def standing(task: Task) -> str:
    """It can follow "is"."""
    if task.starts_at:
        return "about to start"
    if task.is_for_later:
        return "kept for later"
    if task.status is TaskStatus.PROPOSED and task.mode is TaskMode.USER:
        return "on your list"
    if task.needs is WaitReason.PROJECT:
        return "waiting for a project"
    if task.status is TaskStatus.REVIEW and task.check:
        return f"ready to review ({task.check.headline.lower()})"
    return _STATUSES.get(task.status, task.status)


def day_name(day: date, today: date) -> str:
    near = {today - timedelta(1): "yesterday", today: "today", today + timedelta(1): "tomorrow"}
    return near.get(day, f"{day:%a} {day.day} {day:%b}")


def days_name(first: date, last: date, today: date) -> str:
    if first == last:
        return day_name(first, today)
    return f"from {day_name(first, today)} to {day_name(last, today)}"


def is_overdue(task: Task, now: datetime) -> bool:
    return task.due is not None and (task.due.date() < now.date() if task.is_all_day else task.due < now)


def due(task: Task, now: datetime) -> str:
    if task.due is None:
        return ""
    clock = "" if task.is_all_day else f" at {task.due:%H:%M}"
    return f"{'was ' * is_overdue(task, now)}due {day_name(task.due.date(), now.date())}{clock}"


def described(task: Task, *facts: str) -> str:
    known = ", ".join(filter(None, (task.project, *facts)))
    return f"{task.title} ({known})" if known else task.title


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def dollars(usd: float) -> str:
    return "less than $0.01" if 0 < usd < 0.005 else f"${usd:,.2f}"


def hit_of(task: Task, text: str | None = None) -> Hit:
    return Hit(
        id=task.id,
        kind=HitKind.TASK,
        text=text or task.title,
        at=task.created_at,
        start=None,
        origin=task.origin,
        speaker=None,
        conversation_id=None,
    )


def report(heading: str, items: Sequence[tuple[str, Hit]] = (), *, most: int = 20) -> DirectAnswer:
    """A heading, and under it a line for each item with a citation of what it tells of."""
    # Brackets in what was said must not pass for a citation.
    lines = [CITATION.sub(r"(\1)", words) for words in (heading, *(words for words, _ in items[:most]))]
    cited = [f"{line} [{number}]" for number, line in enumerate(lines[1:], 1)]
    rest = [f"And {len(items) - most:,} more."] if len(items) > most else []
    return DirectAnswer("\n".join([lines[0], *cited, *rest]), tuple(hit for _, hit in items[:most]))
