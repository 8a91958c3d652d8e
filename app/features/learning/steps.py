"""Turns views and actions into steps.

There is one at each change of app or site, and one every five seconds of change. Once something is done on a page,
that page is one step.
"""

from dataclasses import replace
from datetime import datetime, timedelta

from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.user_actions import UserAction
from autoclawd.app.features.learning.storage.recordings import RecordingStore
from autoclawd.app.features.learning.values import ChoreRecording, RecordedStep, site_or_app

TICK = timedelta(seconds=5)
STEP_CHARACTERS = 1500
STEP_URLS = 5
STEP_ACTIONS = 20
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


def is_same_page(step: RecordedStep, other: RecordedStep) -> bool:
    return step.app == other.app and (other.urls[-1:] == step.urls[-1:] if other.urls else step.title == other.title)


def is_enough(recording: ChoreRecording, moment: datetime) -> bool:
    moments = [step.at for step in recording.steps] + [each.at for step in recording.steps for each in step.actions]
    return len(moments) >= ENOUGH_STEPS and moment - max(moments) >= RESTED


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

    def act(self, view: ScreenView, action: UserAction | None) -> str:
        """Gives the id of the step that it joins. A field is told when it is left, so that may not be the last."""
        at = action.at if action else view.at
        done = replace(begun_by(replace(view, at=at), None), actions=(action,) if action else ())
        with self._store.transaction():
            if self._pending:
                self.tick(self._pending.at)
            steps = self._store.get(self._id).steps
            begun = sum(step.at <= at for step in steps)
            # The screen is read a moment after it has changed.
            for step in steps[max(0, begun - 1) : begun + 1]:
                if is_same_page(step, done) and len(step.actions) < STEP_ACTIONS:
                    actions = sorted((*step.actions, *done.actions), key=lambda each: each.at)
                    self._store.change_step(replace(joined(step, done), actions=tuple(actions)))
                    return step.id
            return self._store.add_step(self._id, done) if begun < len(steps) else self._add(done)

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
            last = next(reversed(self._store.get(self._id).steps), None)
            if last and last.id == self._open and last.actions and is_same_page(last, step):
                self._store.change_step(joined(last, step))
            else:
                self._add(step)

    def _add(self, step: RecordedStep) -> str:
        if self._open:
            self._store.prolong_step(self._open, step.at)
        self._open = self._store.add_step(self._id, step)
        return self._open
