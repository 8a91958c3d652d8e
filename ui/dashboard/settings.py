"""Settings: a form made from the declarations, and the keys."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QWidget

from autoclawd.app.actions.hearing import hearing_microphones
from autoclawd.app.actions.settings import keys_list, settings_set
from autoclawd.app.actions.setup import setup_open
from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.sound import InputDevice
from autoclawd.app.settings.models import ChatProvider
from autoclawd.app.settings.schema import SettingDeclaration
from autoclawd.app.system.keys import KeyProvider, KeyStatus
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import SettingsSection
from autoclawd.ui.dashboard.form import FIELD_WIDTH, FormRow, line_edit, section
from autoclawd.ui.dashboard.settings_lists import GrantList, KeyField, LessonsField, ServerList
from autoclawd.ui.dashboard.your_data import data_fields
from autoclawd.ui.feature import FeatureWindows
from autoclawd.ui.glass.controls import Choice, Segments, Slider, Switch, button
from autoclawd.ui.glass.flow import Flow
from autoclawd.ui.glass.labels import ElidedLabel, Notice
from autoclawd.ui.glass.layout import column, refill, row, scrolling
from autoclawd.ui.glass.tokens import TITLE, Tone
from autoclawd.ui.state import AppState


def _written(value: Any) -> str:
    return ", ".join(value) if isinstance(value, tuple) else f"{value:g}" if isinstance(value, float) else str(value)


class _SettingField(FormRow):
    def __init__(self, declared: SettingDeclaration, state: AppState, bridge: Bridge) -> None:
        self._declared, self._state, self._bridge = declared, state, bridge
        self._devices: list[InputDevice] = []
        self._control = self._make_control(declared.field.title or declared.name)
        if isinstance(state.setting(declared.key), tuple):
            self._control.setMaximumWidth(16_777_215)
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
        if self._declared.key == "hearing.microphone" or kind is ChatProvider:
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
        if isinstance(kind, type) and issubclass(kind, StrEnum):
            segments = Segments(kind)
            segments.chosen.connect(self._store)
            return segments
        edit = line_edit(title)
        edit.editingFinished.connect(lambda: self._store(edit.text().strip()) if edit.isModified() else None)
        return edit

    def _show(self) -> None:
        setting, control = self._state.settings[self._declared.key], self._control
        decided = f" {setting.variable} decides this." if setting.variable else ""
        self.note.setText(f"{self._declared.field.description}{decided}")
        control.setEnabled(not decided)
        match control:
            case Switch():
                control.setChecked(setting.value)
            case Segments() | Slider():
                control.select(setting.value)
            case Choice() if isinstance(setting.value, ChatProvider):
                labels = {str(each): each.capitalize() for each in ChatProvider}
                control.offer(labels | {str(each): each.label for each in KeyProvider}, str(setting.value))
            case Choice():
                named = {device.id: device.name for device in self._devices}
                absent = {setting.value: setting.value} if setting.value and setting.value not in named else {}
                control.offer({"": "The system's default"} | named | absent, setting.value)
            case QLineEdit() if not control.isModified():
                control.setText(_written(setting.value))
                control.setCursorPosition(0)

    def _store(self, value: object) -> None:
        def stored(_: object) -> None:
            self.error.say("")
            if isinstance(self._control, QLineEdit):
                self._control.setModified(False)

        def refused(message: str) -> None:
            self.error.say(message)
            self._show()

        self._bridge.call(settings_set, self._declared.key, value).then(stored).catch(refused)


def setting_field(key: str, state: AppState, bridge: Bridge) -> QWidget:
    return _SettingField(FEATURES.settings_schema.declarations[key], state, bridge)


class SettingsPage(QWidget):
    def __init__(self, state: AppState, bridge: Bridge, features: Sequence[FeatureWindows]) -> None:
        super().__init__()
        self._added = {each.name: each for feature in features for each in feature.settings_sections()}
        self._state, self._bridge = state, bridge
        self._problems = Notice(Tone.WAITING)
        self._keys = {provider: KeyField(provider, bridge) for provider in KeyProvider}
        fields: dict[str, Callable[[], list[QWidget]]] = {"Keys": lambda: [*self._keys.values()]}
        for name, title in FEATURES.settings_schema.titles.items():
            fields[title] = partial(self._fields_of, name)
            if name == "keep":
                fields["Your data"] = lambda: data_fields(self, bridge)
            if name == "runs":
                fields["Always allowed"] = lambda: [GrantList(state, bridge)]
                fields["Your MCP servers"] = lambda: [ServerList(state, bridge)]
        # Each is built when it is first opened. All at once, they would hold up every window for over a second.
        self._fields, self._shown = fields, column()
        self._sections: dict[str, QWidget] = {}
        self._area = scrolling(column(self._problems, self._shown, None, margins=(24, 0, 24, 24)))
        self._tabs = {title: button(title, partial(self.reveal, title), "quiet") for title in fields}
        contents, group = Flow(0), QButtonGroup(self)
        for tab in self._tabs.values():
            tab.setCheckable(True)
            group.addButton(tab)
        # The arrow keys check a button without clicking it.
        group.buttonToggled.connect(lambda tab, is_checked: self.reveal(tab.accessibleName()) if is_checked else None)
        refill(contents, list(self._tabs.values()))
        self.reveal("Keys")
        setup = button("Open set-up", lambda: bridge.call(setup_open), compact=True)
        top = row(ElidedLabel("Settings", size=TITLE, bold=True), None, setup, margins=(24, 22, 24, 0))
        self.setLayout(column(top, column(contents, margins=(18, 0, 24, 4)), self._area, grow=self._area))
        state.status_changed.connect(self._show_problems)
        state.hearing_changed.connect(self._show_problems)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_problems()
        self._bridge.call(keys_list).then(self._show_keys)

    def reveal(self, title: str) -> None:
        if title not in self._sections:
            self._sections[title] = section(title, self._fields[title]())
            self._shown.addWidget(self._sections[title])
        for name, each in self._sections.items():
            each.setVisible(name == title)
        self._tabs[title].setChecked(True)
        self._area.verticalScrollBar().setValue(0)

    def _fields_of(self, name: str) -> list[QWidget]:
        state, bridge = self._state, self._bridge
        added = self._added.get(name, SettingsSection(name=name))
        fields: list[QWidget] = [
            added.editors[each.name]() if each.name in added.editors else _SettingField(each, state, bridge)
            for each in FEATURES.settings_schema.declarations.values()
            if each.section == name
        ]
        if name == "analysis":
            fields.insert(1, LessonsField(bridge))
        if added.panel:
            fields.insert(0, added.panel())
        return fields

    def _show_keys(self, found: list[KeyStatus]) -> None:
        for status in found:
            self._keys[status.provider].present(status)

    def _show_problems(self) -> None:
        state = self._state
        self._problems.say(
            "\n".join(filter(None, (state.hearing.detail, *state.problems.values(), state.hotkey_problem)))
        )
