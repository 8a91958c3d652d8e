"""What the real Whisper makes of recordings, which pass through the same stages as live speech."""

import re
import subprocess

import numpy as np
import pytest

from autoclawd.app.hearing import segmenter
from autoclawd.app.hearing.noise import is_speech
from autoclawd.app.hearing.segmenter import Segmenter
from autoclawd.app.hearing.voice_detector import frames_in
from autoclawd.app.hearing.wake_phrase import find_address
from autoclawd.app.providers.whisper_faults import is_noise
from autoclawd.app.settings.hearing import VoiceSettings
from tests.fixtures.speech import RATE, hiss, samples, write_wav

pytestmark = pytest.mark.usefixtures("model")


def hear(core, *parts):
    return core.call("hear", files=[write_wav(core.folder / "talk.wav", np.concatenate(parts))]).utterances


def words(*texts):
    return re.findall(r"\w+", " ".join(texts).casefold())


@pytest.mark.parametrize(
    "said",
    [
        "We need to add a health check endpoint to the shop project.",
        "Start the API and point it at the new server.",
        "Meet me at the check-in point at the airport.",
    ],
)
def test_terms_of_software_are_told_from_words_that_sound_like_them(core, said):
    assert [each.raw for each in hear(core, samples(said))] == [said]


@pytest.mark.parametrize(("said", "is_for_us"), [("Hey Dot?", True), ("Hey Don!", False), ("Hey, do that now.", False)])
def test_what_is_nearly_the_wake_phrase_gets_a_second_hearing(core, said, is_for_us):
    [heard] = hear(core, hiss(0.5), samples(said))
    assert bool(find_address(heard.raw, VoiceSettings())) is is_for_us


@pytest.mark.parametrize(
    ("log_probability", "no_speech", "is_dropped"),
    [(-1.22, 0.04, False), (-1.02, 0.11, False), (-1.25, 0.14, True), (-1.05, 0.3, True), (-0.5, 0.7, True)],
    ids=["a bare wake phrase", "a short command", "a sneeze", "a mumble", "music"],
)
def test_clear_speech_may_score_lower_than_a_doubtful_sound(log_probability, no_speech, is_dropped):
    assert is_noise(log_probability, no_speech) is is_dropped


def test_the_word_list_and_project_names_mend_spelling(core):
    said = samples("Open the Grafana board for Zorblat.")
    assert not {"grafana", "zorblat"} & set(words(hear(core, said)[0].raw))
    core.call("settings_set", key="hearing.words", value="Grafana")
    core.add_project("Zorblat")
    core.call("forget", all=True, yes=True)
    assert {"grafana", "zorblat"} <= set(words(hear(core, said)[0].raw))


def test_unbroken_talk_is_cut_before_thirty_seconds_with_every_sample_kept_once():
    talk = hiss(70, level=0.1)
    talk[20 * RATE : round(20.3 * RATE)] = 0
    cutter = Segmenter(lambda frame: 1.0)
    pieces = [*cutter.feed(talk), *cutter.flush()]
    assert 20 < pieces[0].end < 20.3 and max(piece.seconds for piece in pieces) < 30
    heard = np.concatenate([piece.audio for piece in pieces])
    assert np.array_equal(heard, talk[: len(heard)]) and len(talk) - len(heard) < segmenter.FRAME


def test_a_cut_loses_and_doubles_no_word(core, monkeypatch):
    said = (
        "The weather was better than we had expected, so we walked to the station, and when the train came, "
        "we found two seats by the window, opened our books, and did not look up until we reached the city."
    )
    monkeypatch.setattr(segmenter, "LONGEST", frames_in(7))
    monkeypatch.setattr("autoclawd.app.hearing.bundles.LONGEST_SECONDS", 0)
    heard = hear(core, samples(said))
    assert len(heard) > 1 and words(*(each.raw for each in heard)) == words(said)


def test_a_second_language_is_stored_as_itself_and_a_short_phrase_changes_nothing(core):
    from faster_whisper import decode_audio

    del core.environment["AUTOCLAWD_HEARING__LANGUAGE"]
    file, said = core.folder / "spanish.wav", "Mañana tenemos que enviar la factura al cliente antes de las nueve."
    subprocess.run(["espeak-ng", "-v", "es", "-s", "150", "-w", file, said], check=True)
    english = samples("The weather was better than we had expected, so we walked to the station.")
    heard = hear(core, english, hiss(0.6), decode_audio(str(file)), hiss(3), english, hiss(3), samples("Deja vu."))
    assert [each.language for each in heard] == ["en", "es", "en", "en"] and "cliente" in heard[1].raw

    core.call("settings_set", key="hearing.language", value="de")
    assert [each.language for each in hear(core, samples("Guten Morgen."))] == ["de"]


def test_a_projects_terms_are_written_its_way_in_work_and_nowhere_else(core):
    folder = core.folder / "queue"
    folder.mkdir()
    (folder / "requirements.txt").write_text("gunicorn\nflamegraph\n")
    (folder / "limits.py").write_text("class LeakyBucket:\n    pass\n")
    core.call("projects_add", path=folder)
    work = samples("We need to raise the goo nicorn timeout, and add a lock to the leaky bucket class.")
    talk = samples("My father kept a leaky bucket in the garden.")
    first, second = hear(core, work, hiss(3), talk)
    assert "gunicorn" in first.text.lower() and "the LeakyBucket class" in first.text
    assert "leaky bucket" in first.raw.lower() and second.text == "My father kept a leaky bucket in the garden."
    assert first.id in [hit.id for hit in core.call("search", query="leaky bucket")]


def test_a_sound_is_speech_if_the_voice_detector_or_the_language_says_so():
    words, hum = samples("Cancel.") * 0.03, np.sin(np.arange(RATE, dtype=np.float32) / 8) / 10
    assert is_speech(words, lambda: 0.1) and is_speech(hum, lambda: 0.9) and not is_speech(hum, lambda: 0.4)
