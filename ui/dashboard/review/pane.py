"""The Changes tab: a bar of tools, the files, and their lines."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.runs import tasks_comments, tasks_diff, tasks_keep_comments
from autoclawd.app.domain.comments import Comment
from autoclawd.app.domain.diffs import FileDiff, may_be_applied
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import Event, Forgotten
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.review import file_list
from autoclawd.ui.dashboard.review.draft import ReviewDraft
from autoclawd.ui.dashboard.review.painting import counts_of, kind_of
from autoclawd.ui.dashboard.review.rows import ShownFile, shown_files
from autoclawd.ui.dashboard.review.view import DiffView
from autoclawd.ui.glass.controls import ChipButton, IconButton
from autoclawd.ui.glass.labels import ElidedLabel, Notice
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.tokens import SMALL, Tone
from autoclawd.ui.glass.wording import counted

# The room that the lines need before the list stands beside them, and before they go side by side unasked.
ONE_COLUMN_WIDTH, TWO_COLUMNS_WIDTH = 560, 1000
FILES_IN_MENU = 100


class ChangesPane(QWidget):
    """Lets the user review a task's diff, leave files out and comment on lines.

    Each task has its own draft, whose comments are stored at each key, so that quitting loses none.
    """

    edited = Signal()
    widening_wanted = Signal(bool)

    def __init__(self, bridge: Bridge, error: Notice) -> None:
        super().__init__()
        self._bridge, self._error = bridge, error
        self._task: Task | None = None
        self._drafts: dict[str, ReviewDraft] = {}
        self._is_wide = False
        self._wants_split: bool | None = None
        self._view = DiffView()
        self._view.edited.connect(self.edited)
        self._view.edited.connect(self._keep_shown_comments)
        bridge.happened.connect(self._notice)
        self._list = file_list.FileList(self._view)
        self._files = ChipButton("", "format-list-bulleted", lambda: Popup.drop(self, self._files, self._fill_menu))
        self._added = ElidedLabel(tone=Tone.GOOD, size=SMALL)
        self._removed = ElidedLabel(tone=Tone.FAILED, size=SMALL)
        self._folding = IconButton("unfold-less-horizontal", "Fold all files", self._fold_all)
        self._splitting = IconButton("view-split-vertical", "Side by side", self._toggle_split)
        self._widening = IconButton("arrow-expand", "", lambda: self.widening_wanted.emit(not self._is_wide))
        tools = row(self._folding, self._splitting, self._widening, spacing=2)
        body = row(self._list, self._view, spacing=12, grow=self._view)
        self.setLayout(column(row(self._files, self._added, self._removed, None, tools), body, spacing=6, grow=body))
        self.setAccessibleName("Changes")
        self.setFocusProxy(self._view)
        self.show_as_wide(False)

    @property
    def draft(self) -> ReviewDraft:
        return self._view.draft

    @property
    def files(self) -> list[FileDiff]:
        return [file.diff for file in self._view.files]

    def present(self, task: Task) -> None:
        before, self._task = self._task, task
        self._view.is_open = bool(task.changes) and may_be_applied(task.status, task.runs[-1])
        self._drafts = {id: draft for id, draft in self._drafts.items() if draft != ReviewDraft() or id == task.id}
        draft = self._drafts.setdefault(task.id, ReviewDraft())
        draft.left_out &= {*task.files}
        if task.status is TaskStatus.APPLIED:
            draft.left_out = {change.path for change in task.changes if change.is_left_out}
        elif before and (before.id, before.status) == (task.id, TaskStatus.APPLIED):
            draft.left_out = set()
        if before is None or before.id != task.id or not task.changes:
            self._show([], draft)
        elif self.draft is not draft:
            self._show(self._view.files, draft)
        self._view.viewport().update()
        self._list.viewport().update()
        self._load_comments()

    def load(self) -> None:
        if task := self._task:
            self._bridge.call(tasks_diff, id=task.id, whole=True).then(partial(self._prepare, task)).catch(
                self._error.say
            )

    def forget_comments(self, id: str) -> None:
        """They have been sent."""
        if draft := self._drafts.get(id):
            draft.comments = []
        self._keep_comments(id, draft or ReviewDraft())
        if draft is self.draft:
            self._show(self._view.files, self.draft)

    def show_as_wide(self, is_wide: bool) -> None:
        self._is_wide = is_wide
        back, forth = ("arrow-collapse", "Back to the Inbox"), ("arrow-expand", "Use the whole window")
        self._widening.change(*(back if is_wide else forth))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _notice(self, event: Event) -> None:
        if isinstance(event, Forgotten):
            for draft in self._drafts.values():
                draft.comments = []
                draft.kept = None
            self._show(self._view.files, self.draft)
            self._load_comments()

    def _load_comments(self) -> None:
        def take(id: str, draft: ReviewDraft, comments: list[Comment]) -> None:
            if draft.kept is not None:
                return
            draft.kept = comments
            was_typed_in = bool(draft.written)
            draft.comments = [*comments, *draft.comments]
            if was_typed_in:
                self._keep_comments(id, draft)
            if comments and draft is self.draft:
                self._show(self._view.files, draft)

        if (task := self._task) and task.changes and self.draft.kept is None:
            loading = self._bridge.call(tasks_comments, id=task.id).unless_deleted(self)
            # The task itself may just have been forgotten.
            loading.then(partial(take, task.id, self.draft)).catch(lambda _: None)

    def _keep_shown_comments(self) -> None:
        if self._task and self.draft.kept not in (None, self.draft.written):
            self._keep_comments(self._task.id, self.draft)

    def _keep_comments(self, id: str, draft: ReviewDraft) -> None:
        draft.kept = draft.written
        self._bridge.call(tasks_keep_comments, id=id, comments=draft.kept).unless_deleted(self).catch(self._error.say)

    def _prepare(self, task: Task, diffs: list[FileDiff]) -> None:
        def show(files: list[ShownFile]) -> None:
            if task is self._task and diffs != self.files:
                self._show(files, self.draft)

        if task is self._task and diffs != self.files:
            self._bridge.compute(partial(shown_files, diffs)).then(show).catch(self._error.say)

    def _show(self, files: list[ShownFile], draft: ReviewDraft) -> None:
        self._view.present(files, draft)
        self._list.present(files)
        self._files.setText(counted(len(files), "file"))
        self._files.setVisible(bool(files))
        self._added.say(f"+{sum(each.change.added for each in self.files):,}" if files else "")
        self._removed.say(f"−{sum(each.change.removed for each in self.files):,}" if files else "")
        self._folding.change("unfold-less-horizontal", "Fold all files")
        self._arrange()
        self.edited.emit()

    def _room(self) -> int:
        return self.width() - (0 if self._list.isHidden() else file_list.WIDTH)

    def _is_split(self) -> bool:
        has_both_sides = any(each.change.removed and each.change.added for each in self.files)
        is_natural = has_both_sides and self._room() >= TWO_COLUMNS_WIDTH
        return self._room() >= ONE_COLUMN_WIDTH and (is_natural if self._wants_split is None else self._wants_split)

    def _arrange(self) -> None:
        self._list.setVisible(len(self._view.files) > 1 and self.width() >= file_list.WIDTH + ONE_COLUMN_WIDTH)
        self._splitting.setVisible(self._room() >= ONE_COLUMN_WIDTH)
        is_split = self._is_split()
        self._view.split(is_split)
        one, two = ("view-sequential-outline", "One column"), ("view-split-vertical", "Side by side")
        self._splitting.change(*(one if is_split else two))

    def _toggle_split(self) -> None:
        self._wants_split = not self._is_split()
        self._arrange()

    def _fold_all(self) -> None:
        folds = not all(file.is_folded for file in self._view.files)
        for file in self._view.files:
            file.is_folded = folds
        more, less = ("unfold-more-horizontal", "Unfold all files"), ("unfold-less-horizontal", "Fold all files")
        self._folding.change(*(more if folds else less))
        self._view.lay_out()

    def _fill_menu(self, menu: Popup) -> None:
        for file in self._view.files[:FILES_IN_MENU]:
            words = [file.name, *(text for text, _ in counts_of(file)), kind_of(file)]
            menu.entry(" ".join(words), partial(self._view.reveal, file))
        if len(self._view.files) > FILES_IN_MENU:
            menu.entry("All of them, in the whole window", lambda: self.widening_wanted.emit(True))
