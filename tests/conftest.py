import gc
import os
from unittest import mock

import pytest

from autoclawd.app import NO_TELEMETRY
from autoclawd.app.storage import database
from tests.fixtures.anthropic_api import AnthropicApi
from tests.fixtures.chat_api import ChatApi
from tests.fixtures.display import Display
from tests.fixtures.environment import eventually, inherited, live_threads
from tests.fixtures.product import Product
from tests.fixtures.sound import SoundServer
from tests.slow import is_slow
from tests.windows.skipping import IS_WINDOWS, LINUX_FILES, skip_at_missing_calls

collect_ignore = LINUX_FILES if IS_WINDOWS else []


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of `make quick`")
    config.addinivalue_line("markers", "quick: kept in `make quick`, although it uses something slow")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for test in filter(is_slow, items):
        test.add_marker("slow")


def pytest_collection_finish():
    # Or the collector goes through every imported module again and again, for a sixth of the tests' time.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True, scope="session")
def _allow_listed_environment(tmp_path_factory):
    """Not even by mistake does a test reach this machine's keys, home folder, microphone or screen."""
    allowed = inherited()
    os.environ.clear()
    os.environ.update(
        allowed | NO_TELEMETRY, AUTOCLAWD_HOME=str(tmp_path_factory.mktemp("home")), PULSE_SERVER="unix:/nonexistent"
    )


@pytest.fixture(autouse=True, scope="session")
def _shared_compiled_sql():
    """Each test opens a database of its own, and compiling the same statements again took longer than most tests."""
    open_engine, dialect, compiled = database.open_engine, None, {}

    def open_sharing(*arguments):
        nonlocal dialect
        engine = open_engine(*arguments)
        # A statement is cached under its dialect.
        engine.dialect = dialect = dialect or engine.dialect
        engine.update_execution_options(compiled_cache=compiled)
        return engine

    with mock.patch.object(database, "open_engine", open_sharing):
        yield


@pytest.fixture(autouse=True, scope="session")
def _skipped_at_missing_calls():
    with pytest.MonkeyPatch.context() as monkeypatch:
        skip_at_missing_calls(monkeypatch)
        yield


@pytest.fixture(autouse=True)
def _no_leaked_threads():
    before = live_threads()
    yield
    eventually(lambda: live_threads() <= before, 10)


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
