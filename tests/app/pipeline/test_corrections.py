"""Talk is untidy."""

import json

import pytest

from autoclawd.app.pipeline.duplicates import are_twins
from tests.fixtures.anthropic_api import Say, use

RENAME = "We need to rename the billing module in shop."
DENTIST = "Remind me to call the dentist tomorrow at four."


@pytest.mark.parametrize("words", ["Actually, never mind.", "Oh wait, scratch that.", "Never mind the billing module."])
def test_taking_it_back_withdraws_the_task_before_anything_runs(core, api, shop, words):
    [task] = core.hear(RENAME, words, run=True)
    assert (task.status, len(task.evidence), api.requests) == ("withdrawn", 2, [])


def test_never_mind_long_afterwards_or_from_someone_else_withdraws_nothing(core, shop):
    chat = ["The coffee is cold.", "It rained all week.", "The bus was late.", "My coat is wet."]
    assert [task.status for task in core.hear(RENAME, *chat, "Never mind.")] == ["proposed"]
    assert [task.status for task in core.hear(f"A: {DENTIST}", "B: Never mind.", "A: Yes.")] == ["proposed"]


@pytest.mark.slow
def test_never_mind_stops_a_run_that_is_under_way(core, api, shop):
    api.silent_from_turn = 0
    task = core.once(core.begin(), lambda task: api.requests and task.status == "running")
    core.call("say", text="Never mind.")
    assert core.once(task, lambda task: task.runs[0].status == "cancelled").status == "withdrawn"


@pytest.mark.usefixtures("in_berlin")
def test_make_it_friday_moves_the_day_and_keeps_the_time(core):
    [task] = core.hear(DENTIST, "Actually, make it Friday.", at="2090-01-02T10:00")
    assert (task.title, task.mode, task.due.isoformat()) == ("Call the dentist", "user", "2090-01-06T16:00:00+01:00")
    assert task.remind_at == task.due


def test_a_correction_can_name_another_project(core, shop):
    core.add_project("blog")
    [task] = core.hear(RENAME, "Sorry, I meant the blog project.")
    assert (task.project, task.mode) == ("blog", "auto")


def test_i_already_did_that_ticks_it_off_at_once_or_by_name_later(core):
    assert [task.status for task in core.hear("Remind me to buy tea.", "Oh, I already did that.")] == ["done"]
    [task] = core.hear(DENTIST)
    assert core.hear("I already called the plumber.") == []
    assert [(each.id, each.status) for each in core.hear("I already called the dentist.")] == [(task.id, "done")]


def test_also_add_a_test_joins_a_task_that_has_not_started(core, shop):
    [task] = core.hear(RENAME, "Also add a test.")
    assert [quote.text for quote in task.quotes] == [RENAME, "Also add a test."]


def test_also_add_a_test_resumes_the_same_run_even_if_it_was_said_meanwhile(core, api, shop):
    api.script = [
        use("Write", file_path="a.py", content="A"),
        Say("Done."),
        use("Write", file_path="t.py", content="T"),
    ]
    task = core.begin()
    core.call("say", text="Also add a test.", run=True)
    task = core.once(task, lambda task: task.status == "review" and len(task.files) == 2)
    assert (len(task.runs), len(core.call("tasks_list"))) == (1, 1)
    assert "Also add a test." in json.dumps(api.requests[-1]["messages"])


@pytest.mark.parametrize(
    ("one", "other", "are"),
    [
        ("Add a health check endpoint", "Create an endpoint for health checks", True),
        ("Add a health check endpoint", "Put in a health check", True),
        ("Add a returns page", "Get a returns page in", True),
        ("Call the dentist", "Phone my dentist", True),
        ("Remove the old tests", "Get rid of those old tests", True),
        ("Fix the login bug", "Fix the login page", False),
        ("Add a health check", "Remove the health check", False),
        ("Add a health check", "Add a test for the health check", False),
        ("Upgrade the library", "Upgrade the library to 2.0", False),
        ("Rename cart to basket", "Rename basket to cart", False),
        ("Buy milk", "Buy milk and eggs", False),
        ("Book a train from Leeds to York", "Book a train from York to Leeds", False),
        ("Book a train from Leeds to York", "Book a train to York from Leeds", True),
        ("Enable the search box", "Disable the search box", False),
    ],
)
def test_a_paraphrase_is_the_same_task_and_a_near_miss_is_not(one, other, are):
    assert are_twins(one, other) is are_twins(other, one) is are


def test_a_dismissed_task_does_not_return_in_other_words(core, shop):
    [task] = core.hear("We need to add a health check endpoint to the shop project.")
    core.call("tasks_dismiss", id=task.id)
    core.call("detector_reset")
    again = core.hear("We need to create an endpoint for health checks in the shop project.", run=True)
    assert [(each.id, each.status) for each in again] == [(task.id, "dismissed")]


def test_a_video_cannot_withdraw_or_tick_off_the_users_task(core):
    [task] = core.overhear(DENTIST)
    for words in ("Never mind.", "I already called the dentist."):
        core.overhear(words, origin="observed")
    assert core.call("tasks_show", id=task.id).status == "proposed"
