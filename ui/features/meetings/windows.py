"""What this feature adds to the windows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from autoclawd.app.events import Event
from autoclawd.app.features.meetings.actions import meetings
from autoclawd.app.features.meetings.events import CallNoticed, MeetingEnded, MeetingStarted, NotesReady
from autoclawd.ui.contributions import (
    Mode,
    Page,
    PageGroup,
    ReviewRequest,
    SettingsSection,
    SettingsTopic,
    Suggestion,
    TurnTo,
)
from autoclawd.ui.feature import FeatureWindows

PAGE = "Meetings"


class MeetingWindows(FeatureWindows):
    """The Meetings page, the Take notes mode, the offer of notes for a call, and the toasts around a meeting."""

    _live: str | None = None
    _request: ReviewRequest | None = None

    def notice(self, event: Event) -> None:
        match event:
            case CallNoticed(app):
                self._offer_notes(app)
            case MeetingStarted(id, reminder):
                self._live = id
                self._ask(id, "Taking notes", reminder)
            case MeetingEnded():
                self._live = None
                self._dismiss()
            case NotesReady(id) if self.windows.active_page() != PAGE:
                self._ask(id, "Meeting ended", "Its notes are ready.")

    def pages(self) -> list[Page]:
        return [Page(name=PAGE, icon="account-multiple-outline", group=PageGroup.EVERYDAY, build=self._page)]

    def settings_sections(self) -> list[SettingsSection]:
        return [SettingsSection(name="meetings", topic=SettingsTopic.HEARING)]

    def modes(self) -> list[Mode]:
        notes = Mode(
            name="Take notes",
            icon="note-edit-outline",
            tip="Taking notes: click to stop",
            is_on=self._live is not None,
            start=lambda: self.bridge.call(meetings.meetings_start),
            stop=lambda: self.bridge.call(meetings.meetings_stop),
            entries={"Type a note…": partial(self._open, self._live or "")},
        )
        return [notes]

    def review_request(self) -> ReviewRequest | None:
        return self._request

    def conversation_commands(self) -> dict[str, Callable[[str], object]]:
        return {"Notes": lambda id: self._open(f"conversation/{id}")}

    def _page(self, turn_to: TurnTo) -> QWidget:
        from autoclawd.ui.features.meetings.page import MeetingsPage

        return MeetingsPage(self.state, self.bridge, turn_to)

    def _open(self, part: str) -> None:
        self.windows.open_page(f"{PAGE}/{part}")

    def _offer_notes(self, app: str) -> None:
        offer = Suggestion(
            emoji="📝",
            title=f"Call in {app}",
            question="Take notes?",
            accept=lambda: self.bridge.call(meetings.meetings_start),
            never=lambda: self.bridge.call(meetings.meetings_ignore, app=app),
        )
        self.windows.suggest(offer)

    def _ask(self, id: str, heading: str, message: str) -> None:
        """With no message, no toast stays."""
        opening = partial(self._open, id)
        request = ReviewRequest(heading=heading, message=message, review=opening, dismiss=self._dismiss, label="Open")
        self._request = request if message else None
        self.changed.emit()

    def _dismiss(self) -> None:
        self._request = None
        self.changed.emit()


WINDOWS = MeetingWindows
