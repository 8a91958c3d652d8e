"""Editing a capability's record, and a skill's SKILL.md."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QPushButton, QWidget

from autoclawd.app.actions.capabilities import capabilities_list, capabilities_save
from autoclawd.app.actions.skills import skills_save
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.skills import as_slug
from autoclawd.app.domain.stamps import new_id
from autoclawd.ui.bridge import Bridge, Pending
from autoclawd.ui.dashboard.agents.ordered import OrderedCard, OrderedCards
from autoclawd.ui.dashboard.form import FormRow, heading, line_edit, section
from autoclawd.ui.glass.controls import TextField, button
from autoclawd.ui.glass.labels import ElidedLabel, Notice
from autoclawd.ui.glass.layout import column, row, scrolling
from autoclawd.ui.glass.tokens import HEADING, monospace

_WORDS = {"name": "Name", "description": "Description", "emoji": "Emoji", "category": "Category"}
_TRIGGERS = {
    "apps": ("Apps", "One is enough for an offer."),
    "urlPatterns": ("Sites", "As in youtube.com/watch. One is enough."),
    "ocrPatterns": ("Text on the screen", "Two are enough, or one and a keyword."),
    "keywords": ("Keywords", "Three are enough."),
}
_STEP = {
    "name": "Step",
    "description": "What it does",
    "invocation": "A command, in which {url} is an input",
    "routine": "A routine from Web apps, by its name",
}
WIDE = 330


class Sheet(QDialog):
    """A title, a body, a line for errors, and Cancel beside one primary button."""

    def __init__(self, parent: QWidget, title: str, body: QWidget, verb: str, act: Callable[[], object]) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(680, 540)
        self._verb = verb
        self.error, self.go = Notice(), button(verb, act, "primary")
        self.cancel = button("Cancel", self.reject)
        buttons = row(None, self.cancel, self.go)
        parts = (ElidedLabel(title, size=HEADING, bold=True), body, self.error, buttons)
        self.setLayout(column(*parts, spacing=12, margins=(24, 20, 24, 20), grow=body))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)

    def close_after(
        self, saving: Pending[Any], then: Callable[[Any], object] = lambda _: None, doing: str = ""
    ) -> None:
        """Meanwhile the button says what it is `doing`, for work that takes a while."""

        def done(saved: object) -> None:
            self.accept()
            then(saved)

        # A second click would save a second one.
        self.go.setEnabled(False)
        self.go.setText(doing or self._verb)
        saving.unless_deleted(self).then(done).catch(self.refuse)

    def refuse(self, error: str) -> None:
        self.go.setEnabled(True)
        self.go.setText(self._verb)
        self.error.say(error)


class SkillEditor(Sheet):
    """Edits a skill's SKILL.md as plain text."""

    def __init__(self, parent: QWidget, bridge: Bridge, slug: str, text: str) -> None:
        edit = QPlainTextEdit(text)
        edit.setAccessibleName("SKILL.md")
        edit.setFont(monospace())

        def save() -> None:
            self.close_after(bridge.call(skills_save, slug=slug, text=edit.toPlainText()))

        super().__init__(parent, f"Edit {slug}", edit, "Save", save)


class _Step(OrderedCard):
    def __init__(self, step: Mapping[str, Any]) -> None:
        super().__init__()
        self._step, self._edits = step, {key: TextField(prompt) for key, prompt in _STEP.items()}
        for key, edit in self._edits.items():
            _fill(edit, step.get(key))
        name, about, command, routine = self._edits.values()
        command.setFont(monospace())
        self.top = row(name, spacing=4)
        self.setLayout(column(self.top, about, command, routine))

    @property
    def record(self) -> dict[str, Any]:
        return {**self._step, **_changed(self._edits)}


class CapabilityEditor(Sheet):
    """Edits a capability's name, triggers and steps in a form.

    Only what was typed in is changed. With an empty `record`, it makes a new one.
    """

    def __init__(self, parent: QWidget, bridge: Bridge, record: Mapping[str, Any]) -> None:
        self._bridge, self._record = bridge, record
        self._words = {key: _edit(title, record.get(key)) for key, title in _WORDS.items()}
        triggers = record.get("triggers") or {}
        self._triggers = {key: _edit(title, triggers.get(key)) for key, (title, _) in _TRIGGERS.items()}
        self._skills = _edit("Skills", record.get("skills"))
        self._steps = OrderedCards[_Step]("step")
        fields = [FormRow(title, self._words[key]) for key, title in _WORDS.items()]
        fields.append(FormRow("Skills", self._skills, note="Slugs from the library, with commas between."))
        offered = [FormRow(title, self._triggers[key], note=note) for key, (title, note) in _TRIGGERS.items()]
        adding = button("Add a step", lambda: self._add({"id": new_id(), "name": "", "description": ""}), "link")
        parts = (section("About", fields), section("Offered on, with commas between", offered), 12, heading("Steps"))
        body = scrolling(column(*parts, self._steps, row(adding, None), None, margins=(0, 0, 8, 0)))
        super().__init__(parent, "Edit the capability" if record else "New capability", body, "Save", self._save)
        steps = record.get("subWorkflows") or []
        for step in steps if isinstance(steps, list) else [steps]:
            self._add(step)

    def _add(self, step: Mapping[str, Any]) -> None:
        self._steps.add(_Step(step))

    def _save(self) -> None:
        triggers = {key: list[str]() for key in _TRIGGERS} | (self._record.get("triggers") or {})
        record: dict[str, Any] = {} if self._record else dict.fromkeys(_WORDS, "")
        record |= _changed(self._words) | _changed({"skills": self._skills}, _listed)
        record["triggers"] = triggers | _changed(self._triggers, _listed)
        record["subWorkflows"] = [step.record for step in self._steps.items]

        def save(known: list[Capability]) -> None:
            slug = self._record.get("slug") or as_slug(record["name"]) or new_id()
            if not self._record and slug in {each.slug for each in known}:
                return self.error.say("There is already a capability by that name. Choose another.")
            self.close_after(self._bridge.call(capabilities_save, record={"slug": slug, **record}))

        self._bridge.call(capabilities_list).unless_deleted(self).then(save)


def _fill(edit: QLineEdit, value: object) -> None:
    edit.setText(", ".join(map(str, value)) if isinstance(value, list) else str(value or ""))
    edit.setCursorPosition(0)


def _edit(name: str, value: object) -> QLineEdit:
    edit = line_edit(name)
    _fill(edit, value)
    edit.setFixedWidth(WIDE)
    return edit


def _changed(edits: Mapping[str, QLineEdit], read: Callable[[str], object] = str.strip) -> dict[str, Any]:
    return {key: read(edit.text()) for key, edit in edits.items() if edit.isModified()}


def _listed(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]
