"""Canvas: start a recording, watch its steps arrive, and build from it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from autoclawd.app.domain.hearing import HearingState
from autoclawd.app.domain.screen import ScreenState
from autoclawd.app.events import Event, Forgotten
from autoclawd.app.features.learning.actions import learning
from autoclawd.app.features.learning.events import HabitNoticed, RecordingChanged
from autoclawd.app.features.learning.values import ChoreRecording, Habit, RecordingPhase
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.dashboard.form import FormRow
from autoclawd.ui.features.learning.graph import StepGraph
from autoclawd.ui.features.learning.panel import BuildPanel
from autoclawd.ui.glass.controls import Choice, ConfirmButton, button
from autoclawd.ui.glass.labels import Chip, ElidedLabel, Notice
from autoclawd.ui.glass.layout import column, frame, refill, row, rule
from autoclawd.ui.glass.tokens import TITLE, Tone
from autoclawd.ui.glass.wording import counted, facts, shorten
from autoclawd.ui.state import AppState

HABITS_SHOWN = 2
_HOW = "Do it once, and say what you are doing.\nThe screen is read meanwhile. Nothing is sent until you have read it."


def _name(recording: ChoreRecording) -> str:
    about = recording.name or recording.capability or next((step.place for step in recording.steps), "")
    return facts(f"{recording.started_at:%d %b %H:%M}", shorten(about, 18))


class CanvasPage(QWidget):
    """The page where a chore is recorded and a capability is built from it."""

    def __init__(self, state: AppState, bridge: Bridge, turn_to: Callable[[str], object]) -> None:
        super().__init__()
        self._state, self._bridge = state, bridge
        self._recordings: dict[str, ChoreRecording] = {}
        self._asked: dict[str, object] = {}
        self._id = ""
        self._graph = StepGraph()
        self._panel = BuildPanel(state, bridge, turn_to)
        self._empty_state = EmptyState()
        self._choice = Choice("Recording")
        self._live = Chip(tone=Tone.ACCENT)
        self._habits = column()
        self._pause = Notice(Tone.WAITING)
        self._choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._choice.setMinimumWidth(150)
        self._choice.activated.connect(lambda: self.reveal(self._choice.currentData()))
        self._graph.removed.connect(lambda step: bridge.call(learning.learn_remove_step, id=self._id, step=step))
        self._delete = ConfirmButton("Delete", "Delete it?", lambda: bridge.call(learning.learn_remove, id=self._id))
        self._new = button("New recording", self._start)
        self._stop = button("Stop", partial(bridge.call, learning.learn_stop))
        self._build = button("Build", lambda: bridge.call(learning.learn_tell, id=self._id), "primary")
        title = ElidedLabel("Canvas", size=TITLE, bold=True)
        title.setMinimumWidth(title.sizeHint().width())
        top = row(title, 4, self._live, self._choice, None, self._delete, self._new, self._stop, self._build)
        self._edge = rule(upright=True)
        left = column(self._graph, self._empty_state, margins=(8, 4, 0, 0))
        body = row(left, self._edge, self._panel, spacing=0, grow=left)
        head = column(top, self._pause, self._habits, spacing=12, margins=(24, 22, 24, 14))
        self.setLayout(column(head, rule(), body, spacing=0, grow=body))
        bridge.happened.connect(self._notice)
        state.hearing_changed.connect(self._refresh)
        state.screen_changed.connect(self._refresh)
        self._refresh()

    def reveal(self, id: str) -> None:
        self._id = id
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._panel.setFixedWidth(max(390, int(0.45 * self.width())))

    def _notice(self, event: Event) -> None:
        if isinstance(event, Forgotten):
            self._take([])
            refill(self._habits, [])
        if isinstance(event, RecordingChanged) and self.isVisible():
            self._ask_for(event.id)
        elif isinstance(event, Forgotten | HabitNoticed) and self.isVisible():
            self._load()

    def _load(self) -> None:
        self._bridge.call(learning.learn_list).then(self._take)
        self._bridge.call(learning.learn_habits).then(self._show_habits)

    def _take(self, recordings: list[ChoreRecording]) -> None:
        self._recordings = {each.id: each for each in recordings}
        self._refresh()

    def _ask_for(self, id: str) -> None:
        """Answers can overtake one another, so only that to the newest question counts."""
        self._asked[id] = asked = object()

        def take(recording: ChoreRecording) -> None:
            if self._asked[id] is asked:
                known = (self._recordings | {id: recording}).values()
                self._take(sorted(known, key=lambda each: each.started_at, reverse=True))

        self._bridge.call(learning.learn_show, id=id).then(take).catch(lambda _: self._load())

    def _start(self, habit: str | None = None) -> None:
        self._bridge.call(learning.learn_start, habit=habit).then(lambda _: self._load())

    def _show_habits(self, habits: list[Habit]) -> None:
        def card(habit: Habit) -> QWidget:
            def decline() -> None:
                self._bridge.call(learning.learn_decline, habit=habit.id).then(lambda _: self._load())

            replies = button("Not this", decline, "quiet"), button("Learn it", partial(self._start, habit.id))
            note = f"You did this on {habit.days} days of the last 14."
            return frame(
                column(FormRow(" → ".join(shorten(each, 30) for each in habit.places), *replies, note=note)), "card"
            )

        refill(self._habits, list(map(card, habits[:HABITS_SHOWN])))

    def _refresh(self) -> None:
        everything = list(self._recordings.values())
        live = next((each for each in everything if each.phase is RecordingPhase.RECORDING), None)
        shown = live or self._recordings.get(self._id) or next(iter(everything), None)
        self._id = shown.id if shown else self._id
        self._choice.offer({each.id: _name(each) for each in everything}, self._id)
        self._live.say(f"Learning · {counted(len(live.steps), 'step')}" if live else "")
        is_paused = self._state.screen.state is ScreenState.PAUSED or self._state.hearing.state is HearingState.PAUSED
        self._pause.say("Nothing is recorded during a pause. Resume on the pill." if live and is_paused else "")
        self._graph.present(shown)
        self._panel.present(shown)
        has_steps = bool(shown and shown.steps)
        for widget, is_shown in (
            (self._live, live),
            (self._stop, live),
            *((each, shown and not live) for each in (self._choice, self._delete, self._new)),
            (self._build, has_steps and shown and shown.phase in (RecordingPhase.RECORDING, RecordingPhase.RECORDED)),
            (self._graph, has_steps),
            (self._empty_state, not has_steps),
            (self._edge, not self._panel.isHidden()),
        ):
            widget.setVisible(bool(is_shown))
        if live and is_paused:
            self._empty_state.say("Resume, and then do the chore", "Its steps appear here.")
        elif live:
            self._empty_state.say("Go and do the chore", self._advice())
        elif shown:
            self._empty_state.say("No steps", "Nothing that may be read was in front. Make a new recording.")
        else:
            self._empty_state.say("Teach it a chore", _HOW, button("Start learning", self._start, "primary"))

    def _advice(self) -> str:
        hearing = self._state.hearing
        voice = (
            "Say what you are doing, and “build” at the end."
            if hearing.state.is_open
            else f"{hearing.summary}, so only the screen is recorded."
        )
        return f"Its steps appear here. {voice}"
