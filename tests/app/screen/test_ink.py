import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from autoclawd.app.domain.screen import Box
from autoclawd.app.screen.frames import FrameReader
from autoclawd.app.screen.ink import fitted
from autoclawd.app.screen.ocr import Ocr

LINE = "Payment for the flights is overdue by thirty days"
FONT = ImageFont.load_default(14)
END = 40 + int(FONT.getlength(LINE))


def painted(*others, ground=255, ink=0):
    """The line, whose letters take the rows from 43 to 56, and other texts, each with its place."""
    image = Image.new("L", (900, 100), ground)
    for place, text in (((40, 40), LINE), *others):
        ImageDraw.Draw(image).text(place, text, ink, FONT)
    return np.array(image)


@pytest.mark.parametrize("found", [Box(150, 42, 90, 16), Box(36, 46, 300, 10), Box(30, 34, 320, 30)])
@pytest.mark.parametrize(("ground", "ink"), [(255, 0), (30, 150)])
def test_a_short_a_thin_and_a_loose_box_all_become_the_line(found, ground, ink):
    frame = painted(((40, 24), LINE), ((40, 56), LINE), ((END + 30, 40), "Another column"), ground=ground, ink=ink)
    box = fitted(frame, found)
    assert 34 <= box.x <= 40 and END <= box.right <= END + 6
    assert 40 <= box.y <= 43 and 57 <= box.bottom <= 60


def test_a_line_ends_at_the_border_of_its_cell():
    frame = painted(((END + 9, 40), "The next cell"))
    frame[:, END + 4] = 0
    assert fitted(frame, Box(150, 42, 90, 16)).right < END + 9


def test_a_raised_note_does_not_make_its_line_higher():
    assert fitted(painted(((END - 9, 32), "[12]")), Box(36, 34, 340, 26)).height <= 20


def test_a_box_on_a_busy_or_a_blank_ground_stays_as_it_is():
    grain = np.random.default_rng(0).integers(0, 255, (100, 400), np.uint8)
    box = Box(40, 40, 200, 16)
    assert fitted(grain, box) == fitted(np.zeros_like(grain), box) == box


def test_a_line_of_which_only_the_middle_was_found_is_read_whole(monkeypatch):
    ocr = Ocr()
    monkeypatch.setattr(ocr, "find", lambda tile, _: [Box(100, 8, 60, 16), Box(200, 8, 60, 16)])
    assert [piece.text.strip() for piece in FrameReader(lambda: ocr).read(painted())] == [LINE]
