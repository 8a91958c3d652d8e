"""The Agents tab: one section at a time under a search box, or one thing of a section in full."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from autoclawd.app.actions.capabilities import capabilities_list, capabilities_problems, capabilities_run
from autoclawd.app.actions.schedules import schedules_list
from autoclawd.app.actions.skills import skills_list
from autoclawd.app.actions.triggers import triggers_list
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.events import (
    Event,
    Forgotten,
    LibraryChanged,
    SchedulesChanged,
    SettingsChanged,
    TriggersChanged,
)
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import Advice, AgentDetail, AgentsSection, TurnTo
from autoclawd.ui.dashboard.agents.detail import SkillDetail
from autoclawd.ui.dashboard.agents.editors import CapabilityEditor
from autoclawd.ui.dashboard.agents.grid import CapabilityGrid
from autoclawd.ui.dashboard.agents.importing import SourceSheet
from autoclawd.ui.dashboard.agents.library import SKILL_FILTERS, LibraryList, listed_skills
from autoclawd.ui.dashboard.agents.schedule_sheet import open_schedule_sheet
from autoclawd.ui.dashboard.agents.schedules import ScheduleList
from autoclawd.ui.dashboard.agents.standing import standing
from autoclawd.ui.dashboard.agents.startables import load_startables, startable_kinds
from autoclawd.ui.dashboard.agents.trigger_sheet import TriggerSheet
from autoclawd.ui.dashboard.agents.triggers import TriggerList
from autoclawd.ui.feature import FeatureWindows
from autoclawd.ui.glass.controls import Choice, Segments, TextField, button
from autoclawd.ui.glass.labels import ElidedLabel, Notice
from autoclawd.ui.glass.layout import column, frame, row
from autoclawd.ui.glass.tokens import TITLE, Tone
from autoclawd.ui.state import AppState

# The files are edited elsewhere too. They are looked at only while this page is on show.
RELOAD_MS = 2000
PROBLEMS_SHOWN = 2


class AgentsPage(QStackedWidget):
    """Lists capabilities, skills, schedules, triggers and what the features add, and opens one of them."""

    def __init__(self, state: AppState, bridge: Bridge, turn_to: TurnTo, features: Sequence[FeatureWindows]) -> None:
        super().__init__()
        self._state, self._bridge, self._turn_to = state, bridge, turn_to
        self._search = TextField("Search…", "magnify")
        self._search.setAccessibleName("Search agents")
        self._problems = Notice(Tone.WAITING)
        self._detail: AgentDetail | None = None
        self._kinds = startable_kinds(features)
        self._load_startables = partial(load_startables, bridge, self._kinds)
        advice = next((each.first_capability for each in features if each.first_capability), None)
        sections = [
            self._capabilities(advice),
            *(section for each in features for section in each.agents_sections(turn_to, self._load_startables)),
            self._skills(),
            self._schedules(),
            self._triggers(),
        ]
        self._sections = {section.name: section for section in sections}
        self._details = {kind: build for section in sections for kind, build in section.details.items()}
        self._tabs = Segments(self._sections)
        self._stack = QStackedWidget()
        for section in sections:
            self._stack.addWidget(section.widget)
        title = row(ElidedLabel("Agents", size=TITLE, bold=True), None, self._tabs)
        searching = row(self._search, *(section.adding for section in sections))
        head = column(title, searching, self._problems, spacing=12, margins=(24, 20, 24, 8))
        self.addWidget(frame(column(head, self._stack, grow=self._stack)))
        self._clock = QTimer(self, interval=RELOAD_MS)
        for signal in (self._clock.timeout, self._search.textEdited, state.tasks.changed):
            signal.connect(self._load)
        self._tabs.chosen.connect(self.reveal)
        run_events = [event for kind in self._kinds for event in kind.events]
        self._reloading_events = (
            LibraryChanged,
            SettingsChanged,
            Forgotten,
            SchedulesChanged,
            TriggersChanged,
            *run_events,
        )
        bridge.happened.connect(self._notice)
        self.reveal("capabilities")

    def reveal(self, place: str) -> None:
        """A section, as in "skills", or one thing, as in "skill/SLUG", "capability/SLUG" and "offer/SLUG".

        "schedules/KIND/ID" asks for the times at which to start that thing.
        """
        name, _, slug = place.partition("/")
        if self._detail:
            self.removeWidget(self._detail)
            self._detail.deleteLater()
            self._detail = None
        if name in self._sections:
            self._section = self._sections[name]
            self._tabs.select(name)
            self._stack.setCurrentWidget(self._section.widget)
            for section in self._sections.values():
                section.adding.setVisible(section is self._section)
            if slug:
                self._schedule(slug)
        else:
            self._detail = self._details[name](slug)
            self.setCurrentIndex(self.addWidget(self._detail))
        self._load()

    def showEvent(self, event: QShowEvent) -> None:
        self._clock.start()
        self._load()

    def hideEvent(self, event: QHideEvent) -> None:
        self._clock.stop()

    def _capabilities(self, advice: Advice | None) -> AgentsSection:
        grid = CapabilityGrid(self._turn_to, self._run, advice)
        return AgentsSection(
            name="capabilities",
            widget=grid,
            load=lambda query: self._bridge.call(capabilities_list).then(lambda found: grid.present(found, query)),
            adding=button("New capability", lambda: CapabilityEditor(self, self._bridge, {}).open()),
            problems=capabilities_problems,
            details={
                "capability": partial(self._skill_detail, RecipeKind.CAPABILITY),
                "offer": partial(self._skill_detail, RecipeKind.CAPABILITY, is_on_offer=True),
            },
        )

    def _skills(self) -> AgentsSection:
        def load(query: str) -> None:
            listing = self._bridge.call(skills_list)
            listing.then(lambda found: library.present(listed_skills(found, query, filters.currentData())))

        library = LibraryList("Skills", self._turn_to)
        filters = Choice("Show")
        filters.offer(SKILL_FILTERS, "")
        filters.activated.connect(self._load)
        importing = button("Import skills…", lambda: SourceSheet(self, self._bridge).open())
        return AgentsSection(
            name="skills",
            widget=library,
            load=load,
            adding=frame(row(filters, importing)),
            problems=capabilities_problems,
            details={"skill": partial(self._skill_detail, RecipeKind.SKILL)},
        )

    def _schedules(self) -> AgentsSection:
        schedules = ScheduleList(self._bridge, self._turn_to, self._kinds)
        return AgentsSection(
            name="schedules",
            widget=schedules,
            load=lambda query: self._bridge.call(schedules_list).then(lambda found: schedules.present(found, query)),
            adding=button("New schedule", self._schedule),
            problems=capabilities_problems,
        )

    def _triggers(self) -> AgentsSection:
        def add() -> None:
            self._load_startables(self, lambda found: TriggerSheet(self, self._state, self._bridge, found).open())

        triggers = TriggerList(self._bridge)
        return AgentsSection(
            name="triggers",
            widget=triggers,
            load=lambda query: self._bridge.call(triggers_list).then(lambda found: triggers.present(found, query)),
            adding=button("New trigger", add),
            problems=capabilities_problems,
        )

    def _skill_detail(self, kind: RecipeKind, slug: str, *, is_on_offer: bool = False) -> SkillDetail:
        return SkillDetail(self._state, self._bridge, kind, slug, self._turn_to, self._load_startables, is_on_offer)

    def _schedule(self, key: str = "") -> None:
        open_schedule_sheet(self, self._state, self._bridge, self._turn_to, self._load_startables, key)

    def _notice(self, event: Event) -> None:
        if isinstance(event, self._reloading_events):
            self._load()

    def _load(self) -> None:
        if not self.isVisible():
            return
        if self._detail:
            return self._detail.load()
        self._section.load(self._search.text())
        problems = self._section.problems
        self._bridge.call(problems).then(partial(self._report, problems.name.replace("_", " ")))

    def _report(self, command: str, problems: list[str]) -> None:
        more = [f"And {len(problems) - PROBLEMS_SHOWN} more: autoclawd {command}"]
        self._problems.say("\n".join(problems[:PROBLEMS_SHOWN] + more * (len(problems) > PROBLEMS_SHOWN)))

    def _run(self, capability: Capability) -> None:
        """With no screen to take them from, its inputs have to be asked for."""
        if standing(capability) or capability.inputs:
            return self.reveal(f"capability/{capability.slug}")
        self._bridge.call(capabilities_run, slug=capability.slug).then(lambda task: self._turn_to(f"Inbox/{task.id}"))
