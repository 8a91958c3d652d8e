import io

import pytest
from PIL import Image

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.assistant.documents import as_jpeg


def png(image):
    image.save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def test_an_attached_picture_is_read_as_look_reads_it():
    grey = Image.open(io.BytesIO(as_jpeg(png(Image.new("I;16", (8, 8), 0x8000)), "scan.png")))
    assert grey.getpixel((4, 4)) == (128, 128, 128)
    with pytest.raises(UserError, match=r"vast\.png is over the limit of 50 million pixels"):
        as_jpeg(png(Image.new("1", (10_000, 5_001))), "vast.png")
