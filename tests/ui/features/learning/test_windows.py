from dataclasses import replace

from autoclawd.app.domain.screen import ScreenState, ScreenStatus
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import HearingChanged, ScreenChanged
from autoclawd.app.features.learning.events import HabitNoticed
from autoclawd.app.features.learning.recorder import ChoreRecorder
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


def test_the_canvas_says_that_nothing_is_recorded_during_a_pause(screen, core):
    core.get(ChoreRecorder).store.begin(now(), "File an invoice")
    screen.windows.open_page("Canvas")
    screen.waits_for(DASHBOARD, "Go and do the chore")

    screen.publish(ScreenChanged(ScreenStatus(ScreenState.PAUSED, "Paused")))
    screen.waits_for(DASHBOARD, "Nothing is recorded during a pause")
    assert not screen.sees(DASHBOARD, "the screen is recorded")
