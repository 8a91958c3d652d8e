"""Where the pill and toasts go. The pill's place is the rectangle that it has at rest."""

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QGuiApplication

REST = QSize(240, 44)
GAP = 16
SNAP_WITHIN = 56
# A maximised window has its controls in the top corners of the room, on the left or the right by system.
CONTROLS = QSize(160, 40)


def room_around(point: QPoint) -> QRect:
    """The usable part of the screen there, or of the main screen if that one has gone."""
    screen = QGuiApplication.screenAt(point) or QGuiApplication.primaryScreen()
    return screen.availableGeometry().adjusted(GAP, GAP, -GAP, -GAP)


def top_right(room: QRect, size: QSize = REST) -> QRect:
    return clear_of_controls(QRect(QPoint(room.right() + 1 - size.width(), room.top()), size), room)


def clear_of_controls(body: QRect, room: QRect) -> QRect:
    """In a top corner it moves down. Between the corners it may lie on the title bar."""
    is_at_a_side = min(body.left() - room.left(), room.right() - body.right()) < CONTROLS.width()
    top = max(body.top(), room.top() + CONTROLS.height()) if is_at_a_side else body.top()
    return QRect(QPoint(body.left(), top), body.size())


def inside(body: QRect, room: QRect) -> QRect:
    left = max(room.left(), min(body.left(), room.right() + 1 - body.width()))
    top = max(room.top(), min(body.top(), room.bottom() + 1 - body.height()))
    return QRect(QPoint(left, top), body.size())


def snapped(body: QRect, room: QRect) -> QRect:
    body = inside(body, room)
    if body.left() - room.left() < SNAP_WITHIN:
        body.moveLeft(room.left())
    if room.right() - body.right() < SNAP_WITHIN:
        body.moveRight(room.right())
    if body.top() - room.top() < SNAP_WITHIN:
        body.moveTop(room.top())
    if room.bottom() - body.bottom() < SNAP_WITHIN:
        body.moveBottom(room.bottom())
    return body


def resized(body: QRect, size: QSize, room: QRect) -> QRect:
    """It grows downward and away from the nearer side; at the bottom edge, upward."""
    grown = QRect(body.topLeft(), size)
    if body.center().x() > room.center().x():
        grown.moveRight(body.right())
    if body.bottom() >= room.bottom():
        grown.moveBottom(room.bottom())
    return inside(grown, room)
