"""RapidOCR's detector and recogniser, called as suits a screen: at its own scale, upright, and one line at a time."""

from itertools import pairwise
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from autoclawd.app.domain.screen import Box

Grey: TypeAlias = NDArray[np.uint8]

# The detector halves its input five times.
_GRAIN = 32
# The detector is unsure of long lines of small letters, and at its usual 0.5 drops them whole.
_LEAST_LINE_SCORE = 0.3
_LEAST_CONFIDENCE = 0.5
_READING_HEIGHT = 48
# The recogniser's work grows with the width. Lines higher than this many pixels are clear enough to be narrowed.
_SMALL_LINE = 17
_NARROWEST = 0.85
_BLANK = 0
_SPACE = -1
_CHANCE_OF_A_SPACE = 0.05
# In heights of the line. The recogniser loses the spaces of longer stretches.
_STRETCH = 10
_INK = 48


class Ocr:
    """Finds the lines of text in a picture, and reads them."""

    def __init__(self) -> None:
        import cv2
        import rapidocr_onnxruntime
        from rapidocr_onnxruntime.ch_ppocr_det import TextDetector
        from rapidocr_onnxruntime.ch_ppocr_rec import TextRecognizer

        cv2.setNumThreads(1)
        models = Path(rapidocr_onnxruntime.__file__).with_name("models")
        threads = {"intra_op_num_threads": 1, "inter_op_num_threads": 1}
        # With no least side, it does not enlarge a strip to the height of a page.
        self._detector = TextDetector(
            {"model_path": models / "ch_PP-OCRv4_det_infer.onnx", "limit_type": "min", "limit_side_len": 0}
            | {"box_thresh": _LEAST_LINE_SCORE, **threads}
        )
        self._recogniser = TextRecognizer(
            {"model_path": models / "ch_PP-OCRv4_rec_infer.onnx", "rec_batch_num": 1, "rec_img_shape": (3, 48, 48)}
            | threads
        )

    def find(self, image: Grey, shrink: int = 1) -> list[Box]:
        """Where the lines are. Text on a dense monitor is found as well at half its size, for a quarter of the work."""
        height, width = image.shape
        whole = np.pad(image, ((0, -height % (_GRAIN * shrink)), (0, -width % (_GRAIN * shrink))), mode="edge")
        small = whole.reshape(len(whole) // shrink, shrink, -1, shrink).mean((1, 3)).astype(np.uint8)
        boxes = []
        for corners in self._detector(np.dstack([small] * 3))[0]:
            left, top = corners.min(0).tolist()
            right, bottom = (corners.max(0) + 1).tolist()
            boxes.append(Box(left, top, right - left, bottom - top).scaled(shrink) & Box(0, 0, width, height))
        return [box for box in boxes if box.area]

    def read(self, line: Grey) -> str:
        return " ".join(self._recognise(line[:, start:end]) for start, end in pairwise(_cuts(line)))

    def _recognise(self, stretch: Grey) -> str:
        height, width = stretch.shape
        proportion = width / height * float(np.clip(_SMALL_LINE / height, _NARROWEST, 1))
        size = (max(1, round(proportion * _READING_HEIGHT)), _READING_HEIGHT)
        enlarged = np.asarray(Image.fromarray(stretch).resize(size, Image.Resampling.BICUBIC))
        fitted = self._recogniser.resize_norm_img(np.dstack([enlarged] * 3), max(1, proportion))
        chances = self._recogniser.session(fitted[None])[0]
        # Between unrelated words it is unsure of a space, and prefers the blank that stands between letters.
        is_space = (chances.argmax(2) == _BLANK) & (chances[..., _SPACE] > _CHANCE_OF_A_SPACE)
        chances[is_space, _SPACE] = 1
        [(text, confidence)] = self._recogniser.postprocess_op(chances)
        return str(text).strip() if confidence >= _LEAST_CONFIDENCE else ""


def _cuts(line: Grey) -> list[int]:
    """Its two ends, and between them the middles of gaps that are surely between words."""
    height, width = line.shape
    core = line[height // 6 : height - height // 6].astype(np.int16)
    inked = np.flatnonzero((np.abs(core - np.median(core)) > _INK).any(0))
    gaps = np.diff(inked) - 1
    # The letters of a typewriter's font stand well apart, and a key must not be cut in two.
    is_a_space = gaps >= max(height / 6, 2 * np.median(gaps[gaps > 0]) if gaps.any() else 0)
    cuts = [0]
    while width - cuts[-1] > 1.4 * _STRETCH * height:
        ahead = (inked[:-1] - cuts[-1]) / (_STRETCH * height)
        near = np.flatnonzero((ahead > 0.5) & (ahead < 1.2) & is_a_space)
        if not len(near):
            break
        widest = near[gaps[near].argmax()]
        cuts.append(int(inked[widest] + 1 + gaps[widest] // 2))
    return [*cuts, width]
