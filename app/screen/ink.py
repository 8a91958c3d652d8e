"""Fits the detector's boxes to the letters. It stops short in lines of small text, and is loose about their height."""

import numpy as np
from numpy.typing import NDArray

from autoclawd.app.domain.screen import Box
from autoclawd.app.screen.ocr import Grey

# In levels of grey, between two pixels side by side.
_EDGE = 24
# In pixels: how far above and below a box the border of a cell is looked for.
_OVERHANG = 2
# A line's body is the rows between its ascenders and descenders, which have this share of the busiest row's strokes.
_BODY_SHARE = 0.4
# These are in heights of the body.
_ASCENT = 0.6
_DESCENT = 0.5
# These are in heights of the letters.
_SHORT_LINE = 4
_WIDEST_SPACE = 0.9
_MARGIN_ABOVE = 0.15
_MARGIN_BESIDE = 0.3


def fitted(frame: Grey, found: Box) -> Box:
    """The whole line of which a part was found, with an even margin. On a busy ground the box stays as it is."""
    top = max(0, found.y - found.height)
    strip = frame[top : found.bottom + found.height].astype(np.int16)
    # The sides of upright strokes, which leaves out underlines.
    strokes = np.abs(np.diff(strip, axis=1, prepend=strip[:, :1])) > _EDGE
    seed = found.moved(0, -top)
    letters = strokes.copy()
    letters[:, seed.x : seed.right] &= ~_borders(strokes, seed, excess=1)[seed.x : seed.right]
    part = _between_blank_rows(letters, seed)
    if part is None:
        return found
    line = _lengthened(letters, part, np.flatnonzero(_borders(strokes, part, excess=2 * _OVERHANG)))
    line = (_between_blank_rows(letters, line) or line).moved(0, top)
    margins = (max(2, round(each * line.height)) for each in (_MARGIN_BESIDE, _MARGIN_ABOVE))
    return line.grown(*margins) & Box(0, 0, frame.shape[1], len(frame))


def _borders(strokes: NDArray[np.bool_], box: Box, excess: int) -> NDArray[np.bool_]:
    """The columns whose stroke is longer than the box is high by so many pixels, as that of a table's cell is."""
    lengths: NDArray[np.intp] = strokes[max(0, box.y - _OVERHANG) : box.bottom + _OVERHANG].sum(0)
    return lengths >= box.height + excess


def _between_blank_rows(strokes: NDArray[np.bool_], box: Box) -> Box | None:
    """Where a raised note or the next line leaves no row blank, the height of its body sets the limit."""
    counts = strokes[:, box.x : box.right].sum(1)
    is_inked = counts > 0
    is_body = counts > _BODY_SHARE * counts[box.y : box.bottom].max()
    bodies = _own_bands(is_body, box, gap=2) if box.width > _SHORT_LINE * box.height else []
    if bodies:
        body = max(bodies, key=lambda band: band.height)
        is_inked[: max(0, body.y - round(_ASCENT * body.height))] = False
        is_inked[body.bottom + round(_DESCENT * body.height) :] = False
        bands = [band for band in _own_bands(is_inked, box) if band.meets(body)]
    else:
        bands = _own_bands(is_inked, box)
    height = bands[-1].bottom - bands[0].y if bands else 0
    # Only around a long line is the detector's box ever too low.
    highest = 1.5 * box.height if bodies else box.height
    return Box(box.x, bands[0].y, box.width, height) if 0 < height <= highest else None


def _own_bands(is_marked: NDArray[np.bool_], box: Box, gap: int = 0) -> list[Box]:
    bands = [Box(box.x, top, box.width, bottom - top) for top, bottom in _runs(is_marked, gap)]
    middle = box.y + box.height // 2
    return [band for band in bands if band.is_mostly_in(box) or band.y <= middle < band.bottom]


def _lengthened(strokes: NDArray[np.bool_], box: Box, borders: NDArray[np.intp]) -> Box:
    """As far as a wide gap or a border."""
    is_inked = np.any(strokes[box.y : box.bottom], axis=0)
    is_inked[: borders[borders < box.x].max(initial=-1) + 1] = False
    is_inked[borders[borders >= box.right].min(initial=len(is_inked)) :] = False
    runs = _runs(is_inked, _WIDEST_SPACE * box.height)
    own = [(left, right) for left, right in runs if left < box.right and right > box.x]
    return Box(own[0][0], box.y, own[-1][1] - own[0][0], box.height) if own else box


def _runs(is_marked: NDArray[np.bool_], gap: float = 0) -> list[tuple[int, int]]:
    """Where each run starts and ends. A gap of up to this size does not end one."""
    marked = np.flatnonzero(is_marked)
    runs = np.split(marked, np.flatnonzero(np.diff(marked) > gap + 1) + 1)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]
