from datetime import timedelta

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.meetings import calls, recorder
from autoclawd.app.features.meetings.calls import CallTracker
from autoclawd.app.features.meetings.events import CallNoticed, NotesReady
from autoclawd.app.features.meetings.recorder import MeetingRecorder
from autoclawd.app.features.meetings.store import MeetingStore
from autoclawd.app.features.meetings.values import CONSENT, LIVE, MeetingStatus
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.hearing.switch import HearingSwitch
from tests.app.features.meetings.calls import item_on
from tests.fixtures.environment import eventually


def test_a_call_begins_after_a_moment_and_outlasts_a_change_of_device():
    tracker, start = CallTracker(), now()
    seen = {0: ["Zoom", "Test"], 2: ["Zoom"], 4: ["Zoom"], 6: [], 12: ["Zoom"], 16: ["Zoom"], 20: []}
    begun = {second: tracker.see(apps, start + timedelta(seconds=second)) for second, apps in seen.items()}
    assert {second: apps for second, apps in begun.items() if apps} == {4: ["Zoom"]}
    assert tracker.calls == ["Zoom"]
    tracker.see([], start + timedelta(seconds=26))
    assert tracker.calls == []


def test_a_meeting_overrides_an_earlier_pause_but_not_a_later_one_and_leaves_things_as_they_were(command):
    meetings, switch = command.get(MeetingRecorder), command.get(HearingSwitch)
    command.call("hearing_resume")
    command.call("hearing_pause")

    assert meetings.start()[1] == CONSENT
    assert switch.reason_not_to_listen(now()) is None
    with pytest.raises(UserError, match="already"):
        meetings.start()
    meetings.stop()
    assert switch.reason_not_to_listen(now()).summary == "Paused"

    assert meetings.start()[1] == ""
    command.call("hearing_pause")
    assert switch.reason_not_to_listen(now()).summary == "Paused"


def test_a_forgotten_meeting_ends_after_a_long_silence(command):
    meetings = command.get(MeetingRecorder)
    meetings.start()
    meetings.look(now() + recorder.LONGEST_SILENCE * 2)
    assert command.get(HearingSwitch).reason_not_to_listen(now()).state == "off"
    assert command.call("meetings_list")[0].ended_at


@pytest.mark.slow
def test_a_meeting_that_a_crash_left_open_gets_its_notes_and_opens_no_microphone(command):
    meeting = command.get(MeetingStore).add(MeetingStatus.RECORDING, LIVE, now() - timedelta(minutes=5))
    command.call("meetings_add", id=meeting.id, text="Typed before the crash.")
    command.stop()
    command.options["is_app"] = True

    eventually(lambda: command.call("meetings_list")[0].status == "ready")
    assert item_on(command.call("meetings_show", id=meeting.id), "before the crash")
    assert command.get(HearingSwitch).reason_not_to_listen(now()).state == "off"


def test_a_call_is_noticed_heard_on_both_sides_and_ended_by_hanging_up(room, monkeypatch):
    monkeypatch.setattr(recorder, "POLL_SECONDS", 0.1)
    monkeypatch.setattr(calls, "BEGINS_AFTER", timedelta(seconds=0.3))
    monkeypatch.setattr(calls, "ENDS_AFTER", timedelta(seconds=1))
    core = room.core
    core.environment["AUTOCLAWD_SEARCH__MODEL"] = "none"
    room.hiss()
    with room.sound.recording("speakers.monitor"):
        assert core.get(SoundDevices).apps_on_the_microphone() == ()

    with room.sound.recording("microphone"):
        [offer] = eventually(lambda: room.events(CallNoticed))
        assert room.status.state == "off"
        meeting = core.call("meetings_start").meeting
        eventually(lambda: room.status.has_system_audio and room.status.state.is_open)
        assert core.get(SoundDevices).apps_on_the_microphone() == (offer.app,) == (meeting.app,)
        room.say("We decided to keep the yearly plan.", "speakers")
        room.say("I will send the contract to the printers tomorrow.")

    eventually(lambda: room.events(NotesReady))
    notes = core.call("meetings_show", id=meeting.id)
    assert (item_on(notes, "yearly plan").kind, item_on(notes, "yearly plan").speaker) == ("decision", "Others")
    assert item_on(notes, "contract").is_mine
    eventually(lambda: room.sound.recorded_sources() == set())
    assert not core.call("settings_get", key="hearing.enabled")
