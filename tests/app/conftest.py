import os
import time

import pytest

from tests.fixtures.core import Core
from tests.fixtures.keyrings import keyring_in_memory


@pytest.fixture
def core(tmp_path, api):
    core = Core(tmp_path, api)
    yield core
    core.stop()


@pytest.fixture
def shop(core):
    return core.add_project()


@pytest.fixture
def system_keyring():
    with keyring_in_memory() as held:
        yield held


@pytest.fixture
def move_to():
    """Sets the machine's zone."""

    def move(zone):
        os.environ["TZ"] = zone
        time.tzset()

    yield move
    os.environ.pop("TZ", None)
    time.tzset()
