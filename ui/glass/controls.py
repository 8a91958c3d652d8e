"""Buttons, switches and choices."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QWidget,
)

from autoclawd.app.domain.text import plain
from autoclawd.ui.glass.icons import paint_icon
from autoclawd.ui.glass.labels import CHIP_HEIGHT, as_caption, chip_width, paint_line, set_tip
from autoclawd.ui.glass.tokens import SMALL, Tone, colour

CONFIRM_MS = 5000


def button(text: str, on_click: Callable[[], object], look: str = "", *, compact: bool = False) -> QPushButton:
    made = QPushButton(as_caption(text))
    made.setAccessibleName(text)
    made.setProperty("look", look)
    made.setProperty("compact", compact)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: on_click())
    return made


class PaintedButton(QAbstractButton):
    """A button that draws itself."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour(Tone.FAINT) if self.hasFocus() else QColor(Qt.GlobalColor.transparent))
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            self.paint(painter, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    @property
    def emphasis(self) -> float:
        """How strongly an entry of a list is highlighted, from 0 to 1."""
        if self.isChecked():
            return 1
        return 0.5 if self.underMouse() else 0

    def paint(self, painter: QPainter, area: QRectF) -> None:
        """Subclasses draw here, with a pen that shows the keyboard focus."""


class IconButton(PaintedButton):
    """A round button with only an icon, whose name is its tooltip."""

    def __init__(self, icon: str, name: str, on_click: Callable[[], object]) -> None:
        super().__init__(name)
        self.setFixedSize(26, 26)
        self.change(icon, name)
        self.clicked.connect(lambda: on_click())

    def change(self, icon: str, name: str, tone: Tone = Tone.SECONDARY) -> None:
        self._icon, self._tone = icon, tone
        self.setAccessibleName(name)
        set_tip(self, name)
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.setBrush(colour(Tone.PRIMARY, 0.1 if self.underMouse() else 0))
        painter.drawEllipse(area)
        paint_icon(painter, area, self._icon, colour(self._tone))


class ChipButton(PaintedButton):
    """A small label with an icon, which can be clicked."""

    def __init__(self, text: str, icon: str, on_click: Callable[[], object], tone: Tone = Tone.SECONDARY) -> None:
        super().__init__(text)
        self._icon, self._tone = icon, tone
        self.setText(text)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: on_click())

    def setText(self, text: str) -> None:
        # Kept apart from the button's own text, in which & would make a shortcut.
        self.setAccessibleName(text)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(chip_width(self.accessibleName()) + 15, CHIP_HEIGHT)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.setBrush(colour(self._tone, 0.26 if self.underMouse() else 0.14))
        painter.drawRoundedRect(area, CHIP_HEIGHT / 2, CHIP_HEIGHT / 2)
        paint_icon(painter, QRectF(6, 0, 14, self.height()), self._icon, colour(self._tone), 12)
        paint_line(painter, area.adjusted(23, 0, -6, 0), self.accessibleName(), self._tone, SMALL - 1)


class ConfirmButton(QPushButton):
    """A button for what cannot be taken back: the first click asks, and a second soon after does it."""

    def __init__(self, text: str, question: str, on_confirmed: Callable[[], object]) -> None:
        super().__init__()
        self._text, self._question, self._on_confirmed = text, question, on_confirmed
        self.setProperty("look", "link")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._asking = QTimer(self, singleShot=True, interval=CONFIRM_MS)
        self._asking.timeout.connect(self._relabel)
        self.clicked.connect(self._advance)
        self._relabel()

    def _advance(self) -> None:
        if self._asking.isActive():
            self._asking.stop()
            self._on_confirmed()
        else:
            self._asking.start()
        self._relabel()

    def _relabel(self) -> None:
        self.setText(self._question if self._asking.isActive() else self._text)
        self.setAccessibleName(self.text())


class Switch(PaintedButton):
    """Turns one thing on or off, in place of a checkbox."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setCheckable(True)
        self.setFixedSize(38, 22)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.setBrush(colour(Tone.ACCENT) if self.isChecked() else colour(Tone.PRIMARY, 0.18))
        painter.drawRoundedRect(area, 11, 11)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        painter.drawEllipse(QPointF(27 if self.isChecked() else 11, 11), 8, 8)


class StatusDot(QWidget):
    """A state: filled while the microphone is open, a ring while it is closed. A frame is the screen, being read."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(16, 16)
        self._has_frame = False
        self.change(Tone.FAINT, is_filled=False)

    def show_screen(self, is_read: bool) -> None:
        self._has_frame = is_read
        self.update()

    def change(self, tone: Tone, *, is_filled: bool) -> None:
        self._tone, self._is_filled = tone, is_filled
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._has_frame:
                painter.setPen(colour(Tone.GOOD))
                painter.drawRoundedRect(QRectF(0.5, 1.5, 15, 13), 2, 2)
            if self._is_filled:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour(self._tone, 0.18))
                painter.drawEllipse(QPointF(8, 8), 7, 7)
                painter.setBrush(colour(self._tone))
            painter.setPen(colour(self._tone))
            painter.drawEllipse(QPointF(8, 8), 3.5, 3.5)


class Segments(QFrame):
    """A few choices side by side. `chosen` is emitted only for the user's clicks."""

    chosen = Signal(str)

    def __init__(self, values: Iterable[str]) -> None:
        super().__init__()
        self.setProperty("look", "segments")
        self.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(2, 2, 2, 2)
        layout.setSpacing(0)
        self._group = QButtonGroup(self)
        self._buttons = {value: self._segment(value) for value in map(str, values)}
        for each in self._buttons.values():
            layout.addWidget(each)

    def select(self, value: str) -> None:
        self._buttons[value].setChecked(True)

    def _segment(self, value: str) -> QPushButton:
        made = button(value.capitalize().replace("Openai", "OpenAI"), lambda: self.chosen.emit(value), "segment")
        made.setCheckable(True)
        self._group.addButton(made)
        return made


class TextField(QLineEdit):
    """A box for one line of text, with a prompt and perhaps an icon. Its prompt is its name too."""

    def __init__(self, prompt: str, icon: str = "") -> None:
        super().__init__(placeholderText=prompt)
        self.setAccessibleName(prompt.removesuffix("…"))
        self._icon = icon
        self.setTextMargins(22 if icon else 0, 0, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._icon:
            with QPainter(self) as painter:
                paint_icon(painter, QRectF(8, 0, 22, self.height()), self._icon, colour(Tone.FAINT))


class Choice(QComboBox):
    """A drop-down list of plain-text labels, which scrolling past cannot change."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(name)

    def offer(self, labels: Mapping[str, str], current: str | None) -> None:
        self.clear()
        for value, label in labels.items():
            self.addItem(plain(label), value)
        self.setCurrentIndex(self.findData(current))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it must not change it."""
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            paint_icon(painter, QRectF(self.width() - 28, 0, 24, self.height()), "chevron-down", colour(Tone.FAINT))


class Slider(QSlider):
    """Chooses a share by dragging.

    From 0 to 1. `chosen` is emitted only for the user's changes, once the handle is let go.
    """

    chosen = Signal(float)
    STEPS = 20

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setRange(0, self.STEPS)
        self.setPageStep(2)
        self.setTracking(False)
        self.setFixedHeight(22)
        self.valueChanged.connect(lambda steps: self.chosen.emit(steps / self.STEPS))

    def select(self, value: float) -> None:
        with QSignalBlocker(self):
            self.setValue(round(value * self.STEPS))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
