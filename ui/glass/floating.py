"""The glass that the pill, toasts and the task box are made of."""

from PySide6.QtCore import QMargins, QRect, QRectF, Qt
from PySide6.QtGui import QBitmap, QColor, QPainter, QPainterPath, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from autoclawd.app.settings.desktop import Material
from autoclawd.ui.glass.tokens import Tone, colour, tokens
from autoclawd.ui.native.platform import WindowSystem
from autoclawd.ui.state import AppState

SHADOW, SHADOW_DROP = 16, 4
OPACITY_OVER_BLUR = 0.72


class GlassWindow(QWidget):
    """The base of the frameless windows that stay on top. Children go in `glass`, the part inside the shadow."""

    def __init__(
        self, title: str, radius: int, state: AppState, desktop: WindowSystem, *, takes_focus: bool = False
    ) -> None:
        flags = Qt.WindowType.Tool | Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint
        super().__init__(None, flags | Qt.WindowType.NoDropShadowWindowHint)
        self.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus, not takes_focus)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not takes_focus)
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setAttribute(Qt.WidgetAttribute.WA_AlwaysShowToolTips)
        self.setWindowTitle(title)
        self._radius = radius
        self._state = state
        self._desktop = desktop
        self._is_composited = desktop.has_compositor()
        self._is_blurred = False
        self.shadow = QMargins(*[SHADOW if self._is_composited else 0] * 4)
        self.glass = QWidget(self)
        state.settings_changed.connect(self._restyle)
        state.settings_changed.connect(self._hide_from_capture)

    @property
    def body(self) -> QRect:
        """Where the glass is on the screen."""
        return self.geometry().marginsRemoved(self.shadow)

    def place(self, body: QRect) -> None:
        self.setGeometry(body.marginsAdded(self.shadow))

    def setVisible(self, visible: bool) -> None:
        if visible:
            # Before it shows, so that not one frame is shared.
            self._hide_from_capture()
        super().setVisible(visible)
        if visible and self.testAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating):
            self._desktop.float_above(self)
        self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.glass.setGeometry(self.rect().marginsRemoved(self.shadow))
        if not self._is_composited:
            # With no compositor, whatever is see-through would be black.
            mask = QBitmap(self.size())
            mask.clear()
            with QPainter(mask) as painter:
                painter.fillPath(self._outline(0), Qt.GlobalColor.color1)
            self.setMask(mask)
        self._restyle()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._is_blurred:
            opacity = OPACITY_OVER_BLUR
        elif self._is_frosted:
            opacity = tokens().glass_opacity
        else:
            opacity = 1
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.glass.geometry().adjusted(8, 8, -8, -8).contains(event.rect()):
                self._paint_shadow(painter)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.fillPath(self._outline(0), colour("card", opacity))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            painter.strokePath(self._outline(-0.5), colour(Tone.PRIMARY, tokens().edge_opacity))

    def _paint_shadow(self, painter: QPainter) -> None:
        """Layers that thin outward, which costs less than a blur."""
        spreads = range(-SHADOW_DROP, self.shadow.top() - SHADOW_DROP) if self._is_composited else range(0)
        for place, spread in enumerate(spreads):
            share = 2 * (len(spreads) - place) / len(spreads) ** 2
            ink = QColor.fromRgbF(0, 0, 0, tokens().shadow_opacity * share)
            painter.fillPath(self._outline(spread).translated(0, SHADOW_DROP), ink)

    @property
    def _is_frosted(self) -> bool:
        return self._is_composited and self._state.setting("appearance.material") is Material.FROSTED

    def _hide_from_capture(self) -> None:
        self._desktop.hide_from_capture(self, self._state.setting("privacy.hide_from_screen_shares"))

    def _restyle(self) -> None:
        if self.isVisible():
            area = self.glass.geometry() if self._is_frosted else None
            self._is_blurred = self._desktop.blur_behind(self, area, int(self._corner), tokens().is_dark)
            self.update()

    @property
    def _corner(self) -> float:
        return min(self._radius, self.glass.height() / 2)

    def _outline(self, spread: float) -> QPainterPath:
        path, radius = QPainterPath(), self._corner + spread
        path.addRoundedRect(QRectF(self.glass.geometry()).adjusted(-spread, -spread, spread, spread), radius, radius)
        return path
