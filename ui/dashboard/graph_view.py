"""A graph to pan and zoom. Names are drawn where there is room for them, the weightiest first."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from autoclawd.ui.dashboard.forces import Edges, Points
from autoclawd.ui.glass.labels import set_tip
from autoclawd.ui.glass.tokens import SMALL, Tone, colour, font
from autoclawd.ui.glass.wording import shorten

MOST_NAMES, NAME_CHARACTERS, REACH, MARGIN = 40, 30, 12, 70
# Among more nodes than this, the smallest go unnamed.
CROWD, SMALLEST_RADIUS = 120, 4
# Smoothing more lines than this would take longer than a frame.
MOST_SMOOTH_EDGES = 300


@dataclass(frozen=True)
class Node:
    """One dot of a graph, with the name that is drawn beside it."""

    id: str
    name: str
    tone: Tone
    radius: int


class GraphView(QWidget):
    """Draws a graph that can be panned, zoomed and clicked.

    `chosen` gives the id of a node that was clicked, or "" for empty space.
    """

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Graph")
        self.setMouseTracking(True)
        self.nodes: Sequence[Node] = ()
        self.points: Points = np.zeros((0, 2), np.float32)
        self._edges: Edges = np.zeros((0, 2), np.intp)
        self._lit: Collection[str] | None = None
        self._current = ""
        self._centre = np.zeros(2)
        self._zoom = 1.0
        self._is_fitted = True
        self._grip: QPointF | None = None
        self._has_dragged = False

    def present(self, nodes: Sequence[Node], edges: Edges, points: Points) -> None:
        self.nodes, self._edges, self.points = nodes, edges, points
        if self._is_fitted:
            self.fit()
        else:
            self.update()

    def light(self, ids: Collection[str] | None, current: str) -> None:
        """With `ids`, every other node is dimmed."""
        self._lit, self._current = ids, current
        self.update()

    def fit(self) -> None:
        self._is_fitted = True
        if len(self.points):
            low, high = self.points.min(axis=0), self.points.max(axis=0)
            room = np.maximum([self.width() - 2 * MARGIN, self.height() - MARGIN], 1)
            self._centre, self._zoom = (low + high) / 2, min(90.0, float((room / (high - low + 0.1)).min()))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._is_fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        away = np.array([event.position().x() - self.width() / 2, event.position().y() - self.height() / 2])
        zoom = min(300.0, max(2.0, self._zoom * 1.0015 ** event.angleDelta().y()))
        self._centre = self._centre + away / self._zoom - away / zoom
        self._zoom, self._is_fitted = zoom, False
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip, self._has_dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            node = self._node_at(event.position())
            self.setCursor(Qt.CursorShape.PointingHandCursor if node else Qt.CursorShape.OpenHandCursor)
            set_tip(self, shorten(node.name, 300) if node else "")
        elif (moved := event.position() - self._grip).manhattanLength() > 3 or self._has_dragged:
            self._centre = self._centre - np.array([moved.x(), moved.y()]) / self._zoom
            self._grip = event.position()
            self._has_dragged = True
            self._is_fitted = False
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
        if not self._has_dragged:
            node = self._node_at(event.position())
            self.chosen.emit(node.id if node else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        places = self._places()
        is_lit = np.array([self._lit is None or node.id in self._lit for node in self.nodes], bool)
        is_seen = np.asarray(((places > -REACH) & (places < [self.width() + REACH, self.height() + REACH])).all(axis=1))
        edges = self._edges[is_seen[self._edges].any(axis=1)]
        spots = places.tolist()
        dots = {look: self._dot(*look) for look in {(node.tone, node.radius) for node in self.nodes}}
        with QPainter(self) as painter:
            is_bright = is_lit[edges].all(axis=1)
            for some, opacity in ((edges[~is_bright], 0.05), (edges[is_bright], 0.16 if self._lit is None else 0.4)):
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(some) <= MOST_SMOOTH_EDGES)
                painter.setPen(QPen(colour(Tone.PRIMARY, opacity), 0))
                painter.drawLines([QLineF(*ends) for ends in places[some].reshape(-1, 4).tolist()])
            for lit in (False, True):
                painter.setOpacity(1 if lit else 0.18)
                for place in np.flatnonzero(is_seen & (is_lit == lit)).tolist():
                    node, (x, y) = self.nodes[place], spots[place]
                    painter.drawPixmap(round(x) - node.radius, round(y) - node.radius, dots[node.tone, node.radius])
            self._paint_names(painter, [(self.nodes[n], spots[n]) for n in np.flatnonzero(is_seen & is_lit).tolist()])

    def _paint_names(self, painter: QPainter, shown: list[tuple[Node, list[float]]]) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font(SMALL))
        metrics, taken, names = painter.fontMetrics(), list[QRectF](), 0
        shown.sort(key=lambda pair: (pair[0].id != self._current, -pair[0].radius))
        if len(shown) > CROWD:
            shown = [pair for pair in shown if pair[0].radius > SMALLEST_RADIUS or pair[0].id == self._current][:CROWD]
        for node, (x, y) in shown:
            name = shorten(" ".join(node.name[:100].split()), NAME_CHARACTERS)
            width = metrics.horizontalAdvance(name) + 10
            below = QRectF(min(max(0, x - width / 2), self.width() - width), y + node.radius + 3, width, 17)
            if node.id == self._current:
                painter.setPen(QPen(colour(Tone.PRIMARY), 2))
                painter.drawEllipse(QPointF(round(x), round(y)), node.radius + 3, node.radius + 3)
            above = below.translated(0, -2 * node.radius - 23)
            free = (box for box in (below, above) if not any(map(box.intersects, taken)))
            if names < MOST_NAMES and (box := next(free, None)):
                names += 1
                dot = QRectF(x - node.radius, y - node.radius, 2 * node.radius, 2 * node.radius)
                taken += [box.adjusted(-4, -4, 4, 4), dot]
                painter.fillRect(box, colour("ground", 0.75))
                painter.setPen(colour(Tone.PRIMARY if node.radius > SMALLEST_RADIUS else Tone.SECONDARY))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)

    def _dot(self, tone: Tone, radius: int) -> QPixmap:
        """Drawn once a frame, since copying is several times faster than filling a smooth circle."""
        ratio = self.devicePixelRatioF()
        dot = QPixmap(round(2 * radius * ratio), round(2 * radius * ratio))
        dot.setDevicePixelRatio(ratio)
        dot.fill(Qt.GlobalColor.transparent)
        with QPainter(dot) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(tone))
            painter.drawEllipse(QRectF(0, 0, 2 * radius, 2 * radius))
        return dot

    def _places(self) -> Points:
        return np.asarray((self.points - self._centre) * self._zoom + [self.width() / 2, self.height() / 2], np.float32)

    def _node_at(self, point: QPointF) -> Node | None:
        distances = np.linalg.norm(self._places() - [point.x(), point.y()], axis=1)
        return self.nodes[int(distances.argmin())] if len(distances) and distances.min() <= REACH else None
