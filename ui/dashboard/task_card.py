"""One task: what it is, why it exists, what happened, and what can be done."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QPlainTextEdit, QPushButton, QTabWidget, QWidget

from autoclawd.app.actions.commits import tasks_commit
from autoclawd.app.actions.results import tasks_result, tasks_save
from autoclawd.app.actions.runs import tasks_answer, tasks_log, tasks_open, tasks_reply, tasks_run
from autoclawd.app.domain.comments import as_reply
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.results import Handover, Result
from autoclawd.app.domain.runs import RunActivity, TaskLog
from autoclawd.app.domain.tasks import Task
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.activity import ActivityView, read_only
from autoclawd.ui.dashboard.attachments import accept_as_copy, local_files
from autoclawd.ui.dashboard.result_view import ResultView
from autoclawd.ui.dashboard.review.next_steps import NextSteps
from autoclawd.ui.dashboard.review.pane import ChangesPane
from autoclawd.ui.dashboard.task_head import TaskHead
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import IconButton, button
from autoclawd.ui.glass.dialogs import choose_folder
from autoclawd.ui.glass.labels import Notice
from autoclawd.ui.glass.layout import column, frame, refill, row
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.task_buttons import TaskButton
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.state import AppState

_CAN_BE_ASKED = (TaskStatus.REVIEW, TaskStatus.UNDONE, TaskStatus.DONE)
# In a narrower card, the reply has a line of its own.
_ONE_LINE_WIDTH = 640


class TaskCard(QWidget):
    """Says of one task what it is, why it exists, what happened and what can be done.

    `widened` tells that it has asked for the whole window, or has given that up.
    """

    widened = Signal(bool)

    def __init__(self, state: AppState, bridge: Bridge, turn_to: Callable[[str], object]) -> None:
        super().__init__()
        self._state, self._bridge, self._turn_to = state, bridge, turn_to
        self._task: Task | None = None
        self.is_wide = False
        self._error = Notice()
        self._receipt = Notice(Tone.SECONDARY)
        self._more = IconButton("dots-horizontal", "More", lambda: Popup.drop(self, self._more, self._fill_menu))
        self._head = TaskHead(state, bridge, self._more, self._receipt, self._error)
        self._head.resized.connect(self._fit_head_soon)
        self._head.question_form.answered.connect(self._answer)
        self.facts = self._head.facts
        self.setAcceptDrops(True)

        self._diff = ChangesPane(bridge, self._error)
        self._result = ResultView()
        self._tabs = QTabWidget()
        self._activity = ActivityView()
        self._prompt = read_only(QPlainTextEdit(), "Prompt")
        self._diff.widening_wanted.connect(self.widen)
        self._steps = NextSteps(bridge, self._diff, self._error)
        self._steps.changed.connect(self._show_actions)
        for page in (self._diff, self._result, self._activity, self._prompt, self._head.check.output):
            self._tabs.addTab(page, page.accessibleName())

        self._reply = QLineEdit(placeholderText="Ask for a change…")
        self._reply.setAccessibleName("Ask for a change")
        self._reply.returnPressed.connect(self._send_reply)
        self._send = button("Send", self._send_reply, "primary")
        self._buttons = row()
        self._asking = frame(row(self._reply, self._send))
        self._foot = row(self._asking, row(None, self._buttons, spacing=0))
        middle = frame(column(self._tabs))
        parts = (self._head, middle, self._steps, self._receipt, self._error, self._foot)
        self.setLayout(column(*parts, spacing=12, margins=(24, 24, 24, 24), grow=middle))
        state.tasks.run_progressed.connect(self._add_activity)
        state.projects_changed.connect(self._show_actions)

    def present(self, task: Task) -> None:
        before, self._task = self._task, task
        if task == before:
            return
        if before is None or before.id != task.id:
            self._reply.clear()
            self._result.present(None)
            self._head.verticalScrollBar().setValue(0)
            self.widen(False)
        self._diff.present(task)
        self._steps.present(task)
        has_result = wording.has_result(task)
        has_changes = bool(task.changes) and not task.is_standalone
        self.widen(self.is_wide and has_changes)
        self._tabs.setTabVisible(0, has_changes)
        self._tabs.setTabVisible(1, has_result)
        self._head.present(task)
        output = self._head.check.output
        self._tabs.setTabVisible(self._tabs.indexOf(output), bool(output.toPlainText()))
        if before is None or (before.id, before.status) != (task.id, task.status):
            self._error.say("")
            self._receipt.say("")
            has_diff = has_changes and not task.status.is_active and task.status is not TaskStatus.WAITING
            work = self._diff if has_diff else self._activity
            self._tabs.setCurrentWidget(self._result if has_result else work)
        self._tabs.setVisible(bool(task.runs))
        self._show_actions()
        self._bridge.call(tasks_log, id=task.id).then(partial(self._show_log, task))
        self._load_outcome()

    @property
    def has_unsent_words(self) -> bool:
        return bool(self._reply.text() or self._diff.draft.written)

    def widen(self, is_wide: bool) -> None:
        if is_wide != self.is_wide:
            self.is_wide = is_wide
            self._diff.show_as_wide(is_wide)
            self.widened.emit(is_wide)
            if is_wide:
                self._diff.setFocus()

    def paste(self) -> None:
        if self.isVisible() and (data := QGuiApplication.clipboard().mimeData()):
            self._head.attachments.take(data)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())) or event.mimeData().hasImage())

    def dropEvent(self, event: QDropEvent) -> None:
        self._head.attachments.take(event.mimeData())
        accept_as_copy(event)

    def changeEvent(self, event: QEvent) -> None:
        # The user may have been editing the very files that the diff touches.
        if event.type() is QEvent.Type.ActivationChange and self.isActiveWindow() and self.isVisible():
            self._load_outcome()

    def press_primary(self) -> None:
        """Not one of the next steps: a habit of pressing this for Apply must not publish a branch."""
        for each in self.findChildren(QPushButton):
            if each.isVisible() and each.property("look") == "primary" and not self._steps.isAncestorOf(each):
                return each.click()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_foot()
        self._fit_head_soon()

    def _fit_foot(self) -> None:
        is_one_line = self.width() >= _ONE_LINE_WIDTH or (self._buttons.count() < 3 and self._send.isHidden())
        self._foot.setDirection(QBoxLayout.Direction.LeftToRight if is_one_line else QBoxLayout.Direction.TopToBottom)
        self._foot.setStretchFactor(self._asking, int(is_one_line))

    def _fit_head_soon(self) -> None:
        QTimer.singleShot(0, self, self._fit_head)

    def _fill_menu(self, menu: Popup) -> None:
        self.facts.fill_menu(menu)
        menu.addSeparator()
        if self._task and self._task.evidence:
            menu.entry("Open in Timeline", partial(self._turn_to, f"Timeline/{self._task.evidence[0]}"))
        menu.entry("Attach files…", self._head.attachments.browse)
        menu.entry("Paste a screenshot", self.paste)
        task = self._task
        if task and task.runs and not task.status.is_active:
            menu.entry(
                "Open in Claude Code",
                lambda: self._bridge.call(tasks_open, id=task.id).then(self._handed_over).catch(self._error.say),
            )

    def _handed_over(self, handover: Handover) -> None:
        if not handover.is_opened:
            QGuiApplication.clipboard().setText(handover.command)
            self._receipt.say("No terminal was found. The command is on the clipboard: paste it into yours.")

    def _load_outcome(self) -> None:
        task = self._task
        if task and wording.has_result(task):
            self._bridge.call(tasks_result, id=task.id).then(partial(self._show_result, task)).catch(self._error.say)
        elif task and task.changes and not task.status.is_active:
            self._diff.load()
            self._steps.load()

    def _fit_head(self) -> None:
        """As tall as its text, up to a part of the card; past that it scrolls."""
        if inner := self._head.widget():
            has_warning = self._task is not None and self._task.is_delicate
            if has_warning or not self._tabs.isTabVisible(0):
                share = 0.5
            elif self.is_wide:
                share = 0.25
            else:
                share = 0.4
            has_tabs = self._tabs.isVisible() and self._head.question_form.isHidden()
            most = int(share * self.height()) if has_tabs else self.height() - 220
            self._head.prefer_height(min(inner.heightForWidth(self._head.width()), most))

    def _show_actions(self) -> None:
        task = self._task
        if task is None:
            return
        buttons: list[QWidget] = [
            button(each.label, partial(self._perform, task, each), each.look) for each in self._steps.buttons(task)
        ]
        if task.needs in (WaitReason.KEY, WaitReason.BUDGET):
            part = "Keys" if task.needs is WaitReason.KEY else "Budget"
            buttons.append(button("Open Settings", lambda: self._turn_to(f"Settings/{part}"), "primary"))
        elif wording.offers_apply(task):
            buttons.append(button("Open Projects", lambda: self._turn_to("Projects")))
        elif task.needs is WaitReason.ANSWER:
            buttons.append(button("Answer", self._answer, "primary"))
        elif wording.has_result(task):
            saving = partial(choose_folder, self, "Save the result in", partial(self._save, task))
            buttons.append(button("Save…", saving, "primary"))
        elif task.needs is WaitReason.PROJECT and task.status is TaskStatus.PROPOSED and not self._state.projects:
            buttons[-1] = button("Add a project", lambda: self._turn_to("Projects"), "primary")
        refill(self._buttons, buttons)
        self._reply.setPlaceholderText("Ask more about it…" if task.is_question else "Ask for a change…")
        self._asking.setVisible(bool(task.runs) and task.status in _CAN_BE_ASKED)
        comments = len(self._diff.draft.written)
        self._send.setText(f"Send {wording.counted(comments, 'comment')}")
        self._send.setAccessibleName(self._send.text())
        self._send.setVisible(comments > 0)
        self._fit_foot()

    def _perform(self, task: Task, choice: TaskButton) -> None:
        def fill(menu: Popup) -> None:
            menu.note("Run it in")
            for project in self._state.projects:
                menu.entry(
                    project.name, partial(self._perform, task, replace(choice, arguments={"project": project.id}))
                )
            alone = replace(choice, arguments={"no_project": True})
            menu.entry("No project, for a result to read", partial(self._perform, task, alone))

        if choice.action is tasks_commit:
            return self._steps.commit(task)
        if choice.action is tasks_run and not (task.project or task.is_standalone or choice.arguments):
            return Popup.drop(self, self.mapToGlobal(self._buttons.geometry().topLeft()), fill)
        self._error.say("")
        self._bridge.call(choice.action, id=task.id, **choice.arguments).catch(self._refused)

    def _refused(self, problem: str) -> None:
        """The cause may be a conflict that the card does not show yet."""
        self._error.say(problem)
        self._load_outcome()

    def _answer(self) -> None:
        if self._task:
            self._bridge.call(tasks_answer, id=self._task.id, answers=self._head.question_form.answers).catch(
                self._error.say
            )

    def _save(self, task: Task, folder: Path) -> None:
        saving = self._bridge.call(tasks_save, id=task.id, folder=folder).catch(self._error.say)
        saving.then(lambda path: self._receipt.say(f"Saved as {path}"))

    def _send_reply(self) -> None:
        def sent(task: Task) -> None:
            self._reply.clear()
            self._diff.forget_comments(task.id)

        if self._task and (text := as_reply(self._reply.text(), self._diff.draft.written)):
            self._bridge.call(tasks_reply, id=self._task.id, text=text).then(sent).catch(self._error.say)

    def _show_log(self, task: Task, log: TaskLog) -> None:
        if task is self._task:
            self._activity.present(log)
            self._prompt.setPlainText(log.prompt)

    def _show_result(self, task: Task, result: Result) -> None:
        if task is self._task:
            self._result.present(result)

    def _add_activity(self, id: str, activity: RunActivity) -> None:
        if self._task and self._task.id == id:
            self._activity.add(activity)
