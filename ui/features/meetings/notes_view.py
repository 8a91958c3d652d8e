"""One meeting's page."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from autoclawd.app.declaring import Action
from autoclawd.app.features.meetings import documents
from autoclawd.app.features.meetings.actions import meetings
from autoclawd.app.features.meetings.values import HEADINGS, ItemKind, MeetingNotes, MeetingStatus, NoteItem
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import TurnTo
from autoclawd.ui.features.meetings.item_row import ItemCommands, ItemForm, ItemRow
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import ChipButton, IconButton, TextField, button
from autoclawd.ui.glass.dialogs import save_text
from autoclawd.ui.glass.flow import Flow
from autoclawd.ui.glass.labels import ElidedLabel, Label, Notice, set_tip
from autoclawd.ui.glass.layout import column, frame, refill, row, rule, scrolling
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.tokens import HEADING, SMALL, Tone, font
from autoclawd.ui.state import AppState

PEOPLE_SHOWN = 8
_RUN_MINE = "Runs what you took on in your own words. What others asked of you is run one by one."
_DETAILS = "These may matter, but need their context. Copy takes them only while they are shown."


class NotesView(QWidget):
    """Shows a meeting's notes, and lets every part of them be changed. `show_draft` takes a title and a text."""

    def __init__(
        self, state: AppState, bridge: Bridge, turn_to: TurnTo, show_draft: Callable[[str, str], object]
    ) -> None:
        super().__init__()
        self._state, self._bridge, self._show_draft = state, bridge, show_draft
        self._commands = ItemCommands(call=self._call, turn_to=turn_to, edit=self._edit)
        self._notes: MeetingNotes | None = None
        self._edited: str | None = None
        self._renamed = ""
        self._shows_everyone = False
        self._shows_details = False
        self._title = TextField("Title")
        self._title.setProperty("look", "bare")
        self._title.setFont(font(18, bold=True))
        self._title.editingFinished.connect(self._rename)
        self._facts = ElidedLabel(tone=Tone.FAINT, size=SMALL)
        self._people = Flow(6)
        self._name = TextField("Their name, or “me”")
        self._name.returnPressed.connect(self._rename_person)
        self._name.hide()
        self._error = Notice()
        self._standing = Notice(Tone.SECONDARY)
        self._sections = column(spacing=4)
        self._note = TextField("Type a note of your own…", "pencil-outline")
        self._note.returnPressed.connect(self._add_note)
        more: QWidget = IconButton("dots-horizontal", "These notes", lambda: Popup.drop(self, more, self._fill_menu))
        self._sending = frame(
            row(button("Copy", self._copy, compact=True), button("Follow-up", self._follow_up, compact=True), more)
        )
        facts = row(self._facts, self._sending, grow=self._facts)
        details = column(facts, self._people, self._name, self._standing, self._error, margins=(6, 0, 0, 0))
        head = column(self._title, details, spacing=2, margins=(18, 18, 20, 12))
        self._body = scrolling(column(self._sections, None, margins=(24, 0, 14, 12)))
        foot = row(self._note, margins=(24, 10, 20, 16))
        self.setLayout(column(head, rule(), self._body, foot, spacing=0, grow=self._body))

    def present(self, notes: MeetingNotes | None) -> None:
        """What is being typed stays, unless this is another meeting or none."""
        before, self._notes = self._notes, notes
        if not (notes and before and notes.meeting.id == before.meeting.id):
            self._edited = None
            self._shows_everyone = self._shows_details = False
            self._title.setText("")
            self._name.hide()
            self._error.say("")
            self._body.verticalScrollBar().setValue(0)
            if notes and notes.meeting.status is MeetingStatus.RECORDING:
                self._note.setFocus()
        self._show_head()
        if self._edited is None and (notes != before or not self._sections.count()):
            self._show_sections()

    def say(self, progress: str) -> None:
        self._standing.say(progress or self._remark())

    def _show_head(self) -> None:
        notes = self._notes
        self.say("")
        if notes is None:
            self._facts.say("")
            return refill(self._people, [])
        meeting = notes.meeting
        if not self._title.isModified():
            self._title.setText(meeting.title)
            self._title.setCursorPosition(0)
        author = f"Written by {meeting.written_by}" if meeting.written_by else ""
        self._facts.say(wording.facts(documents.when(meeting), author))
        self._sending.setVisible(meeting.status is not MeetingStatus.RECORDING)
        shown = notes.people if self._shows_everyone else notes.people[:PEOPLE_SHOWN]
        chips: list[QWidget] = [self._person_chip(name, is_owner=name == notes.owner) for name in shown]
        if hidden := len(notes.people) - len(shown):
            chips.append(ChipButton(f"{hidden} more", "plus", self._show_everyone))
        refill(self._people, chips)

    def _remark(self) -> str:
        if self._notes is None:
            return ""
        meeting = self._notes.meeting
        if meeting.status is MeetingStatus.RECORDING:
            hearing = self._state.hearing
            sources = "the microphone and system audio" if hearing.has_system_audio else "the microphone"
            doing = f"Listening to {sources}" if hearing.state.is_open else hearing.summary
            return f"{doing}. {wording.counted(self._notes.lines, 'line')} so far. The notes come when it ends."
        if meeting.status is not MeetingStatus.READY:
            return "Making the notes…"
        return meeting.problem or ("" if self._notes.items else "Too little was said for any notes.")

    def _person_chip(self, name: str, *, is_owner: bool) -> QWidget:
        tone = Tone.ACCENT if is_owner else Tone.SECONDARY
        chip = ChipButton(wording.shorten(name, 28), "account-outline", partial(self._ask_for_name, name), tone)
        set_tip(chip, "Rename, or say that this is you")
        return chip

    def _show_everyone(self) -> None:
        self._shows_everyone = True
        self._show_head()

    def _show_sections(self) -> None:
        widgets = list(self._widgets(self._notes)) if self._notes else []
        refill(self._sections, widgets)
        for widget in widgets:
            if isinstance(widget, ItemForm):
                widget.setFocus()

    def _widgets(self, notes: MeetingNotes) -> Iterator[QWidget]:
        for kind, heading in HEADINGS.items():
            if not (items := notes.of(kind)):
                continue
            tools = []
            if any(item.runs_with_mine for item in items):
                run = partial(self._call, meetings.meetings_run_mine, id=notes.meeting.id)
                tools = [button("Run all of mine", run, "primary", compact=True)]
                set_tip(tools[0], _RUN_MINE)
            is_folded = kind is ItemKind.DETAIL and not self._shows_details
            if kind is ItemKind.DETAIL:
                label = f"Show {wording.counted(len(items), 'line')}" if is_folded else "Hide"
                tools = [button(label, self._fold_details, "quiet", compact=True)]
                set_tip(tools[0], _DETAILS)
            yield frame(row(ElidedLabel(heading, size=HEADING, bold=True), None, *tools, margins=(0, 14, 6, 0)))
            if is_folded:
                continue
            if kind is not ItemKind.ACTION:
                yield from map(self._row, items)
                continue
            for person, theirs in notes.actions_by_person().items():
                tone = Tone.ACCENT if theirs[0].is_mine else Tone.SECONDARY
                yield frame(row(Label(person or documents.UNASSIGNED, tone, SMALL, bold=True), margins=(0, 4, 0, 0)))
                yield from map(self._row, theirs)

    def _fold_details(self) -> None:
        self._shows_details = not self._shows_details
        self._show_sections()

    def _row(self, item: NoteItem) -> QWidget:
        return ItemForm(item, self._commands) if item.id == self._edited else ItemRow(item, self._state, self._commands)

    def _edit(self, id: str | None) -> None:
        self._edited = id
        self._show_sections()

    def _call(self, action: Action[..., Any], **arguments: object) -> None:
        """The page hears of the change, and loads the notes again."""

        def close_form(_: object) -> None:
            if self._edited and arguments.get("item") == self._edited:
                self._edit(None)

        self._error.say("")
        self._bridge.call(action, **arguments).then(close_form).catch(self._error.say)

    def _rename(self) -> None:
        if self._notes and self._title.isModified():
            self._title.setModified(False)
            self._call(meetings.meetings_rename, id=self._notes.meeting.id, title=self._title.text())

    def _ask_for_name(self, person: str) -> None:
        self._renamed = person
        self._name.setPlaceholderText(f"Who is {person}? Type a name, or “me”")
        self._name.clear()
        self._name.show()
        self._name.setFocus()

    def _rename_person(self) -> None:
        self._name.hide()
        if self._notes and self._name.text().strip():
            self._call(meetings.meetings_name, id=self._notes.meeting.id, person=self._renamed, name=self._name.text())

    def _add_note(self) -> None:
        text = self._note.text()

        def put_back(error: str) -> None:
            self._error.say(error)
            self._note.setText(text + self._note.text())

        if self._notes and text.strip():
            self._note.clear()
            self._bridge.call(meetings.meetings_add, id=self._notes.meeting.id, text=text).catch(put_back)

    def _copy(self) -> None:
        if self._notes:
            QGuiApplication.clipboard().setText(documents.as_markdown(self._notes, details=self._shows_details))
            self.say("Copied as Markdown.")

    def _follow_up(self) -> None:
        if self._notes:
            self._show_draft("Follow-up message", documents.as_follow_up(self._notes))

    def _fill_menu(self, menu: Popup) -> None:
        if (notes := self._notes) is None:
            return
        id = notes.meeting.id
        words = " ".join(re.findall(r"\w+", notes.meeting.title))[:60]
        name = f"{notes.meeting.started_at:%Y-%m-%d} {words}.md"
        menu.entry("Export as Markdown…", partial(save_text, self, name, documents.as_markdown(notes), self._error.say))
        menu.entry("Make the notes again", partial(self._call, meetings.meetings_make, id=id))
        if (provider := self._state.setting("analysis.provider")) not in ("auto", "none", "ollama"):
            write = partial(self._call, meetings.meetings_make, id=id, cloud=True)
            menu.entry(f"Send the transcript to {provider} to write them", write)
        menu.addSeparator()
        menu.submenu("Delete the notes").entry(
            "Delete them, with my own notes and edits", partial(self._call, meetings.meetings_remove, id=id)
        )
