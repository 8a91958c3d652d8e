import pytest
from PySide6.QtCore import QRect, QSize

from autoclawd.ui.glass.placement import clear_of_controls, inside, resized, snapped, top_right

# A second screen, to the left of the main one.
ROOM = QRect(-1000, 0, 1000, 800)
GROWN = QSize(340, 200)


def at(left, top):
    return QRect(left, top, 240, 44)


def test_the_pill_starts_top_right_below_a_maximised_windows_controls():
    assert top_right(ROOM) == at(-240, 40)


@pytest.mark.parametrize(
    ("dropped", "rests"),
    [((-240, 0), (-240, 40)), ((-900, 10), (-900, 40)), ((-600, 0), (-600, 0)), ((-240, 300), (-240, 300))],
)
def test_only_the_top_corners_are_kept_clear(dropped, rests):
    assert clear_of_controls(at(*dropped), ROOM) == at(*rests)


@pytest.mark.parametrize(
    ("dropped", "rests"),
    [((-600, 300), (-600, 300)), ((-960, 300), (-1000, 300)), ((-280, 40), (-240, 0)), ((-600, 720), (-600, 756))],
)
def test_it_snaps_only_to_edges_that_are_near(dropped, rests):
    assert snapped(at(*dropped), ROOM) == at(*rests)


def test_a_place_on_a_screen_that_has_gone_is_brought_inside():
    assert inside(at(2500, -300), ROOM) == at(-240, 0)


@pytest.mark.parametrize(
    ("rest", "grown"), [((-240, 0), (-340, 0)), ((-1000, 100), (-1000, 100)), ((-240, 756), (-340, 600))]
)
def test_it_grows_away_from_the_edges_and_shrinks_back_to_where_it_was(rest, grown):
    body = resized(at(*rest), GROWN, ROOM)
    assert body == QRect(*grown, 340, 200)
    assert resized(body, QSize(240, 44), ROOM) == at(*rest)
