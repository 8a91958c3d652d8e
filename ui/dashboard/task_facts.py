"""The chips under a task's title: what is known of it, each a way to correct it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.tasks import tasks_done, tasks_set, tasks_snooze
from autoclawd.app.declaring import Action
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Priority, ProjectBasis, Task, TaskMode
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import ChipButton, TextField
from autoclawd.ui.glass.flow import Flow
from autoclawd.ui.glass.labels import Chip, ElidedLabel, Label, Notice
from autoclawd.ui.glass.layout import column, frame, refill
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.tokens import SMALL, Tone
from autoclawd.ui.state import AppState

ALTERNATIVES_SHOWN = 5
_SNOOZES = {"In 10 minutes": 10, "In an hour": 60, "In a day": 24 * 60}
_PROMPTS = {"due": "When? As in “Friday at 3”. Empty removes it", "title": "Title"}


class TaskFacts(QWidget):
    """Shows a task's project, time and priority as chips that correct them.

    A task that has begun is replaced when it moves to another project; `replaced` gives the new one's id.
    """

    replaced = Signal(str)
    resized = Signal()

    def __init__(self, state: AppState, bridge: Bridge, error: Notice) -> None:
        super().__init__()
        self._state, self._bridge, self._error = state, bridge, error
        self._chips = Flow()
        self._others = Flow(6)
        self._editor = TextField("Correction")
        self._others_row = frame(self._others)
        self._why = Label(tone=Tone.FAINT, size=SMALL)
        self._task: Task | None = None
        self._edited = ""
        self._editor.hide()
        self._editor.returnPressed.connect(self._store_edit)
        self.setLayout(column(self._chips, self._why, self._others_row, self._editor))
        state.projects_changed.connect(lambda: self.present(self._task) if self._task else None)

    def present(self, task: Task) -> None:
        if self._task and self._task.id != task.id:
            self._editor.hide()
        is_new = self._task is None or self._task.id != task.id
        self._task = task
        if is_new and task.needs is WaitReason.TIME:
            self._show_editor("due", "")
        refill(self._chips, [*self._project_chips(task), *self._state_chips(task), *self._detail_chips(task)])
        self._why.say(task.project_reason and f"Why {task.project}? {task.project_reason}")
        others = self._alternatives(task)
        refill(self._others, others)
        self._others_row.setVisible(bool(others))
        self.resized.emit()

    def fill_menu(self, menu: Popup) -> None:
        task = self._task
        if task is None:
            return
        menu.entry("Rename…", partial(self._edit, "title", task.title))
        if not task.status.is_open:
            return
        menu.entry("Due…", partial(self._edit, "due", ""))
        self._fill_priorities(task, menu.submenu("Priority"))
        self._fill_reminders(task, menu.submenu("Remind me"))
        if self._state.projects:
            self._fill_projects(task, menu.submenu("Project"))
        if task.status.may_become(TaskStatus.DONE) and task.mode is not TaskMode.USER and not task.status.is_active:
            menu.entry("I did this myself", partial(self._call, tasks_done, task))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close_editor()
        else:
            event.ignore()

    def _project_chips(self, task: Task) -> list[QWidget]:
        if not task.project:
            return [Chip("No project")] if task.is_standalone else []
        text = wording.facts(task.project, wording.basis(task))
        return [self._chip(task, text, "folder-outline", self._fill_projects)]

    def _state_chips(self, task: Task) -> list[QWidget]:
        is_plain = task.status is TaskStatus.REVIEW or (
            task.mode is TaskMode.USER and task.status is TaskStatus.PROPOSED
        )
        # The chip of its due time says these.
        is_plain = is_plain or task.is_for_later or task.needs is WaitReason.TIME
        # The verdict stands above these chips.
        standing = ("Applied", Tone.SECONDARY) if task.status is TaskStatus.APPLIED else wording.standing(task)
        chips: list[QWidget] = [] if is_plain else [Chip(*standing)]
        if task.runs and not task.status.is_active:
            if task.status is not TaskStatus.WAITING:
                place = ", in a copy" if task.project else ""
                chips.append(Chip(("Ran by itself" if task.mode is TaskMode.AUTO else "Ran when asked") + place))
            spent = wording.facts(wording.duration(task.runs[-1].seconds), wording.dollars(task.cost_usd))
            chips.append(ElidedLabel(spent, Tone.FAINT, SMALL))
        return chips

    def _detail_chips(self, task: Task) -> list[QWidget]:
        chips: list[QWidget] = []
        due = wording.due(task, now())
        if task.status.is_open and (due or task.mode is TaskMode.USER):
            text, tone = due or ("Set a due time", Tone.FAINT)
            chips.append(ChipButton(text, "calendar-blank-outline", partial(self._edit, "due", ""), tone))
        elif due:
            chips.append(Chip(*due))
        if task.remind_at and task.remind_at != task.due:
            text = f"Reminder {wording.clock(task.remind_at, now())}"
            chips.append(self._chip(task, text, "bell-outline", self._fill_reminders))
        if task.priority is not Priority.NORMAL:
            tone = Tone.ACCENT if task.priority is Priority.HIGH else Tone.SECONDARY
            text = f"{task.priority.capitalize()} priority"
            chips.append(self._chip(task, text, "flag-outline", self._fill_priorities, tone))
        chips += (
            [Chip(f"{'Waiting on' if task.is_waiting_on_someone else 'For'} {task.assignee}")] if task.assignee else []
        )
        return chips + [Chip(f"#{tag}") for tag in task.tags]

    def _alternatives(self, task: Task) -> list[QWidget]:
        """Where the project is a guess or is missing, the others are one click away."""
        is_guess = (
            task.project_basis not in (None, ProjectBasis.CHOSEN, ProjectBasis.NAMED) and task.mode is not TaskMode.USER
        )
        others = [each for each in self._state.projects if each.id != task.project_id]
        if not (others and task.status.is_open and (is_guess or task.needs is WaitReason.PROJECT)):
            return []
        chips: list[QWidget] = [ElidedLabel("Or move it to" if is_guess else "It is for", Tone.FAINT, SMALL)]
        for each in others[:ALTERNATIVES_SHOWN]:
            chips.append(ChipButton(each.name, "arrow-right", partial(self._call, tasks_set, task, project=each.id)))
        if len(others) > ALTERNATIVES_SHOWN:
            chips.append(self._chip(task, "Another", "dots-horizontal", self._fill_projects))
        return chips

    def _chip(
        self, task: Task, text: str, icon: str, fill: Callable[[Task, Popup], None], tone: Tone = Tone.SECONDARY
    ) -> QWidget:
        if not task.status.is_open:
            return Chip(text)
        # The menu is not the chip's child, since a run's progress replaces the chips.
        chip: ChipButton = ChipButton(text, icon, lambda: Popup.drop(self, chip, partial(fill, task)), tone)
        return chip

    def _fill_projects(self, task: Task, menu: Popup) -> None:
        if task.runs:
            menu.note("Moving it sets this run aside")
        for project in self._state.projects:
            menu.entry(
                project.name, partial(self._call, tasks_set, task, project=project.id), project.id == task.project_id
            )

    def _fill_priorities(self, task: Task, menu: Popup) -> None:
        for each in reversed(Priority):
            menu.entry(each.capitalize(), partial(self._call, tasks_set, task, priority=each), each is task.priority)

    def _fill_reminders(self, task: Task, menu: Popup) -> None:
        for text, minutes in (_SNOOZES | ({"Not at all": 0} if task.remind_at else {})).items():
            menu.entry(text, partial(self._call, tasks_snooze, task, minutes=minutes))

    def _show_editor(self, field: str, text: str) -> None:
        self._edited = field
        self._editor.setPlaceholderText(_PROMPTS[field])
        self._editor.setText(text)
        self._editor.selectAll()
        self._editor.show()

    def _edit(self, field: str, text: str) -> None:
        self._show_editor(field, text)
        self._editor.setFocus()
        self.resized.emit()

    def _store_edit(self) -> None:
        if self._task:
            self._call(tasks_set, self._task, **{self._edited: self._editor.text()})

    def _close_editor(self) -> None:
        self._editor.hide()
        self.resized.emit()

    def _call(self, action: Action[..., Task], task: Task, **arguments: Any) -> None:
        def changed(result: Task) -> None:
            self._close_editor()
            if result.id != task.id:
                self.replaced.emit(result.id)

        self._error.say("")
        self._bridge.call(action, id=task.id, **arguments).then(changed).catch(self._error.say)
