"""Successive frames of one window. Only what changed is read, and a line that merely scrolled is not."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from autoclawd.app.domain.screen import Box, TextPiece
from autoclawd.app.screen.ink import fitted
from autoclawd.app.screen.lines import is_level
from autoclawd.app.screen.ocr import Grey, Ocr
from autoclawd.app.system.desktop import Pixels

_CARET_WIDTH = 3
_MARGIN = 10
_STRIP_WIDTH = 128
_LEAST_VOTES = 8
# The detector's memory grows with its input, so a page goes in tiles. They overlap by more than half a line.
_TILE_HEIGHT = 384
_TILE_OVERLAP = 32
_DENSE_WIDTH = 2000
_DENSE_LINE = 30


def grey(pixels: Pixels) -> Grey:
    mixed = pixels[..., 1] * np.uint16(5)
    mixed += pixels[..., 2] * np.uint16(2)
    mixed += pixels[..., 0]
    return (mixed >> 3).astype(np.uint8)


def differs(before: Grey | None, after: Grey) -> bool:
    """By more than a blinking caret."""
    if before is None or before.shape != after.shape:
        return True
    return int((before != after).any(0).sum()) > _CARET_WIDTH


def scroll_between(before: Grey, after: Grey) -> int:
    """How far down the most has moved. Narrow strips vote, since a sidebar or a scroll bar spoils whole rows."""
    votes: Counter[int] = Counter()
    for left in range(0, after.shape[1], _STRIP_WIDTH):
        old, new = before[:, left : left + _STRIP_WIDTH], after[:, left : left + _STRIP_WIDTH]
        if len(changed := np.flatnonzero((old != new).any(1)).tolist()) > _LEAST_VOTES:
            were = _unique_rows(old, changed)
            are = _unique_rows(new, changed)
            votes.update(are[row] - were[row] for row in were if row in are)
    return next((offset for offset, count in votes.most_common(1) if count >= _LEAST_VOTES), 0)


def _unique_rows(strip: Grey, among: list[int]) -> dict[bytes, int]:
    rows = [strip[number].tobytes() for number in among]
    counts = Counter(rows)
    return {row: number for row, number in zip(rows, among, strict=True) if counts[row] == 1}


def area(box: Box) -> tuple[slice, slice]:
    return slice(max(0, box.y), max(0, box.bottom)), slice(max(0, box.x), max(0, box.right))


class FrameReader:
    """Reads a window's pixels by OCR, and reuses what it read in the frame before."""

    def __init__(self, ocr: Callable[[], Ocr]) -> None:
        self._ocr = ocr
        self._frame: Grey | None = None
        # A line that has been found but not yet read has None.
        self._lines: dict[Box, str | None] = {}

    @property
    def is_unfinished(self) -> bool:
        return None in self._lines.values()

    def read(self, frame: Grey, seconds: float = math.inf) -> list[TextPiece]:
        """In reading order. What there is no time for is left for the next call."""
        if self._frame is None or self._frame.shape != frame.shape:
            self._lines = {}
            self._find(frame, np.ones(frame.shape, bool))
        elif not np.array_equal(self._frame, frame):
            self._find(frame, self._carry_over(self._frame, frame))
        self._frame = frame
        deadline = time.monotonic() + seconds
        boxes = _in_order(list(self._lines))
        for box in boxes:
            if self._lines[box] is None and time.monotonic() < deadline:
                self._lines[box] = self._ocr().read(frame[area(box)])
        # The spaces keep neighbours apart whose boxes touch.
        return [TextPiece(f" {text} ", box) for box in boxes if (text := self._lines[box])]

    def _carry_over(self, before: Grey, frame: Grey) -> NDArray[np.bool_]:
        """Keeps the lines whose pixels are the same, in place or scrolled. Gives where to look for others."""
        offset = scroll_between(before, frame)
        height = len(frame)
        fresh: NDArray[np.bool_] = (before != frame) & (np.roll(before, offset, 0) != frame)
        kept: dict[Box, str | None] = {}
        for box, text in self._lines.items():
            # A word typed at either end belongs to the line.
            wide = box.grown(box.height, 0)
            # A line at the edge may have been cut off.
            offsets = {0, offset} if box.y > 0 and box.bottom < height else {0}
            same = [each for each in offsets if np.array_equal(before[area(wide)], frame[area(wide.moved(0, each))])]
            kept |= {box.moved(0, each): text for each in same}
            for each in {0, offset} if not same else ():
                fresh[area(box.moved(0, each))] = True
        for box in kept:
            fresh[area(box)] = False
        self._lines = kept
        return fresh

    def _find(self, frame: Grey, fresh: NDArray[np.bool_]) -> None:
        # Letters have edges. Blank ground has none, however it came to be there.
        fresh[:, 1:] &= frame[:, 1:] != frame[:, :-1]
        fresh[:, 0] = False
        for core in _tiles(fresh):
            tile = core.grown(_MARGIN, _TILE_OVERLAP if core.height > _TILE_HEIGHT // 2 else _MARGIN)
            tile &= Box(0, 0, frame.shape[1], len(frame))
            for found in self._ocr().find(frame[area(tile)], self._shrink(frame)):
                is_cut = (found.y == 0 < tile.y) or (tile.bottom <= tile.y + found.bottom < len(frame))
                box = fitted(frame, found.moved(tile.x, tile.y))
                is_ours = core.y <= box.y + box.height // 2 < core.bottom
                if (is_ours or not is_cut) and fresh[area(box)].any():
                    self._add(box)

    def _add(self, box: Box) -> None:
        """Parts of one line that overlap become one, so that no word is lost with either, or read twice."""
        if any(box.is_mostly_in(each) and (box & each).width >= box.width - box.height for each in self._lines):
            return
        parts = [each for each in self._lines if is_level(each, box) and (each & box).width > box.height]
        left = min(each.x for each in (box, *parts))
        box = Box(left, box.y, max(each.right for each in (box, *parts)) - left, box.height)
        self._lines = {each: text for each, text in self._lines.items() if not each.is_mostly_in(box)}
        self._lines[box] = None

    def _shrink(self, frame: Grey) -> int:
        heights = [box.height for box in self._lines]
        is_dense = frame.shape[1] > _DENSE_WIDTH and len(heights) > 4 and np.quantile(heights, 0.2) >= _DENSE_LINE
        return 2 if is_dense else 1


def _tiles(fresh: NDArray[np.bool_]) -> Iterator[Box]:
    rows = np.flatnonzero(fresh.any(1))
    for band in np.split(rows, np.flatnonzero(np.diff(rows) > 2 * _TILE_OVERLAP) + 1) if len(rows) else ():
        top = int(band[0])
        bottom = int(band[-1]) + 1
        step = math.ceil((bottom - top) / math.ceil((bottom - top) / _TILE_HEIGHT))
        for start in range(top, bottom, step):
            columns = np.flatnonzero(fresh[start : start + step].any(0))
            if len(columns) > _CARET_WIDTH:
                yield Box(int(columns[0]), start, int(columns[-1] - columns[0]) + 1, min(step, bottom - start))


def _in_order(boxes: list[Box]) -> list[Box]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda each: 2 * each.y + each.height):
        if rows and is_level(rows[-1][0], box):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [box for row in rows for box in sorted(row, key=lambda each: each.x)]
