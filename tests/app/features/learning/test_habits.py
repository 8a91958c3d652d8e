"""Sequences of apps and sites that recur over days."""

import random
from datetime import timedelta

import pytest

from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import ScreenSeen
from autoclawd.app.features.learning.events import HabitNoticed
from autoclawd.app.features.learning.habits import HabitFinder, find_habits
from autoclawd.app.features.learning.storage.visits import Visit
from tests.fixtures.environment import eventually

CHORE = ("bank.example", "Calc", "mail.example")
WORK = ("Code", "Terminal", "Slack", "docs.example", "mail.example")


def days(count, *, chore_on=(), seed=0, minutes=2):
    """Each has 200 changes among the apps of ordinary work."""
    chance, visits = random.Random(seed), []
    for day in range(count):
        places = [chance.choice(WORK)]
        while len(places) < 200:
            places.append(chance.choice([each for each in WORK if each != places[-1]]))
        middle = chance.randrange(200)
        places[middle:middle] = CHORE if day in chore_on else ()
        morning = now().replace(hour=6) - timedelta(days=count - day)
        visits += [Visit(morning + timedelta(minutes=minutes * n), place) for n, place in enumerate(places)]
    return visits


@pytest.mark.parametrize("seed", range(5))
def test_a_chore_stands_out_from_ordinary_work_once_it_has_been_done_on_three_days(seed):
    assert find_habits(days(10, chore_on=(1, 4), seed=seed)) == []
    [habit] = find_habits(days(10, chore_on=(1, 4, 5, 8), seed=seed))
    assert habit.places[:3] == CHORE and habit.days >= 3


def test_places_that_are_far_apart_in_time_are_no_sequence():
    assert (
        find_habits(
            [Visit(now() - timedelta(days=day, hours=-n), place) for day in (4, 3, 2) for n, place in enumerate(CHORE)]
        )
        == []
    )


def test_a_habit_is_offered_once_and_can_be_declined_and_forgotten(core, monkeypatch):
    monkeypatch.setattr("autoclawd.app.features.learning.habits.LOOK_EVERY", timedelta(0))
    habits = core.get(HabitFinder)
    for day in (3, 2, 1):
        for minute, app in enumerate(CHORE):
            at = now().replace(hour=9, minute=minute) - timedelta(days=day)
            core.runtime.bus.publish(ScreenSeen(ScreenView(at=at, app=app)))
    eventually(lambda: any(isinstance(each, HabitNoticed) for each in core.events))
    [habit] = core.call("learn_habits")
    habits.offer_one(now(), core.runtime.bus.publish)
    assert [each for each in core.events if isinstance(each, HabitNoticed)] == [HabitNoticed(habit)]

    core.call("learn_decline", habit=habit.id)
    assert core.call("learn_habits") == []
    assert core.call("forget", matching="bank.example", yes=True)["visits"] == 3
