"""A remote speech provider, played by a loopback server, with the real Whisper to fall back on."""

import time
from dataclasses import replace
from types import SimpleNamespace

import genai_prices
import numpy as np
import pytest

from autoclawd.app.health import Health
from autoclawd.app.hearing import remote
from autoclawd.app.providers import remote_speech
from autoclawd.app.settings.hearing import SpeechSettings
from tests.fixtures.speech import spoken
from tests.fixtures.speech_api import SpeechApi

GREETING, AFAR = "Good morning.", "Words from afar."


@pytest.fixture
def service(core, model):
    core.environment["GROQ_API_KEY"] = "gsk-made-up"
    with SpeechApi() as service:
        core.call("settings_set", key="speech.url", value=service.url)
        core.call("settings_set", key="speech.provider", value="groq")
        yield service


def hear(core):
    """Afresh each time, since a file is otherwise imported only once."""
    core.call("forget", all=True, yes=True)
    [utterance] = core.call("hear", files=[spoken(GREETING)]).utterances
    return utterance.raw


def problem(core):
    return core.get(Health).problems.get("remote speech")


def test_it_is_used_only_while_chosen_and_is_shown_and_paid_for(room, service):
    room.listen(hearing__words="Grafana")
    assert room.status.remote == "127.0.0.1"
    assert room.say(GREETING).raw == AFAR
    [request] = service.requests
    assert (request["path"], request["authorization"]) == ("/v1/audio/transcriptions", "Bearer gsk-made-up")
    assert request["file"].startswith(b"fLaC") and b"Grafana" in request["prompt"] and request["language"] == b"en"
    assert room.core.call("status").spending.spent_usd == pytest.approx(10 * 0.04 / 3600)

    room.set(speech__provider="local")
    assert "morning" in room.say(GREETING).raw
    assert len(service.requests) == 1 and room.status.remote is None


@pytest.mark.parametrize(
    ("fault", "cause", "rest_seconds"),
    [
        ({"status": 429, "retry_after": 600}, "limiting", 600),
        ({"status": 500}, "refused (500)", 30),
        ({"answer": {"choices": []}}, "did not answer with a transcript", 30),
    ],
)
def test_after_a_fault_whisper_stands_in_while_the_service_rests(
    core, service, monkeypatch, fault, cause, rest_seconds
):
    def at(seconds):
        monkeypatch.setattr(remote, "time", SimpleNamespace(monotonic=lambda: began + seconds))

    began, well = time.monotonic(), {name: getattr(service, name) for name in fault}
    vars(service).update(fault)
    at(0)
    assert "morning" in hear(core) and cause in problem(core)
    assert core.call("status").spending.spent_usd == 0

    vars(service).update(well)
    at(rest_seconds - 1)
    assert "morning" in hear(core) and len(service.requests) == 1
    at(rest_seconds + 1)
    assert (hear(core), problem(core)) == (AFAR, None)


def test_nothing_is_sent_beyond_the_days_cap(core, service):
    core.call("settings_set", key="budget.day_usd", value=0.0001)
    assert "morning" in hear(core) and "budget.day_usd" in problem(core)
    assert service.requests == []

    core.call("settings_set", key="speech.provider", value="local")
    assert problem(core) is None


def test_openai_gets_its_current_model_with_the_language_in_the_field_that_it_reads():
    chosen = remote_speech.chosen_service(SpeechSettings(provider="openai"))
    with SpeechApi() as api:
        remote_speech.transcribe(replace(chosen, url=api.url), "made-up", np.zeros(1600, np.float32), "sv", "")
    [request] = api.requests
    assert (request["model"], request["languages[]"], "language" in request) == (b"gpt-transcribe", b"sv", False)
    listed = genai_prices.calc_price(genai_prices.Usage(audio_seconds=3600), chosen.model, provider_id="openai")
    assert chosen.cost_usd(3600) == pytest.approx(float(listed.total_price))
