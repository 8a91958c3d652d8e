"""Todos as files that other programs read."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from enum import StrEnum
from typing import Any

from autoclawd.app.domain.tasks import Priority, Task
from autoclawd.app.domain.text import escaped, plain
from autoclawd.app.domain.times.repeats import Repeat
from autoclawd.app.domain.times.zones import moment_at, tzinfo_of, wall_clock

_PRIORITIES = {Priority.HIGH: 1, Priority.NORMAL: 5, Priority.LOW: 9}


class TodoFormat(StrEnum):
    """The formats in which todos can be exported."""

    MARKDOWN = "markdown"
    ICALENDAR = "icalendar"


def as_markdown(todos: Iterable[Task]) -> str:
    lines = ["# Todos", ""]
    for todo in todos:
        due = todo.due.strftime("due %Y-%m-%d" if todo.is_all_day else "due %Y-%m-%d %H:%M") if todo.due else None
        notes = ", ".join(
            filter(None, (todo.project, todo.assignee, due, todo.repeat.in_words() if todo.repeat else None))
        )
        lines.append("- [ ] " + escaped(f"{todo.title} ({notes})" if notes else todo.title))
        lines += [f"  - {escaped(todo.details)}"] if todo.details else []
    return "\n".join(lines) + "\n"


def as_icalendar(todos: Iterable[Task]) -> str:
    import icalendar

    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//AutoClawd//Todos//EN")
    calendar.add("version", "2.0")
    for todo in todos:
        entry = icalendar.Todo()
        fields = {
            "uid": f"{todo.id}@autoclawd",
            "dtstamp": todo.updated_at.astimezone(UTC),
            "summary": todo.title,
            "description": "\n".join(map(plain, todo.details.splitlines())),
            "status": "NEEDS-ACTION",
            "priority": _PRIORITIES[todo.priority],
            "categories": [*filter(None, [todo.project]), *todo.tags],
            "due": todo.due and (todo.due.date() if todo.is_all_day else todo.due.astimezone(UTC)),
        }
        if todo.due and todo.repeat:
            fields |= _recurrence(todo.due, todo.repeat, is_all_day=todo.is_all_day)
        for name, value in fields.items():
            if value:
                entry.add(name, value)
        calendar.add_component(entry)
    calendar.add_missing_timezones()
    return str(calendar.to_ical(), "utf-8")


def _recurrence(due: datetime, repeat: Repeat, *, is_all_day: bool) -> dict[str, Any]:
    """A series keeps its hour through summer time, so it is not in UTC. UNTIL has to be of its start's kind."""
    import icalendar

    terms = repeat.terms
    start: date = due.date() if is_all_day else wall_clock(due, repeat.zone).replace(microsecond=0)
    if isinstance(start, datetime) and repeat.zone:
        start = start.replace(tzinfo=tzinfo_of(repeat.zone))
    if "UNTIL" in terms and is_all_day:
        terms["UNTIL"] = terms["UNTIL"][:8]
    elif "UNTIL" in terms and repeat.zone:
        until = moment_at(datetime.fromisoformat(terms["UNTIL"]), repeat.zone)
        terms["UNTIL"] = f"{until.astimezone(UTC):%Y%m%dT%H%M%SZ}"
    return {"dtstart": start, "due": start, "rrule": icalendar.vRecur.from_ical(Repeat.of(terms, None).rule)}
