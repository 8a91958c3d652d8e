"""Reading any one window. It is judged before it is read and again afterwards, since it may change in between."""

import math
import time
from collections.abc import Callable

from autoclawd.app.domain.screen import TextPiece
from autoclawd.app.domain.secrets import REDACTED, redacted
from autoclawd.app.domain.text import plain
from autoclawd.app.screen.lines import joined, text_of, without_secrets
from autoclawd.app.screen.reading import AccessibleText, PixelReader, masked, outside, sift
from autoclawd.app.screen.scene import Refusal, Scene, SceneText, ScreenGate
from autoclawd.app.system.desktop import Desktop, Pixels, Window

# A window that has just closed still fades out, and a new tab has its address before it has its picture.
SETTLE_SECONDS = 0.3
_LONGEST_URL = 2000


class WindowReader:
    """Reads a window's text, selection or picture, if the gate admits it."""

    def __init__(self, desktop: Desktop, is_locked: Callable[[], bool], pixels: PixelReader) -> None:
        self._desktop = desktop
        self._is_locked = is_locked
        self._pixels = pixels
        self._settled: Scene | None = None

    def read(self, gate: ScreenGate, window: Window, ocr_seconds: float = math.inf) -> SceneText | Refusal:
        if isinstance(scene := self.admit(gate, window), Refusal):
            return scene
        told = sift(self._desktop.content(window), scene)
        pixels = None if told.is_enough or not ocr_seconds else self._grab(scene, told)
        if self.admit(gate, window) != scene:
            return Refusal.MOVING
        lines = joined(told.pieces) if pixels is None else self._pixels.read(window.id, window.box, pixels, ocr_seconds)
        return sight_of(scene, without_secrets(lines))

    def selection(self, gate: ScreenGate, window: Window) -> SceneText | Refusal:
        if isinstance(scene := self.admit(gate, window), Refusal):
            return scene
        told = sift(self._desktop.content(window), scene)
        selected = without_secrets(joined(outside(self._desktop.selection(window), told.barred)))
        if self.admit(gate, window) != scene:
            return Refusal.MOVING
        # By itself, a value without its label or a part of a key would not be known for a secret.
        whole = text_of(joined(told.pieces))
        safe = redacted(whole)
        hidden = {line.text for line in selected if line.text in whole and line.text not in safe}
        return sight_of(scene, [TextPiece(REDACTED, line.box) if line.text in hidden else line for line in selected])

    def picture(self, gate: ScreenGate, window: Window) -> "tuple[SceneText, Pixels] | None":
        """None if it shows a secret, which can be taken out of text but not with certainty out of pixels."""
        if isinstance(scene := self.admit(gate, window), Refusal):
            return None
        told = sift(self._desktop.content(window), scene)
        pixels = self._grab(scene, told)
        if pixels is None or self.admit(gate, window) != scene or sift(self._desktop.content(window), scene) != told:
            return None
        lines = joined(told.pieces) if told.is_enough else self._pixels.read(window.id, window.box, pixels)
        sight = sight_of(scene, without_secrets(lines))
        return None if REDACTED in f"{sight.title} {sight.url} {text_of(sight.lines)}" else (sight, pixels)

    def admit(self, gate: ScreenGate, window: Window) -> Scene | Refusal:
        stack = self._desktop.windows()
        if self._is_locked():
            return Refusal.LOCKED
        return gate.admit(window, stack, self._desktop.outline) if window in stack else Refusal.MOVING

    def _grab(self, scene: Scene, told: AccessibleText) -> "Pixels | None":
        if scene != self._settled:
            self._settled = scene
            time.sleep(SETTLE_SECONDS)
        pixels = self._desktop.grab(scene.window)
        return None if pixels is None else masked(pixels, scene.window.box, (*told.barred, *scene.covered))


def sight_of(scene: Scene, lines: list[TextPiece]) -> SceneText:
    window = scene.window
    url = scene.url and redacted(plain(scene.url[:_LONGEST_URL]))
    return SceneText(app=plain(window.app), title=redacted(plain(scene.title)), url=url, lines=tuple(lines))
