"""Turns a stream of views into steps: one at each change of app or site, and one every five seconds of change."""

from dataclasses import replace
from datetime import datetime, timedelta

from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.features.learning.storage.recordings import RecordingStore
from autoclawd.app.features.learning.values import ChoreRecording, RecordedStep, site_or_app

TICK = timedelta(seconds=5)
STEP_CHARACTERS = 1500
STEP_URLS = 5
ENOUGH_STEPS = 3
# Offering sooner would interrupt the chore.
RESTED = timedelta(seconds=15)


def begun_by(view: ScreenView, before: ScreenView | None) -> RecordedStep:
    """On arriving somewhere, all that shows is new to the recording, whether or not it was seen earlier that day."""
    text = view.new_text if before and before.url == view.url and not is_elsewhere(view, before) else view.text
    urls = (view.url,) if view.url else ()
    return RecordedStep(
        at=view.at, until=view.at, app=view.app, title=view.title, urls=urls, text=text[:STEP_CHARACTERS]
    )


def joined(step: RecordedStep, later: RecordedStep) -> RecordedStep:
    """A line that is being typed is kept once, as it ended."""
    new = later.text.splitlines()
    kept = [line for line in step.text.splitlines() if not any(each.startswith(line) for each in new)]
    return replace(
        step,
        title=later.title,
        urls=tuple(dict.fromkeys((*step.urls, *later.urls)))[-STEP_URLS:],
        text="\n".join([*kept, *new])[:STEP_CHARACTERS],
    )


def is_elsewhere(view: ScreenView, before: ScreenView) -> bool:
    return view.app != before.app or site_or_app(view.url, None) != site_or_app(before.url, None)


def is_enough(recording: ChoreRecording, moment: datetime) -> bool:
    steps = recording.steps
    return len(steps) >= ENOUGH_STEPS and moment - steps[-1].at >= RESTED


class StepSplitter:
    """Those of one recording. A step lasts until the next begins, or until nothing may be read."""

    def __init__(self, store: RecordingStore, id: str) -> None:
        self._store = store
        self._id = id
        self._view: ScreenView | None = None
        self._open: str | None = None
        self._pending: RecordedStep | None = None

    def see(self, view: ScreenView | None, moment: datetime) -> None:
        before = self._view
        self._view = view
        if view is None:
            self.tick(moment)
            self._open = None
        elif before is None or is_elsewhere(view, before):
            self.tick(view.at)
            self._begin(begun_by(view, before))
        elif view.new_text or (view.title, view.url) != (before.title, before.url):
            step = begun_by(view, before)
            self._pending = joined(self._pending, step) if self._pending else step

    def tick(self, moment: datetime) -> None:
        pending = self._pending
        self._pending = None
        if pending:
            self._begin(pending)
        if self._open:
            self._store.prolong_step(self._open, moment)

    def drop_pending(self) -> None:
        self._pending = None

    def _begin(self, step: RecordedStep) -> None:
        with self._store.transaction():
            if self._open:
                self._store.prolong_step(self._open, step.at)
            self._open = self._store.add_step(self._id, step)
