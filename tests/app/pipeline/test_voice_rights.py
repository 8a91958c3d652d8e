"""What words may do, given whose voice they were in. The voices are stated here, so that no sound is needed."""

import pytest

from autoclawd.app.domain.observations import Provenance, Source, UtterancePurpose, Words
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.voices import OWNER_ID, Attribution, VoiceMatch
from autoclawd.app.events import Replied, UtteranceHeard
from autoclawd.app.storage.observations import ObservationStore
from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.environment import eventually

ME = Attribution(speaker="You", speaker_id=OWNER_ID, voice=VoiceMatch.OWNER)
BRIEFLY_ME = Attribution(speaker="You", speaker_id=OWNER_ID, voice=VoiceMatch.BRIEF)
SAM = Attribution(speaker="Speaker 2", speaker_id="sam", voice=VoiceMatch.OTHER)
UNSURE, UNCHECKED = Attribution(voice=VoiceMatch.UNSURE), Attribution(voice=VoiceMatch.UNCHECKED)
ORDER = "We need to remove the login page in the shop project."


@pytest.fixture
def say(core, shop):
    def say(who, words, origin=Origin.OVERHEARD):
        """Gives all tasks afterwards, oldest first. None starts."""
        provenance = Provenance(
            origin=origin, source=Source.MICROPHONE, session="live", purpose=UtterancePurpose.PROPOSE, at=now()
        )
        [heard] = core.get(ObservationStore).add([Words(raw=words, language="en").by(who)], provenance)
        core.runtime.bus.publish(UtteranceHeard(heard))
        eventually(lambda: core.get(ObservationStore).get(heard.id).stage == "analysed")
        return sorted(core.call("logs").tasks, key=lambda task: task.created_at)

    return say


def replies(core):
    return [event.answer.answer for event in list(core.events) if isinstance(event, Replied)]


@pytest.mark.parametrize("who", [SAM, UNSURE, BRIEFLY_ME, UNCHECKED], ids=lambda who: who.voice)
def test_any_voice_but_the_owners_only_proposes_even_after_the_wake_phrase(say, who):
    [task] = say(who, f"Hey Dot, {ORDER}", Origin.ADDRESSED)
    assert (task.mode, task.origin, task.quotes[0].voice) == ("ask", "unrecognised", who.voice)


def test_the_owner_saying_it_too_runs_it_and_leaves_no_second_card(say):
    say(SAM, ORDER)
    assert [(task.mode, task.status) for task in say(ME, ORDER)] == [("ask", "withdrawn"), ("auto", "proposed")]


def test_a_guest_cannot_change_the_owners_task_but_can_hold_it_back(core, say):
    core.add_project("blog")
    say(ME, ORDER)
    task = say(SAM, "No, I meant the blog project.")[0]
    assert (task.project, task.mode, len(task.quotes)) == ("shop", "auto", 1)
    assert say(SAM, "Cancel that.")[0].status == "cancelled"


def test_the_owners_short_correction_is_taken_and_the_task_then_asks(core, say):
    core.add_project("blog")
    say(ME, ORDER)
    [task] = say(BRIEFLY_ME, "No, I meant the blog project.")
    assert (task.project, task.mode) == ("blog", "ask")


def test_an_unsure_correction_changes_nothing_but_stops_the_run(core, say):
    core.add_project("blog")
    say(ME, ORDER)
    [task] = say(UNSURE, "No, I meant the blog project.")
    assert (task.project, task.mode) == ("shop", "ask")


@pytest.mark.parametrize("who", [BRIEFLY_ME, UNSURE], ids=lambda who: who.voice)
def test_never_mind_is_too_short_to_recognise_and_withdraws_all_the_same(say, who):
    say(ME, ORDER)
    assert say(who, "Actually, never mind.")[0].status == "withdrawn"


def test_a_guests_question_reads_nothing_and_is_told_why(core, say):
    say(ME, "Remind me to call the dentist tomorrow.")
    say(SAM, "Hey Dot, what is on my list?", Origin.ADDRESSED)
    [reply] = eventually(lambda: replies(core))
    assert reply.startswith("That is not the voice that I know")
    say(ME, "Hey Dot, what is on my list?", Origin.ADDRESSED)
    eventually(lambda: [event for event in list(core.events) if "dentist" in repr(getattr(event, "answer", ""))])


def test_a_colleagues_promise_is_theirs_and_follows_their_name(core, say):
    [task] = say(SAM, "I'll send the contract to the lawyers tomorrow.")
    assert (task.assignee, task.is_waiting_on_someone) == ("Speaker 2", True)
    core.call("timeline_name", utterance=task.evidence[0], speaker="Sam")
    assert core.call("tasks_show", id=task.id).assignee == "Sam"
    core.call("timeline_name", utterance=task.evidence[0], speaker="Me")
    task = core.call("tasks_show", id=task.id)
    assert (task.assignee, task.quotes[0].speaker, task.origin) == (None, "You", "unrecognised")


def test_a_colleague_who_takes_on_the_owners_request_is_waited_on(say):
    say(ME, "We need to send the contract to the lawyers.")
    [task] = say(SAM, "I'll send it.")
    assert (task.assignee, task.is_waiting_on_someone) == ("Speaker 2", True)


def test_the_owners_own_promise_waits_on_nobody(say):
    [task] = say(ME, "I'll send the contract to the lawyers tomorrow.")
    assert (task.assignee, task.mode) == (None, "user")


@pytest.mark.parametrize(("path", "outcome"), [("app.py", "applied"), ("package.json", "review")])
def test_the_owners_voice_applies_a_diff_unless_it_always_waits(core, api, say, path, outcome):
    api.script = [[use("Write", file_path=f"new/{path}", content="{}")], Say("Done.")]
    task = core.run()
    say(SAM, "Hey Dot, apply it.", Origin.ADDRESSED)
    eventually(lambda: replies(core))
    assert core.call("tasks_show", id=task.id).status == "review"
    say(ME, "Hey Dot, apply it.", Origin.ADDRESSED)
    eventually(lambda: replies(core)[1:])
    assert core.call("tasks_show", id=task.id).status == outcome
    if outcome == "review":
        core.call("tasks_apply", id=task.id)
    say(ME, "Hey Dot, undo that.", Origin.ADDRESSED)
    eventually(lambda: replies(core)[2:])
    assert core.call("tasks_show", id=task.id).status == ("undone" if outcome == "applied" else "applied")
