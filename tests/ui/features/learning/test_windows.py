from dataclasses import replace

from autoclawd.app.events import HearingChanged
from autoclawd.app.features.learning.events import HabitNoticed
from autoclawd.app.features.learning.values import Habit
from tests.fixtures.user import DASHBOARD, PILL, TOAST


def test_the_pill_and_the_menu_show_a_recording_only_while_it_lasts(screen):
    assert "Learn" in screen.menu_entries() and "Show the recording" not in screen.menu_entries()

    screen.publish(HearingChanged(replace(screen.state.hearing, is_learning=True)))
    assert screen.sees(PILL, "Learning: click to stop")
    screen.menu_entries()["Show the recording"].trigger()
    screen.waits_for(DASHBOARD, "Start learning")

    screen.publish(HearingChanged(replace(screen.state.hearing, is_learning=False)))
    assert not screen.sees(PILL, "Learning")


def test_the_offer_to_learn_a_habit_leads_to_the_canvas(screen):
    screen.publish(HabitNoticed(Habit(id="h", places=("Mail", "Books"), days=3)))
    screen.clicks(TOAST, "Mail → Books. Learn this habit?")
    screen.waits_for(DASHBOARD, "Start learning")
