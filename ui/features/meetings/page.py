"""Meetings: the list on the left, and on the right one meeting's notes or a draft."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from autoclawd.app import events
from autoclawd.app.features.meetings.actions import meetings
from autoclawd.app.features.meetings.actions.standup import standup
from autoclawd.app.features.meetings.events import MeetingChanged, MeetingStarted
from autoclawd.app.features.meetings.values import WRITING, Meeting, MeetingNotes, MeetingStatus
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import TurnTo
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.features.meetings.draft_view import DraftView
from autoclawd.ui.features.meetings.meeting_list import MeetingList
from autoclawd.ui.features.meetings.notes_view import NotesView
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import ElidedLabel, Notice
from autoclawd.ui.glass.layout import column, frame, row, rule
from autoclawd.ui.glass.tokens import TITLE
from autoclawd.ui.state import AppState

MOST_LISTED = 10_000
_HOW = "When a call begins, AutoClawd offers to take notes.\nYou can also drop a recording or a transcript here."
_NEWS = (MeetingChanged, events.MemoryChanged, events.TaskChanged, events.UtteranceHeard, events.HearingChanged)


class MeetingsPage(QWidget):
    """The page where notes are started, read and sent."""

    def __init__(self, state: AppState, bridge: Bridge, turn_to: TurnTo) -> None:
        super().__init__()
        self._bridge = bridge
        self._id = ""
        self._asked = object()
        # Imports whose first notes this page has asked for.
        self._begun: set[str] = set()
        self._list = MeetingList()
        self._notes = NotesView(state, bridge, turn_to, self._show_draft)
        self._draft = DraftView(lambda: self.reveal(self._id))
        self._empty_state = EmptyState("No meetings yet", _HOW)
        self._detail = QStackedWidget()
        for widget in (self._empty_state, self._notes, self._draft):
            self._detail.addWidget(widget)
        self._error = Notice()
        self._start = button("Take notes", lambda: bridge.call(meetings.meetings_start), "primary")
        self._stop = button("End meeting", lambda: bridge.call(meetings.meetings_stop), "recording")
        self._stop.hide()
        buttons = column(self._start, self._stop, button("Write my stand-up", self._write_stand_up), spacing=6)
        top = column(ElidedLabel("Meetings", size=TITLE, bold=True), buttons, self._error, margins=(0, 0, 12, 12))
        self._left = frame(column(top, self._list, spacing=0, margins=(24, 22, 4, 0)))
        self.setLayout(row(self._left, rule(upright=True), self._detail, spacing=0, grow=self._detail))
        self._list.chosen.connect(self.reveal)
        self._soon = QTimer(self, singleShot=True, interval=200)
        self._soon.timeout.connect(self._load)
        bridge.happened.connect(self._notice)

    def reveal(self, part: str) -> None:
        """A meeting's id, or "conversation/ID" for one on the Timeline."""
        self._error.say("")
        if part != self._id:
            self._notes.present(None)
        self._detail.setCurrentWidget(self._notes)
        if part.startswith("conversation/"):
            self._id = part
            self._notes.say("Making the notes…")
            found = self._bridge.call(meetings.meetings_from, conversation=part.partition("/")[2])
            found.then(lambda meeting: self.reveal(meeting.id)).catch(self._fail)
        else:
            self._id = part
            self._load()

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._left.setFixedWidth(min(290, int(0.31 * self.width())))

    def _notice(self, event: events.Event) -> None:
        if isinstance(event, MeetingStarted):
            self.reveal(event.id)
        elif isinstance(event, events.Forgotten):
            self._asked = object()
            self._list.present([], "")
            self._notes.present(None)
            self._draft.present("", "")
            self._detail.setCurrentWidget(self._notes)
        elif isinstance(event, events.WorkProgressed) and event.label == WRITING:
            self._notes.say("" if event.fraction == 1 else f"{WRITING}: {event.fraction or 0:.0%}")
        if isinstance(event, (*_NEWS, events.Forgotten)) and self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def _load(self) -> None:
        """Answers can overtake one another, so only those to the newest question count."""
        self._asked = asked = object()

        def show(notes: MeetingNotes) -> None:
            if self._asked is asked:
                self._notes.present(notes)

        def take(found: list[Meeting]) -> None:
            if self._asked is asked and (meeting := self._show_list(found)):
                if meeting.status is MeetingStatus.READY or meeting.status is MeetingStatus.STALE or meeting.is_live:
                    self._bridge.call(meetings.meetings_show, id=meeting.id).then(show).catch(self._error.say)
                else:
                    show(MeetingNotes(meeting=meeting, people=(), owner=None, items=(), lines=0))
                self._make_first_notes(meeting)

        self._bridge.call(meetings.meetings_list, limit=MOST_LISTED).then(take).catch(self._error.say)

    def _show_list(self, found: list[Meeting]) -> Meeting | None:
        """Returns the one to show."""
        is_going_on = any(meeting.status is MeetingStatus.RECORDING for meeting in found)
        self._start.setVisible(not is_going_on)
        self._stop.setVisible(is_going_on)
        if self._id.startswith("conversation/"):
            return None
        shown = next((meeting for meeting in found if meeting.id == self._id), next(iter(found), None))
        self._id = shown.id if shown else ""
        self._list.present(found, self._id)
        if self._detail.currentWidget() is not self._draft:
            self._detail.setCurrentWidget(self._notes if shown else self._empty_state)
        return shown

    def _make_first_notes(self, meeting: Meeting) -> None:
        if meeting.status is MeetingStatus.DUE and not meeting.is_live and meeting.id not in self._begun:
            self._begun.add(meeting.id)
            self._bridge.call(meetings.meetings_make, id=meeting.id).catch(self._error.say)

    def _fail(self, error: str) -> None:
        self.reveal("")
        self._error.say(error)

    def _write_stand_up(self) -> None:
        self._show_draft("Stand-up", "Writing…")
        written = self._bridge.call(standup).catch(self._fail)
        written.then(lambda stand_up: self._draft.present("Stand-up", stand_up.text))

    def _show_draft(self, title: str, text: str) -> None:
        self._draft.present(title, text)
        self._detail.setCurrentWidget(self._draft)
