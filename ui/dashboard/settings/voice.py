"""Enrolling the owner's voice, and the other voices that are kept. Set-up and Settings both show it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from autoclawd.app.actions.setup import setup_cancel
from autoclawd.app.actions.voice import voice_enroll, voice_forget, voice_status
from autoclawd.app.domain.setup import SetupJob
from autoclawd.app.domain.voices import VoiceStatus
from autoclawd.app.events import Event, Forgotten, VoicesChanged, WorkProgressed
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.form import FormRow
from autoclawd.ui.glass.controls import ConfirmButton, button
from autoclawd.ui.glass.labels import Label, restyle
from autoclawd.ui.glass.layout import column, frame, refill, rule
from autoclawd.ui.glass.tokens import HEADING, SMALL, Tone
from autoclawd.ui.glass.wording import listed

# Longer than is needed, so that a quick reader does not run out. None is a task, in case the rest is overheard.
TEST_SENTENCES = (
    "The quick brown fox jumps over the lazy dog. Early that morning, a thin mist lay over the harbour, and the "
    "fishing boats came in one by one. A girl in a yellow jacket was feeding the gulls with yesterday's bread. By "
    "noon the sky had cleared, and the market square was full of voices, music and the smell of fresh coffee. Was it "
    "the warmest day of June? Nobody could quite remember, but they all agreed that it was a good one."
)
_A_BRAKE = "This is a brake, not a password: a recording of you will pass."


class VoicePanel(QWidget):
    """Shows whether the owner's voice is enrolled, and leads them through reading the test sentences."""

    enrolment_shown = Signal(bool)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._is_learning = self._is_enrolled = self._has_heard_enough = False
        self._learn = button("Learn my voice", self._toggle, "primary")
        self._forget = ConfirmButton("Forget my voice", "Let any voice start runs?", self._forget_voice)
        self._own = FormRow("Your voice", self._forget, self._learn)
        self._hint = Label(tone=Tone.FAINT, size=SMALL)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Speech heard so far")
        lines = self._hint, Label(TEST_SENTENCES, size=HEADING), self._bar
        self._reading = frame(column(*lines, spacing=10, margins=(16, 4, 16, 14)))
        self._others = column(spacing=0)
        self.setLayout(column(self._own, self._reading, self._others, spacing=0))
        self._forget.hide()
        self._reading.hide()
        bridge.happened.connect(self._notice)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        """Whoever has been told that it is enough may go on, and the voice is still learned."""
        if self._is_learning and not self._has_heard_enough:
            self._toggle()

    def refresh(self) -> None:
        self._bridge.call(voice_status).then(self._show).catch(self._own.error.say)

    def _show(self, status: VoiceStatus) -> None:
        self._is_enrolled = status.enrolled_at is not None
        note = "It is not enrolled, so any voice in the room can start a run."
        if status.enrolled_at:
            improved = f" Push-to-talk has improved it for {listed(status.microphones)}." if status.microphones else ""
            note = f"Enrolled on {status.enrolled_at:%Y-%m-%d}, so other voices only propose.{improved}"
        self._own.note.say(f"{note} {_A_BRAKE}")
        self._show_buttons()
        refill(self._others, [each for name in status.others for each in (rule(), self._kept(name))])
        self.enrolment_shown.emit(self._is_enrolled)

    def _kept(self, name: str) -> FormRow:
        forget = button("Forget this voice", partial(self._forget_voice, name), "link")
        return FormRow(name, forget, note="You chose to keep this voice, so its lines have this name.")

    def _show_buttons(self) -> None:
        label = "Stop" if self._is_learning else "Learn it again" if self._is_enrolled else "Learn my voice"
        self._learn.setText(label)
        self._learn.setAccessibleName(label)
        restyle(self._learn, look="" if self._is_learning or self._is_enrolled else "primary")
        self._forget.setVisible(self._is_enrolled and not self._is_learning)
        self._reading.setVisible(self._is_learning)

    def _toggle(self) -> None:
        if self._is_learning:
            for job in (SetupJob.VOICE_MODEL, SetupJob.VOICE):
                self._bridge.call(setup_cancel, job=job)
            return
        self._is_learning, self._has_heard_enough = True, False
        self._own.error.say("")
        self._hint.setText("Getting the voice model…")
        self._bar.setRange(0, 0)
        self._show_buttons()
        self._bridge.call(voice_enroll).then(lambda _: self._end("")).catch(self._end)

    def _end(self, problem: str) -> None:
        self._is_learning = False
        self._own.error.say(problem)
        if problem and not self.isVisible():
            self._bridge.failed.emit(problem)
        self.refresh()

    def _forget_voice(self, name: str | None = None) -> None:
        self._bridge.call(voice_forget, name=name).then(self._show).catch(self._own.error.say)

    def _notice(self, event: Event) -> None:
        if isinstance(event, VoicesChanged | Forgotten) and self.isVisible():
            self.refresh()
        elif self._is_learning and isinstance(event, WorkProgressed) and event.label == SetupJob.VOICE.label:
            percent = round(100 * (event.fraction or 0))
            self._has_heard_enough = percent >= 99
            reading = "Listening. Read this aloud, as you would say it:"
            self._hint.setText("That is enough. Learning your voice…" if self._has_heard_enough else reading)
            self._bar.setRange(0, 100)
            self._bar.setValue(percent)
