"""One line of the notes, with the link to its words, and the form in which it is changed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QTextEdit, QWidget

from autoclawd.app.declaring import Action
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.features.meetings import documents
from autoclawd.app.features.meetings.actions import meetings
from autoclawd.app.features.meetings.values import HEADINGS, ItemKind, NoteItem
from autoclawd.ui.contributions import TurnTo
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import ChipButton, Choice, IconButton, TextField, button
from autoclawd.ui.glass.flow import Flow
from autoclawd.ui.glass.labels import Chip, Label, set_tip
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.state import AppState


@dataclass(frozen=True, kw_only=True)
class ItemCommands:
    """What a line can ask of its page. `call` performs an action, and shows its error."""

    call: Callable[..., object]
    turn_to: TurnTo
    edit: Callable[[str | None], object]


class ItemRow(QWidget):
    """Shows a line of the notes. A double click edits it."""

    def __init__(self, item: NoteItem, state: AppState, commands: ItemCommands) -> None:
        super().__init__()
        self._item, self._state, self._commands = item, state, commands
        text = Label(wording.breakable(item.text), Tone.FAINT if item.done_at else Tone.PRIMARY)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        chips = Flow(6)
        for chip in self._chips():
            chips.addWidget(chip)
        more: QWidget = IconButton("dots-horizontal", "This line", lambda: Popup.drop(self, more, self._fill_menu))
        run = [button("Run", self._doing(meetings.meetings_run), compact=True)] if item.may_run else []
        words = column(text, chips, spacing=4, margins=(0, 3, 0, 0))
        self.setLayout(row(words, column(row(*run, more, spacing=4), None), margins=(0, 2, 0, 2), grow=words))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._commands.edit(self._item.id)

    def _chips(self) -> list[QWidget]:
        item, turn_to = self._item, self._commands.turn_to
        said = wording.facts(item.speaker and wording.shorten(item.speaker, 24), f"{item.at:%H:%M}")
        link: QWidget = Chip(said, Tone.FAINT)
        if item.lines:
            link = ChipButton(said, "format-quote-open", partial(turn_to, f"Timeline/{item.lines[0]}"), Tone.FAINT)
        set_tip(link, item.quote)
        chips = [link]
        if item.due:
            chips.append(Chip(documents.due(item).replace("due", "Due", 1), Tone.WAITING))
        if item.project:
            chips.append(Chip(wording.shorten(item.project, 24)))
        task = self._state.tasks.by_id.get(item.task_id or "")
        if task and task.status not in (TaskStatus.POSSIBLE, TaskStatus.PROPOSED):
            standing, tone = wording.standing(task)
            chips.append(ChipButton(standing, "inbox", partial(turn_to, f"Inbox/{task.id}"), tone))
        elif item.done_at:
            chips.append(Chip("Done", Tone.GOOD))
        return chips

    def _doing(self, action: Action[..., Any], **arguments: object) -> Callable[[], object]:
        return partial(self._commands.call, action, item=self._item.id, **arguments)

    def _fill_menu(self, menu: Popup) -> None:
        item = self._item
        menu.entry("Edit…", partial(self._commands.edit, item.id))
        if item.kind is ItemKind.ACTION and not item.is_mine:
            menu.entry("This is mine", self._doing(meetings.meetings_edit, person="me"))
        if item.kind is ItemKind.ACTION and item.task_status in (None, TaskStatus.POSSIBLE, TaskStatus.PROPOSED):
            menu.entry("Done", self._doing(meetings.meetings_edit, done=not item.done_at), bool(item.done_at))
            if self._state.projects and not item.done_at and (item.is_mine or not item.person):
                projects = menu.submenu("Run in")
                for project in self._state.projects:
                    projects.entry(project.name, self._doing(meetings.meetings_run, project=project.name))
        menu.entry("Remove", self._doing(meetings.meetings_drop))


class ItemForm(QWidget):
    """Stands in a line's place while it is edited. Only what was changed is stored."""

    def __init__(self, item: NoteItem, commands: ItemCommands) -> None:
        super().__init__()
        self._item, self._commands = item, commands
        self._text = QTextEdit(acceptRichText=False, tabChangesFocus=True)
        self._text.setAccessibleName("The line")
        self._text.setProperty("look", "field")
        self._text.setFixedHeight(76)
        self._text.setPlainText(item.text)
        self._kind = Choice("Section")
        self._kind.offer({kind.value: heading for kind, heading in HEADINGS.items()}, item.kind.value)
        self._person = TextField("Who")
        self._person.setText(item.person or "")
        self._due = TextField("Due, as in Friday at 3")
        self._due_shown = f"{item.due:%Y-%m-%d}" + ("" if item.is_all_day else f" {item.due:%H:%M}") if item.due else ""
        self._due.setText(self._due_shown)
        for field in (self._person, self._due):
            field.returnPressed.connect(self._save)
        self._kind.activated.connect(self._show_fields)
        cancel = button("Cancel", partial(commands.edit, None), "quiet")
        replies = row(self._kind, None, cancel, button("Save", self._save, "primary"))
        self.setLayout(column(self._text, row(self._person, self._due), replies, spacing=6, margins=(0, 4, 0, 8)))
        self.setFocusProxy(self._text)
        self._show_fields()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._commands.edit(None)

    def _show_fields(self) -> None:
        for field in (self._person, self._due):
            field.setVisible(self._kind.currentData() == ItemKind.ACTION)

    def _save(self) -> None:
        item = self._item
        fields = {
            "text": (self._text.toPlainText(), item.text),
            "kind": (self._kind.currentData(), item.kind),
            "person": (self._person.text(), item.person or ""),
            "due": (self._due.text(), self._due_shown),
        }
        changes = {name: typed for name, (typed, before) in fields.items() if typed != before}
        self._commands.call(meetings.meetings_edit, item=item.id, **changes)
