"""What the windows say of voices."""

import shutil
import threading
from pathlib import Path

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.hearing import HearingState, HearingStatus
from autoclawd.app.domain.observations import Provenance, Source, UtterancePurpose, Words
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.setup import SetupJob
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.voices import VOICE_MODEL_PART, VoiceMatch
from autoclawd.app.events import HealthChanged, HearingChanged, WorkProgressed
from autoclawd.app.pipeline.stages import Pipeline
from autoclawd.app.setup.voice import VoiceSetup
from autoclawd.ui.state.tasks import TaskGroup
from tests.fixtures.offscreen import on_screen, until
from tests.fixtures.user import DASHBOARD, PILL, TOAST

RELEASED_DATABASE = Path(__file__).parents[1] / "releases/0.1.0/home/autoclawd.db"
OFFER = "can now learn your voice"


def test_someone_who_upgrades_is_offered_enrolment_once(core):
    shutil.copy(RELEASED_DATABASE, core.home.database)
    with on_screen(core) as screen:
        screen.waits_for(TOAST, OFFER)
        screen.clicks(TOAST, "Learn my voice")
        screen.waits_for(DASHBOARD, "any voice in the room can start a run")
        assert not screen.sees(TOAST, OFFER)
        until(lambda: not core.call("voice_status").is_on_offer)


def test_a_new_user_meets_it_in_set_up_instead(core):
    assert not core.call("voice_status").is_on_offer


@pytest.mark.parametrize(("heard", "is_cancelled"), [(0.5, True), (1.0, False)])
def test_leaving_cancels_an_enrolment_only_until_enough_was_heard(screen, monkeypatch, heard, is_cancelled):
    def enrol(*_):
        left.wait(60)
        raise UserError("That sounds like more than one person.")

    left, called, call = threading.Event(), [], screen.bridge.call
    monkeypatch.setattr(VoiceSetup, "enrol", enrol)
    monkeypatch.setattr(
        screen.bridge, "call", lambda action, **given: called.append(action.name) or call(action, **given)
    )
    screen.windows.open_page("Settings/Voice")
    screen.clicks(DASHBOARD, "Learn my voice")
    screen.publish(WorkProgressed(SetupJob.VOICE.label, heard))
    screen.waits_for(DASHBOARD, "Listening. Read" if is_cancelled else "That is enough")

    screen.windows.open_page("Inbox")
    left.set()
    assert ("setup_cancel" in called) is is_cancelled
    screen.waits_for(TOAST, "more than one person")


def promised(core, speaker):
    said = Words(raw="I'll send the contract to the lawyers.", speaker=speaker, speaker_id="1", voice=VoiceMatch.OTHER)
    heard = Provenance(
        origin=Origin.OVERHEARD, source=Source.MICROPHONE, session="live", purpose=UtterancePurpose.PROPOSE, at=now()
    )
    core.get(Pipeline).take([[said]], heard)
    return core.call("tasks_list")[0]


def test_the_pill_says_when_voices_cannot_be_checked(screen):
    screen.publish(HearingChanged(HearingStatus(HearingState.LISTENING, "Listening")))
    screen.publish(HealthChanged(VOICE_MODEL_PART, "The model is damaged."))
    screen.waits_for(PILL, "No voice check")
    screen.publish(HealthChanged(VOICE_MODEL_PART, None))
    screen.waits_until_gone(PILL, "No voice check")


def test_naming_a_speaker_on_the_timeline_renames_their_task(core, screen):
    task = promised(core, "Speaker 2")
    screen.windows.open_page(f"Timeline/{task.evidence[0]}")
    field = screen.find(DASHBOARD, "Speaker")
    until(lambda: field.text() == "Speaker 2")
    field.setText("Sam")
    field.returnPressed.emit()
    until(lambda: screen.state.tasks.by_id[task.id].assignee == "Sam")


def test_a_colleagues_promise_stands_under_waiting_on_and_its_card_says_whose_it_was(core, screen):
    task = promised(core, "Sam")
    until(lambda: task.id in screen.state.tasks.by_id)
    screen.windows.open_task(task.id)
    screen.waits_for(DASHBOARD, "Said by Sam")
    assert screen.sees(DASHBOARD, "Waiting on Sam")
    assert list(screen.state.tasks.groups[TaskGroup.WAITING_ON]) == [task.id]
