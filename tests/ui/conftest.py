import pytest

from autoclawd.app.services import Process
from tests.fixtures.core import Core
from tests.fixtures.offscreen import bridged, on_screen


@pytest.fixture
def core(tmp_path, api, monkeypatch):
    """With none of the app's loops, so that only the test publishes events."""
    monkeypatch.setattr(Process, "require_app", lambda _: None)
    core = Core(tmp_path, api)
    core.options["is_app"] = False
    yield core
    core.stop()


@pytest.fixture
def bridge(core):
    with bridged(core) as bridge:
        yield bridge


@pytest.fixture
def screen(core):
    with on_screen(core) as screen:
        yield screen
