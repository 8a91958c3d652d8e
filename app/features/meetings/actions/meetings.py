"""Taking, reading, editing and sending a meeting's notes."""

from __future__ import annotations

from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.features.meetings import documents
from autoclawd.app.features.meetings.settings import MeetingSettings
from autoclawd.app.features.meetings.values import ItemKind, Meeting, MeetingNotes, MeetingStatus
from autoclawd.app.services import Lazy, Process

if TYPE_CHECKING:
    from autoclawd.app.features.meetings.editing import NotesEditor
    from autoclawd.app.features.meetings.maker import NotesMaker
    from autoclawd.app.features.meetings.pages import MeetingPages
    from autoclawd.app.features.meetings.recorder import MeetingRecorder
    from autoclawd.app.features.meetings.running import ActionRunner
    from autoclawd.app.features.meetings.store import MeetingStore
    from autoclawd.app.storage.settings_file import SettingsFile

MEETINGS = CommandGroup("meetings", HelpSection.EVERYDAY, "Take, edit and send notes of meetings.")

MeetingId = Annotated[str, Field(description="A meeting's id, or 'last'.")]
Person = Annotated[str | None, Field(description="Who is to do it: a name, or 'me'. Empty is nobody.")]
DueTime = Annotated[str | None, Field(description="As in 'Friday at 3', or ISO 8601. Empty removes it.")]
OnProject = Annotated[str | None, Field(description="The project that it is work on.")]
_LEFT_TO_THE_APP = timedelta(minutes=1)
_CLOUD = "Send this meeting's whole transcript to the cloud in analysis.provider, which then writes the notes."


def _resolved(store: MeetingStore, id: str) -> Meeting:
    if id != "last":
        return store.get(id)
    store.adopt_imports()
    for meeting in store.newest(limit=1):
        return meeting
    raise UserError("There is no meeting yet. Start one with `autoclawd meetings start`, or import one with `hear`.")


def _with_notes(store: MeetingStore, maker: Lazy[NotesMaker], process: Process, id: str) -> str:
    """A meeting that has just ended is left to the app, which waits for its last words."""
    meeting = _resolved(store, id)
    has_just_ended = process.is_app and meeting.is_live and now() - (meeting.ended_at or now()) < _LEFT_TO_THE_APP
    if meeting.status is MeetingStatus.STALE or (meeting.status is MeetingStatus.DUE and not has_just_ended):
        maker().choose_if_needed(meeting.id)
    return meeting.id


@action(MEETINGS, needs=Right.CONFIGURE, in_order=True)
def meetings_start(
    process: Process, recorder: MeetingRecorder, pages: MeetingPages, *, title: str | None = None
) -> MeetingNotes:
    """Take notes, from the microphone and system audio, until the call ends or you stop it."""
    from autoclawd.app.features.meetings.editing import checked_title

    process.require_app()
    meeting, reminder = recorder.start("" if title is None else checked_title(title))
    return replace(pages.of(meeting.id), reminder=reminder)


@action(MEETINGS, needs=Right.CONFIGURE, in_order=True)
def meetings_stop(process: Process, recorder: MeetingRecorder) -> Meeting:
    """End the meeting. Its notes follow once its last words have been written down."""
    process.require_app()
    return recorder.stop()


@action(MEETINGS, needs=Right.READ)
def meetings_list(store: MeetingStore, *, limit: Annotated[int, Field(ge=1, le=100_000)] = 50) -> list[Meeting]:
    """List live and imported meetings, newest first."""
    store.adopt_imports()
    return store.newest(limit=limit)


@action(MEETINGS, needs=Right.READ)
def meetings_show(
    store: MeetingStore, maker: Lazy[NotesMaker], process: Process, pages: MeetingPages, *, id: MeetingId
) -> MeetingNotes:
    """Show a meeting's notes. If it has none yet, its best sentences are chosen."""
    return pages.of(_with_notes(store, maker, process, id))


@action(MEETINGS, needs=Right.APPROVE, shows_progress=True)
def meetings_make(
    store: MeetingStore,
    maker: NotesMaker,
    pages: MeetingPages,
    *,
    id: MeetingId,
    cloud: Annotated[bool, Field(description=_CLOUD)] = False,
) -> MeetingNotes:
    """Make a meeting's notes again, with the language model if there is one. Your changes are kept."""
    meeting = _resolved(store, id)
    maker.make(meeting.id, cloud=cloud)
    return pages.of(meeting.id)


@action(MEETINGS, needs=Right.APPROVE, shows_progress=True)
def meetings_from(store: MeetingStore, maker: NotesMaker, *, conversation: str) -> Meeting:
    """Make notes of any conversation on the Timeline, and list it among the meetings."""
    meeting = store.of_conversation(conversation)
    if meeting.status is MeetingStatus.DUE:
        maker.make(meeting.id)
    return store.get(meeting.id)


@action(MEETINGS, needs=Right.APPROVE, in_order=True)
def meetings_rename(store: MeetingStore, editor: NotesEditor, *, id: MeetingId, title: str) -> Meeting:
    """Give a meeting a title."""
    meeting = _resolved(store, id)
    editor.rename(meeting.id, title)
    return store.get(meeting.id)


@action(MEETINGS, needs=Right.CONFIGURE, in_order=True)
def meetings_name(
    store: MeetingStore, editor: NotesEditor, pages: MeetingPages, *, id: MeetingId, person: str, name: str
) -> MeetingNotes:
    """Rename someone who took part, in the notes and in the talk. The name 'me' says that it is you."""
    meeting = _resolved(store, id)
    editor.name(meeting.id, person, name)
    return pages.of(meeting.id)


@action(MEETINGS, needs=Right.APPROVE, in_order=True)
def meetings_add(
    store: MeetingStore,
    editor: NotesEditor,
    pages: MeetingPages,
    *,
    id: MeetingId,
    text: str,
    kind: ItemKind = ItemKind.NOTE,
    person: Person = None,
    due: DueTime = None,
    project: OnProject = None,
) -> MeetingNotes:
    """Add a note of your own, during a meeting or after it, or a line that the notes missed."""
    from autoclawd.app.features.meetings.editing import ItemChanges

    meeting = _resolved(store, id)
    editor.add(meeting.id, text, ItemChanges(kind=kind, person=person, due=due, project=project))
    return pages.of(meeting.id)


@action(MEETINGS, needs=Right.APPROVE, in_order=True)
def meetings_edit(
    store: MeetingStore,
    editor: NotesEditor,
    pages: MeetingPages,
    *,
    item: str,
    text: str | None = None,
    kind: ItemKind | None = None,
    person: Person = None,
    due: DueTime = None,
    project: OnProject = None,
    done: Annotated[bool | None, Field(description="Whether an action item has been done.")] = None,
) -> MeetingNotes:
    """Change a line of the notes. It then stays as it is when they are made again."""
    from autoclawd.app.features.meetings.editing import ItemChanges

    editor.change(item, ItemChanges(text=text, kind=kind, person=person, due=due, project=project, done=done))
    return pages.of(store.item(item).meeting_id)


@action(MEETINGS, needs=Right.APPROVE, in_order=True)
def meetings_drop(store: MeetingStore, editor: NotesEditor, pages: MeetingPages, *, item: str) -> MeetingNotes:
    """Take a line out of the notes for good. Its words stay on the Timeline."""
    meeting_id = store.item(item).meeting_id
    editor.remove(item)
    return pages.of(meeting_id)


@action(MEETINGS, needs=Right.APPROVE, in_order=True)
def meetings_remove(store: MeetingStore, *, id: MeetingId) -> None:
    """Delete a meeting's notes. Its words stay on the Timeline, where they can be forgotten."""
    meeting = _resolved(store, id)
    if meeting.status is MeetingStatus.RECORDING:
        raise UserError("That meeting is still going on. End it with: autoclawd meetings stop")
    store.remove(meeting.id)


@action(MEETINGS, needs=Right.APPROVE, starts_run=True)
def meetings_run(runner: ActionRunner, *, item: str, project: OnProject = None) -> Task:
    """Run an action item in a copy of its project."""
    return runner.run(item, project)


@action(MEETINGS, needs=Right.APPROVE, starts_run=True)
def meetings_run_mine(
    store: MeetingStore, maker: Lazy[NotesMaker], process: Process, runner: ActionRunner, *, id: MeetingId
) -> list[Task]:
    """Run the work on projects that you took on in your own words. What others asked of you is run one by one."""
    return runner.run_mine(_with_notes(store, maker, process, id))


@action(MEETINGS, needs=Right.READ)
def meetings_export(
    store: MeetingStore,
    maker: Lazy[NotesMaker],
    process: Process,
    pages: MeetingPages,
    *,
    id: MeetingId,
    short: Annotated[bool, Field(description="Leave out the lines under Also said.")] = False,
) -> str:
    """Give a meeting's notes as Markdown."""
    return documents.as_markdown(pages.of(_with_notes(store, maker, process, id)), details=not short)


@action(MEETINGS, needs=Right.READ)
def meetings_follow_up(
    store: MeetingStore, maker: Lazy[NotesMaker], process: Process, pages: MeetingPages, *, id: MeetingId
) -> str:
    """Draft the message to the others after a meeting. Nothing is sent, and your own notes are left out."""
    return documents.as_follow_up(pages.of(_with_notes(store, maker, process, id)))


@action(MEETINGS, needs=Right.CONFIGURE, internal=True)
def meetings_ignore(settings: SettingsFile, *, app: str) -> None:
    """Offer no more notes when this app takes the microphone."""
    ignored = settings.of(MeetingSettings).ignored_apps
    settings.set("meetings.ignored_apps", list(dict.fromkeys([*ignored, checked_text(app, "The app's name")])))
