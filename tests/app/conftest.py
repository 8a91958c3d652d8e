import os
import threading
import time
from contextlib import ExitStack

import httpx
import pytest

from autoclawd.app import runtime
from autoclawd.app.hearing import presence
from autoclawd.app.providers.whisper_files import ensure_model
from autoclawd.app.settings.hearing import HearingSettings
from tests.fixtures.core import Core
from tests.fixtures.keyrings import keyring_in_memory
from tests.fixtures.room import Room
from tests.windows.skipping import IS_WINDOWS, skip_outside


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
    if IS_WINDOWS:
        yield skip_outside
        return

    def move(zone):
        os.environ["TZ"] = zone
        time.tzset()

    yield move
    os.environ.pop("TZ", None)
    time.tzset()


@pytest.fixture(scope="session")
def model():
    return ensure_model(HearingSettings().model, lambda fraction: None, threading.Event())


@pytest.fixture
def room(core, sound, model, monkeypatch):
    for name, value in sound.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(presence, "POLL_SECONDS", 0.1)
    with ExitStack() as stack:
        yield Room(core, sound, stack)
        core.stop()


@pytest.fixture
def agent_client(core):
    """A client of the app's server, with the agent's token."""
    url = core.call("status").url
    headers = {"Authorization": f"Bearer {core.home.agent_token()}"}
    with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def command(core, monkeypatch):
    """A core with none of the app's loops and no server, so that only the test changes the home."""
    monkeypatch.setattr(runtime, "COMMAND_SERVES_AFTER_SECONDS", 3600)
    core.options["is_app"] = False
    core.environment["AUTOCLAWD_SEARCH__MODEL"] = "none"
    return core


@pytest.fixture
def other(tmp_path, api):
    """A second home, to restore into or from."""
    (tmp_path / "other").mkdir()
    core = Core(tmp_path / "other", api)
    core.options["is_app"] = False
    yield core
    core.stop()
