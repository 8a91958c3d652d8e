import pytest

from autoclawd.app.settings.hearing import HearingSettings
from autoclawd.app.setup import speech_choice

GIGABYTE = 2**30


@pytest.mark.parametrize(
    ("seconds", "memory", "chosen"),
    [
        ({"base": 0.15, "small": 0.45}, 16, "small"),
        ({"base": 0.15, "small": 1.5}, 16, "base"),
        ({"base": 0.15}, 4, "base"),
        ({"base": 0.5}, 16, "base"),
        ({"base": 3, "tiny": 1.5}, 16, "tiny"),
    ],
    ids=["quick", "slower than it seemed", "little memory", "ordinary", "slow"],
)
def test_only_a_model_that_may_be_chosen_is_downloaded_and_timed(seconds, memory, chosen):
    choice = speech_choice.best_model(lambda model: seconds[model.rpartition("-")[2]], memory * GIGABYTE)
    assert (choice.model, choice.seconds) == (f"openai/whisper-{chosen}", seconds[chosen])


def test_those_who_choose_english_get_its_model_until_they_choose_otherwise(core, model, monkeypatch):
    asked = []
    monkeypatch.setattr(speech_choice, "ensure_model", lambda name, *_: asked.append(name) or model)
    monkeypatch.setattr(speech_choice, "QUICK_SECONDS", 0)
    monkeypatch.setattr(speech_choice, "SLOWEST_SECONDS", 600)
    core.options["is_app"] = False
    choice = core.call("setup_choose_speech")
    assert asked == [choice.model] == ["openai/whisper-base.en"] and choice.seconds > 0
    assert core.call("settings_get", key="hearing.english_model") is True
    assert HearingSettings(english_model=True, language="auto").model_in_use == "openai/whisper-base"
    assert HearingSettings(english_model=True, language="en", model="/models/own").model_in_use == "/models/own"
