"""OCR of real pages in many fonts, sizes and themes, as they are scrolled."""

import re
import time
from collections import Counter
from statistics import mean

import numpy as np

from autoclawd.app.domain.screen import Box
from autoclawd.app.screen.lines import text_of
from autoclawd.app.screen.reading import PixelReader
from tests.bench import Row, at_least, needed
from tests.bench._pages import ASIDE, TUNING, rendered
from tests.bench.screen import recall


def letter_recall(lines, text):
    """Over runs of five letters or digits, whatever their case and the spaces between them."""

    def runs(line):
        letters = re.sub("[^a-z0-9]", "", line.lower())
        return Counter(letters[start : start + 5] for start in range(len(letters) - 4))

    expected = sum(map(runs, lines), Counter())
    return 100 * (expected & runs(text)).total() / expected.total()


def run(data):
    share = needed(data, "pages/usr/share")
    reader = PixelReader()
    for name, pages in (("Pages to tune on", TUNING), ("Pages kept aside", ASIDE)):
        letters, words, seconds = [], [], []
        for page, frames in zip(pages, rendered(share, pages), strict=True):
            for picture, lines in frames:
                pixels = np.asarray(picture.convert("RGB"))[..., ::-1]
                began = time.process_time()
                text = text_of(reader.read(hash(page), Box(0, 0, *picture.size), pixels))
                seconds.append(time.process_time() - began)
                letters.append(letter_recall(lines, text))
                words.append(recall(" ".join(lines), text))
        yield Row(f"{name}: letters read, mean of {len(letters)} frames", f"{mean(letters):.2f}%")
        yield at_least(f"{name}: letters read, worst frame", min(letters), 97, "%", 1)
        yield Row(f"{name}: words read, mean", f"{mean(words):.2f}%")
        yield Row(f"{name}: CPU for a frame, mean", f"{mean(seconds):.1f} s")
