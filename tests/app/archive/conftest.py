import pytest

from autoclawd.app import runtime


@pytest.fixture
def command(core, monkeypatch):
    """A core with none of the app's loops and no server, so that only the test changes the home."""
    monkeypatch.setattr(runtime, "COMMAND_SERVES_AFTER_SECONDS", 3600)
    core.options["is_app"] = False
    core.environment["AUTOCLAWD_SEARCH__MODEL"] = "none"
    return core
