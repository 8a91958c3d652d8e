"""Live speech, from a PulseAudio microphone through Whisper to what is stored."""

import time
from datetime import timedelta
from itertools import pairwise

import numpy as np
import pytest

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.observations import PipelineStage, Source
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import TaskMode
from autoclawd.app.events import PartialHeard, Replied, SessionEnded
from autoclawd.app.hearing import attention, segmenter, transcription_loop
from tests.fixtures.environment import eventually
from tests.fixtures.speech import samples, spoken, write_wav

REQUEST = "We need to add a login page to the shop project."
REMINDER = "Remind me to call the bank."
GREETING = "Good morning."


def analysed(room):
    """The tasks, once the pipeline is through with all that was heard."""
    eventually(lambda: all(each.stage is PipelineStage.ANALYSED for each in room.core.call("logs").utterances))
    return room.core.call("tasks_list")


def test_words_show_as_they_are_spoken_and_only_while_they_are_on_show(room):
    room.listen()
    assert "morning" in room.say(GREETING).raw
    assert room.events(PartialHeard) == []

    room.core.call("hearing_partials", shown=True)
    utterance = room.say("The weather was better than we had expected, so we walked to the station.")
    partials = [event.text for event in room.events(PartialHeard)]
    assert "weather" in partials[-1] and "station" in utterance.raw
    assert all(later.startswith(earlier) for earlier, later in pairwise(partials))
    assert (utterance.origin, utterance.source) == (Origin.OVERHEARD, Source.MICROPHONE)


def test_a_session_outlasts_a_change_of_mode_and_ends_with_clear_or_quiet(room):
    room.listen(hearing__silence_seconds=600, hearing__mode="transcribe")
    transcribed = room.say(REMINDER)
    assert analysed(room) == []

    room.set(hearing__mode="ambient")
    ambient = room.say(REMINDER)
    assert ambient.session == transcribed.session
    assert [list(task.evidence) for task in analysed(room)] == [[ambient.id]]

    room.core.call("hearing_clear")
    assert room.say(GREETING).session != ambient.session
    assert len(room.events(SessionEnded)) == 1
    room.set(hearing__silence_seconds=0.5)
    eventually(lambda: len(room.events(SessionEnded)) == 2)
    assert len(room.core.call("logs").utterances) == 3


def test_the_wake_phrase_addresses_the_next_words_and_can_pause(room, monkeypatch):
    # On a busy machine, hearing the phrase can take longer than it lasts.
    monkeypatch.setattr(attention, "AWAKE", timedelta(minutes=5))
    # Whisper hears a bare "Hey Dot" differently with each ripple of the hiss. test_transcribing.py has it from a file.
    room.listen(voice__wake_phrase="Good morning computer")
    room.say("Good morning computer.")
    assert room.shows("Go ahead").is_addressed
    assert room.say(REMINDER).origin is Origin.ADDRESSED
    room.shows("Listening")

    room.say("Good morning computer, stop listening.")
    room.shows("Paused")
    eventually(lambda: room.sound.recorded_sources() == set())


def test_a_hot_word_makes_a_task_and_cancel_that_ends_it(room):
    room.core.add_project(autonomy="suggest")
    room.listen(voice__hot_words=["note to self = task shop"])
    assert room.say("Note to self, the footer is too tall.").origin is Origin.ADDRESSED
    [task] = analysed(room)
    assert task.project == "shop" and "footer" in task.title and "self" not in task.title

    room.say("Cancel that.")
    room.core.once(task, lambda current: current.status is TaskStatus.CANCELLED)


def test_push_to_talk_is_the_owner_even_during_a_pause_and_only_while_held(room):
    room.listen()
    room.core.call("hearing_pause")
    room.shows("Paused")
    room.core.call("hearing_talk", held=True)
    room.shows("Go ahead")
    room.sound.say(GREETING)
    room.core.call("hearing_talk", held=False)
    assert eventually(room.heard)[0].origin is Origin.OWNER
    room.shows("Paused")
    eventually(lambda: room.sound.recorded_sources() == set())

    room.core.call("hearing_resume")
    room.shows("Listening")
    assert room.say(GREETING).origin is Origin.OVERHEARD


def test_one_hold_is_one_utterance_whatever_its_pauses_and_an_empty_one_is_told(room, monkeypatch):
    monkeypatch.setattr(segmenter, "LONGEST", segmenter.frames_in(4))
    room.listen(hearing__mode="transcribe", hearing__silence_seconds=0.5)
    room.core.call("hearing_talk", held=True)
    room.shows("Go ahead")
    room.sound.say(GREETING)
    eventually(lambda: any("morning" in event.text for event in room.events(PartialHeard)))
    room.sound.say(REMINDER)
    assert room.heard() == []
    room.core.call("hearing_talk", held=False)

    [whole] = eventually(room.heard)
    assert (whole.origin, "morning" in whole.raw, "bank" in whole.raw) == (Origin.OWNER, True, True)
    room.shows("Listening")
    room.core.call("hearing_talk", held=True)
    room.shows("Go ahead")
    room.core.call("hearing_talk", held=False)
    assert [event.answer.answer for event in eventually(lambda: room.events(Replied))] == [transcription_loop.NO_WORDS]


def test_what_is_overheard_while_the_speakers_play_only_proposes(room, api):
    room.core.add_project()
    room.hiss("speakers")
    room.listen()
    assert room.say(f"Hey Dot, {REQUEST}").origin is Origin.OBSERVED
    [task] = analysed(room)
    assert (task.mode, task.status, api.requests) == (TaskMode.ASK, TaskStatus.PROPOSED, [])
    assert room.sound.recorded_sources() == {"microphone"}


def test_system_audio_that_leaks_into_the_microphone_is_stored_once_as_observed(room):
    room.listen(hearing__system_audio=True)
    eventually(lambda: room.status.has_system_audio)
    leak = room.play(write_wav(room.core.folder / "leak.wav", 0.3 * samples(REMINDER)))
    assert room.play(spoken(REMINDER), "speakers").wait() == leak.wait() == 0
    # Quitting writes down whatever is still waiting, so nothing can come later.
    eventually(room.heard)
    room.core.stop()
    assert [(each.source, each.origin) for each in room.heard()] == [(Source.SYSTEM_AUDIO, Origin.OBSERVED)]
    assert "call the bank" in room.heard()[0].raw


def test_a_pause_closes_every_device_and_survives_a_restart(room):
    room.listen(hearing__system_audio=True)
    eventually(lambda: room.sound.recorded_sources() == {"microphone", "speakers.monitor"})
    room.core.call("hearing_pause")
    room.shows("Paused")
    eventually(lambda: room.sound.recorded_sources() == set())

    room.core.stop()
    room.core.events.clear()
    room.shows("Paused")
    assert "Listening" not in room.summaries() and room.sound.recorded_sources() == set()
    room.core.call("hearing_resume")
    room.shows("Listening")
    assert room.gaps() == {}


def test_a_timed_pause_ends_by_itself_and_only_the_owner_shortens_one(room, monkeypatch):
    room.listen()
    room.core.call("hearing_pause", minutes=15)
    until = room.shows("Paused until").summary
    room.core.call("hearing_pause", origin=Origin.OVERHEARD, minutes=1)
    monkeypatch.setattr("autoclawd.app.hearing.listener.now", lambda: now() + timedelta(minutes=14))
    time.sleep(1)
    assert room.status.summary == until
    monkeypatch.setattr("autoclawd.app.hearing.listener.now", lambda: now() + timedelta(minutes=16))
    room.shows("Listening")


def test_a_locked_screen_and_quiet_hours_close_the_microphone(room):
    room.listen()
    room.laptop.locked = True
    room.shows("Paused while locked")
    room.core.call("hearing_talk", held=True)
    eventually(lambda: room.sound.recorded_sources() == set())
    room.core.call("hearing_talk", held=False)
    room.set(privacy__pause_when_locked=False)
    room.shows("Listening")
    assert "Go ahead" not in room.summaries()

    start, end = (f"{now().astimezone() + timedelta(hours=hours):%H:%M}" for hours in (-1, 1))
    room.set(privacy__quiet_hours=f"{start}-{end}")
    room.shows(f"Quiet until {end}")
    eventually(lambda: room.sound.recorded_sources() == set())
    room.core.call("hearing_resume")
    room.shows("Listening")


def test_sound_is_kept_only_when_asked_and_can_then_be_played(room):
    room.listen()
    with pytest.raises(NotFound, match="keep_audio_days"):
        room.core.call("play", id=room.say(GREETING).id)
    assert list(room.core.home.audio.glob("*")) == []

    room.set(privacy__keep_audio_days=1)
    kept = room.say(GREETING)
    with room.sound.recording("speakers.monitor") as played:
        room.core.call("play", id=kept.id)
    assert kept.has_audio and np.abs(played()).max() > 0.1
    assert "Playing back" in room.summaries()

    room.set(privacy__keep_audio_days=0)
    eventually(lambda: list(room.core.home.audio.glob("*")) == [])
    eventually(lambda: not any(each.has_audio for each in room.core.call("logs").utterances))


def test_a_spoken_password_is_in_no_event_and_its_sound_is_not_kept(room):
    room.listen(privacy__keep_audio_days=1)
    room.core.call("hearing_partials", shown=True)
    heard = room.say("The staging password is marzipan seven seven three one.")
    assert heard.raw.rstrip(".").endswith("password is [redacted]")
    assert not heard.has_audio
    assert "zipan" not in str(room.core.events)
    assert list(room.core.home.audio.glob("*")) == []
