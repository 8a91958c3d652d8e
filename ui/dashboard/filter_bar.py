"""The Inbox's filters. They apply only while they are on show."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from autoclawd.ui.dashboard.listing import TaskFilter
from autoclawd.ui.glass.controls import Choice, TextField
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.state import AppState
from autoclawd.ui.state.tasks import TaskGroup


class FilterBar(QWidget):
    """Narrows the Inbox by words, project and group."""

    changed = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.text = TextField("Filter by words", "magnify")
        self._group = Choice("Group")
        self._project = Choice("Project")
        self.setLayout(column(self.text, row(self._group, self._project)))
        self.text.textEdited.connect(self.changed)
        for choice in (self._group, self._project):
            choice.setMinimumWidth(1)
            choice.activated.connect(self.changed)
        state.projects_changed.connect(lambda: self._offer_projects(self._project.currentData()))
        self.hide()

    @property
    def wanted(self) -> TaskFilter:
        if self.isHidden():
            return TaskFilter()
        group = self._group.currentData()
        return TaskFilter(self.text.text(), self._project.currentData() or None, TaskGroup(group) if group else None)

    def open(self, group: TaskGroup | None = None) -> None:
        self._state.tasks.load_history()
        self.text.clear()
        self._group.offer({"": "All tasks"} | {str(each): str(each) for each in TaskGroup}, str(group or ""))
        self._offer_projects("")
        self.show()
        self.changed.emit()

    def put_away(self) -> None:
        if not self.isHidden():
            self.hide()
            self.changed.emit()

    def _offer_projects(self, current: str) -> None:
        names = {"": "Any project"} | {project.id: project.name for project in self._state.projects}
        self._project.offer(names, current if current in names else "")
