"""The live page: its picture, scaled to fit, and the mouse and the keyboard on it."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from autoclawd.app.features.webapps.values.webapps import PAGE_HEIGHT, PAGE_WIDTH, Gesture, GestureKind
from autoclawd.ui.features.webapps.keys import gesture_for, held
from autoclawd.ui.glass.tokens import Tone, colour

EDGE = 3
PIXELS_A_NOTCH = 100
_BUTTONS = {Qt.MouseButton.LeftButton: 1, Qt.MouseButton.MiddleButton: 2, Qt.MouseButton.RightButton: 3}


class PageView(QWidget):
    """Shows a live page's picture, and passes the mouse and the keyboard on to it.

    While `is_pointing`, a click only says where it was, and the page does not get it.
    """

    gestured = Signal(object)
    pointed = Signal(float, float)

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.image = QImage()
        self._tone: Tone | None = None
        self._cover = ""
        self._box: QRectF | None = None
        self._is_live = self._is_pointing = False
        self._count = 1

    def height_for(self, width: int) -> int:
        return round(min(width - 2 * EDGE, PAGE_WIDTH) * PAGE_HEIGHT / PAGE_WIDTH) + 2 * EDGE

    def show_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def dress(self, tone: Tone | None, cover: str, *, is_live: bool) -> None:
        """`cover` is said in place of a page."""
        self._tone, self._cover, self._is_live = tone, cover, is_live
        self.setAccessibleName(cover or "Live page")
        self.update()

    def point(self, is_pointing: bool, box: tuple[float, float, float, float] | None = None) -> None:
        self._is_pointing, self._box = is_pointing, QRectF(*box) if box else None
        self.setCursor(Qt.CursorShape.CrossCursor if is_pointing else Qt.CursorShape.ArrowCursor)
        self.update()

    def area(self) -> QRectF:
        room = QRectF(self.rect()).adjusted(EDGE, EDGE, -EDGE, -EDGE)
        size = QSize(PAGE_WIDTH, PAGE_HEIGHT).scaled(room.size().toSize(), Qt.AspectRatioMode.KeepAspectRatio)
        return QRectF(EDGE + (room.width() - size.width()) // 2, EDGE, size.width(), size.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.area()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(self._tone or (Tone.FAINT if self.hasFocus() else "raised")))
            edge = EDGE if self._tone else 1
            painter.drawRoundedRect(area.adjusted(-edge, -edge, edge, edge), edge + 1, edge + 1)
            if self._cover or self.image.isNull():
                painter.fillRect(area, colour("card"))
                painter.setPen(colour(Tone.SECONDARY))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area.adjusted(48, 0, -48, 0), flags, self._cover)
                return
            # The painter's own scaling skips pixels, which makes small text unreadable.
            size = (area.size() * self.devicePixelRatioF()).toSize()
            painter.drawImage(area, self.image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
            if self._box:
                scale = area.width() / PAGE_WIDTH
                box = QRectF(area.topLeft() + self._box.topLeft() * scale, self._box.size() * scale)
                painter.setPen(QPen(colour(Tone.ACCENT), 3))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(box.adjusted(-3, -3, 3, 3), 4, 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press(event, 1)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._press(event, 2)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._count:
            self._click(GestureKind.UP, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = self._on_page(event.position())
        self._make(Gesture(kind=GestureKind.MOVE, x=x, y=y))

    def wheelEvent(self, event: QWheelEvent) -> None:
        x, y = self._on_page(event.position())
        by = -QPointF(event.angleDelta()) * PIXELS_A_NOTCH / 120
        self._make(Gesture(kind=GestureKind.WHEEL, x=x, y=y, by=(by.x(), by.y())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._write(QGuiApplication.clipboard().text())
        elif gesture := gesture_for(event):
            self._make(gesture)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._write(event.commitString())

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab is the page's."""
        return not self._is_live and super().focusNextPrevChild(next)

    def _press(self, event: QMouseEvent, count: int) -> None:
        is_on_page = self.area().contains(event.position())
        self._count = count if is_on_page and not self._is_pointing else 0
        if self._count:
            self._click(GestureKind.DOWN, event)
        elif is_on_page:
            self.pointed.emit(*self._on_page(event.position()))

    def _click(self, kind: GestureKind, event: QMouseEvent) -> None:
        x, y = self._on_page(event.position())
        if button := _BUTTONS.get(event.button()):
            keys = "+".join(held(event.modifiers()))
            self._make(Gesture(kind=kind, x=x, y=y, button=button, count=self._count, key=keys))

    def _write(self, text: str) -> None:
        if text:
            self._make(Gesture(kind=GestureKind.TEXT, text=text))

    def _make(self, gesture: Gesture) -> None:
        if self._is_live:
            self.gestured.emit(gesture)

    def _on_page(self, point: QPointF) -> tuple[float, float]:
        place = (point - self.area().topLeft()) * PAGE_WIDTH / self.area().width()
        return round(place.x()), round(place.y())
