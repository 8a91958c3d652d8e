"""Speech that is not stored yet outlasts a full disk, and does not outlast forgetting."""

from datetime import timedelta

import numpy as np
import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.imports import OpenedFile
from autoclawd.app.domain.observations import Source, UtterancePurpose, Words
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import HealthChanged, UtteranceHeard
from autoclawd.app.hearing import transcription_loop
from autoclawd.app.hearing.backlog import CapturedSpeech, SpeechBacklog
from autoclawd.app.hearing.importer import FileImporter
from autoclawd.app.hearing.segmenter import Speech
from autoclawd.app.hearing.transcriber import Transcriber
from autoclawd.app.storage.database import Database, connection_of
from tests.fixtures.environment import eventually


class Talk:
    """Puts sound in the app's backlog. Each sound is the number of the words that it is transcribed as."""

    def __init__(self, core):
        self.core, self.lines, self.transcribed, self.meanwhile = core, [], [], {}

    def say(self, text, seconds_ago=0, **flags):
        self.lines.append(text)
        speech = Speech(np.array([len(self.lines) - 1], np.float32), 0)
        at = now() - timedelta(seconds=seconds_ago)
        self.backlog.put(
            CapturedSpeech(speech=speech, source=Source.MICROPHONE, at=at, purpose=UtterancePurpose.TRANSCRIBE, **flags)
        )

    def transcribe(self, audio, thread):
        self.transcribed.append(text := self.lines[int(audio[0])])
        self.meanwhile.get(text, lambda: None)()
        return Words(raw=text)

    def heard_through(self, last):
        def heard():
            return [event.utterance.raw for event in list(self.core.events) if isinstance(event, UtteranceHeard)]

        eventually(lambda: last in heard())
        return heard()


@pytest.fixture
def talk(core, monkeypatch):
    talk, take = Talk(core), SpeechBacklog.take

    def noting_the_backlog(backlog, timeout):
        talk.backlog = backlog
        return take(backlog, timeout)

    monkeypatch.setattr(SpeechBacklog, "take", noting_the_backlog)
    monkeypatch.setattr(Transcriber, "transcribe", talk.transcribe)
    monkeypatch.setattr(transcription_loop, "RETRY_STORING_SECONDS", 0.02)
    core.call("status")
    eventually(lambda: hasattr(talk, "backlog"))
    return talk


def test_speech_that_meets_a_full_disk_is_stored_in_order_once_there_is_room(core, talk):
    def allow(pages):
        with core.get(Database).write() as session:
            connection_of(session).execute(f"PRAGMA max_page_count = {pages}")

    allow(1)
    talk.say(long := "It has rained. " * 600 + "Really.")
    talk.say("It is dry now.")
    eventually(lambda: any(isinstance(each, HealthChanged) and "is full" in str(each) for each in list(core.events)))
    allow(1_000_000)

    assert talk.heard_through("It is dry now.") == talk.transcribed == [long, "It is dry now."]
    assert core.call("hearing_gaps") == []


@pytest.mark.parametrize(
    ("asked", "kept"),
    [
        ({"all": True}, []),
        ({"last": "10m"}, ["Long ago."]),
        ({"matching": "heron"}, ["Long ago.", "Still spoken."]),
    ],
)
def test_forgetting_takes_speech_that_is_held_waiting_or_being_transcribed(core, talk, asked, kept):
    def forget():
        talk.say("A waiting heron.", 3)
        talk.say("Long ago.", 900)
        core.call("forget", yes=True, **asked)
        talk.say("Still spoken.", 2 + (now() - began).total_seconds())
        talk.say("Afterwards.")

    began = now()
    talk.meanwhile["A heron in hand."] = forget
    talk.say("A held heron.", 9, is_push_to_talk=True)
    talk.say("A heron in hand.", 6, is_push_to_talk=True)

    assert talk.heard_through("Afterwards.") == [*kept, "Afterwards."]
    assert ("A waiting heron." in talk.transcribed) == ("matching" in asked)


def test_forgetting_everything_ends_an_import(core, monkeypatch):
    def batches():
        yield [Words(raw="The heron came.", start=0, end=1)]
        core.call("forget", all=True, yes=True)
        yield [Words(raw="The heron left.", start=2, end=3)]

    monkeypatch.setattr(FileImporter, "open", lambda _, file, at: OpenedFile(path=file, batches=batches(), began=now()))
    with pytest.raises(UserError, match="cancelled"):
        core.hear("A recording.")
    assert core.call("memory_preview", matching="heron").total == 0
