"""Which toast is on show. Time passes only when the test says so."""

import pytest

from autoclawd.app import events
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.ui.contributions import Suggestion
from autoclawd.ui.toast.window import SHOWN_MS, SUGGESTED_MS, TICK_MS
from tests.fixtures.user import TOAST
from tests.ui.values import change, run, task


@pytest.fixture
def toasts(screen):
    return screen.toasts


def let_pass(toasts, milliseconds):
    for _ in range(milliseconds // TICK_MS):
        toasts._tick()


def finish(screen, title, status=TaskStatus.REVIEW):
    for each in (TaskStatus.RUNNING, status):
        screen.publish(events.TaskChanged(task(title, status=each, runs=(run(),), changes=(change(),))))


def test_one_is_shown_at_a_time_and_one_whose_task_has_moved_on_is_skipped(screen, toasts):
    for title in "ABC":
        finish(screen, title)
    screen.publish(events.TaskChanged(task("B", status=TaskStatus.DISMISSED)))

    let_pass(toasts, SHOWN_MS - TICK_MS)
    assert toasts.task_id == "A"
    let_pass(toasts, TICK_MS)
    assert toasts.task_id == "C"
    let_pass(toasts, SHOWN_MS)
    assert not toasts.isVisible()


def test_the_failure_of_a_click_goes_first_and_the_other_toast_comes_back(screen, toasts):
    finish(screen, "A")
    screen.bridge.failed.emit("The folder has gone.")
    assert screen.sees(TOAST, "The folder has gone.")

    screen.clicks(TOAST, "Close")
    assert toasts.task_id == "A"


def test_toasts_wait_for_the_end_of_a_presentation(screen, toasts):
    finish(screen, "A")
    screen.publish(events.PresentingChanged(True))
    assert not toasts.isVisible()

    screen.publish(events.PresentingChanged(False))
    assert toasts.task_id == "A"


def test_a_suggestion_that_runs_out_counts_as_ignored(toasts):
    answers = []
    replies = {name: lambda name=name: answers.append(name) for name in ("accept", "ignore", "never")}
    toasts.suggest(Suggestion(emoji="📄", title="File it", question="Automate this?", **replies))

    let_pass(toasts, SUGGESTED_MS)
    assert (answers, toasts.isVisible()) == (["ignore"], False)
