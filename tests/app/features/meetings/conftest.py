import pytest

from tests.app.features.meetings.calls import imported


@pytest.fixture
def planning(command):
    """The id of a meeting in which the owner, Robin, took part."""
    command.add_project()
    command.call("settings_set", key="voice.owner_names", value=["Robin"])
    return imported(command)
