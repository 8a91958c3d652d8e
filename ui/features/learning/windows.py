"""What this feature adds to the windows."""

from functools import partial

from PySide6.QtWidgets import QWidget

from autoclawd.app.events import Event
from autoclawd.app.features.learning.actions.learning import learn_decline, learn_start, learn_stop, learn_tell
from autoclawd.app.features.learning.events import EnoughRecorded, HabitNoticed, StoryRequested
from autoclawd.app.features.learning.values import Habit
from autoclawd.ui.contributions import (
    Advice,
    Mode,
    Page,
    PageGroup,
    PageLink,
    SettingsSection,
    SettingsTopic,
    Suggestion,
    TurnTo,
)
from autoclawd.ui.feature import FeatureWindows

PAGE = "Canvas"


class LearningWindows(FeatureWindows):
    """The Canvas page, the Learn mode, and the offers to learn a habit and to build from a recording."""

    first_capability = Advice(
        "Do a chore once while AutoClawd watches.\nThe next time that screen appears, it offers to do it.",
        PageLink("Learn a chore", PAGE),
    )

    def notice(self, event: Event) -> None:
        match event:
            case HabitNoticed(habit):
                self._offer_to_learn(habit)
            case EnoughRecorded(id):
                self._offer_to_build(id)
            case StoryRequested(id):
                self._show_story(id)

    def pages(self) -> list[Page]:
        return [Page(name=PAGE, icon="vector-polyline", group=PageGroup.AUTOMATION, build=self._page)]

    def settings_sections(self) -> list[SettingsSection]:
        return [SettingsSection(name="learning", topic=SettingsTopic.SCREEN)]

    def modes(self) -> list[Mode]:
        learn = Mode(
            name="Learn",
            icon="record-circle-outline",
            tip="Learning: click to stop",
            is_on=self.state.hearing.is_learning,
            start=lambda: self.bridge.call(learn_start),
            stop=lambda: self.bridge.call(learn_stop),
            entries={"Show the recording": partial(self.windows.open_page, PAGE)},
        )
        return [learn]

    def _page(self, turn_to: TurnTo) -> QWidget:
        from autoclawd.ui.features.learning.page import CanvasPage

        return CanvasPage(self.state, self.bridge, turn_to)

    def _offer_to_learn(self, habit: Habit) -> None:
        offer = Suggestion(
            emoji="🔁",
            title=" → ".join(habit.places),
            question="Learn this habit?",
            accept=partial(self.windows.open_page, PAGE),
            never=lambda: self.bridge.call(learn_decline, habit=habit.id),
        )
        self.windows.suggest(offer)

    def _offer_to_build(self, id: str) -> None:
        offer = Suggestion(
            emoji="🎓",
            title="Finished with the chore?",
            question="Build a capability from it",
            accept=partial(self._show_story, id),
        )
        self.windows.suggest(offer)

    def _show_story(self, id: str) -> None:
        self.bridge.call(learn_tell, id=id).then(lambda _: self.windows.open_page(f"{PAGE}/{id}"))


WINDOWS = LearningWindows
