import pytest

from tests.fixtures.review_harness import ReviewHarness


@pytest.fixture
def harness(tmp_path):
    harness = ReviewHarness(tmp_path / "home")
    yield harness
    harness.database.close()
