from datetime import timedelta

import pytest

from autoclawd.app.domain.stamps import now
from autoclawd.app.events import ForgettingRequested, Replied
from autoclawd.app.hearing.switch import HearingSwitch
from tests.fixtures.environment import eventually


def said_back(core):
    return eventually(lambda: [event.answer.answer for event in core.events if isinstance(event, Replied)])[-1]


def is_paused_in(core, minutes):
    return core.get(HearingSwitch).pause_in_force(now() + timedelta(minutes=minutes)) is not None


@pytest.mark.parametrize(("words", "minutes"), [("pause for two hours", 120), ("pause twenty minutes, please", 20)])
def test_a_pause_ends_when_was_said(core, words, minutes):
    core.overhear(f"Hey Dot, {words}.", "addressed")
    assert (is_paused_in(core, minutes - 2), is_paused_in(core, minutes + 1)) == (True, False)


def test_a_pause_of_no_clear_length_lasts_until_resumed_and_says_so(core):
    core.overhear("Hey Dot, pause for a bit.", "addressed")
    assert is_paused_in(core, 10_000)
    assert "did not understand “for a bit”" in said_back(core)


def test_forgetting_offers_the_length_that_was_said_or_asks_for_it(core):
    core.overhear("Hey Dot, forget the last few minutes.", "addressed")
    assert said_back(core).startswith("How far back?")

    core.overhear("Hey Dot, forget the last two hours.", "addressed")
    [asked] = [event for event in core.events if isinstance(event, ForgettingRequested)]
    assert round((now() - asked.since) / timedelta(minutes=10)) == 12
