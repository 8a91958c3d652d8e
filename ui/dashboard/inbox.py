"""The Inbox: tasks on the left, the chosen one on the right."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from autoclawd.app.actions.hearing import hearing_resume
from autoclawd.app.actions.tasks import tasks_add, tasks_dismiss, tasks_dismiss_all, tasks_done
from autoclawd.app.actions.todos import todos_export
from autoclawd.app.domain.hearing import HearingState
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.tasks.todo_export import TodoFormat
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.dashboard.filter_bar import FilterBar
from autoclawd.ui.dashboard.listing import TaskFilter, count_listed, listed
from autoclawd.ui.dashboard.task_card import TaskCard
from autoclawd.ui.dashboard.task_list import TaskList
from autoclawd.ui.glass.controls import IconButton, button
from autoclawd.ui.glass.dialogs import save_text
from autoclawd.ui.glass.labels import ElidedLabel, Notice
from autoclawd.ui.glass.layout import column, frame, row, rule
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.message_box import MessageBox
from autoclawd.ui.glass.tokens import SMALL, TITLE, Tone
from autoclawd.ui.glass.wording import counted
from autoclawd.ui.state import AppState
from autoclawd.ui.state.tasks import TaskGroup, group_of


class Inbox(QWidget):
    """The page where tasks are added, sorted by what needs the user, and acted on."""

    def __init__(self, state: AppState, bridge: Bridge, turn_to: Callable[[str], object]) -> None:
        super().__init__()
        self._state, self._bridge, self._turn_to = state, bridge, turn_to
        self._box = MessageBox("Add a task, or just say it", "plus", look="field")
        self._box.entered.connect(self._add)
        self._error = Notice()
        self._filters = FilterBar(state)
        self._list = TaskList(state.tasks)
        self._filtering = IconButton("magnify", "Filter", self._toggle_filters)
        self._empty_state = EmptyState()
        self._card = TaskCard(state, bridge, turn_to)
        self._detail = QStackedWidget()
        self._detail.addWidget(self._empty_state)
        self._detail.addWidget(self._card)
        self._score = ElidedLabel(tone=Tone.FAINT, size=SMALL)
        self._digest = button("Digest", lambda: self._filters.open(TaskGroup.DIGEST), "quiet")
        self._rest, self._is_digest_whole = button("Show more", self._show_whole_digest, "quiet"), False
        self._more = IconButton("dots-horizontal", "Inbox menu", lambda: Popup.drop(self, self._more, self._fill_menu))
        title = row(ElidedLabel("Inbox", size=TITLE, bold=True), None, self._filtering, self._more, spacing=2)
        top = column(title, self._box, self._filters, self._error, spacing=12, margins=(0, 0, 12, 8))
        foot = row(self._score, self._digest, self._rest, margins=(0, 6, 6, 10), grow=self._score)
        self._left = frame(column(top, self._list, foot, spacing=0, margins=(24, 22, 4, 0)))
        self._rule = rule(upright=True)
        self.setLayout(row(self._left, self._rule, self._detail, spacing=0, grow=self._detail))
        self.widened = self._card.widened
        self.widened.connect(self._left.setHidden)
        self.widened.connect(self._rule.setHidden)
        self.setFocusProxy(self._list)

        self._list.selected.connect(self._show_selected)
        self._list.dismissal_wanted.connect(self._dismiss_selected)
        self._list.ticked.connect(lambda id: bridge.call(tasks_done, id=id).catch(self._error.say))
        self._card.facts.replaced.connect(self.reveal)
        self._filters.changed.connect(self._apply_filters)
        self._filters.text.returnPressed.connect(self._list.setFocus)
        state.tasks.changed.connect(lambda: self.refresh() if self.isVisible() else None)
        for signal in (state.projects_changed, state.hearing_changed):
            signal.connect(lambda: self._show_selected() if self.isVisible() else None)
        state.tasks.steps_changed.connect(self._list.viewport().update)
        state.forgotten.connect(self.refresh)
        state.status_changed.connect(self._show_score)
        self._show_score()
        ages = QTimer(self, interval=30_000)
        ages.timeout.connect(self._list.viewport().update)
        ages.start()
        for keys, respond in (
            ("Ctrl+F", self._find),
            ("Ctrl+N", self._begin_adding),
            ("Ctrl+Return", self._card.press_primary),
            ("Ctrl+V", self._card.paste),
        ):
            QShortcut(QKeySequence(keys), self, respond, context=Qt.ShortcutContext.WindowShortcut)

    def reveal(self, id: str) -> None:
        self.refresh()
        if not self._list.select(id) and (task := self._state.tasks.by_id.get(id)):
            if group_of(task) is TaskGroup.DIGEST:
                self._filters.open(TaskGroup.DIGEST)
            else:
                self._filters.put_away()
            if not self._list.select(id) and group_of(task) is TaskGroup.DIGEST:
                self._show_whole_digest()
                self._list.select(id)

    def show_what_needs_the_user(self) -> None:
        """Or with nothing of the kind, the top of the list. A task that is being worked on stays."""
        is_needed = self._state.tasks.count(TaskGroup.NEEDS_YOU) > 0
        is_at_work = any(group_of(task) is TaskGroup.NEEDS_YOU for task in self._list.chosen()) or not is_needed
        if (self.isVisible() and is_at_work) or (self._list.chosen() and self._card.has_unsent_words):
            return
        if is_needed and self._filters.wanted != TaskFilter():
            self._filters.put_away()
        self.refresh()
        self._list.select_first()

    def refresh(self) -> None:
        groups, wanted = self._state.tasks.groups, replace(self._filters.wanted, is_whole=self._is_digest_whole)
        self._list.present(listed(groups, wanted, now()))
        is_digest = wanted.group is TaskGroup.DIGEST
        best = count_listed(groups, wanted if is_digest else TaskFilter(group=TaskGroup.DIGEST), now())
        rest = count_listed(groups, replace(wanted, is_whole=True), now()) - best if is_digest else 0
        self._digest.setText(f"Digest · {best:,}")
        self._digest.setVisible(best > 0 and not is_digest)
        self._rest.setText(f"Show {rest:,} more")
        self._rest.setVisible(rest > 0)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._card.widen(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._left.setFixedWidth(min(384, int(0.43 * self.width())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._escape()
        else:
            event.ignore()

    def _show_whole_digest(self) -> None:
        self._is_digest_whole = True
        self.refresh()

    def _show_score(self) -> None:
        score = self._state.unattended
        self._score.say(
            f"{score.without_click:,} of {score.finished:,} finished with no click" if score.finished else ""
        )

    def _fill_menu(self, menu: Popup) -> None:
        menu.entry("Digest", lambda: self._filters.open(TaskGroup.DIGEST))
        menu.entry("Select all", self._list.selectAll)
        menu.addSeparator()
        for name, format, file in (
            ("Markdown", TodoFormat.MARKDOWN, "todos.md"),
            ("iCalendar", TodoFormat.ICALENDAR, "todos.ics"),
        ):
            menu.entry(f"Export todos as {name}…", partial(self._export, format, file))

    def _export(self, format: TodoFormat, name: str) -> None:
        exporting = self._bridge.call(todos_export, format=format).catch(self._error.say)
        exporting.then(lambda text: save_text(self, name, text, self._error.say))

    def _apply_filters(self) -> None:
        is_filtering = not self._filters.isHidden()
        self._is_digest_whole &= self._filters.wanted.group is TaskGroup.DIGEST
        self._box.setHidden(is_filtering)
        self._filtering.change(*(("close", "Stop filtering") if is_filtering else ("magnify", "Filter")))
        if not self._filters.text.hasFocus():
            self._list.setFocus()
        self.refresh()
        self._list.select_first()

    def _toggle_filters(self) -> None:
        if self._filters.isHidden():
            self._find()
        else:
            self._filters.put_away()

    def _find(self) -> None:
        self._card.widen(False)
        if self._filters.isHidden():
            self._filters.open()
        self._filters.text.setFocus()

    def _begin_adding(self) -> None:
        self._card.widen(False)
        self._filters.put_away()
        self._box.setFocus()

    def _escape(self) -> None:
        was_wide = self._card.is_wide
        self._card.widen(False)
        self._list.setFocus()
        chosen = self._list.chosen()
        if len(chosen) > 1:
            self._list.select(chosen[0].id)
        elif not was_wide:
            self._filters.put_away()

    def _show_selected(self) -> None:
        chosen = self._list.chosen()
        self._detail.setCurrentWidget(self._card if len(chosen) == 1 else self._empty_state)
        self._card.widen(self._card.is_wide and len(chosen) == 1)
        if len(chosen) == 1:
            self._card.present(self._state.tasks.by_id[chosen[0].id])
        elif chosen:
            count = len(self._dismissible())
            buttons = [button(f"Dismiss {count:,}", self._dismiss_selected, "primary")] if count else []
            advice = (
                "Runs that are under way stop when they are dismissed."
                if any(t.status.is_active for t in chosen)
                else ""
            )
            self._empty_state.say(f"{counted(len(chosen), 'task')} selected", advice, *buttons)
        else:
            self._advise()

    def _advise(self) -> None:
        wanted, projects = self._filters.wanted, self._state.projects
        if self._list.model().rowCount():
            self._empty_state.say("No task selected", "Choose one from the list.")
        elif wanted == TaskFilter(group=TaskGroup.DIGEST):
            self._empty_state.say("The digest is empty", "What may have been meant as a task waits here, quietly.")
        elif wanted != TaskFilter():
            self._empty_state.say("No task matches", "", button("Show all", self._filters.put_away))
        elif not self._state.are_projects_loaded:
            self._empty_state.say("Starting…", "")
        elif not projects:
            advice = "Add the folder that you work in. Tasks run in a copy of it, and change nothing until you apply."
            adding = button("Add a project", lambda: self._turn_to("Projects"), "primary")
            self._empty_state.say("Start with a project", advice, adding)
        else:
            example = f"For example: “We need to add a health check to the {projects[0].name} project.”"
            is_off = self._state.hearing.state in (HearingState.OFF, HearingState.PAUSED)
            turn_on = button("Turn the microphone on", lambda: self._bridge.call(hearing_resume), "primary")
            self._empty_state.say("Say what needs doing", example, *([turn_on] if is_off else []))

    def _dismissible(self) -> list[Task]:
        return [task for task in self._list.chosen() if task.status.may_become(TaskStatus.DISMISSED)]

    def _dismiss_selected(self) -> None:
        self._error.say("")
        match [task.id for task in self._dismissible()]:
            case [id]:
                self._bridge.call(tasks_dismiss, id=id).catch(self._error.say)
            case ids:
                self._bridge.call(tasks_dismiss_all, ids=ids).catch(self._error.say)

    def _add(self) -> None:
        def added(task: Task) -> None:
            self._box.clear()
            self.reveal(task.id)

        self._error.say("")
        if self._box.text().strip():
            self._bridge.call(tasks_add, text=self._box.text()).then(added).catch(self._error.say)
