"""The pill at rest: the microphone, its sound, its state, and pause."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QCursor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.hearing import hearing_pause, hearing_resume
from autoclawd.app.actions.screen import screen_off, screen_on
from autoclawd.app.domain.hearing import HearingMode, HearingState
from autoclawd.app.domain.screen import ScreenState
from autoclawd.app.domain.voices import VOICE_MODEL_PART
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import Mode
from autoclawd.ui.glass.controls import ChipButton, IconButton, PaintedButton, StatusDot, button
from autoclawd.ui.glass.icons import paint_bars
from autoclawd.ui.glass.labels import Chip, ElidedLabel, set_tip
from autoclawd.ui.glass.layout import row
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.pins import fill_with_pins
from autoclawd.ui.glass.tokens import SMALL, Tone, colour, font
from autoclawd.ui.glass.wording import HEARING_TONES, counted, shorten
from autoclawd.ui.state import AppState
from autoclawd.ui.state.tasks import TaskGroup

_SCREEN_LOOKS = {
    ScreenState.OFF: ("eye-off-outline", Tone.FAINT),
    ScreenState.PAUSED: ("eye-off-outline", Tone.WAITING),
    ScreenState.READING: ("eye", Tone.GOOD),
    ScreenState.WITHHELD: ("eye-lock-outline", Tone.SECONDARY),
    ScreenState.FAILED: ("eye-off-outline", Tone.FAILED),
}
_MODE_ICONS = {
    HearingMode.AMBIENT: "microphone",
    HearingMode.TRANSCRIBE: "microphone-message",
    HearingMode.SEARCH: "microphone-question",
}
HEIGHT = 44
BARS = 16
PINNED_CHARACTERS = 12


class Waveform(QWidget):
    """Shows the loudness of recent speech as bars. It moves only while someone speaks, and has no timer of its own."""

    def __init__(self, bars: int = BARS) -> None:
        super().__init__()
        self.setFixedSize(5 * bars, 22)
        self._levels = deque([0.0] * bars, bars)

    def push(self, level: float) -> None:
        self._levels.extend([level] if level else [0.0] * len(self._levels))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            tone = Tone.PRIMARY if any(self._levels) else Tone.FAINT
            paint_bars(painter, QRectF(self.rect()), [level**2 for level in self._levels], colour(tone))


class Badge(PaintedButton):
    """How many tasks need the user, or failing that, are running."""

    def __init__(self) -> None:
        super().__init__("Tasks")
        self.setFixedSize(24, 18)
        self.count, self.tone = 0, Tone.ACCENT

    def count_in(self, state: AppState) -> None:
        waiting = state.tasks.count(TaskGroup.NEEDS_YOU)
        running = state.tasks.count(TaskGroup.RUNNING)
        self.count, self.tone = (waiting, Tone.ACCENT) if waiting else (running, Tone.RUNNING)
        set_tip(self, f"{counted(waiting, 'task')} waiting for you, {running} running")
        self.setVisible(self.count > 0)
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.setBrush(colour(self.tone))
        painter.drawRoundedRect(area, 9, 9)
        painter.setPen(colour("on_accent"))
        painter.setFont(font(SMALL - 1, bold=True))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(self.count) if self.count < 10 else "9+")


class Header(QWidget):
    """The pill's first line, which always tells whether the microphone and the screen are being read."""

    menu_wanted = Signal()

    def __init__(self, state: AppState, bridge: Bridge, open_settings: Callable[[], object], banner: str) -> None:
        super().__init__()
        self._state, self._bridge, self._open_settings = state, bridge, open_settings
        self._has_banner = bool(banner)
        self.setFixedHeight(HEIGHT)
        self._microphone = IconButton("microphone", "Menu", self.menu_wanted.emit)
        self._screen = IconButton("eye-off-outline", "Read the screen", self._toggle_screen)
        # Narrow, so that the pill keeps its size at rest.
        self._microphone.setFixedWidth(20)
        self._screen.setFixedWidth(20)
        self._waveform = Waveform()
        self._summary = ElidedLabel()
        self._mode = ElidedLabel(tone=Tone.FAINT, size=SMALL)
        self._signs = [
            IconButton(name, "", open_settings) for name in ("cloud", "volume-high", "presentation", "alert")
        ]
        self.badge, self._dot = Badge(), StatusDot()
        self._pause = IconButton("pause", "Pause", self._toggle_pause)
        self._pin = IconButton("pin-outline", "Pin a project", self._offer_pins)
        self._pinned = ChipButton("", "pin", self._offer_pins)
        self._fix = button("", self._fix_hearing, "link")
        self._feature_mode: Mode | None = None
        self._stop = IconButton("record", "", lambda: self._feature_mode and self._feature_mode.stop())
        self.setLayout(
            row(
                *(self._microphone, self._screen, self._waveform, self._summary, None),
                Chip(banner, Tone.ACCENT) if banner else 0,
                *(
                    self._mode,
                    self._stop,
                    self._pin,
                    self._pinned,
                    *self._signs,
                    self.badge,
                    self._dot,
                    self._pause,
                    self._fix,
                ),
                spacing=3,
                margins=(10, 0, 10, 0),
            )
        )
        state.level_changed.connect(self._waveform.push)

    def refresh(self, feature_mode: Mode | None, *, is_open: bool) -> None:
        """`feature_mode` is the one that is on, if any."""
        hearing, state = self._state.hearing, self._state.hearing.state
        tone, is_listening = HEARING_TONES[state], state is HearingState.LISTENING
        mode = self._state.setting("hearing.mode")
        icon = _MODE_ICONS[mode]
        usual_tone = Tone.FAILED if state is HearingState.FAILED else Tone.SECONDARY
        self._microphone.change(
            icon if state.is_open else "microphone-off",
            "Menu",
            Tone.ACCENT if hearing.is_addressed else usual_tone,
        )
        self._show_signs()
        self._show_screen()
        self._waveform.setVisible(is_listening)
        self._summary.setVisible(not is_listening)
        self._summary.say(hearing.summary, Tone.PRIMARY if state is HearingState.FAILED else Tone.SECONDARY)
        self._feature_mode = feature_mode
        self._stop.setVisible(feature_mode is not None)
        if feature_mode:
            self._stop.change(feature_mode.icon, feature_mode.tip, Tone.ACCENT)
        pinned = self._state.pinned
        self._pin.setVisible(is_listening and pinned is None and not feature_mode and bool(self._state.projects))
        self._pinned.setVisible(pinned is not None and state is not HearingState.FAILED)
        self._pinned.setText(shorten(pinned.name, PINNED_CHARACTERS) if pinned else "")
        set_tip(self._pinned, f"Tasks that name no project are for {pinned.name}" if pinned else "")
        has_room = is_open and not (pinned or self._has_banner or any(each.isVisibleTo(self) for each in self._signs))
        warning = "No voice check" if VOICE_MODEL_PART in self._state.problems else ""
        self._mode.setVisible(is_listening and (has_room or hearing.is_addressed or bool(warning)))
        mode_name = feature_mode.name if feature_mode else mode.capitalize()
        if warning and not hearing.is_addressed:
            self._mode.say(warning, Tone.WAITING)
        else:
            self._mode.say(hearing.summary if hearing.is_addressed else mode_name, Tone.FAINT)
        set_tip(self, hearing.detail or hearing.summary)
        self.badge.count_in(self._state)
        fix = {HearingState.OFF: "Turn on", HearingState.FAILED: "Choose"}.get(state, "")
        self._fix.setText(fix)
        self._fix.setAccessibleName(fix)
        self._fix.setVisible(bool(fix))
        self._dot.setVisible(not fix)
        self._dot.change(tone, is_filled=state.is_open)
        self._pause.setVisible(not fix)
        self._pause.change(*(("play", "Resume") if state is HearingState.PAUSED else ("pause", "Pause")))

    def _show_screen(self) -> None:
        status = self._state.screen
        icon, tone = _SCREEN_LOOKS[status.state]
        told = "Read the screen" if status.state is ScreenState.OFF else f"{status.summary}. {status.detail}"
        self._screen.change(icon, told.strip(), tone)

    def _toggle_screen(self) -> None:
        state = self._state
        if state.screen.state is ScreenState.OFF or state.is_screen_paused_alone:
            self._bridge.call(screen_on)
        elif state.setting("screen.enabled"):
            self._bridge.call(screen_off)
        else:
            # It is read only for a recording, which the menu can pause.
            self.menu_wanted.emit()

    def _show_signs(self) -> None:
        hearing, problems = self._state.hearing, "\n".join(self._state.problems.values())
        signs = (
            ("cloud-upload", hearing.remote and f"Speech is sent to {hearing.remote}", Tone.WAITING),
            ("volume-high", hearing.has_system_audio and "System audio is heard too", Tone.SECONDARY),
            ("presentation", self._state.is_presenting and "Presenting: words and toasts are hidden", Tone.SECONDARY),
            ("alert-circle-outline", problems, Tone.WAITING),
        )
        for sign, (icon, text, tone) in zip(self._signs, signs, strict=True):
            sign.change(icon, text or "", tone)
            sign.setVisible(bool(text))

    def _offer_pins(self) -> None:
        Popup.drop(self, QCursor.pos(), lambda menu: fill_with_pins(menu, self._state, self._bridge))

    def _toggle_pause(self) -> None:
        self._bridge.call(hearing_resume if self._state.hearing.state is HearingState.PAUSED else hearing_pause)

    def _fix_hearing(self) -> None:
        if self._state.hearing.state is HearingState.OFF:
            self._bridge.call(hearing_resume)
        else:
            self._open_settings()
