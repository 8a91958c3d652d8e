"""Shown, possible and dropped, and what moves them."""

from datetime import timedelta

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.pipeline.spotting import SpottedLine, Spotter
from autoclawd.app.pipeline.task_timers import TaskTimers

SAID = "The cart page could do with some pagination."

pytestmark = pytest.mark.slow


@pytest.fixture
def confidence(monkeypatch):
    """Sets what the detector makes of every sentence, so that the bands do not hang on its weights."""

    def fix(value):
        def spots(self, turns, floor, evidence):
            return [SpottedLine(n, (n,), value) for n in range(len(turns)) if value >= floor]

        monkeypatch.setattr(Spotter, "spots", spots)

    return fix


@pytest.mark.parametrize(
    ("value", "sensitivity", "statuses"),
    [
        (0.6, 0.5, ["proposed"]),
        (0.6, 0, ["possible"]),
        (0.3, 0.5, ["possible"]),
        (0.3, 1, ["proposed"]),
        (0.3, 0, []),
        (0.2, 0.5, []),
        (0.2, 1, ["possible"]),
    ],
)
def test_one_setting_moves_the_bands(core, confidence, value, sensitivity, statuses):
    confidence(value)
    core.call("settings_set", key="analysis.sensitivity", value=sensitivity)
    assert [task.status for task in core.hear(SAID)] == statuses


@pytest.mark.quick
def test_a_task_that_is_shown_but_not_sure_asks(core, shop, confidence):
    confidence(0.7)
    [task] = core.hear("The cart page in the shop project could do with some pagination.", run=True)
    assert (task.project, task.status, task.mode) == ("shop", "proposed", "ask")


@pytest.mark.quick
def test_a_possible_task_waits_in_the_digest_until_it_is_accepted(core, confidence):
    confidence(0.3)
    [task] = core.hear(SAID, run=True)
    assert core.call("digest_show").possible == [task]
    assert core.call("tasks_accept", id=task.id).status == "proposed"
    assert (core.call("digest_show").possible, core.call("detector_show").tasks) == ([], 1)
    with pytest.raises(UserError, match="Only a possible one"):
        core.call("tasks_accept", id=task.id)


def test_saying_it_again_firmly_brings_it_out_of_the_digest(core, shop, confidence):
    confidence(0.3)
    [task] = core.hear("Maybe we should add pagination to the cart page.")
    confidence(0.9)
    [again] = core.hear("We need to add pagination to the cart page in the shop project.")
    assert (task.status, again.id, again.status, again.mode) == ("possible", task.id, "proposed", "auto")


def test_a_possible_task_lapses_after_a_week(core, confidence):
    confidence(0.3)
    [task] = core.hear(SAID)
    core.get(TaskTimers).lapse(now() + timedelta(days=6))
    assert core.statuses(task) == ["possible"]
    core.get(TaskTimers).lapse(now() + timedelta(days=8))
    assert core.statuses(task) == ["possible", "withdrawn"]


def test_make_this_a_task_teaches_the_detector_until_it_is_reset(core):
    def is_found(thing):
        return bool(core.hear(f"The {thing} is a bit of a swamp."))

    assert not is_found("changelog")
    for thing in ("build script", "settings page", "login form"):
        core.hear(f"The {thing} is a bit of a swamp.")
        made = core.call("tasks_make", utterance=core.call("logs", limit=1).utterances[0].id)
        assert (made.origin, made.confidence) == ("overheard", 1)
    assert is_found("billing module")
    core.call("detector_reset")
    assert not is_found("search index")


def test_dismissing_teaches_the_detector_but_clearing_out_does_not(core):
    tasks = core.hear("Remind me to water the roses.", "Remind me to buy tea.", "Remind me to call the bank.")
    core.call("tasks_dismiss", id=tasks[0].id)
    dismissed = core.call("tasks_dismiss_all", ids=[task.id for task in tasks])
    assert (len(dismissed), core.call("detector_show").not_tasks) == (2, 1)
