import numpy as np
import pytest
from PIL import Image

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.screen import Box
from autoclawd.app.screen.frames import FrameReader, differs
from autoclawd.app.screen.ocr import Ocr
from autoclawd.app.screen.pictures import load
from autoclawd.app.screen.reading import masked
from tests.fixtures.painted import LINE, page

LINES = ["Invoice from the printers", "Payment is overdue", "Tracking number follows", "Regards from accounts", "Paid"]


class Counted(Ocr):
    reads = 0

    def read(self, line):
        self.reads += 1
        return super().read(line)


@pytest.fixture(scope="module")
def ocr():
    return Counted()


@pytest.fixture
def read(ocr):
    """Gives a frame's lines, and how many of them had to be read."""
    frames = FrameReader(lambda: ocr)

    def read(lines, seconds=600, **options):
        ocr.reads = 0
        pieces = frames.read(np.asarray(page(lines, **options).convert("L")), seconds)
        return [piece.text.strip() for piece in pieces], ocr.reads

    return read


def test_only_the_line_that_is_typed_in_is_read_again(read):
    assert read(["Dear all", "Please send"]) == (["Dear all", "Please send"], 2)
    assert read(["Dear all", "Please send the report"]) == (["Dear all", "Please send the report"], 1)
    assert read(["Dear all", "Please send the report"])[1] == 0
    assert read(["Dear all"]) == (["Dear all"], 0)


def test_lines_that_merely_scrolled_are_not_read_again(read):
    assert read(LINES) == (LINES[:4], 4)
    assert read(LINES, scrolled=LINE) == (LINES[1:], 1)


def test_what_there_was_no_time_for_is_read_with_the_next_frame(read):
    assert read(LINES[:1], seconds=-1) == ([], 0)
    assert read(LINES[:1]) == (LINES[:1], 1)


def test_a_blinking_caret_is_no_change():
    still, caret, letter = (np.zeros((20, 20), np.uint8) for _ in range(3))
    caret[2:18, 5:7] = letter[2:18, 5:12] = 255
    assert (differs(still, caret), differs(still, letter)) == (False, True)


def test_a_mask_fits_a_dense_monitor_left_of_the_first():
    pixels = masked(np.zeros((100, 200, 4), np.uint8), Box(-100, 10, 100, 50), (Box(-150, 0, 60, 30),))
    assert pixels[:40, :20].all()
    assert not (pixels[44:].any() or pixels[:, 24:].any())


def test_an_image_gives_the_same_pixels_however_it_was_saved(tmp_path):
    plain = page(LINES[:1]).convert("L")
    turned, upright = Image.Exif(), np.asarray(plain)
    turned[0x0112] = 6
    plain.rotate(90, expand=True).save(tmp_path / "turned.png", exif=turned)
    Image.fromarray(upright.astype(np.uint16) * 257).save(tmp_path / "deep.png")
    Image.merge("LA", (plain.point(lambda _: 0), plain.point(lambda value: 255 - value))).save(tmp_path / "clear.png")
    plain.save(tmp_path / "misnamed.jpg", "BMP")
    assert [file.name for file in tmp_path.iterdir() if not np.array_equal(load(file)[..., 1], upright)] == []


def test_a_bad_image_is_named_with_its_fault(tmp_path):
    page(LINES).save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:900])
    Image.new("1", (8000, 8000)).save(tmp_path / "huge.png")
    for name, fault in {"cut.png": "not a whole image", "huge.png": "50 million", "absent.png": "No such file"}.items():
        with pytest.raises(UserError, match=f"{name} .*{fault}"):
            load(tmp_path / name)


def test_look_redacts_matches_and_stores_nothing(core, tmp_path):
    core.call(
        "capabilities_save", record={"slug": "bills", "name": "Bills", "triggers": {"urlPatterns": ["pay.example"]}}
    )
    page(["https://pay.example/bills", "Card 4111 1111 1111 1111"]).save(tmp_path / "frame.png")
    [frame] = core.call("look", images=[tmp_path / "frame.png"])
    assert "[redacted]" in frame.text and "1111" not in frame.text
    assert "bills" in frame.capabilities
    assert core.call("timeline_show").episodes == ()
