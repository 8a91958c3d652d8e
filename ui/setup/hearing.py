"""The steps for hearing: the speech model, and a test of the microphone."""

from functools import partial
from typing import Any

from PySide6.QtGui import QHideEvent

from autoclawd.app.actions.doctor import Diagnosis, doctor
from autoclawd.app.actions.setup import setup_cancel, setup_choose_speech, setup_microphone, setup_speech
from autoclawd.app.declaring import Action
from autoclawd.app.domain.setup import MicrophoneTest, SetupJob, SpeechChoice
from autoclawd.app.settings.hearing import HearingSettings
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.form import FormRow
from autoclawd.ui.dashboard.settings.field import setting_field
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import Chip, Label, Notice
from autoclawd.ui.glass.layout import column, frame, row
from autoclawd.ui.glass.tokens import HEADING, SMALL, Tone
from autoclawd.ui.pill.header import Waveform
from autoclawd.ui.setup.step import Download, SetupStep, card, relabel
from autoclawd.ui.state import AppState

TEST_SENTENCE = "The quick brown fox jumps over the lazy dog."


class SpeechStep(SetupStep):
    """Chooses the speech model and its language, and downloads it."""

    name = "Speech model"

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__(state, bridge)
        self._ready = Chip("Ready", Tone.GOOD)
        self._get = button("Download this one", partial(self._begin, setup_speech))
        self._choose = button("Measure and download", partial(self._begin, setup_choose_speech), "primary")
        self._main = self._choose
        advice = "It times Whisper here. If you speak only English, first set the language to en."
        self._best = FormRow("The best for this machine", self._choose, note=advice)
        self._standing = FormRow("Whisper", self._ready, self._get)
        self._download = Download(bridge, self._ended)
        self._lay_out(
            "The speech model",
            "Whisper turns speech into text on this machine. It is downloaded once, from huggingface.co.",
            card(setting_field("hearing.language", state, bridge), self._best),
            self._download,
            self._problem,
            card(setting_field("hearing.model", state, bridge), self._standing),
        )
        self._ready.hide()
        state.settings_changed.connect(self._refresh_if_shown)

    def refresh(self) -> None:
        self._bridge.call(doctor, only=["Speech model"]).then(self._show).catch(self._problem.say)

    def _show(self, found: list[Diagnosis]) -> None:
        chosen = {name: self._state.setting(f"hearing.{name}") for name in ("model", "language", "english_model")}
        is_here, model = found[0].ok, HearingSettings(**chosen).model_in_use
        self._standing.note.say(f"{model} is {'on this machine' if is_here else 'not here yet'}.")
        self._ready.setVisible(is_here)
        self._get.setVisible(not (is_here or self._download.job))
        self._choose.setEnabled(not self._download.job)
        self._mark(is_here)

    def _begin(self, action: Action[[], Any]) -> None:
        self._problem.say("")
        self._download.begin(SetupJob.SPEECH, action, self._report)
        self._get.hide()
        self._choose.setEnabled(False)

    def _report(self, result: object) -> None:
        if isinstance(result, SpeechChoice):
            self._best.note.say(f"It chose {result.model}, which takes {result.seconds:.1f} s for a 5-second sentence.")

    def _ended(self, problem: str) -> None:
        self._problem.say(problem)
        self.refresh()


def _verdict(test: MicrophoneTest) -> tuple[str, Tone]:
    if test.words:
        return f"It heard: “{test.words}”", Tone.GOOD
    if test.has_speech:
        return "It hears a voice. To see the words, download the speech model and test again.", Tone.WAITING
    if test.has_sound:
        return "There was sound, but no speech. Move closer, or choose another device.", Tone.WAITING
    return "It gives pure silence. Unmute it, and see under Permissions that it is allowed.", Tone.FAILED


class MicrophoneStep(SetupStep):
    """Chooses a microphone, and lets the user see that it is heard."""

    name = "Microphone"

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__(state, bridge)
        self._is_testing = False
        self._test = button("Test the microphone", self._toggle, "primary")
        self._main = self._test
        self._result = Notice()
        self._test.setMinimumWidth(180)
        self._level = Waveform(bars=48)
        self._level.setAccessibleName("Microphone level")
        self._hint = Label("Start the test, and say:", Tone.FAINT, SMALL)
        lines = (self._hint, Label(f"“{TEST_SENTENCE}”", size=HEADING), 6, row(self._test, 12, self._level, None))
        self._lay_out(
            "The microphone",
            "The test opens it for one sentence, which is neither stored nor sent.",
            card(setting_field("hearing.microphone", state, bridge)),
            frame(column(*lines, spacing=4, margins=(16, 14, 16, 14)), "card"),
            self._result,
        )
        state.level_changed.connect(self._measure)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._is_testing:
            self._toggle()

    def _toggle(self) -> None:
        if self._is_testing:
            self._bridge.call(setup_cancel, job=SetupJob.MICROPHONE)
        else:
            self._show(True)
            self._bridge.call(setup_microphone).then(self._ended).catch(lambda why: self._show(False, why))

    def _measure(self, level: float) -> None:
        if self._is_testing:
            self._level.push(level)
            self._hint.setText("Listening. Say:" if level else "Writing it down…")

    def _ended(self, test: MicrophoneTest | None) -> None:
        self._show(False, *(_verdict(test) if test else ("", Tone.FAILED)))
        self._mark(test.has_speech if test else self.is_done)

    def _show(self, is_testing: bool, result: str = "", tone: Tone = Tone.FAILED) -> None:
        self._is_testing = is_testing
        self._level.push(0)
        self._hint.setText("Opening the microphone…" if is_testing else "Start the test, and say:")
        self._result.say(result, tone)
        relabel(self._test, "Stop the test" if is_testing else "Test the microphone")
