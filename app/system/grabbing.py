"""Pixels through mss, on X11 and Windows."""

import mss
import numpy as np

from autoclawd.app.domain.screen import Box
from autoclawd.app.system.desktop import Pixels


class Grabber:
    """Copies a rectangle of the screen's pixels."""

    def __init__(self) -> None:
        self._mss = mss.MSS()

    def grab(self, box: Box, screen: Box) -> "Pixels | None":
        """`screen` spans all monitors. What hangs over its edge is black."""
        shown = box & screen
        if not shown.area:
            return None
        shot = self._mss.grab({"left": shown.x, "top": shown.y, "width": shown.width, "height": shown.height})
        pixels = np.frombuffer(shot.raw, np.uint8).reshape(shown.height, shown.width, 4)
        edges = (shown.y - box.y, box.bottom - shown.bottom), (shown.x - box.x, box.right - shown.right), (0, 0)
        return pixels if shown == box else np.pad(pixels, edges)
