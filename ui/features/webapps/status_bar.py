"""The line under the live page: what is going on there, and what the owner can do about it."""

from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

from PySide6.QtWidgets import QFrame, QWidget

from autoclawd.app.declaring import Action
from autoclawd.app.features.webapps.actions.outputs import webapps_point
from autoclawd.app.features.webapps.actions.pages import webapps_take_back
from autoclawd.app.features.webapps.actions.routines import replays_mend, replays_resume, replays_stop, replays_suggest
from autoclawd.app.features.webapps.actions.webapps import webapps_go, webapps_reply
from autoclawd.app.features.webapps.values.outputs import OutputKind, ReplayOutput
from autoclawd.app.features.webapps.values.routines import RepairSuggestion, Replay, ReplayOutcome, Routine
from autoclawd.app.features.webapps.values.webapps import Navigation, PageQuestion, PageQuestionKind, PageUse, WebApp
from autoclawd.ui.bridge import Bridge, Pending
from autoclawd.ui.features.webapps.view import PageView
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import StatusDot, TextField, button
from autoclawd.ui.glass.dialogs import choose_files
from autoclawd.ui.glass.labels import Label
from autoclawd.ui.glass.layout import refill, row
from autoclawd.ui.glass.tokens import Tone

P = ParamSpec("P")
R = TypeVar("R")

Choices = dict[str, Callable[[], object]]


class PageStatusBar(QFrame):
    """Says what is going on in the live page, and offers the owner's answers to it."""

    def __init__(
        self, bridge: Bridge, view: PageView, review: Callable[[], object], complain: Callable[[str], object]
    ) -> None:
        super().__init__()
        self.setProperty("look", "inset")
        self._bridge = bridge
        self._view = view
        self._review = review
        self._complain = complain
        self._dot = StatusDot()
        self._words = Label()
        self._answer = TextField("Your answer")
        self._buttons = row()
        self._answer.returnPressed.connect(self._accept)
        self._choices: Choices = {}
        self._app: WebApp | None = None
        self._routines: list[Routine] = []
        self._is_pointing = self._is_asking = False
        self._suggestion: RepairSuggestion | None = None
        self._reading: OutputKind | None = None
        # The output that was last pointed at, and how many steps there were then.
        self._read = (0, "")
        parts = (self._dot, self._words, self._answer, self._buttons)
        self.setLayout(row(*parts, grow=self._words, margins=(12, 6, 8, 6)))
        self.setMinimumHeight(42)
        view.pointed.connect(lambda x, y: (self._add_output if self._reading else self._repair_step)(x, y))

    def follow(self, app: WebApp, routines: list[Routine]) -> None:
        before, self._app, self._routines = self._app, app, routines
        if not before or (before.id, before.halted) != (app.id, app.halted):
            self._is_pointing, self._is_asking, self._suggestion = False, False, None
        if app.use is not PageUse.TEACHING:
            self._reading, self._read = None, (0, "")
        if app.question and not (before and before.question == app.question) and app.use in (None, PageUse.TEACHING):
            self._answer.setText(app.question.default)
            if app.question.is_for_files and self._view.isVisible():
                self._choose_files()
        self._refresh()

    def _refresh(self) -> None:
        assert self._app
        words, tone, choices = self._now(self._app)
        self._words.setText(wording.shorten(words, 300))
        self._dot.change(tone, is_filled=True)
        self._answer.setVisible(bool(self._app.question and self._app.question.kind is PageQuestionKind.PROMPT))
        self._view.point(self._is_pointing or bool(self._reading), self._suggestion.box if self._suggestion else None)
        # Left alone when they are the same, or a click could land between two buttons' lives.
        if list(choices) != list(self._choices):
            refill(self._buttons, list(map(self._button, choices)))
        self._choices = choices
        self.setVisible(bool(words))

    def _button(self, name: str) -> QWidget:
        return button(name, lambda: self._choices[name](), compact=True)

    def _now(self, app: WebApp) -> tuple[str, Tone, Choices]:
        closing: Choices = (
            {"Close the pop-up": self._doing(webapps_go, id=app.id, to=Navigation.CLOSE)} if app.is_pop_up else {}
        )
        steps = wording.counted(app.recorded, "step")
        saving: Choices = {"Save as a routine": self._review} if app.recorded else {}
        for routine in self._routines:
            replay = routine.last_replay
            if replay and replay.status is ReplayOutcome.RUNNING:
                step = routine.steps[replay.step - 1 : replay.step]
                doing = f"Step {replay.step} of {replay.steps}: {step[0]}" if step else "Opening the page…"
                return doing, Tone.RUNNING, {"Stop": self._doing(replays_stop, id=replay.id)}
        if app.question:
            return self._asked(app, app.question)
        if app.use is PageUse.TEACHING:
            return self._teaching(app, closing)
        for routine in self._routines:
            if routine.last_replay and routine.last_replay.id == app.halted:
                return self._halted(routine, routine.last_replay)
        if app.is_lent:
            taking: Choices = {"Take back": self._doing(webapps_take_back, id=app.id)}
            return f"Lent to Dot and MCP clients. {steps.capitalize()} so far.", Tone.RUNNING, saving | taking
        if app.recorded:
            return f"{steps.capitalize()} recorded and not saved.", Tone.WAITING, saving
        return "This is a pop-up." if closing else app.note, Tone.SECONDARY, closing

    def _teaching(self, app: WebApp, closing: Choices) -> tuple[str, Tone, Choices]:
        if self._reading:
            words = f"Click the {self._reading} that each replay should read. The page does not get the click."
            return words, Tone.ACCENT, {"Cancel": partial(self._set_reading, None)}
        kinds = (OutputKind.VALUE, OutputKind.TABLE)
        reading: Choices = {f"Read a {kind}": partial(self._set_reading, kind) for kind in kinds}
        after_steps, read = self._read
        news = (
            read
            if read and after_steps == app.recorded
            else f"{wording.counted(app.recorded, 'step').capitalize()} so far."
        )
        return f"Recording. {news}", Tone.FAILED, reading | closing

    def _set_reading(self, kind: OutputKind | None) -> None:
        self._reading = kind
        self._view.setFocus()
        self._refresh()

    def _add_output(self, x: float, y: float) -> None:
        def added(seen: ReplayOutput) -> None:
            assert self._app
            self._read = (
                max(self._app.recorded, 1),
                f"Read: {wording.shorten(' '.join(str(seen).split()), 70) or '(empty)'}",
            )
            self._set_reading(None)

        assert self._app and self._reading
        self._call(webapps_point, id=self._app.id, x=x, y=y, kind=self._reading).then(added)

    def _asked(self, app: WebApp, question: PageQuestion) -> tuple[str, Tone, Choices]:
        cancel: Choices = {"Cancel": self._doing(webapps_reply, id=app.id, decline=True)}
        if question.is_for_files:
            return "The page asks for a file.", Tone.WAITING, cancel | {"Choose…": self._choose_files}
        choices = ({} if question.kind is PageQuestionKind.ALERT else cancel) | {"OK": self._accept}
        return f"The page says: {question.message}", Tone.WAITING, choices

    def _halted(self, routine: Routine, replay: Replay) -> tuple[str, Tone, Choices]:
        step = routine.steps[replay.step - 1]
        cancel: Choices = {"Cancel": self._set_mode}
        if not replay.can_be_mended:
            going_on: Choices = {f"Go on from step {replay.step}": self._doing(replays_resume, id=replay.id)}
            return f"Mended: {step}.", Tone.GOOD, going_on
        if self._is_pointing:
            return f"Click what stands for {step.target} now. The page does not get the click.", Tone.ACCENT, cancel
        if self._is_asking:
            return "Asking the model…", Tone.RUNNING, cancel
        if self._suggestion:
            return (
                f"The model suggests {self._suggestion.target}.",
                Tone.ACCENT,
                cancel | {"Approve": self._repair_step},
            )
        choices: Choices = {"Ask a model": self._ask, "Point at it": partial(self._set_mode, is_pointing=True)}
        return f"Step {replay.step} needs {step.target}.", Tone.WAITING, choices

    def _set_mode(
        self, suggestion: RepairSuggestion | None = None, *, is_pointing: bool = False, is_asking: bool = False
    ) -> None:
        self._suggestion, self._is_pointing, self._is_asking = suggestion, is_pointing, is_asking
        self._refresh()

    def _ask(self) -> None:
        def refused(problem: str) -> None:
            self._set_mode()
            self._complain(problem)

        assert self._app and self._app.halted
        self._set_mode(is_asking=True)
        asking = self._call(replays_suggest, id=self._app.halted)
        asking.then(lambda suggestion: self._set_mode(suggestion) if self._is_asking else None).catch(refused)

    def _repair_step(self, x: float | None = None, y: float | None = None) -> None:
        assert self._app and self._app.halted
        self._call(replays_mend, id=self._app.halted, x=x, y=y).then(lambda _: self._set_mode())

    def _accept(self) -> None:
        assert self._app
        self._call(webapps_reply, id=self._app.id, decline=False, text=self._answer.text())
        self._view.setFocus()

    def _choose_files(self) -> None:
        assert self._app
        id = self._app.id
        choose_files(self, "Choose what to give the page", lambda files: self._call(webapps_reply, id=id, files=files))

    def _doing(self, action: Action[P, R], /, *positional: P.args, **named: P.kwargs) -> Callable[[], object]:
        return lambda: self._call(action, *positional, **named)

    def _call(self, action: Action[P, R], /, *positional: P.args, **named: P.kwargs) -> Pending[R]:
        self._complain("")
        return self._bridge.call(action, *positional, **named).catch(self._complain)
