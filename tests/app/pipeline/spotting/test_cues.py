import pytest

from autoclawd.app.pipeline.meaning.words import spoken
from autoclawd.app.pipeline.spotting.cues import PLEDGES, Cue, cues


def found(text):
    return {cue for cue in Cue if cues([spoken(text)])[0, cue]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You two are gonna be looking into the permits.", {Cue.YOU_WILL, Cue.WORK}),
        ("I'll email the caterer by Friday.", {Cue.I_WILL, Cue.PAPERWORK, Cue.NEXT_TIME}),
        ("And Noor will take care of the seating.", {Cue.LISTING, Cue.SOMEONE_WILL, Cue.WORK}),
        ("In the meantime I'd like you to ring round.", {Cue.NEXT_TIME, Cue.ASKING}),
        ("Let's open the meeting.", {Cue.CHAIRING}),
        ("Send out the agenda after this meeting.", {Cue.PAPERWORK, Cue.AGENDA, Cue.NEXT_TIME}),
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
