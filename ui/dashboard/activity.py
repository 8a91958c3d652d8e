"""What a run said and did, among the task's changes of status."""

import re
from datetime import datetime
from typing import TypeVar

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFontMetrics, QTextBlockFormat, QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from autoclawd.app.domain.runs import ActivityKind, RunActivity, StatusChange, TaskLog
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.tokens import SMALL, Tone, colour, font, monospace

View = TypeVar("View", QPlainTextEdit, QTextEdit)

OUTPUT_LINES = 8
_TONES = {
    ActivityKind.SAID: Tone.PRIMARY,
    ActivityKind.TOOL: Tone.RUNNING,
    ActivityKind.RETRY: Tone.WAITING,
    ActivityKind.WAIT: Tone.WAITING,
}
# A file's numbered lines, and the receipt for an edit. Refusals and errors are output too, and stay.
_ROUTINE = re.compile(r"\d+\t|The file .* has been updated|File created successfully")


def read_only(view: View, name: str) -> View:
    view.setReadOnly(True)
    view.setAccessibleName(name)
    view.setTabChangesFocus(True)
    return view


def brief(output: str) -> str:
    """As much of a tool's output as is worth reading."""
    if _ROUTINE.match(output):
        return ""
    lines = output.expandtabs(4).splitlines()
    more = [f"… {wording.counted(len(lines) - OUTPUT_LINES, 'more line')}"] if len(lines) > OUTPUT_LINES else []
    return "\n".join(lines[:OUTPUT_LINES] + more)


class ActivityView(QTextEdit):
    """Lets the user follow a run as it works, and read afterwards what it said and did."""

    def __init__(self) -> None:
        self._entries: list[RunActivity | StatusChange] = []
        super().__init__()
        read_only(self, "Activity")
        self.setUndoRedoEnabled(False)

    def present(self, log: TaskLog) -> None:
        self._entries = [*log.history, *log.activity]
        self._entries.sort(key=lambda entry: entry.at)
        self._rewrite()

    def add(self, activity: RunActivity) -> None:
        if activity not in self._entries[-50:]:
            bar = self.verticalScrollBar()
            is_following = bar.value() == bar.maximum()
            self._entries.append(activity)
            self._write(activity)
            if is_following:
                bar.setValue(bar.maximum())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange:
            self._rewrite()

    def _rewrite(self) -> None:
        self.clear()
        for entry in self._entries:
            self._write(entry)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def _write(self, entry: RunActivity | StatusChange) -> None:
        match entry:
            case StatusChange(status=status, reason=reason):
                self._append(entry.at, f"{status.capitalize()}. {reason}".removesuffix(". "), Tone.SECONDARY)
            case RunActivity(ActivityKind.OUTPUT, text):
                if shown := brief(text):
                    self._append(None, shown, Tone.FAINT)
            case RunActivity(kind, text):
                shown = wording.step(text) if kind is ActivityKind.TOOL else text
                self._append(entry.at, shown, _TONES.get(kind, Tone.SECONDARY))

    def _append(self, at: datetime | None, text: str, tone: Tone) -> None:
        """An entry is one paragraph, which hangs to the right of its time. Output has no time."""
        indent = QFontMetrics(font(SMALL)).horizontalAdvance("00:00:00") + 14
        paragraph = QTextBlockFormat()
        paragraph.setLeftMargin(indent)
        paragraph.setTextIndent(-indent if at else 0)
        paragraph.setTabPositions([QTextOption.Tab(indent, QTextOption.TabType.LeftTab)])
        paragraph.setBottomMargin(6)
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        (cursor.setBlockFormat if self.document().isEmpty() else cursor.insertBlock)(paragraph)
        for part, part_tone, face in (
            (f"{at:%H:%M:%S}\t" if at else "", Tone.FAINT, font(SMALL)),
            (text.expandtabs(4).replace("\n", "\u2028"), tone, font() if at else monospace()),
        ):
            style = QTextCharFormat()
            style.setFont(face)
            style.setForeground(colour(part_tone))
            cursor.insertText(part, style)
