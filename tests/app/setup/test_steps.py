from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.events import WorkProgressed
from autoclawd.app.ledger import Ledger
from tests.fixtures.environment import KEY, eventually
from tests.fixtures.ollama_api import OllamaApi
from tests.fixtures.ollama_releases import releases


@pytest.fixture
def release(core, tmp_path, monkeypatch):
    with releases(tmp_path / "release") as variables:
        core.environment |= variables
        monkeypatch.setenv("XDG_DATA_HOME", variables["XDG_DATA_HOME"])
        yield tmp_path / "release"


@pytest.fixture
def ollama(core):
    core.options = {"is_app": False}
    with OllamaApi(models=()) as api:
        core.environment |= {"AUTOCLAWD_ANALYSIS__PROVIDER": "auto", "AUTOCLAWD_ANALYSIS__URL": api.url}
        yield api


def fractions(core):
    return [each.fraction for each in core.events if isinstance(each, WorkProgressed)]


def test_a_refused_key_is_not_kept_and_each_test_is_in_the_ledger(core, api, system_keyring):
    del core.environment["ANTHROPIC_API_KEY"]
    api.first_statuses = [401]
    with pytest.raises(UserError, match="refused that key"):
        core.call("setup_key", key="sk-ant-wrong")
    with pytest.raises(UserError, match="no Anthropic API key"):
        core.call("keys_test")
    assert core.call("setup_key", key=f" {KEY}\r\n").source == "keyring"
    assert api.keys == {"sk-ant-wrong", KEY}
    assert [(each.purpose, each.count) for each in core.get(Ledger).departures(2)] == [("key_test", 2)]


@pytest.mark.slow
def test_ollama_is_installed_started_and_given_its_model_and_ends_with_the_app(core, release):
    assert core.call("ollama_status").state == "absent"
    assert core.call("ollama_install").state == "stopped"
    assert core.call("ollama_start").state == "no_model"
    assert core.call("ollama_pull").state == "ready"
    assert fractions(core)[-3:] == [0, 0.5, 1]
    assert core.call("settings_get", key="startup.ollama")
    core.stop()
    with pytest.raises(httpx.ConnectError):
        httpx.get(core.environment["AUTOCLAWD_ANALYSIS__URL"])
    eventually(lambda: core.call("ollama_status").state == "no_model")


def test_a_download_that_fails_its_checksum_leaves_nothing(core, release):
    core.options = {"is_app": False}
    next(release.glob("ollama-*")).write_bytes(b"cut short")
    with pytest.raises(UserError, match="checksum"):
        core.call("ollama_install")
    assert list((release / "data/autoclawd").iterdir()) == []


@pytest.mark.parametrize(
    ("last", "message"),
    [({"error": "pull model manifest: file does not exist"}, "does not exist"), ({"status": "verifying"}, "broke off")],
)
def test_a_pull_that_fails_says_why(core, ollama, last, message):
    ollama.pull_news[-1] = last
    with pytest.raises(UserError, match=message):
        core.call("ollama_pull")


def test_a_stalled_pull_is_not_begun_twice_and_can_be_cancelled(core, ollama):
    ollama.pull_news[-1] = None
    core.call("ollama_status")
    with ThreadPoolExecutor() as pool:
        pulling = pool.submit(core.call, "ollama_pull")
        eventually(lambda: 0.5 in fractions(core))
        with pytest.raises(UserError, match="begun already"):
            core.call("ollama_pull")
        core.call("setup_cancel", job="pull")
        assert pulling.result().state == "no_model"


def test_the_microphone_shows_as_open_during_its_test_and_a_pause_ends_that(core, sound, monkeypatch):
    for name, value in sound.environment.items():
        monkeypatch.setenv(name, value)
    core.call("status")
    with ThreadPoolExecutor() as pool:
        testing = pool.submit(core.call, "setup_microphone", seconds=60)
        eventually(lambda: sound.recorded_sources() and core.call("status").hearing.state.is_open)
        core.call("hearing_pause")
        assert not testing.result(30).has_speech
    eventually(lambda: not (sound.recorded_sources() or core.call("status").hearing.state.is_open))
