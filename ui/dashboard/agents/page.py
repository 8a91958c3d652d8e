"""The Agents tab: one view at a time under a search box, or one skill or capability in full."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from autoclawd.app.actions.capabilities import capabilities_list, capabilities_problems, capabilities_run
from autoclawd.app.actions.schedules import schedules_list
from autoclawd.app.actions.skills import skills_import, skills_list
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.events import (
    Event,
    Forgotten,
    LibraryChanged,
    ReplayChanged,
    SchedulesChanged,
    SettingsChanged,
    WorkflowProgressed,
)
from autoclawd.app.features.workflows.actions.workflows import workflows_history, workflows_list, workflows_problems
from autoclawd.app.features.workflows.values.workflows import Workflow
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.agents.detail import SkillDetail
from autoclawd.ui.dashboard.agents.editors import CapabilityEditor
from autoclawd.ui.dashboard.agents.grid import CapabilityGrid
from autoclawd.ui.dashboard.agents.importing import ImportSheet
from autoclawd.ui.dashboard.agents.library import LibraryList, listed_skills
from autoclawd.ui.dashboard.agents.schedule_sheet import open_schedule_sheet
from autoclawd.ui.dashboard.agents.schedules import ScheduleList
from autoclawd.ui.dashboard.agents.standing import standing
from autoclawd.ui.dashboard.agents.targets import load_targets
from autoclawd.ui.features.workflows.detail import WorkflowDetail
from autoclawd.ui.features.workflows.editor import WorkflowEditor
from autoclawd.ui.features.workflows.listing import listed_workflows
from autoclawd.ui.glass.controls import Segments, TextField, button
from autoclawd.ui.glass.dialogs import choose_folder
from autoclawd.ui.glass.labels import ElidedLabel, Notice
from autoclawd.ui.glass.layout import column, frame, row
from autoclawd.ui.glass.tokens import TITLE, Tone
from autoclawd.ui.state import AppState

# The files are edited elsewhere too. They are looked at only while this page is on show.
RELOAD_MS = 2000
PROBLEMS_SHOWN = 2


@dataclass(frozen=True)
class _View:
    """`load` shows whatever matches the search. `adding` stands beside the search box."""

    widget: QWidget
    load: Callable[[], object]
    adding: QWidget


class AgentsPage(QStackedWidget):
    def __init__(self, state: AppState, bridge: Bridge, turn_to: Callable[[str], object]) -> None:
        super().__init__()
        self._state, self._bridge, self._turn_to = state, bridge, turn_to
        self._search, self._problems = TextField("Search…", "magnify"), Notice(Tone.WAITING)
        self._search.setAccessibleName("Search agents")
        self._detail: SkillDetail | WorkflowDetail | None = None
        grid, skills = CapabilityGrid(turn_to, self._run), LibraryList("Skills", turn_to)
        self._workflows, schedules = LibraryList("Workflows", turn_to), ScheduleList(bridge, turn_to)
        self._views = {
            "capabilities": _View(
                grid,
                lambda: bridge.call(capabilities_list).then(lambda all: grid.present(all, self._search.text())),
                button("New capability", lambda: CapabilityEditor(self, bridge, {}).open()),
            ),
            "workflows": _View(
                self._workflows,
                lambda: bridge.call(workflows_list).then(self._list_workflows),
                button("New workflow", self._make_workflow),
            ),
            "skills": _View(
                skills,
                lambda: bridge.call(skills_list).then(
                    lambda all: skills.present(listed_skills(all, self._search.text()))
                ),
                button("Import skills…", lambda: choose_folder(self, "Choose a folder of skills", self._preview)),
            ),
            "schedules": _View(
                schedules,
                lambda: bridge.call(schedules_list).then(lambda all: schedules.present(all, self._search.text())),
                button("New schedule", lambda: open_schedule_sheet(self, state, bridge, turn_to)),
            ),
        }
        self._tabs, self._stack = Segments(self._views), QStackedWidget()
        for view in self._views.values():
            self._stack.addWidget(view.widget)
        title = row(ElidedLabel("Agents", size=TITLE, bold=True), None, self._tabs)
        searching = row(self._search, *(view.adding for view in self._views.values()))
        head = column(title, searching, self._problems, spacing=12, margins=(24, 20, 24, 8))
        self.addWidget(frame(column(head, self._stack, grow=self._stack)))
        self._clock = QTimer(self, interval=RELOAD_MS)
        for signal in (self._clock.timeout, self._search.textEdited, state.tasks_changed):
            signal.connect(self._load)
        self._tabs.chosen.connect(self.reveal)
        bridge.happened.connect(self._notice)
        self.reveal("capabilities")

    def reveal(self, place: str) -> None:
        """A view, as in "skills", or one thing: "skill/SLUG", "capability/SLUG", "offer/SLUG" and "workflow/SLUG".

        "schedules/routine/ID" asks for the times at which to start that routine.
        """
        name, _, slug = place.partition("/")
        if self._detail:
            self.removeWidget(self._detail)
            self._detail.deleteLater()
            self._detail = None
        if name in self._views:
            self._view = self._views[name]
            self._tabs.select(name)
            self._stack.setCurrentWidget(self._view.widget)
            for view in self._views.values():
                view.adding.setVisible(view is self._view)
            if slug:
                open_schedule_sheet(self, self._state, self._bridge, self._turn_to, slug)
        elif name == "workflow":
            self._detail = WorkflowDetail(self._state, self._bridge, slug, self._turn_to)
            self.setCurrentIndex(self.addWidget(self._detail))
        else:
            kind = RecipeKind.SKILL if name == RecipeKind.SKILL else RecipeKind.CAPABILITY
            self._detail = SkillDetail(self._state, self._bridge, kind, slug, self._turn_to, name == "offer")
            self.setCurrentIndex(self.addWidget(self._detail))
        self._load()

    def showEvent(self, event: QShowEvent) -> None:
        self._clock.start()
        self._load()

    def hideEvent(self, event: QHideEvent) -> None:
        self._clock.stop()

    def _notice(self, event: Event) -> None:
        if isinstance(
            event, LibraryChanged | SettingsChanged | Forgotten | WorkflowProgressed | ReplayChanged | SchedulesChanged
        ):
            self._load()

    def _load(self) -> None:
        if not self.isVisible():
            return
        if self._detail:
            return self._detail.load()
        self._view.load()
        problems = workflows_problems if self._view.widget is self._workflows else capabilities_problems
        self._bridge.call(problems).then(partial(self._report, problems.name.replace("_", " ")))

    def _list_workflows(self, workflows: list[Workflow]) -> None:
        asking = self._bridge.call(workflows_history)
        asking.then(lambda runs: self._workflows.present(listed_workflows(workflows, runs, self._search.text())))

    def _make_workflow(self) -> None:
        def show(workflow: Workflow) -> None:
            self.reveal(f"workflow/{workflow.slug}")

        editor = partial(WorkflowEditor, self, self._state, self._bridge, None)
        load_targets(self._bridge, self, lambda targets: editor(targets, show).open())

    def _report(self, command: str, problems: list[str]) -> None:
        more = [f"And {len(problems) - PROBLEMS_SHOWN} more: autoclawd {command}"]
        self._problems.say("\n".join(problems[:PROBLEMS_SHOWN] + more * (len(problems) > PROBLEMS_SHOWN)))

    def _run(self, capability: Capability) -> None:
        """With no screen to take them from, its inputs have to be asked for."""
        if standing(capability) or capability.inputs:
            return self.reveal(f"capability/{capability.slug}")
        self._bridge.call(capabilities_run, capability.slug).then(lambda task: self._turn_to(f"Inbox/{task.id}"))

    def _preview(self, folder: Path) -> None:
        looking = self._bridge.call(skills_import, folder)
        looking.then(lambda found: ImportSheet(self, self._bridge, folder, found).open())
