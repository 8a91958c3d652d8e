"""Search mode, from a PulseAudio microphone through Whisper to an answer."""

from autoclawd.app.domain.observations import PipelineStage
from autoclawd.app.domain.rights import Origin
from autoclawd.app.events import QuestionAsked
from autoclawd.app.hearing.sound import SoundDevices
from tests.fixtures.environment import eventually

QUESTION = "What did we decide about the pricing page?"


def test_search_mode_answers_questions_but_not_a_video_and_makes_no_task(room):
    room.listen(hearing__mode="search")
    [decided] = room.core.call("say", text="The pricing page gets three tiers.").utterances
    assert room.say(QUESTION).origin is Origin.ADDRESSED
    [answer] = eventually(lambda: room.core.call("answers_list"))
    assert decided.id in answer.sources and room.heard()[0].id not in answer.sources

    assert room.say("Remind me to call the bank.").origin is Origin.OVERHEARD
    room.hiss("speakers")
    eventually(room.core.get(SoundDevices).is_playing)
    assert room.say(QUESTION).origin is Origin.OBSERVED
    eventually(lambda: all(each.stage is PipelineStage.ANALYSED for each in room.core.call("logs").utterances))
    assert len(room.events(QuestionAsked)) == 1
    assert not any("bank" in task.title for task in room.core.call("tasks_list"))
