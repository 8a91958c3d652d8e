"""The real speech-dispatcher, whose voice comes straight into the microphone."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

from autoclawd.app.domain.answers import Answer
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import AnswerWritten, QuestionAsked, ReminderFired, Replied
from autoclawd.app.features.speaking.announcer import Announcer
from autoclawd.app.features.speaking.wording import MOST_CHARACTERS, aloud
from autoclawd.app.hearing.sound import SoundDevices
from tests.fixtures.environment import eventually


def answer(text, id="1"):
    return Answer(id=id, at=now(), question="What now?", answer=text, model="a model")


@pytest.fixture
def dispatcher(sound, monkeypatch):
    with tempfile.TemporaryDirectory(prefix="speech-") as folder:
        socket = Path(folder, "socket")
        own = {"PATH": os.environ["PATH"], "HOME": folder, "XDG_RUNTIME_DIR": folder, "PULSE_SINK": "microphone_feed"}
        command = ["speech-dispatcher", "--run-single", "--timeout", "0", "--socket-path", socket]
        with subprocess.Popen(command, env=own | sound.environment, stderr=subprocess.DEVNULL) as server:
            try:
                eventually(socket.exists)
                monkeypatch.setenv("SPEECHD_ADDRESS", f"unix_socket:{socket}")
                yield
            finally:
                server.terminate()


def test_an_answer_is_spoken_and_not_heard_and_the_talk_key_cuts_it_short(dispatcher, room):
    room.listen(speaking__answers=True)
    with room.sound.recording("microphone_feed.monitor") as recorded:
        room.core.runtime.bus.publish(Replied(answer("We need to add a health endpoint to the shop project.")))
        room.shows("Speaking")
        room.shows("Listening")
        assert (np.abs(recorded()) > 0.02).sum() > 8000
    assert room.say("The weather was better than we had expected.").raw.startswith("The weather")
    assert len(room.heard()) == 1

    room.core.runtime.bus.publish(Replied(answer("This goes on and on. " * 20)))
    room.shows("Speaking")
    room.core.call("hearing_talk", held=True)
    room.shows("Go ahead")
    room.sound.say("Seven sailors walked to the station.")
    room.core.call("hearing_talk", held=False)
    assert "sailors walked to the station" in eventually(lambda: room.heard()[1:])[0].raw


def test_it_speaks_only_what_is_asked_for_and_never_in_a_call_or_while_presenting(room, monkeypatch):
    said, announce, handled = [], Announcer._announce, []
    monkeypatch.setattr(
        "autoclawd.app.system.linux.system_voice.SpeechDispatcher.say", lambda *all: said.append(all[1])
    )
    monkeypatch.setattr(Announcer, "_announce", lambda *all: handled.append(announce(*all)))

    def after(*events):
        count = len(handled)
        for event in events:
            room.core.runtime.bus.publish(event)
        eventually(lambda: len(handled) > count)
        return said.pop() if said else None

    assert after(Replied(answer("Off by default."))) is None
    room.set(speaking__answers=True, speaking__reminders=True)
    for_the_pill = answer("It was **Tuesday** [1].")
    elsewhere = AnswerWritten(answer("For the command line.", id="2"), True)
    assert after(QuestionAsked(for_the_pill), elsewhere, AnswerWritten(for_the_pill, True)) == "It was Tuesday."
    reminder = ReminderFired(room.core.call("todos_add", content="Call the bank"))
    assert after(reminder) == "Reminder: Call the bank."

    with room.sound.recording("microphone"):
        eventually(room.core.get(SoundDevices).is_in_a_call)
        assert after(reminder) is None
    room.core.call("presenting", on=True)
    assert after(reminder) is None
    room.core.call("presenting", on=False)
    room.core.call("hearing_pause")
    assert after(reminder) is None


def test_markup_code_and_addresses_are_not_read_out_and_a_long_answer_is_cut():
    written = (
        "# Plan\n- See [the guide](http://a.example/x) [2]\n```\nrm -rf x\n```\nOpen https://shop.example/a?b=c now"
    )
    assert aloud(written) == "Plan. See the guide. Open shop.example now."
    long = aloud("This is one sentence. " * 100)
    assert len(long) < MOST_CHARACTERS + 30 and long.endswith("sentence. The rest is on the screen.")
