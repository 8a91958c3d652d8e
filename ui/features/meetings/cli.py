"""Meetings, their notes and the stand-up, for people to read."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from autoclawd.app.features.meetings.values import HEADINGS, Meeting, MeetingNotes, MeetingStatus, StandUp
from autoclawd.ui.cli.printing import Json, line, minute, records, table

_STANDING = {
    MeetingStatus.RECORDING: "Taking notes. End with: autoclawd meetings stop",
    MeetingStatus.DUE: "Its notes are on their way. Read them with: autoclawd meetings show last",
}


def _meeting(meeting: Json) -> None:
    line(f"{meeting['id']}  {minute(meeting['started_at'])}  {meeting['title']}", "bold")
    for remark in filter(None, (_STANDING.get(meeting["status"]), meeting["problem"])):
        line(remark, "dim")


def _notes(notes: Json) -> None:
    _meeting(notes["meeting"])
    if notes["reminder"]:
        line(notes["reminder"], "yellow")
    if notes["people"]:
        line(f"With {', '.join(notes['people'])}")
    for kind, heading in HEADINGS.items():
        if items := [item for item in notes["items"] if item["kind"] == kind]:
            line(f"\n{heading}", "bold")
            table((item["id"], _item(item)) for item in sorted(items, key=lambda item: item["person"] or ""))


def _item(item: Json) -> str:
    due = item["due"] and f"due {item['due'][:10] if item['is_all_day'] else minute(item['due'])}"
    facts = ", ".join(filter(None, (due, item["project"], "done" if item["done_at"] else item["task_status"])))
    person = item["person"] or item["speaker"] if item["kind"] != "action" else item["person"]
    return f"{f'{person}: ' if person else ''}{item['text']}{f' ({facts})' if facts else ''}"


VIEWS: dict[object, Callable[[Any], None]] = {
    Meeting: _meeting,
    list[Meeting]: lambda found: records(
        [each | {"began": minute(each["started_at"])} for each in found], "id", "began", "status", "title"
    ),
    MeetingNotes: _notes,
    StandUp: lambda found: line(StandUp(**found | {"since": datetime.fromisoformat(found["since"])}).text),
}
