"""Whatever is said, by whomever, and whatever is clicked in between."""

import random
from contextlib import suppress
from itertools import pairwise

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.rights import Origin, lowest
from autoclawd.app.events import TaskChanged

TALK = (
    "We need to add a health endpoint to the shop project.",
    "We need to create a health endpoint for the shop project.",
    "Maybe we should add a health endpoint.",
    "We need to fix the login page in the shop project.",
    "Remind me to call the dentist tomorrow.",
    "Actually, make it Friday.",
    "Also add a test.",
    "I meant the shop project.",
    "Never mind.",
    "I already did that.",
)
ORIGINS = ("owner", "addressed", "overheard", "observed")
CLICKS = ("run", "accept", "dismiss", "done", "cancel", "retry", "apply", "undo", "allow", "deny", "snooze")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_no_origin_rises_no_status_change_is_illegal_and_nothing_observed_starts_unasked(core, shop, seed):
    del core.environment["ANTHROPIC_API_KEY"]
    core.environment["AUTOCLAWD_ANALYSIS__WAIT_SECONDS"] = "0"
    chance, clicked = random.Random(seed), set()
    for _ in range(40):
        if (tasks := core.call("tasks_list")) and chance.random() < 0.3:
            clicked.add(id := chance.choice(tasks).id)
            with suppress(UserError):
                core.call(f"tasks_{chance.choice(CLICKS)}", id=id)
        else:
            core.overhear(chance.choice(TALK), chance.choice(ORIGINS))

    tasks = core.call("tasks_list")
    assert any(len({quote.origin for quote in task.quotes}) > 1 for task in tasks), "nothing was merged"
    for task in tasks:
        states = [each.task for each in core.events if isinstance(each, TaskChanged) and each.task.id == task.id]
        assert all(lowest(one.origin, next.origin) is next.origin for one, next in pairwise(states))
        assert lowest(task.origin, *(quote.origin for quote in task.quotes)) is task.origin
        assert all(one.may_become(next) for one, next in pairwise(core.statuses(task)))
        assert core.once(task, lambda current: core.statuses(current)[-1] is current.status)
        assert all(
            each.origin is not Origin.OBSERVED or each.mode != "auto" for each in states if each.status == "proposed"
        )
        started = [next for one, next in pairwise(states) if (one.status, next.status) == ("proposed", "queued")]
        assert task.id in clicked or all(each.origin is not Origin.OBSERVED for each in started)
