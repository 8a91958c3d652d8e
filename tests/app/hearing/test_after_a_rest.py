"""Whatever begins while the models are out of memory is heard, or answered, in full."""

import threading
import time
import weakref
from contextlib import closing

import pytest

from autoclawd.app.domain.observations import PipelineStage, Source
from autoclawd.app.domain.rights import Origin
from autoclawd.app.hearing import listener
from autoclawd.app.hearing.backlog import SpeechBacklog
from autoclawd.app.hearing.speakers.models import VoiceModels
from autoclawd.app.hearing.transcriber import Transcriber
from autoclawd.app.memory.search.index import SearchIndex
from autoclawd.app.pipeline.meaning import encoder
from autoclawd.app.providers import whisper
from autoclawd.app.providers.model_keeper import UNUSED_SECONDS_IN_TALK, ModelKeeper
from tests.fixtures.environment import eventually
from tests.fixtures.text_box import TextBox
from tests.fixtures.voices import enrol

SAILORS = "Seven sailors walked to the station."


@pytest.fixture(autouse=True)
def sound_rests_soon(monkeypatch):
    monkeypatch.setattr(listener, "AT_REST_AFTER_SECONDS", 0.5)


def rest(core):
    models = [core.get(Transcriber).model, core.get(VoiceModels).model, core.get(SearchIndex).model, encoder.SHIPPED]

    def are_gone():
        core.get(ModelKeeper).sweep(time.monotonic() + UNUSED_SECONDS_IN_TALK)
        return not any(model.is_loaded for model in models)

    eventually(lambda: all(each.stage is PipelineStage.ANALYSED for each in core.call("logs").utterances))
    eventually(are_gone)


def test_speech_is_heard_whole_although_whisper_loads_after_it_has_ended(room, monkeypatch):
    room.listen()
    first = weakref.ref(room.core.get(Transcriber)._whisper)
    rest(room.core)
    assert first() is None and room.status.summary == "Listening"

    may_load, load = threading.Event(), whisper.load_model
    monkeypatch.setattr(whisper, "load_model", lambda folder: may_load.wait(60) and load(folder))
    room.sound.say(SAILORS)
    eventually(lambda: not room.core.get(SpeechBacklog).untranscribed(Source.MICROPHONE))
    may_load.set()
    assert [each.raw for each in eventually(room.heard)] == [SAILORS]
    assert not room.gaps()


def test_the_models_load_at_the_first_sign_of_speech(room, monkeypatch):
    enrol(room.core)
    room.listen()
    rest(room.core)
    # Nothing is transcribed, so nothing else asks for them.
    monkeypatch.setattr(SpeechBacklog, "put", lambda backlog, captured: None)
    room.sound.say(SAILORS)
    eventually(lambda: encoder.SHIPPED.is_loaded)
    assert room.core.get(Transcriber).model.is_loaded and room.core.get(VoiceModels).model.is_loaded


def test_the_wake_phrase_system_audio_and_dictation_work_after_a_rest(room, display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display.environment["DISPLAY"])
    monkeypatch.setattr("autoclawd.app.hearing.dictation.LATEST_SECONDS", 600)
    room.listen(voice__wake_phrase="Good morning computer", hearing__system_audio=True)
    rest(room.core)
    assert room.say("Good morning computer, remind me to call the bank.").origin is Origin.ADDRESSED

    rest(room.core)
    assert room.status.has_system_audio
    played = room.say(SAILORS, "speakers")
    assert (played.raw, played.source) == (SAILORS, Source.SYSTEM_AUDIO)

    room.core.call("hearing_pause")
    room.shows("Paused")
    rest(room.core)
    with closing(TextBox(display)) as box:
        room.core.call("hearing_dictate", held=True)
        room.shows("Dictating")
        room.sound.say(SAILORS)
        room.core.call("hearing_dictate", held=False)
        eventually(lambda: box.text.endswith("."))
        assert box.text == SAILORS


def test_a_model_that_was_damaged_meanwhile_is_shown_and_the_speech_waits_for_it(room, model, monkeypatch):
    monkeypatch.setattr(listener, "RETRY_MODEL_SECONDS", 0.2)
    # Or the fault would be found, and the microphone closed, at the first word.
    monkeypatch.setattr(Transcriber, "preload", lambda transcriber: None)
    (folder := room.core.folder / "model").mkdir()
    for file in model.iterdir():
        (folder / file.name).symlink_to(file)
    room.core.environment["AUTOCLAWD_HEARING__MODEL"] = str(folder)
    room.listen()
    rest(room.core)
    (folder / "tokenizer.json").unlink()
    room.sound.say(SAILORS)
    assert "tokenizer.json" in room.shows("No speech model").detail

    (folder / "tokenizer.json").symlink_to(model / "tokenizer.json")
    room.shows("Listening")
    assert eventually(room.heard)[0].raw == SAILORS


@pytest.mark.slow
def test_a_typed_task_and_a_search_by_meaning_work_after_a_rest(core):
    del core.environment["AUTOCLAWD_SEARCH__MODEL"]
    core.overhear(puppy := "My puppy was sick, so we saw the vet.")
    assert core.call("search", query="dog illness")[0].text == puppy
    rest(core)
    assert core.call("search", query="dog illness")[0].text == puppy
    rest(core)
    assert "plumber" in core.call("tasks_add", text="Remind me to phone the plumber on Friday").title
