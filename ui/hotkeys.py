"""Global hotkeys, bound as the settings say."""

from functools import partial

from autoclawd.app.actions.hearing import hearing_dictate, hearing_pause, hearing_resume, hearing_talk, presenting
from autoclawd.app.domain.hearing import HearingState
from autoclawd.app.domain.hotkeys import Chord
from autoclawd.app.settings.desktop import HotkeySettings
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.native import hotkeys
from autoclawd.ui.native.platform import WindowSystem
from autoclawd.ui.state import AppState
from autoclawd.ui.tray import MenuCommands


class HotkeyBindings:
    """Binds the global hotkeys that the settings name, and acts on them.

    They are first bound when the core answers with the settings, by when the pill is on the screen.
    """

    def __init__(self, state: AppState, bridge: Bridge, desktop: WindowSystem, commands: MenuCommands) -> None:
        self._state = state
        self._bridge = bridge
        self._desktop = desktop
        self._commands = commands
        self._chords: dict[str, Chord] = {}
        self._bound: hotkeys.Hotkeys | None = None
        state.settings_changed.connect(self._bind)

    def close(self) -> None:
        if self._bound:
            self._bound.close()
            self._bound = None

    def _bind(self) -> None:
        written = {name: self._state.setting(f"hotkeys.{name}") for name in HotkeySettings.model_fields}
        chords = {name: Chord.parse(text) for name, text in written.items() if text}
        if chords == self._chords:
            return
        self.close()
        self._chords = chords
        if chords:
            self._bound = self._desktop.hotkeys(chords, lambda *change: self._bridge.post(partial(self._act, *change)))
        self._state.set_hotkey_problem(self._bound.problem if self._bound else None)

    def _act(self, name: str, is_down: bool) -> None:
        match name, is_down:
            case "talk", _:
                self._bridge.call(hearing_talk, held=is_down)
            case "dictate", _:
                self._bridge.call(hearing_dictate, held=is_down)
            case "pause", True:
                is_stopped = self._state.hearing.state in (HearingState.OFF, HearingState.PAUSED)
                self._bridge.call(hearing_resume if is_stopped else hearing_pause)
            case "presenting", True:
                self._bridge.call(presenting, on=not self._state.is_presenting)
            case "type_task", True:
                self._commands.type_task()
            case "ask", True:
                self._commands.type_question()
            case "dashboard", True:
                self._commands.open_inbox()
