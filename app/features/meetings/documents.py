"""Notes as text to send: Markdown, and the follow-up message."""

from collections.abc import Callable, Iterator

from autoclawd.app.domain.text import escaped, plain
from autoclawd.app.domain.voices import OWNER_LABEL
from autoclawd.app.features.meetings.values import HEADINGS, ItemKind, Meeting, MeetingNotes, NoteItem

UNASSIGNED = "Not assigned"


def when(meeting: Meeting) -> str:
    began = meeting.started_at
    minutes = round((meeting.ended_at - began).total_seconds() / 60) if meeting.ended_at else 0
    return f"{began:%a} {began.day} {began:%b %Y, %H:%M}" + (f" ({minutes} min)" if minutes else "")


def due(item: NoteItem) -> str:
    if item.due is None:
        return ""
    return f"due {item.due:%a} {item.due.day} {item.due:%b}" + ("" if item.is_all_day else f" at {item.due:%H:%M}")


def quoted_speaker(notes: MeetingNotes, item: NoteItem) -> str | None:
    """A sentence that is quoted needs its speaker, or its "I" and "we" would be nobody's."""
    is_quoted = not (notes.meeting.written_by or item.is_edited)
    is_under_their_name = item.kind is ItemKind.ACTION and item.person == item.speaker
    return item.speaker if is_quoted and not is_under_their_name and len(notes.people) > 1 else None


def as_markdown(notes: MeetingNotes, *, details: bool = True) -> str:
    people = f"With {', '.join(escaped(_to_others(name)) for name in notes.people)}" if notes.people else ""
    blocks = [f"# {escaped(notes.meeting.title)}", when(notes.meeting), people]
    for kind, heading in HEADINGS.items():
        if not (items := notes.of(kind)) or (kind is ItemKind.DETAIL and not details):
            continue
        blocks.append(f"## {heading}")
        if kind is not ItemKind.ACTION:
            blocks.append("\n".join(f"- {_line(notes, item, escaped)}" for item in items))
            continue
        for person, theirs in notes.actions_by_person().items():
            blocks.append(f"### {escaped(_to_others(person or UNASSIGNED))}")
            blocks.append("\n".join(f"- [{' x'[bool(it.done_at)]}] {_line(notes, it, escaped)}" for it in theirs))
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_follow_up(notes: MeetingNotes) -> str:
    """For the others, so without the user's own notes, or the details."""
    began = notes.meeting.started_at
    opening = f"Thanks for the meeting on {began:%A} {began.day} {began:%B}. Here are my notes."
    blocks = [f"Subject: Notes: {plain(notes.meeting.title)}", "Hello,", opening, *_sections(notes)]
    return "\n\n".join([*blocks, "Tell me if I missed anything, or got it wrong."]) + "\n"


def _sections(notes: MeetingNotes) -> Iterator[str]:
    actions = [item for items in notes.actions_by_person().values() for item in items]
    sections = {
        "What we discussed": notes.of(ItemKind.SUMMARY),
        "What we decided": notes.of(ItemKind.DECISION),
        "Next steps": actions,
        "Still open": notes.of(ItemKind.QUESTION),
    }
    for heading, items in sections.items():
        lines = (f"- {f'{_to_others(it.person)}: ' if it.person else ''}{_line(notes, it, plain)}" for it in items)
        if items:
            yield "\n".join([f"{heading}:", *lines])


def _line(notes: MeetingNotes, item: NoteItem, written: Callable[[str], str]) -> str:
    speaker = quoted_speaker(notes, item)
    facts = ", ".join(
        filter(None, (speaker and written(_to_others(speaker)), item.project and written(item.project), due(item)))
    )
    return f"{written(item.text)} ({facts})" if facts else written(item.text)


def _to_others(name: str) -> str:
    """The reader of the notes is not the "You" of the page."""
    return "Me" if name == OWNER_LABEL else name
