"""A box for a task or a question, opened by a hotkey. A window of its own, as the pill never takes the focus."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QCursor, QKeyEvent

from autoclawd.ui.bridge import Pending
from autoclawd.ui.glass.floating import GlassWindow
from autoclawd.ui.glass.layout import row
from autoclawd.ui.glass.message_box import MessageBox
from autoclawd.ui.glass.placement import room_around
from autoclawd.ui.glass.tokens import CARD_RADIUS, HEADING, font
from autoclawd.ui.native.platform import WindowSystem
from autoclawd.ui.state import AppState

WIDTH, MARGIN = 560, 13
SETTLE_MS = 400


class TextBox(GlassWindow):
    """The floating box in which a task or a question is typed after its hotkey."""

    def __init__(
        self, state: AppState, desktop: WindowSystem, noun: str, prompt: str, send: Callable[[str], Pending[Any]]
    ) -> None:
        super().__init__(f"AutoClawd {noun}", CARD_RADIUS, state, desktop, takes_focus=True)
        self._send = send
        self._was_active = False
        self._text = MessageBox(prompt)
        self._text.setAccessibleName(noun.capitalize())
        self._text.setFont(font(HEADING))
        self._text.entered.connect(self._add)
        self._text.resized.connect(self._fit)
        self._top_left = QPoint()
        # While the box opens, the keyboard may go back and forth. Only losing it for good closes the box.
        self._settled = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settled.timeout.connect(lambda: None if self.isActiveWindow() else self.hide())
        self.glass.setLayout(row(self._text, margins=(MARGIN, 0, MARGIN, 0)))

    def open(self) -> None:
        self._settled.stop()
        self._was_active = self.isActiveWindow()
        room = room_around(QCursor.pos())
        self._top_left = QPoint(room.center().x() - WIDTH // 2, room.top() + room.height() // 4)
        self._fit()
        self._desktop.bring_forward(self)
        self._text.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.ActivationChange:
            self._was_active |= self.isActiveWindow()
            if self._was_active:
                self._settled.start()
        super().changeEvent(event)

    def _fit(self) -> None:
        self.place(QRect(self._top_left, QSize(WIDTH, self._text.height() + 2 * MARGIN)))

    def _add(self) -> None:
        # The words stay in the box until they have been taken.
        if self._text.text().strip():
            self._send(self._text.text()).then(lambda _: self._text.clear())
        self.hide()
