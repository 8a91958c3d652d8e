"""The set-up window: the steps on the left, and one of them at a time. Any can be skipped and returned to."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QRectF, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QPainter, QShortcut, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QStackedWidget, QWidget

from autoclawd.app.actions.settings import settings_set
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import PrivacyFacts
from autoclawd.ui.glass.controls import PaintedButton, button
from autoclawd.ui.glass.icons import paint_icon
from autoclawd.ui.glass.labels import ElidedLabel, paint_line, restyle
from autoclawd.ui.glass.layout import column, frame, row, rule
from autoclawd.ui.glass.tokens import BUTTON_RADIUS, HEADING, SMALL, Tone, colour
from autoclawd.ui.setup.hearing import MicrophoneStep, SpeechStep
from autoclawd.ui.setup.key import KeyStep
from autoclawd.ui.setup.machine import PermissionsStep, SandboxStep
from autoclawd.ui.setup.ollama import OllamaStep
from autoclawd.ui.setup.privacy import PrivacyStep
from autoclawd.ui.setup.reader import ReaderStep
from autoclawd.ui.setup.step import SetupStep, relabel
from autoclawd.ui.setup.voice import VoiceStep
from autoclawd.ui.setup.work import LeavingStep, ProjectStep, TaskStep
from autoclawd.ui.state import AppState

SIDEBAR_WIDTH = 196
QUITTING_MS = 1000


class _StepButton(PaintedButton):
    def __init__(self, step: SetupStep, on_click: Callable[[], object]) -> None:
        super().__init__(step.name)
        self._step = step
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setFixedHeight(34)
        self.clicked.connect(lambda: on_click())
        step.changed.connect(self._refresh)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        is_open, is_done = self.isChecked(), self._step.is_done
        painter.setBrush(colour("card", self.emphasis))
        painter.drawRoundedRect(area, BUTTON_RADIUS, BUTTON_RADIUS)
        if is_done:
            tone = Tone.GOOD
        elif is_open:
            tone = Tone.ACCENT
        else:
            tone = Tone.FAINT
        paint_icon(painter, QRectF(10, 0, 24, 34), "check-circle" if is_done else "circle-outline", colour(tone))
        paint_line(painter, area.adjusted(42, 0, 0, 0), self._step.name, Tone.PRIMARY if is_open else Tone.SECONDARY)

    def _refresh(self) -> None:
        self.setAccessibleName(f"{self._step.name}, done" if self._step.is_done else self._step.name)
        self.update()


class SetupWindow(QWidget):
    """Leads a new user through the steps of set-up, any of which can be skipped."""

    def __init__(
        self, state: AppState, bridge: Bridge, open_task: Callable[[str], object], privacy: Sequence[PrivacyFacts]
    ) -> None:
        super().__init__()
        self._state, self._bridge = state, bridge
        self.setWindowTitle("AutoClawd set-up")
        self.setMinimumSize(860, 560)
        self.resize(900, 600)
        kinds = (
            PermissionsStep,
            SpeechStep,
            MicrophoneStep,
            VoiceStep,
            OllamaStep,
            KeyStep,
            ReaderStep,
            SandboxStep,
            ProjectStep,
        )
        self._steps: list[SetupStep] = [PrivacyStep(state, bridge, privacy)]
        self._steps += [kind(state, bridge) for kind in kinds]
        self._steps += [TaskStep(state, bridge, open_task), LeavingStep(state, bridge)]
        self._stack = QStackedWidget()
        self._place = ElidedLabel(tone=Tone.FAINT, size=SMALL)
        self._buttons = [_StepButton(step, partial(self._turn_to, at)) for at, step in enumerate(self._steps)]
        self._back = button("Back", partial(self._move, -1))
        self._next = button("Continue", partial(self._move, 1))
        for step in self._steps:
            self._stack.addWidget(step)
            step.changed.connect(self._refresh)
        title = row(ElidedLabel("Set up AutoClawd", size=HEADING, bold=True), margins=(12, 10, 0, 14))
        sidebar = frame(column(title, *self._buttons, None, spacing=2, margins=(12, 18, 12, 18)), "sidebar")
        sidebar.setFixedWidth(SIDEBAR_WIDTH)
        foot = row(self._place, None, self._back, self._next, margins=(32, 12, 32, 12))
        page = column(self._stack, rule(), foot, spacing=0, grow=self._stack)
        self.setLayout(row(sidebar, page, spacing=0, grow=page))
        QShortcut(QKeySequence.StandardKey.Close, self, self.close)
        self._turn_to(0)

    def showEvent(self, event: QShowEvent) -> None:
        for step in self._steps:
            step.refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        # Quitting closes it too, as when macOS restarts the app for a permission. Then it must come back.
        QTimer.singleShot(QUITTING_MS, self, self._stop_opening_at_start)

    def changeEvent(self, event: QEvent) -> None:
        """The user may be back from the system's settings, or from installing something."""
        if event.type() is QEvent.Type.ActivationChange and self.isActiveWindow():
            self._steps[self._stack.currentIndex()].refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Outside a dialog, Qt lets only the space bar press a button."""
        focused = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(focused, QAbstractButton):
            focused.click()

    def _stop_opening_at_start(self) -> None:
        setting = self._state.settings["startup.setup"]
        if setting.value and not setting.variable:
            self._bridge.call(settings_set, key="startup.setup", value=False)

    def _move(self, by: int) -> None:
        place = self._stack.currentIndex() + by
        if place == len(self._steps):
            self.close()
            place = 0
        self._turn_to(place)

    def _turn_to(self, place: int) -> None:
        focused = self.focusWidget()
        self._stack.setCurrentIndex(place)
        self._buttons[place].setChecked(True)
        self._steps[place].refresh()
        self._refresh()
        # Qt would pass a hidden control's focus to the new step, where a second Return could switch something on.
        (focused if focused and focused.isVisible() else self._next).setFocus()

    def _refresh(self) -> None:
        place, count = self._stack.currentIndex(), len(self._steps)
        is_last = place == count - 1
        may_go_on = place == 0 or is_last or self._steps[place].is_done
        self._place.say(f"Step {place + 1} of {count}")
        self._back.setVisible(place > 0)
        onward = "Continue" if may_go_on else "Skip"
        relabel(self._next, "Finish" if is_last else onward)
        restyle(self._next, look="primary" if may_go_on else "")
