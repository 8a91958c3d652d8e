"""What every step of set-up shares."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from autoclawd.app.actions.setup import setup_cancel
from autoclawd.app.declaring import Action
from autoclawd.app.domain.setup import SetupJob
from autoclawd.app.events import Event, WorkProgressed
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.form import ruled
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import ElidedLabel, Label, Notice, restyle
from autoclawd.ui.glass.layout import Item, column, frame, row, scrolling
from autoclawd.ui.glass.tokens import SMALL, TITLE, Tone
from autoclawd.ui.state import AppState


def card(*fields: QWidget) -> QWidget:
    return frame(column(*ruled(fields), spacing=0), "card")


def relabel(control: QPushButton, text: str) -> None:
    """With no text, it takes no room."""
    control.setText(text)
    control.setAccessibleName(text)
    control.setVisible(bool(text))


class SetupStep(QWidget):
    """The base of each page of set-up.

    `is_done` is what is found to be so, and is never stored. `name` is for the list of steps.
    """

    changed = Signal()
    name: str

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__()
        self._state, self._bridge = state, bridge
        self._problem = Notice()
        self._main: QPushButton | None = None
        self.is_done = False

    def refresh(self) -> None:
        """Find out how things stand. This changes nothing."""

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def _lay_out(self, title: str, lead: str, *items: Item) -> None:
        """Problems are shown last, unless `items` gives them a place."""
        items += () if self._problem in items else (self._problem,)
        top = (ElidedLabel(title, size=TITLE, bold=True), Label(lead, Tone.SECONDARY), 2)
        self.setLayout(row(scrolling(column(*top, *items, None, spacing=10, margins=(32, 26, 32, 8)))))

    def _mark(self, is_done: bool) -> None:
        """Once it is done, Continue takes over from its `_main` button as the primary one."""
        self.is_done = is_done
        if self._main:
            restyle(self._main, look="" if is_done else "primary")
        self.changed.emit()


class Download(QWidget):
    """The progress of a job, and a way to cancel it. It takes no room while there is none."""

    def __init__(self, bridge: Bridge, on_end: Callable[[str], object]) -> None:
        """`on_end` is given the problem, which is empty if there was none."""
        super().__init__()
        self._bridge, self._on_end = bridge, on_end
        self.job: SetupJob | None = None
        self._label = Label(tone=Tone.SECONDARY, size=SMALL)
        self._bar = QProgressBar(textVisible=False)
        self._cancel = button("Cancel", lambda: self.job and bridge.call(setup_cancel, job=self.job), "link")
        self.setLayout(column(row(self._label, self._cancel, grow=self._label), self._bar, spacing=4))
        bridge.happened.connect(self._notice)
        self.hide()

    def begin(self, job: SetupJob, action: Action[[], Any], then: Callable[[Any], object] = lambda _: None) -> None:
        """`then` is given the action's result."""

        def done(result: object) -> None:
            then(result)
            self._end("")

        self.job = job
        self._label.setText(job.label)
        self._bar.setAccessibleName(job.label)
        self._bar.setRange(0, 0)
        self.show()
        self._bridge.call(action).then(done).catch(self._end)

    def _end(self, problem: str) -> None:
        self.job = None
        self.hide()
        self._on_end(problem)

    def _notice(self, event: Event) -> None:
        if self.job and isinstance(event, WorkProgressed) and event.label == self.job.label and event.fraction:
            self._label.setText(f"{event.label}: {event.fraction:.0%}")
            self._bar.setRange(0, 100)
            self._bar.setValue(round(100 * event.fraction))
