"""Voices in recordings and transcripts, with the real models."""

import json
import sqlite3
import time
from contextlib import closing

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.events import HealthChanged
from autoclawd.app.hearing.speakers.models import VoiceModels
from autoclawd.app.storage.voices import VoiceStore
from tests.fixtures.environment import files_in
from tests.fixtures.speech import spoken
from tests.fixtures.voices import GUEST, OWNER, enrol, enrolment_file, recording, speaker_model

pytestmark = pytest.mark.usefixtures("model")

HEALTH = "We need to add a health check endpoint to the shop project."
LOGIN = "We need to remove the login page in the shop project."
PROMISE = "I'll send the signed contract to the lawyers on Friday morning."


def heard(core, *turns, **options):
    file = recording(core.folder, *turns, name=f"{time.monotonic_ns()}.wav", **options)
    return core.call("hear", files=[file])


def who(talk):
    return [(each.speaker, each.is_owner) for each in talk.utterances]


def test_only_the_owner_runs_though_a_guest_speaks_in_the_same_breath_and_a_name_lasts_if_it_is_kept(command):
    enrol(command)
    command.add_project()
    talk = heard(command, (OWNER, HEALTH), (GUEST, LOGIN), (GUEST, PROMISE))
    assert list(dict.fromkeys(who(talk))) == [("You", True), ("Speaker 2", False)]
    assert [(task.mode, task.assignee) for task in talk.tasks] == [("auto", None), ("ask", None), ("user", "Speaker 2")]

    line = talk.utterances[-1].id
    command.call("timeline_name", utterance=line, speaker="Sam")
    assert who(heard(command, (GUEST, HEALTH))) == [("Sam", False)]
    assert command.call("voice_status").others == ()

    command.call("timeline_name", utterance=line, speaker="Sam", keep=True)
    command.stop()
    assert who(heard(command, (GUEST, LOGIN))) == [("Sam", False)]

    assert command.call("voice_forget", name="sam").others == ()
    assert who(heard(command, (GUEST, PROMISE))) == [("Speaker 2", False)]
    assert who(heard(command, (OWNER, "Fix the footer."))) == [("You", None)]


def test_with_no_voice_nothing_is_loaded_and_sentences_two_seconds_apart_stay_apart(command):
    command.environment["AUTOCLAWD_VOICE__MODEL"] = str(command.folder / "absent.onnx")
    talk = heard(command, (OWNER, "The oven is on"), (OWNER, "and the door is open"), (GUEST, "I know."), gap=2)
    assert who(talk) == [(None, None)] * 3
    assert not command.get(VoiceModels).model.is_loaded
    assert not [event for event in command.events if isinstance(event, HealthChanged)]


def test_an_enrolment_needs_enough_of_one_voice(command):
    enrol(command)
    before = command.get(VoiceStore).all()
    two_people = recording(command.folder, (OWNER, HEALTH), (GUEST, LOGIN), (OWNER, LOGIN), (GUEST, PROMISE), gap=0.3)
    for file, cause in ((spoken(HEALTH), "too little"), (two_people, "more than one person")):
        with pytest.raises(UserError, match=cause):
            command.call("voice_enroll", files=[file])
    assert command.get(VoiceStore).all() == before


def test_with_a_damaged_model_it_says_so_and_even_the_owner_asks(command):
    enrol(command)
    command.add_project()
    command.stop()
    (damaged := command.folder / "damaged.onnx").write_bytes(b"not a model")
    command.environment["AUTOCLAWD_VOICE__MODEL"] = str(damaged)
    assert [task.mode for task in heard(command, (OWNER, HEALTH)).tasks] == ["ask"]
    [problem] = [event.problem for event in command.events if isinstance(event, HealthChanged)]
    assert "asks before it runs" in problem
    assert [(each.ok, each.detail) for each in command.call("doctor", only=["Voice"])] == [(False, problem)]


def test_in_a_transcript_only_the_lines_under_the_owners_name_run(command):
    enrol(command)
    command.add_project()
    command.call("settings_set", key="voice.owner_names", value=["Alex Kim"])
    tasks = command.hear(f"Alex Kim: {HEALTH}", f"Alex Ray: {LOGIN}", f"Alex Ray: {PROMISE}")
    assert [(task.mode, task.assignee) for task in tasks] == [("auto", None), ("ask", None), ("user", "Alex Ray")]


def test_a_voice_is_in_backups_until_it_is_forgotten_and_no_restore_or_other_forgetting_drops_it(command):
    def voiceprints(backup):
        with closing(sqlite3.connect(backup / "autoclawd.db")) as database:
            return database.execute("SELECT count(*) FROM voiceprints").fetchone()[0]

    command.environment["AUTOCLAWD_VOICE__MODEL"] = str(speaker_model())
    earlier = command.call("memory_backup")
    enrol(command)
    command.call("voice_keep", name="Sam", files=[enrolment_file(GUEST)])
    vector, later = command.get(VoiceStore).enrolment().vector, command.call("memory_backup")
    assert voiceprints(later) == 2
    exported = json.loads((command.call("memory_export", folder=command.folder) / "json/voiceprints.json").read_text())
    assert [(row["name"], "vector" in row) for row in exported] == [("", False), ("Sam", False)]

    command.call("forget", matching="Sam", yes=True)
    command.call("forget", last="10m", yes=True)
    assert voiceprints(later) == 1
    assert "Your voice stays enrolled as it is." in command.call("memory_restore", backup=earlier, yes=True).kept

    assert command.call("voice_forget").enrolled_at is None
    assert not [path for path, content in files_in(command.home.path).items() if vector[:64] in content]
