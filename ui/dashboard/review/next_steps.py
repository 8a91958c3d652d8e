"""What stands between a diff and its project, and its ways into git."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from autoclawd.app.actions.commits import tasks_commit, tasks_preview, tasks_pull_request, tasks_redo
from autoclawd.app.actions.runs import tasks_apply
from autoclawd.app.domain.commits import Commit, CommitPreview
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.tasks import Task
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.agents.editors import Sheet
from autoclawd.ui.dashboard.form import heading
from autoclawd.ui.dashboard.review.pane import ChangesPane
from autoclawd.ui.glass.controls import TextField, button
from autoclawd.ui.glass.labels import Label, Notice
from autoclawd.ui.glass.layout import column, frame, refill, row
from autoclawd.ui.glass.task_buttons import TaskButton, buttons_for
from autoclawd.ui.glass.tokens import SMALL, Tone
from autoclawd.ui.glass.wording import counted

_NAMED = 3


class NextSteps(QWidget):
    """Says what stands between a diff and its project, and offers its ways into git.

    Lines above a card's buttons. `changed` is emitted when `buttons` may have another answer.
    """

    changed = Signal()

    def __init__(self, bridge: Bridge, pane: ChangesPane, error: Notice) -> None:
        super().__init__()
        self._bridge, self._pane, self._error = bridge, pane, error
        self._task: Task | None = None
        self._preview = CommitPreview()
        self._pushing: set[str] = set()
        self._lines = column()
        self.setLayout(self._lines)
        self.hide()
        pane.edited.connect(self._show)

    def present(self, task: Task) -> None:
        before, self._task = self._task, task
        if before is None or (before.id, before.status) != (task.id, task.status):
            self._preview = CommitPreview()
        self._show()

    def load(self) -> None:
        def show(preview: CommitPreview) -> None:
            if task is self._task and preview != self._preview:
                if preview.conflicts and not self._preview.conflicts:
                    # Its own line says that, and has the button.
                    self._error.say("")
                self._preview = preview
                self._show()

        if task := self._task:
            # Whatever stops this also stops the diff or Apply, which say so.
            self._bridge.call(tasks_preview, id=task.id).then(show).catch(lambda _: None)

    def buttons(self, task: Task) -> list[TaskButton]:
        """The task's own, with Commit, and with Apply fitted to the files that are chosen."""
        is_committed = any(run.commit for run in task.runs[-1:])
        usual = (
            [TaskButton("Apply", tasks_apply)] if is_committed and task.status is TaskStatus.DONE else buttons_for(task)
        )
        others = [each for each in usual if each.action is not tasks_apply]
        files = self._chosen(task)
        committing = [TaskButton("Commit…", tasks_commit)] if self._preview.branch and files != [] else []
        applying = [each for each in usual if each.action is tasks_apply and files != [] and not self._conflicts()]
        if files:
            count = sum(map(self._pane.draft.is_chosen, self._pane.files))
            label = f"Apply {count:,} of {len(self._pane.files):,}"
            applying = [replace(each, label=label, arguments={"files": files}) for each in applying]
        if is_committed or self._pane.draft.written:
            applying = [replace(each, look="") for each in applying]
        return [*others, *committing, *applying]

    def commit(self, task: Task) -> None:
        CommitSheet(self, self._bridge, task, self._preview, self._chosen(task)).open()

    def _chosen(self, task: Task) -> list[str] | None:
        left_out = self._pane.draft.left_out
        return [path for path in task.files if path not in left_out] if left_out else None

    def _conflicts(self) -> list[str]:
        return [path for path in self._preview.conflicts if path not in self._pane.draft.left_out]

    def _show(self) -> None:
        task = self._task
        if task is None:
            return
        lines: list[QWidget] = []
        commit = task.runs[-1].commit if task.runs and not task.status.is_active else None
        if self._preview.moved and not commit:
            lines.append(
                self._line(f"{self._preview.moved} Apply writes to the files that you have now.", Tone.WAITING)
            )
        if commit:
            lines.append(self._pull_request_line(task, commit))
        elif conflicts := self._conflicts():
            more = f" and {len(conflicts) - _NAMED:,} more" if len(conflicts) > _NAMED else ""
            text = f"Your own changes conflict with it in {', '.join(conflicts[:_NAMED])}{more}."
            lines.append(self._line(text, Tone.WAITING, "Redo on my current files", partial(self._redo, task)))
        refill(self._lines, lines)
        self.setVisible(bool(lines))
        self.changed.emit()

    def _pull_request_line(self, task: Task, commit: Commit) -> QWidget:
        remote, unpushed = self._preview.remote, self._preview.unpushed
        if address := commit.pull_request:
            opening = partial(QDesktopServices.openUrl, QUrl(address))
            return self._line(address, Tone.SECONDARY, "View the pull request", opening)
        if task.id in self._pushing:
            return self._line(f"Pushing {commit.branch}, and opening its pull request…", Tone.RUNNING)
        if remote is None:
            return self._line(f"The branch {commit.branch} is only on this machine.", Tone.SECONDARY)
        also = f", with {counted(unpushed, 'commit')} of yours that no remote has yet" if unpushed else ""
        text, tone = f"This sends {commit.branch} to {remote}{also}.", Tone.WAITING if unpushed else Tone.SECONDARY
        return self._line(text, tone, "Push and open a pull request", partial(self._push, task, bool(unpushed)))

    def _line(self, text: str, tone: Tone, verb: str = "", act: Callable[[], object] | None = None) -> QWidget:
        label = Label(text, tone, SMALL)
        look = "" if self._pane.draft.written else "primary"
        below = [row(button(verb, act, look, compact=True), None)] if act else []
        return frame(column(label, *below, spacing=4, margins=(14, 8, 14, 8)), "inset")

    def _redo(self, task: Task) -> None:
        self._error.say("")
        self._bridge.call(tasks_redo, id=task.id).catch(self._error.say)

    def _push(self, task: Task, with_unpushed: bool) -> None:
        def ended(problem: str = "") -> None:
            self._pushing.discard(task.id)
            self._error.say(problem)
            self._show()

        self._error.say("")
        self._pushing.add(task.id)
        self._show()
        self._bridge.call(tasks_pull_request, id=task.id, with_unpushed=with_unpushed).then(lambda _: ended()).catch(
            ended
        )


class CommitSheet(Sheet):
    """The branch's name and the message, to edit before the commit is made."""

    def __init__(
        self, parent: QWidget, bridge: Bridge, task: Task, preview: CommitPreview, files: list[str] | None
    ) -> None:
        branch = TextField("Branch")
        message = QPlainTextEdit(preview.message or "", tabChangesFocus=True)
        branch.setText(preview.branch or "")
        message.setAccessibleName("Message")
        start = task.runs[-1].start
        what = "The diff goes" if files is None else "The files that you chose go"
        where = f" from {start.branch}" if start and start.branch else ""
        note = f"{what} on a new branch{where}, under your name. Your files stay as they are, and nothing is pushed."
        parts = (Label(note, Tone.SECONDARY), 4, heading("Branch"), branch, 4, heading("Message"), message)

        def commit() -> None:
            self.close_after(
                bridge.call(
                    tasks_commit, id=task.id, branch=branch.text().strip(), message=message.toPlainText(), files=files
                )
            )

        super().__init__(parent, "Commit to a new branch", frame(column(*parts, grow=message)), "Commit", commit)
        self.resize(560, 420)
