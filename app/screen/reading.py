"""One window's text: from its accessibility tree, or failing that, from its pixels."""

import math
from dataclasses import dataclass, replace

from autoclawd.app.domain.screen import Box, TextPiece
from autoclawd.app.domain.user_actions import asks_for_secret
from autoclawd.app.providers.on_demand import OnDemand
from autoclawd.app.screen.frames import FrameReader, area, grey
from autoclawd.app.screen.lines import joined
from autoclawd.app.screen.ocr import Ocr
from autoclawd.app.screen.scene import Scene
from autoclawd.app.system.desktop import Pixels, WindowContent
from autoclawd.app.system.free_memory import give_back_free_memory

WINDOWS_REMEMBERED = 4
OCR_UNUSED_SECONDS = 300
# Less than this is the labels of a toolbar, round text that the app paints by itself.
_ENOUGH_CHARACTERS = 120


@dataclass(frozen=True)
class AccessibleText:
    """What the tree tells that may be read, and the areas of which nothing may be."""

    pieces: list[TextPiece]
    barred: tuple[Box, ...]
    is_enough: bool


def sift(content: WindowContent, scene: Scene) -> AccessibleText:
    pieces = []
    barred = list(scene.barred)
    window = scene.window.box
    for item in content.items:
        if isinstance(item, TextPiece):
            pieces.append(item)
        elif item.is_password or asks_for_secret(item.label):
            barred.append(item.piece.box)
        else:
            pieces.append(replace(item.piece, text=f" {item.piece.text} "))
    pieces = outside(pieces, tuple(barred))
    is_painted = any(3 * (box & window).area > window.area for box in content.painted)
    is_enough = scene.url is not None or sum(len(piece.text) for piece in pieces) >= _ENOUGH_CHARACTERS
    return AccessibleText(pieces, tuple(barred), is_enough and not is_painted)


def outside(pieces: list[TextPiece], barred: tuple[Box, ...]) -> list[TextPiece]:
    return [piece for piece in pieces if not any(box.grown(-1, -1).meets(piece.box) for box in barred)]


def masked(pixels: Pixels, window: Box, masks: tuple[Box, ...]) -> Pixels:
    scale = pixels.shape[1] / window.width
    pixels = pixels.copy()
    for box in masks:
        pixels[area(box.moved(-window.x, -window.y).grown(1, 1).scaled(scale))] = 128
    return pixels


class PixelReader:
    """It remembers the last few windows, so that going back to one costs nothing."""

    def __init__(self) -> None:
        self._ocr: OnDemand[None, Ocr] = OnDemand(lambda _: Ocr())
        self._frames: dict[int, FrameReader] = {}

    def is_unfinished(self, id: int) -> bool:
        return id in self._frames and self._frames[id].is_unfinished

    def drop_unused_model(self, moment: float) -> None:
        """`moment` is monotonic time."""
        if self._ocr.is_loaded:
            self._ocr.drop_if_unused_since(moment - OCR_UNUSED_SECONDS)
            if not self._ocr.is_loaded:
                give_back_free_memory()

    def read(self, id: int, box: Box, pixels: Pixels, seconds: float = math.inf) -> list[TextPiece]:
        frames = self._frames[id] = self._frames.pop(id, FrameReader(lambda: self._ocr.get(None)))
        if len(self._frames) > WINDOWS_REMEMBERED:
            del self._frames[next(iter(self._frames))]
        lines = joined(frames.read(grey(pixels), seconds))
        scale = box.width / pixels.shape[1]
        return [TextPiece(line.text, line.box.scaled(scale).moved(box.x, box.y)) for line in lines]
