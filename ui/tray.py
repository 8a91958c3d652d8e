"""The tray icon, and the menu that it shares with the pill."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from autoclawd.app.actions import hearing
from autoclawd.app.actions.archive import memory_offer_forgetting
from autoclawd.app.actions.digest import tasks_make
from autoclawd.app.actions.screen import screen_on
from autoclawd.app.actions.settings import settings_set
from autoclawd.app.domain.hearing import HearingMode, HearingState
from autoclawd.app.domain.sound import InputDevice
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.feature import FeatureWindows
from autoclawd.ui.glass.icons import icon
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.pins import fill_with_pins
from autoclawd.ui.glass.tokens import Tone, colour
from autoclawd.ui.glass.wording import counted
from autoclawd.ui.state import AppState
from autoclawd.ui.state.tasks import TaskGroup

_PAUSES = {"For 15 minutes": 15, "For an hour": 60, "Until resumed": None}


@dataclass(frozen=True, kw_only=True)
class MenuCommands:
    """What the menu can do to the windows."""

    is_pill_shown: Callable[[], bool]
    show_pill: Callable[[bool], object]
    open_inbox: Callable[[], object]
    open_settings: Callable[[], object]
    open_setup: Callable[[], object]
    type_task: Callable[[], object]
    type_question: Callable[[], object]
    quit: Callable[[], object]


class AppMenu(Popup):
    """The menu of the tray and the pill, filled each time that it opens so that it is never out of date."""

    def __init__(
        self, state: AppState, bridge: Bridge, commands: MenuCommands, features: Sequence[FeatureWindows]
    ) -> None:
        super().__init__()
        self._state, self._bridge, self._commands = state, bridge, commands
        self._features = features
        self._pauses, self._microphones, self._modes = (Popup(title, self) for title in ("Pause", "Microphone", "Mode"))
        self._pins = Popup("Pin a project", self)
        self._devices: list[InputDevice] = []
        self.aboutToShow.connect(self._fill)
        self.aboutToShow.connect(
            lambda: bridge.call(hearing.hearing_microphones).then(self._list).catch(lambda _: None)
        )
        # Some trays show a menu only if it already has something in it.
        self.addAction(state.hearing.summary)

    def _fill(self) -> None:
        state, commands, call = self._state, self._commands, self._bridge.call
        for menu in (self, self._pauses, self._modes, self._pins):
            menu.clear()
        self.note(state.hearing.summary)
        if state.hearing.state in (HearingState.OFF, HearingState.PAUSED):
            text = "Resume" if state.hearing.state is HearingState.PAUSED else "Turn the microphone on"
            self.entry(text, partial(call, hearing.hearing_resume))
        if state.hearing.state not in (HearingState.OFF, HearingState.PAUSED) or state.screen.state.is_open:
            self.addMenu(self._pauses)
        if state.is_screen_paused_alone:
            self.entry("Resume reading the screen", partial(call, screen_on))
        for text, minutes in _PAUSES.items():
            self._pauses.entry(text, partial(call, hearing.hearing_pause, minutes=minutes))
        self._list(self._devices)
        self.addMenu(self._microphones)
        self.addMenu(self._modes)
        for mode in HearingMode:
            self._choice(self._modes, mode.capitalize(), "hearing.mode", mode)
        self._add_features_modes()
        self._toggle(self, "Read the screen", "screen.enabled")
        self.entry("Presenting", partial(call, hearing.presenting, on=not state.is_presenting), state.is_presenting)
        self.entry("Clear the transcript", partial(call, hearing.hearing_clear)).setEnabled(
            bool(state.transcript.lines)
        )
        self.entry("Forget the last 10 minutes…", partial(call, memory_offer_forgetting, minutes=10))
        self.addSeparator()
        waiting = state.tasks.count(TaskGroup.NEEDS_YOU)
        text = f"{counted(waiting, 'task')} waiting" if waiting else "No tasks waiting"
        self.entry(text, commands.open_inbox).setEnabled(waiting > 0)
        self.entry("Type a task…", commands.type_task)
        self.entry("Ask a question…", commands.type_question)
        last = next((id for id, line in reversed(state.transcript.lines.items()) if line.text), "")
        self.entry("Make the last line a task", partial(call, tasks_make, utterance=last)).setEnabled(bool(last))
        fill_with_pins(self._pins, state, self._bridge)
        self.addMenu(self._pins).setEnabled(bool(state.projects))
        self.addSeparator()
        self.entry("Show the pill", partial(commands.show_pill, not commands.is_pill_shown()), commands.is_pill_shown())
        self.entry("Dashboard", commands.open_inbox)
        self.entry("Settings", commands.open_settings)
        self.entry("Set-up…", commands.open_setup)
        self.addSeparator()
        self.entry("Quit", commands.quit)

    def _add_features_modes(self) -> None:
        self._modes.addSeparator()
        for feature in self._features:
            for mode in feature.modes():
                self._modes.entry(mode.name, mode.stop if mode.is_on else mode.start, mode.is_on)
                for text, on_click in mode.entries.items() if mode.is_on else ():
                    self.entry(text, on_click)

    def _list(self, devices: list[InputDevice]) -> None:
        self._devices, menu = devices, self._microphones
        menu.clear()
        self._toggle(menu, "Listen", "hearing.enabled")
        menu.addSeparator()
        self._choice(menu, "The system's default", "hearing.microphone", "")
        for device in devices:
            self._choice(menu, device.name, "hearing.microphone", device.id)
        menu.addSeparator()
        self._toggle(menu, "System audio too", "hearing.system_audio")

    def _choice(self, menu: Popup, text: str, key: str, value: object) -> None:
        menu.entry(
            text, partial(self._bridge.call, settings_set, key=key, value=value), self._state.setting(key) == value
        )

    def _toggle(self, menu: Popup, text: str, key: str) -> None:
        is_on = self._state.setting(key)
        menu.entry(text, partial(self._bridge.call, settings_set, key=key, value=not is_on), is_on)


class Tray(QSystemTrayIcon):
    """The logo while the microphone is open, and a struck-through microphone while it is not.

    While the screen is read it is an eye, which is filled if the microphone is open too.
    """

    def __init__(self, state: AppState, menu: QMenu, open_inbox: Callable[[], object]) -> None:
        super().__init__()
        self._state = state
        self.setContextMenu(menu)
        self.activated.connect(lambda why: open_inbox() if why is self.ActivationReason.DoubleClick else None)
        state.hearing_changed.connect(self._refresh)
        state.screen_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        status, screen = self._state.hearing, self._state.screen
        shown = icon(None, colour(Tone.ACCENT)) if status.state.is_open else icon("microphone-off", colour(Tone.FAINT))
        if screen.state.is_open:
            shown = icon("eye" if status.state.is_open else "eye-outline", colour(Tone.ACCENT))
        # macOS then colours it to suit the menu bar.
        shown.setIsMask(True)
        self.setIcon(shown)
        self.setToolTip(f"AutoClawd: {status.summary}. {screen.summary}.")
