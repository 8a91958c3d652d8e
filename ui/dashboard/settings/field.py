"""One setting's row, with the control that its declared type calls for."""

from enum import StrEnum
from typing import Any, TypeGuard

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from autoclawd.app.actions.hearing import hearing_microphones
from autoclawd.app.actions.settings import settings_set
from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.sound import InputDevice
from autoclawd.app.settings.schema import SettingDeclaration
from autoclawd.app.system.keys import KeyProvider
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.form import FIELD_WIDTH, FormRow, line_edit
from autoclawd.ui.glass.controls import Choice, Segments, Slider, Switch
from autoclawd.ui.glass.message_box import MessageBox
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.state import AppState

# More choices than this do not fit side by side.
MOST_SEGMENTS = 3
NUMBER_WIDTH = 96


def _is_enum(kind: object) -> TypeGuard[type[StrEnum]]:
    return isinstance(kind, type) and issubclass(kind, StrEnum)


def _written(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    return f"{value:g}" if isinstance(value, float) else str(value)


class _ListEdit(MessageBox):
    """Wraps a list of values, so that all of it can be read. Otherwise it is used as a QLineEdit is."""

    editingFinished = Signal()

    def __init__(self, name: str) -> None:
        super().__init__("", look="field")
        self.setAccessibleName(name)
        self.setToolTip("")
        self.entered.connect(self.editingFinished)

    def text(self) -> str:
        return ", ".join(self.toPlainText().splitlines())

    def isModified(self) -> bool:
        return self.document().isModified()

    def setModified(self, is_modified: bool) -> None:
        self.document().setModified(is_modified)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.editingFinished.emit()


class _SettingField(FormRow):
    def __init__(self, declared: SettingDeclaration, state: AppState, bridge: Bridge) -> None:
        self._declared, self._state, self._bridge = declared, state, bridge
        self._devices: list[InputDevice] = []
        self._control = self._make_control(declared.field.title or declared.name)
        if isinstance(self._control, _ListEdit):
            super().__init__(declared.field.title or declared.name, wide=self._control)
        else:
            super().__init__(declared.field.title or declared.name, self._control)
        state.settings_changed.connect(self._show)
        self._show()

    def showEvent(self, event: QShowEvent) -> None:
        def listed(devices: list[InputDevice]) -> None:
            self._devices = devices
            self._show()

        if self._declared.key == "hearing.microphone":
            self._bridge.call(hearing_microphones).then(listed).catch(self.error.say)

    def _make_control(self, title: str) -> QWidget:
        kind = self._declared.field.annotation
        if self._declared.key == "hearing.microphone" or (_is_enum(kind) and len(kind) > MOST_SEGMENTS):
            choice = Choice(title)
            choice.setFixedWidth(FIELD_WIDTH)
            choice.activated.connect(lambda: self._store(choice.currentData()))
            return choice
        if self._declared.key == "analysis.sensitivity":
            slider = Slider(title)
            slider.setFixedWidth(FIELD_WIDTH)
            slider.chosen.connect(self._store)
            return slider
        if kind is bool:
            switch = Switch(title)
            switch.clicked.connect(self._store)
            return switch
        if _is_enum(kind):
            segments = Segments(kind)
            segments.chosen.connect(self._store)
            return segments
        edit = _ListEdit(title) if isinstance(self._state.setting(self._declared.key), tuple) else line_edit(title)
        if kind in (int, float):
            edit.setFixedWidth(NUMBER_WIDTH)
        edit.editingFinished.connect(lambda: self._store(edit.text().strip()) if edit.isModified() else None)
        return edit

    def _show(self) -> None:
        setting, control = self._state.settings[self._declared.key], self._control
        self.note.say(self._declared.field.description or "")
        control.setEnabled(not setting.variable)
        if setting.variable:
            # On the line below, since the name may be wider than the note.
            self.error.say(f"{setting.variable} decides this.", Tone.FAINT)
        match control:
            case Switch():
                control.setChecked(setting.value)
            case Segments() | Slider():
                control.select(setting.value)
            case Choice() if isinstance(setting.value, StrEnum):
                labels = {str(each): each.capitalize() for each in type(setting.value)}
                labels |= {str(each): each.label for each in KeyProvider if each in labels}
                control.offer(labels, str(setting.value))
            case Choice():
                named = {device.id: device.name for device in self._devices}
                absent = {setting.value: setting.value} if setting.value and setting.value not in named else {}
                control.offer({"": "The system's default"} | named | absent, setting.value)
            case _ListEdit() if not control.isModified() and control.text() != _written(setting.value):
                control.setPlainText(_written(setting.value))
            case QLineEdit() if not control.isModified():
                control.setText(_written(setting.value))
                control.setCursorPosition(0)

    def _store(self, value: object) -> None:
        def stored(_: object) -> None:
            self.error.say("")
            if isinstance(self._control, QLineEdit | _ListEdit):
                self._control.setModified(False)

        def refused(message: str) -> None:
            self.error.say(message)
            self._show()

        self._bridge.call(settings_set, key=self._declared.key, value=value).then(stored).catch(refused)


def setting_field(key: str, state: AppState, bridge: Bridge) -> QWidget:
    return _SettingField(FEATURES.settings_schema.declarations[key], state, bridge)
