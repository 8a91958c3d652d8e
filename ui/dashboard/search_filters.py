"""The Search page's filters: time, project, kind and person."""

from typing import TypedDict

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from autoclawd.app.domain.search import HitKind
from autoclawd.ui.glass.controls import Choice, TextField
from autoclawd.ui.glass.sources import KINDS
from autoclawd.ui.state import AppState

_PERIODS = ("today", "yesterday", "this week", "last week", "this month", "last month", "this year")


class ChosenFilters(TypedDict):
    """The arguments that the Search page's filters add to a search."""

    when: str | None
    project: str | None
    person: str | None
    kind: HitKind | None


class SearchFilters(QWidget):
    """Narrows a search by time, project, kind and person."""

    changed = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._when = Choice("Time")
        self._project = Choice("Project")
        self._kind = Choice("Kind")
        self._person = TextField("Anyone", "account-outline")
        self._when.offer({"": "Any time"} | {period: period.capitalize() for period in _PERIODS}, "")
        self._kind.offer({"": "Any kind"} | {str(kind): name for kind, (name, _) in KINDS.items()}, "")
        self._offer_projects()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        for place, control in enumerate((self._when, self._project, self._kind, self._person)):
            control.setMinimumWidth(1)
            grid.addWidget(control, *divmod(place, 2))
            grid.setColumnStretch(place % 2, 1)
        for choice in (self._when, self._project, self._kind):
            choice.activated.connect(self.changed)
        self._person.textEdited.connect(self.changed)
        state.projects_changed.connect(self._offer_projects)

    @property
    def wanted(self) -> ChosenFilters:
        kind = self._kind.currentData()
        return ChosenFilters(
            when=self._when.currentData() or None,
            project=self._project.currentData() or None,
            person=self._person.text().strip() or None,
            kind=HitKind(kind) if kind else None,
        )

    def _offer_projects(self) -> None:
        names = {"": "Any project"} | {project.id: project.name for project in self._state.projects}
        current = self._project.currentData()
        self._project.offer(names, current if current in names else "")
