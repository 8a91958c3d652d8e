"""The pill: at rest a line, during a session the words and the newest task, or collapsed to a dot."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSettings, QSize, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QCursor, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QMenu

from autoclawd.app.actions.hearing import hearing_clear, hearing_partials
from autoclawd.app.domain.hearing import HearingMode
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.voices import OWNER_LABEL
from autoclawd.app.events import Event, Replied
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.feature import FeatureWindows
from autoclawd.ui.glass.controls import StatusDot, button
from autoclawd.ui.glass.layout import column, frame, row
from autoclawd.ui.glass.placement import REST
from autoclawd.ui.glass.task_strip import TaskStrip
from autoclawd.ui.glass.tokens import FLOATING_WIDTH, Tone
from autoclawd.ui.glass.wording import HEARING_TONES, has_result
from autoclawd.ui.native.platform import WindowSystem
from autoclawd.ui.pill.answer import PillAnswer
from autoclawd.ui.pill.canvas import PillCanvas
from autoclawd.ui.pill.header import HEIGHT, Header
from autoclawd.ui.pill.movable import MovableWindow
from autoclawd.ui.pill.transcript import LiveTranscript, Piece
from autoclawd.ui.state import AppState
from autoclawd.ui.state.tasks import TaskGroup

DOT = QSize(28, 28)
LINGER_MS = 10_000


class Pill(MovableWindow):
    """The window that is always on show, and grows to hold the words, an answer or the newest task."""

    refreshed = Signal()

    def __init__(
        self,
        state: AppState,
        bridge: Bridge,
        desktop: WindowSystem,
        memory: QSettings,
        menu: QMenu,
        answer: PillAnswer,
        open_task: Callable[[str], object],
        open_settings: Callable[[], object],
        features: Sequence[FeatureWindows],
        banner: str,
    ) -> None:
        super().__init__("AutoClawd pill", state, desktop, memory)
        self._bridge, self._menu, self._answer = bridge, menu, answer
        self._features = features
        self._is_collapsed = memory.value("pill/collapsed", False, bool) is True
        self._task_id: str | None = None
        self._shows_words: bool | None = None
        self._linger = QTimer(self, singleShot=True, interval=LINGER_MS)
        self._linger.timeout.connect(self._put_task_away)

        self._header = Header(state, bridge, open_settings, banner)
        self._strip = TaskStrip(bridge, open_task)
        self._strip.setProperty("look", "inset")
        self._transcript = LiveTranscript(FLOATING_WIDTH - 36)
        copy = button("Copy", self._copy, "primary", compact=True)
        clear = button("Clear", self._clear, compact=True)
        self._words = frame(row(self._transcript, margins=(18, 0, 18, 12)))
        self._tools = frame(row(None, clear, copy, spacing=6, margins=(12, 0, 14, 12)))
        self._task = frame(row(self._strip, margins=(8, 0, 8, 8)))
        self._canvas = PillCanvas(bridge)
        self._content = frame(
            column(self._header, self._words, self._tools, answer, self._canvas, self._task, None, spacing=0)
        )
        self._content.setParent(self.glass)
        self._dot = StatusDot()
        self._dot.setParent(self.glass)
        self._dot.move(6, 6)

        self.double_clicked.connect(self._toggle_collapsed)
        self._header.menu_wanted.connect(lambda: menu.popup(QCursor.pos()))
        self._header.badge.clicked.connect(self._toggle_task)
        state.tasks.task_changed.connect(self._notice_task)
        bridge.happened.connect(self._notice_reply)
        state.transcript.session_ended.connect(self._put_task_away)
        for signal in (state.hearing_changed, state.transcript.changed, state.tasks.changed, state.tasks.steps_changed):
            signal.connect(self._refresh)
        for signal in (state.settings_changed, state.status_changed, state.projects_changed, answer.changed):
            signal.connect(self._refresh)
        for signal in (state.screen_changed, self._canvas.changed):
            signal.connect(self._refresh)

    def follow_features(self) -> None:
        """Called once their windows are loaded, which waits until the pill shows."""
        for feature in self._features:
            feature.changed.connect(self._refresh)

    @property
    def task_id(self) -> str | None:
        """Of the task that is on show, or whose answer is."""
        if self._task.isVisible():
            return self._task_id
        return self._answer.task_id if self._answer.isVisible() else None

    def shows(self, task: Task) -> bool:
        return task.id == self.task_id or (self._answer.isVisible() and task.id == self._answer.task_id)

    def setVisible(self, visible: bool) -> None:
        self._refresh()
        super().setVisible(visible)
        self._refresh()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_content()

    def _fit_content(self) -> None:
        # At its final height from the start, so that growing uncovers it and squeezes nothing.
        self._content.setGeometry(0, 0, self.glass.width(), max(HEIGHT, self._size.height()))
        self._words.setFixedWidth(FLOATING_WIDTH if self.glass.width() >= FLOATING_WIDTH else self.glass.width())

    def _refresh(self) -> None:
        state = self._state
        has_answer = self._answer.answer is not None and not state.is_presenting
        is_dot = self._is_collapsed and not has_answer
        may_open = not (self._is_collapsed or state.is_presenting)
        is_transcribing = state.setting("hearing.mode") is HearingMode.TRANSCRIBE
        self._transcript.say(self._pieces(), 6 if is_transcribing else 3)
        has_words = may_open and self._transcript.height() > 0
        task = state.tasks.by_id.get(self._task_id or "") if may_open else None
        if task:
            self._strip.present(task, state.tasks.steps.get(task.id, ""))
        modes_on = (mode for feature in self._features for mode in feature.modes() if mode.is_on)
        self._header.refresh(next(modes_on, None), is_open=has_words or has_answer or task is not None)
        self._dot.change(HEARING_TONES[state.hearing.state], is_filled=state.hearing.state.is_open)
        if self._header.badge.count and not state.hearing.detail:
            self._dot.change(self._header.badge.tone, is_filled=state.hearing.state.is_open)

        self._dot.show_screen(state.screen.state.is_open)
        self._dot.setVisible(is_dot)
        self._content.setVisible(not is_dot)
        height = HEIGHT
        for part, is_shown in (
            (self._words, has_words),
            (self._tools, has_words and is_transcribing),
            (self._answer, has_answer),
            (self._canvas, may_open and bool(self._canvas.text)),
            (self._task, task is not None),
        ):
            part.setVisible(is_shown)
            part.layout().activate()  # type: ignore[union-attr]
            height += part.sizeHint().height() * is_shown
        width = FLOATING_WIDTH if height > HEIGHT else max(REST.width(), self._header.sizeHint().width())
        self.become(DOT if is_dot else QSize(min(width, FLOATING_WIDTH), height))
        self._fit_content()
        shows_words = may_open and self.isVisible()
        if self._shows_words != shows_words:
            self._shows_words = shows_words
            self._bridge.call(hearing_partials, shown=shows_words)
        self.refreshed.emit()

    def _pieces(self) -> list[Piece]:
        # Above an answer, its question would only be said twice.
        lines = [] if self._answer.answer else list(self._state.transcript.lines.values())[-60:]
        said: list[Piece] = []
        # The owner is named only after someone else, so that talking alone looks as it always does.
        speaker = OWNER_LABEL
        for line in lines:
            if line.text and line.speaker not in (None, speaker):
                speaker = line.speaker or ""
                said.append((f"{speaker}:", Tone.ACCENT))
            said.append(
                (line.text, Tone.PRIMARY if line.is_clean and not line.is_from_system_audio else Tone.SECONDARY)
            )
        return [*said, (self._state.transcript.partial, Tone.FAINT)]

    def _notice_task(self, before: Task | None, task: Task) -> None:
        is_shown = task.status.is_open and task.status is not TaskStatus.POSSIBLE
        was_just_said = is_shown and task.quotes and task.quotes[-1].source is not Source.FILE
        has_new_words = before is None or len(before.quotes) < len(task.quotes) or before.status is TaskStatus.POSSIBLE
        was_just_applied = task.status is TaskStatus.APPLIED and before and before.status is not TaskStatus.APPLIED
        if (was_just_said and has_new_words) or was_just_applied:
            self._task_id = task.id
        if task.id == self._task_id:
            self._linger.start()
            if task.status is TaskStatus.DISMISSED:
                self._task_id = None
        if task.is_question and has_result(task) and before and before.status.is_active:
            self._task_id = None if task.id == self._task_id else self._task_id
            self._answer.show_result(task)

    def _notice_reply(self, event: Event) -> None:
        """A task is its own reply, where there is room to show it."""
        if not isinstance(event, Replied):
            return
        if event.task_id in self._state.tasks.by_id and not self._is_collapsed:
            self._task_id = event.task_id
            self._linger.start()
            if event.asks:
                self._answer.show_reply(event.answer, None)
            else:
                self._answer.put_away()
            self._refresh()
        else:
            self._answer.show_reply(event.answer, event.task_id)

    def _put_task_away(self) -> None:
        """Once the session is over, and the task has had its moment and is not being pointed at."""
        if self._state.transcript.lines or self._linger.isActive():
            return
        # Qt is not told that the pointer has left when it is the window that moved away.
        if self.underMouse() and self.body.contains(QCursor.pos()):
            self._linger.start()
        else:
            self._task_id = None
            self._refresh()

    def _toggle_task(self) -> None:
        pressing = self._state.tasks.groups[TaskGroup.NEEDS_YOU] or self._state.tasks.groups[TaskGroup.RUNNING]
        first = max(pressing.values(), key=lambda task: task.updated_at, default=None)
        if self._state.is_presenting:
            return self.clicked.emit()
        self._task_id = first.id if first and first.id != self._task_id else None
        self._linger.start()
        self._refresh()

    def _toggle_collapsed(self) -> None:
        self._is_collapsed = not self._is_collapsed
        self._memory.setValue("pill/collapsed", self._is_collapsed)
        if self._is_collapsed:
            self._answer.put_away()
        self._refresh()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(
            " ".join(line.text for line in self._state.transcript.lines.values() if line.text)
        )

    def _clear(self) -> None:
        self._bridge.call(hearing_clear)
