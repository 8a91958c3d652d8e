"""OCR's models are in memory only while there are pixels to read."""

import time

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from autoclawd.app.domain.screen import Box
from autoclawd.app.screen.reading import OCR_UNUSED_SECONDS, PixelReader


def read(reader, text):
    picture = Image.new("RGB", (320, 64), "white")
    ImageDraw.Draw(picture).text((12, 18), text, "black", ImageFont.load_default(20))
    return [piece.text for piece in reader.read(1, Box(0, 0, 320, 64), np.asarray(picture))]


@pytest.mark.slow
def test_ocr_is_dropped_when_unused_and_the_next_change_is_read():
    reader = PixelReader()
    assert read(reader, "The build has failed") == ["The build has failed"]
    reader.drop_unused_model(time.monotonic())
    assert reader._ocr.is_loaded
    reader.drop_unused_model(time.monotonic() + OCR_UNUSED_SECONDS)
    assert not reader._ocr.is_loaded
    assert read(reader, "Seven tests passed") == ["Seven tests passed"]
