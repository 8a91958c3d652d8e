import os
import threading

import pytest

from autoclawd.app import NO_TELEMETRY
from tests.fixtures.anthropic_api import AnthropicApi
from tests.fixtures.chat_api import ChatApi
from tests.fixtures.display import Display
from tests.fixtures.environment import eventually, inherited
from tests.fixtures.product import Product
from tests.fixtures.sound import SoundServer
from tests.slow import is_slow


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of `make quick`")
    config.addinivalue_line("markers", "quick: kept in `make quick`, although it uses something slow")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for test in filter(is_slow, items):
        test.add_marker("slow")


@pytest.fixture(autouse=True, scope="session")
def _allow_listed_environment(tmp_path_factory):
    """Not even by mistake does a test reach this machine's keys, home folder, microphone or screen."""
    allowed = inherited()
    os.environ.clear()
    os.environ.update(
        allowed | NO_TELEMETRY, AUTOCLAWD_HOME=str(tmp_path_factory.mktemp("home")), PULSE_SERVER="unix:/nonexistent"
    )


@pytest.fixture(autouse=True)
def _no_leaked_threads():
    before = set(threading.enumerate())
    yield
    eventually(lambda: set(threading.enumerate()) <= before, 10)


@pytest.fixture
def api():
    with AnthropicApi() as api:
        yield api


@pytest.fixture
def product(tmp_path, api):
    return Product(tmp_path, api)


@pytest.fixture
def sound():
    with SoundServer() as sound:
        yield sound


@pytest.fixture
def display():
    with Display() as display:
        yield display


@pytest.fixture
def chat_api():
    with ChatApi() as api:
        yield api
