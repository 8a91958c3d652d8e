"""Forgetting from the dashboard. What will go is always shown first."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from autoclawd.app.actions.archive import forget, memory_preview
from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.forgetting import ForgetPreview, in_words, length_of
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.text import inert
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.forgetting_list import ForgettingList
from autoclawd.ui.glass.controls import Segments, TextField, button
from autoclawd.ui.glass.labels import ElidedLabel, Label, Notice
from autoclawd.ui.glass.layout import Item, column, row
from autoclawd.ui.glass.tokens import HEADING, Tone

ForgetArguments = dict[str, Any]

_WIDTH, _MARGIN, _SCROLL_BAR = 520, 24, 20
_LENGTHS = {"10 minutes": "10m", "an hour": "1h", "a day": "1d"}


def _since(length: str) -> ForgetArguments:
    """Fixed when it is asked for, so that no words slip out of it while the preview is being read."""
    return {"since": now() - length_of(length)}


class ForgetDialog(QDialog):
    """Shows all that forgetting would erase, and erases it once the user agrees.

    With no `request`, the user chooses one.
    """

    def __init__(self, parent: QWidget, bridge: Bridge, request: ForgetArguments | None = None) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._request: ForgetArguments | None = None
        self.setWindowTitle("Forget")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFixedWidth(_WIDTH)
        self._ways = Segments(("words", *_LENGTHS, "everything"))
        self._words = TextField("A word or a phrase")
        self._ways.select("words")
        self._ways.chosen.connect(self._choose)
        self._typing = QTimer(self, singleShot=True, interval=400)
        self._typing.timeout.connect(lambda: self._choose("words"))
        self._words.textEdited.connect(self._await_typing)
        self._counts, self._notes = Label(), Notice(Tone.WAITING)
        self._items = ForgettingList(_WIDTH - 2 * _MARGIN - _SCROLL_BAR)
        self._older = button("Show older", self._show_older)
        self._left = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._left.setAccessibleName("What will be left")
        self._left.setFixedHeight(88)
        self._go = button("Forget for good", self._forget, "primary")
        self._close = button("Cancel", self.reject)
        for each in (self._go, self._close, self._older):
            each.setAutoDefault(False)
        start = request and request.get("since")
        title = f"Forget everything since {start:%H:%M}" if isinstance(start, datetime) else "Forget"
        choosing: list[Item] = [] if request else [row(self._ways, None), self._words]
        parts: tuple[Item, ...] = (
            ElidedLabel(title, size=HEADING, bold=True),
            *choosing,
            self._counts,
            self._items,
            self._left,
            self._notes,
        )
        buttons = row(self._older, None, self._close, self._go)
        self.setLayout(column(*parts, None, buttons, spacing=12, margins=(_MARGIN, 20, _MARGIN, 20)))
        (self._close if request else self._words).setFocus()
        self._look(request)

    def _await_typing(self) -> None:
        self._look(None)
        self._typing.start()

    def _choose(self, way: str) -> None:
        self._typing.stop()
        self._words.setVisible(way == "words")
        if way == "words":
            self._look({"matching": self._words.text()} if self._words.text().strip() else None)
        else:
            self._look(_since(_LENGTHS[way]) if way in _LENGTHS else {"all": True})

    def _look(self, request: ForgetArguments | None) -> None:
        self._request = request
        self._say("Looking…" if request else "You will see what it reaches before anything is erased.")
        if request:
            looking = self._bridge.call(memory_preview, **request).then(lambda preview: self._show(request, preview))
            looking.catch(lambda message: self._say(message) if request is self._request else None)

    def _say(self, text: str) -> None:
        self._counts.setText(text)
        self._go.setEnabled(False)
        self._notes.say("")
        self._items.show_items(())
        self._older.hide()
        self._name_what_is_left(())

    def _name_what_is_left(self, left: Sequence[str]) -> None:
        self._left.setPlainText(inert("\n\n".join(f"Left: {each}" for each in left)))
        self._left.setVisible(bool(left))

    def _show_older(self) -> None:
        if request := self._request:
            self._older.setEnabled(False)
            looking = self._bridge.call(memory_preview, **request, offset=len(self._items.items))
            looking.then(lambda preview: self._show(request, preview)).catch(self._say)

    def _show(self, request: ForgetArguments, preview: ForgetPreview) -> None:
        if request is self._request:
            self._counts.setText(
                f"This erases {in_words(preview.counts, FEATURES.forgetting.nouns)}. It cannot be undone."
            )
            self._items.show_items((*self._items.items, *preview.items))
            self._older.setVisible(len(self._items.items) < preview.total)
            self._older.setEnabled(True)
            self._name_what_is_left(preview.left)
            self._notes.say("\n".join(preview.notes))
            self._go.setEnabled(True)
            self._fit()

    def _fit(self) -> None:
        """It grows downwards, which could push its buttons off the screen."""
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
        room = self.screen().availableGeometry()
        below = self.geometry().bottom() + _MARGIN - room.bottom()
        if below > 0:
            self.move(self.x(), max(room.top(), self.y() - below))

    def _forget(self) -> None:
        def done(counts: dict[str, Any]) -> None:
            self._say(f"Forgotten: {in_words(counts, FEATURES.forgetting.nouns)}.")
            self._name_what_is_left(counts.get("left", ()))
            self._fit()
            self._words.clear()
            self._close.setText("Close")
            self._close.setAccessibleName("Close")

        if request := self._request:
            self._request = None
            self._say("Forgetting…")
            self._bridge.call(forget, **request, yes=True).then(done).catch(self._say)
