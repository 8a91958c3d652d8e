"""The shipped weights, on sentences that are not among those they learnt from."""

import pytest

from autoclawd.app.pipeline.spotting import POSSIBLE, SHOWN, Spotter, TalkTurn

DISCUSSION = [
    "The people we spoke to mostly liked the rounder one, although a few found it heavy.",
    "That matches what I saw, and the older group cared more about the size of the print.",
    "It depends a lot on the price, because the cheap ones all look much the same.",
    "Right, and the colour seems to matter less than we had expected at the start.",
    "I was surprised by that too, since it came up so often in the first survey.",
]


def talk(*lines, apart=4):
    return [TalkTurn(line, None, number * apart) for number, line in enumerate(lines)]


def confidence(*lines, apart=4):
    """Of the last line."""
    spots = Spotter().spots(talk(*lines, apart=apart), 0)
    return next((spot.confidence for spot in spots if len(lines) - 1 in spot.turns), 0)


@pytest.mark.parametrize(
    ("task", "no_task"),
    [
        ("We need to shard the events table.", "We don't need to shard the events table."),
        ("Let's repaint the hallway.", "Let's not repaint the hallway."),
        ("Don't forget to lock the shed.", "Don't bother locking the shed."),
        ("I have to renew the parking pass.", "I no longer have to renew the parking pass."),
    ],
)
def test_a_negation_is_no_task(task, no_task):
    assert confidence(no_task) < SHOWN <= confidence(task)


@pytest.mark.parametrize(
    ("task", "no_task"),
    [
        ("I'll email the surveyor tomorrow.", "I emailed the surveyor yesterday."),
        ("We have to rebuild the search index.", "We had to rebuild the search index last month."),
        ("Can you update the firmware on the router?", "Did you update the firmware on the router?"),
    ],
)
def test_the_past_is_no_task(task, no_task):
    assert confidence(no_task) < SHOWN <= confidence(task)


@pytest.mark.parametrize(
    ("task", "no_task"),
    [
        ("We need to rewrite the scheduler.", "If we had a spare year we would rewrite the scheduler."),
        ("If you have a moment, please restart the proxy.", "What if we had to restart the proxy?"),
    ],
)
def test_a_hypothetical_is_no_task(task, no_task):
    assert confidence(no_task) < SHOWN <= confidence(task)


@pytest.mark.parametrize(
    ("task", "no_task"),
    [
        ("I need to replace the brake pads.", "He said he needs to replace the brake pads."),
        ("You should rotate the signing keys.", "The article says you should rotate the signing keys."),
    ],
)
def test_reported_speech_is_no_task(task, no_task):
    assert confidence(no_task) < SHOWN <= confidence(task)


@pytest.mark.parametrize("scene", ["Imagine we were a hospital.", "Here's what my uncle said."])
def test_words_that_are_introduced_as_imagined_or_quoted_wait_in_the_digest(scene):
    task = "We need to encrypt the archive."
    assert POSSIBLE <= confidence(scene, task) < SHOWN <= confidence(scene, task, apart=120)


def test_a_scene_holds_only_for_its_own_speaker():
    turns = [TalkTurn("Imagine we were a hospital.", "A", 0), TalkTurn("I need to call the vet.", "B", 3)]
    assert [spot.main for spot in Spotter().spots(turns, SHOWN)] == [1]


def test_in_a_discussion_an_idea_is_not_shown_but_a_job_is():
    idea = "We need to find a better balance between weight and price."
    assert confidence(*DISCUSSION, idea) < SHOWN <= confidence(*DISCUSSION, idea, apart=600)
    assert confidence(*DISCUSSION, "Remind me to call the plumber tomorrow.") >= SHOWN
    assert confidence(*DISCUSSION, "Can you fix the failing login test by Friday?") >= SHOWN


def test_work_handed_out_counts_for_more_among_other_such_work():
    last = "And the packaging concept for you."
    handing_out = [
        "For the next meeting, Ines will work on the design.",
        "Tom, you will look at the user requirements.",
    ]
    assert confidence(*DISCUSSION, *handing_out, last) > confidence(*DISCUSSION, last)


def test_work_is_handed_out_on_any_topic():
    handing_out = [
        "So here are the tasks for next week.",
        "Noor will look into the permits for the marquee.",
        "Tom, you're going to work out the seating.",
        "And you will prepare the wine list.",
    ]
    found = {spot.main - len(DISCUSSION): spot.confidence for spot in Spotter().spots(talk(*DISCUSSION, *handing_out))}
    assert found[1] >= POSSIBLE
    assert min(found[2], found[3]) >= SHOWN


def test_opening_a_meeting_is_no_task_even_out_of_the_quiet():
    assert confidence("I need to take the minutes during this meeting.") < SHOWN


def test_a_request_takes_in_the_sentence_that_it_points_at():
    [spot] = Spotter().spots(talk("The avatar upload is broken.", "Can you fix that today?"), SHOWN)
    assert spot.turns == (0, 1)


def test_two_tasks_in_a_row_stay_two():
    spots = Spotter().spots(talk("Remind me to buy stamps.", "I need to call the optician."), SHOWN)
    assert [spot.turns for spot in spots] == [(0,), (1,)]


def test_case_and_punctuation_do_not_matter():
    assert confidence("OK, we gotta fix the PDF export!") == confidence("okay we gotta fix the pdf export")


def test_a_distant_line_changes_nothing():
    task = "Please archive the old invoices."
    assert confidence(DISCUSSION[0] * 3, task, apart=3600) == pytest.approx(confidence(task), abs=1e-4)


@pytest.mark.parametrize("lines", [[], [""], ["...", "?!"], ["今日はいい天気です"], ["x" * 50_000], ["la " * 50_000]])
def test_odd_input_shows_no_task(lines):
    assert Spotter().spots(talk(*lines), SHOWN) == []
