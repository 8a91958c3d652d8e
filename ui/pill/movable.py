"""A glass window that can be dragged, snaps to the edges, remembers its place, and changes size smoothly."""

from typing import cast

from PySide6.QtCore import QEasingCurve, QPoint, QRect, QSettings, QSize, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QGuiApplication, QMouseEvent, QMoveEvent, QScreen
from PySide6.QtWidgets import QApplication

from autoclawd.ui.glass import placement
from autoclawd.ui.glass.floating import GlassWindow
from autoclawd.ui.glass.tokens import MOTION_MS, PILL_RADIUS
from autoclawd.ui.native.platform import WindowSystem
from autoclawd.ui.state import AppState

LONGEST_DOUBLE_CLICK_MS = 300


class MovableWindow(GlassWindow):
    """A floating window that can be dragged, snaps to the edges and remembers its place."""

    clicked = Signal()
    double_clicked = Signal()
    moved = Signal()

    def __init__(self, title: str, state: AppState, desktop: WindowSystem, memory: QSettings) -> None:
        super().__init__(title, PILL_RADIUS, state, desktop)
        self._memory = memory
        remembered = memory.value("pill/position")
        main = placement.room_around(QGuiApplication.primaryScreen().geometry().center())
        self._rest = QRect(remembered, placement.REST) if isinstance(remembered, QPoint) else placement.top_right(main)
        self._size = placement.REST
        self._grip: QPoint | None = None
        self._is_dragging = False
        self._motion = QVariantAnimation(self, duration=MOTION_MS)
        self._motion.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._motion.valueChanged.connect(self.place)
        self._single_click = QTimer(self, singleShot=True)
        self._single_click.timeout.connect(self.clicked)
        # Later, because a screen is still listed while it is being removed.
        self._rearranged = QTimer(self, singleShot=True)
        self._rearranged.timeout.connect(self._settle)
        application = cast(QGuiApplication, QGuiApplication.instance())
        application.screenRemoved.connect(lambda: self._rearranged.start())
        application.screenAdded.connect(self._follow)
        for screen in application.screens():
            self._follow(screen)
        self.place(self.destination)

    @property
    def destination(self) -> QRect:
        room = placement.room_around(self._rest.center())
        rest = placement.clear_of_controls(placement.inside(self._rest, room), room)
        return placement.resized(rest, self._size, room)

    def become(self, size: QSize) -> None:
        if size != self._size:
            self._size = size
            self._settle()

    def moveEvent(self, event: QMoveEvent) -> None:
        self.moved.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton:
            self._grip = event.globalPosition().toPoint() - self.pos()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            return
        position = event.globalPosition().toPoint() - self._grip
        if self._is_dragging or (position - self.pos()).manhattanLength() >= QApplication.startDragDistance():
            self._is_dragging = True
            self._motion.stop()
            self.move(position)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            room = placement.room_around(event.globalPosition().toPoint())
            self._rest = placement.resized(placement.snapped(self.body, room), placement.REST, room)
            self._memory.setValue("pill/position", self._rest.topLeft())
            self._is_dragging = False
            self._settle()
        elif self._grip is not None:
            self._single_click.start(min(LONGEST_DOUBLE_CLICK_MS, QApplication.doubleClickInterval()))
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._single_click.stop()
        self.double_clicked.emit()

    def _follow(self, screen: QScreen) -> None:
        """When one monitor goes, the system may move or shrink another instead of removing a screen."""
        screen.availableGeometryChanged.connect(lambda: self._rearranged.start())
        self._rearranged.start()

    def _settle(self) -> None:
        self._motion.stop()
        if not self.isVisible():
            self.place(self.destination)
        elif not self._is_dragging:
            self._motion.blockSignals(True)
            self._motion.setStartValue(self.body)
            self._motion.setEndValue(self.destination)
            self._motion.blockSignals(False)
            self._motion.start()
        self.moved.emit()
