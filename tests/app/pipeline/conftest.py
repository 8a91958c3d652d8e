import pytest


@pytest.fixture
def in_berlin(move_to):
    move_to("Europe/Berlin")
