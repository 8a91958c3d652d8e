"""Voices in live speech, with the real voice models. The words are given, so that Whisper is not needed."""

from datetime import timedelta

import numpy as np
import pytest

from autoclawd.app.domain.observations import Source, UtterancePurpose, Words
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.hearing.backlog import CapturedSpeech
from autoclawd.app.hearing.segmenter import Speech
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.hearing.speakers.live import LiveSpeakers
from autoclawd.app.hearing.utterances import UtterancePiece
from autoclawd.app.storage.voices import VoiceStore
from tests.fixtures.speech import RATE, samples
from tests.fixtures.voices import GUEST, OWNER, enrol

pytestmark = pytest.mark.slow

HEALTH = "We need to add a health check endpoint to the shop project."


@pytest.fixture
def live(command):
    enrol(command)
    command.get(SoundDevices).microphone_in_use = "Headset"
    return command.get(LiveSpeakers)


def said(live, voice, words, at, origin=Origin.ADDRESSED, source=Source.MICROPHONE):
    captured = CapturedSpeech(
        speech=Speech(samples(words, voice), 0),
        source=source,
        at=at,
        purpose=UtterancePurpose.RUN,
        is_push_to_talk=origin is Origin.OWNER,
    )
    [turn] = live.turns(captured)
    return live.attributed(UtterancePiece(turn, Words(raw=words), origin))


def test_short_speech_is_the_owners_only_as_an_order_on_a_diff_or_after_a_breath(live):
    moments = (now() + timedelta(seconds=10 * count) for count in range(9))
    cases = [(OWNER, "Hey Dot, fix the footer."), (OWNER, "Hey Dot, apply it."), (GUEST, "Hey Dot, please undo that.")]
    assert [said(live, *case, next(moments)).words.voice for case in cases] == ["brief", "owner", "other"]
    assert said(live, GUEST, "Stop listening.", next(moments)).words.voice is None

    first = said(live, OWNER, HEALTH, next(moments))
    assert said(live, OWNER, "Hey Dot, fix the footer.", first.captured.ends_at).words.voice == "owner"


def test_a_caller_keeps_a_number_until_the_conversation_is_over(live):
    def caller(minutes):
        return said(live, GUEST, HEALTH, now() + timedelta(minutes=minutes), Origin.OBSERVED, Source.SYSTEM_AUDIO).words

    first, again, next_day = caller(0), caller(1), caller(1500)
    assert {first.speaker, again.speaker, next_day.speaker} == {"Speaker 2"}
    assert first.speaker_id == again.speaker_id != next_day.speaker_id


def test_push_to_talk_teaches_the_voice_for_its_microphone_unless_a_guest_holds_the_key(command, live):
    live.learn([said(live, GUEST, HEALTH, now(), Origin.OWNER)])
    assert command.call("voice_status").microphones == ()
    live.learn([said(live, OWNER, HEALTH, now(), Origin.OWNER)])
    assert command.call("voice_status").microphones == ("Headset",)

    command.call("forget", last="10m", yes=True)
    assert [each.microphone for each in command.get(VoiceStore).all()] == [None]


def test_a_faint_voice_on_the_heels_of_the_owners_is_not_the_owners(live):
    own = samples(HEALTH, OWNER)
    speech = Speech(np.concatenate([own, samples(HEALTH, GUEST) / 20]), 0)
    turns = live.turns(CapturedSpeech(speech=speech, source=Source.MICROPHONE, at=now(), purpose=UtterancePurpose.RUN))
    [end] = [turn.speech.end for turn in turns if turn.speech.attribution.voice == "owner"]
    assert end == pytest.approx(len(own) / RATE, abs=0.5)
