import pytest

from autoclawd.app.pipeline.meaning.words import spoken
from autoclawd.app.pipeline.spotting.cues import PLEDGES, MeetingCue, cues


def found(text):
    return {cue for cue in MeetingCue if cues([spoken(text)])[0, cue]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You two are gonna be looking into the permits.", {MeetingCue.YOU_WILL, MeetingCue.WORK}),
        ("I'll email the caterer by Friday.", {MeetingCue.I_WILL, MeetingCue.PAPERWORK, MeetingCue.NEXT_TIME}),
        ("And Noor will take care of the seating.", {MeetingCue.LISTING, MeetingCue.SOMEONE_WILL, MeetingCue.WORK}),
        ("In the meantime I'd like you to ring round.", {MeetingCue.NEXT_TIME, MeetingCue.ASKING}),
        ("Let's open the meeting.", {MeetingCue.CHAIRING}),
        ("Send out the agenda after this meeting.", {MeetingCue.PAPERWORK, MeetingCue.AGENDA, MeetingCue.NEXT_TIME}),
    ],
)
def test_the_cues_of_a_line(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "You'll see the difference.",
        "I'll show you the chart.",
        "It will break in the rain.",
        "Noor will not work on that.",
        "You're not going to work on that.",
        "Can you hear me?",
    ],
)
def test_not_every_future_or_question_leaves_someone_with_work(text):
    assert not found(text) & set(PLEDGES)
