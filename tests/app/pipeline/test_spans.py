"""A request is a span of talk. Each scene is heard from a file, all at once, and live, a line at a time."""

import pytest

from autoclawd.app.pipeline.amending import PUT_OFF

EXPORT = "We need to add a stock export to the shop project."

pytestmark = pytest.mark.slow


@pytest.fixture(params=["file", "live"])
def hear(request, core, shop):
    core.add_project("blog")

    def hear(*lines):
        if request.param == "file":
            core.hear(*lines)
        for line in lines if request.param == "live" else ():
            core.overhear(line, run=False)
        return core.call("tasks_list")[::-1]

    return hear


def seen(tasks):
    return [(task.title, task.project, task.mode) for task in tasks if task.status == "proposed"]


@pytest.mark.parametrize(
    ("words", "status", "mode"),
    [
        ("No, that's a really poor idea.", "withdrawn", "auto"),
        ("Actually don't, nobody would use it.", "withdrawn", "auto"),
        ("I'll write that one myself.", "proposed", "user"),
        ("Not until the sale is over, though.", "proposed", "ask"),
        ("Hmm, I'm not certain about that.", "proposed", "ask"),
        ("Oh, we've got that already.", "withdrawn", "auto"),
        ("Yes, good plan.", "proposed", "auto"),
        ("Is there any tea left?", "proposed", "auto"),
    ],
)
def test_the_next_sentence_is_read_against_the_task(hear, words, status, mode):
    assert [(task.status, task.mode) for task in hear(EXPORT, words)] == [(status, mode)]


def test_a_task_that_was_put_off_says_so_even_after_more_is_said_of_it(hear):
    [task] = hear(EXPORT, "But not this week.", "It should include the prices.")
    assert (task.mode, task.reason, len(task.evidence)) == ("ask", PUT_OFF, 3)


def test_a_corrected_value_is_in_the_title(hear):
    tasks = hear("Show twelve products a page in the shop project.", "Sorry, make that sixteen.")
    assert seen(tasks) == [("Show sixteen products a page", "shop", "auto")]


def test_a_value_that_the_correction_repeats_is_not_taken_for_the_new_one(hear):
    tasks = hear("Add PDF export to the shop project.", "Not PDF, I mean Excel.")
    assert seen(tasks) == [("Add Excel export", "shop", "auto")]


def test_a_task_that_is_said_again_in_fewer_words_is_one(hear):
    [task] = hear("We need to add a search box to the shop project.", "Yeah, the shop project needs search.")
    assert len(task.evidence) == 2


def test_a_corrected_project_is_where_it_runs_and_an_unknown_one_asks(hear):
    assert seen(hear(EXPORT, "Sorry, I mean the blog project.")) == [("Add a stock export", "blog", "auto")]
    tasks = hear("We need to compress the thumbnails in the shop project.", "No, I meant the gallery project.")
    assert (tasks[-1].title, tasks[-1].mode) == ("Compress the thumbnails", "ask")


def test_another_way_takes_the_place_of_the_first_in_its_project(hear):
    tasks = hear(EXPORT, "Actually, let's email the stock figures to the admin instead.")
    assert [(task.status, task.project) for task in tasks] == [("withdrawn", "shop"), ("proposed", "shop")]


def test_a_correction_in_the_same_sentence_counts(hear):
    tasks = hear("We need to add a stock export to the shop project, sorry, I mean the blog project.")
    assert seen(tasks) == [("Add a stock export", "blog", "auto")]


def test_words_that_point_at_the_screen_start_nothing(hear):
    assert "auto" not in [task.mode for task in hear("In the shop project, rename that variable to subtotal.")]


def test_a_pause_does_not_end_a_request(hear):
    [task] = hear("We need to add a.", "Refund button to the shop project.")
    assert (seen([task]), len(task.evidence)) == ([("Add a refund button", "shop", "auto")], 2)


def test_a_bug_and_then_fix_that_is_one_task_with_the_description(hear):
    [task] = hear("In the blog project the feed lists every draft twice.", "It started on Monday.", "Can you fix that?")
    assert (seen([task]), len(task.evidence)) == ([("Fix: the feed lists every draft twice", "blog", "auto")], 3)
    assert task.due is None


def test_it_is_replaced_by_what_it_stands_for(hear):
    tasks = hear("In the shop project, the discount parser has no tests.", "Add a test for it.")
    assert seen(tasks) == [("Add a test for the discount parser", "shop", "auto")]


def test_two_requests_in_one_breath_are_two_tasks(hear):
    tasks = hear("We need to add gift notes to the shop project, and remind me to ring the printer tomorrow.")
    assert seen(tasks) == [("Add gift notes", "shop", "auto"), ("Ring the printer", None, "user")]
    assert [task.due is None for task in tasks] == [True, False]


def test_a_project_that_is_named_once_is_both_tasks(hear):
    tasks = hear("In the blog project, shorten the page titles and remove the visitor counter.")
    assert seen(tasks) == [("Shorten the page titles", "blog", "auto"), ("Remove the visitor counter", "blog", "auto")]


@pytest.mark.parametrize(("more", "title"), [("a tag cloud to", "Add a tag cloud"), ("to", "Add a store map")])
def test_one_verb_for_two_projects_is_a_task_in_each(hear, more, title):
    tasks = hear(f"We need to add a store map to the shop project and {more} the blog project.")
    assert seen(tasks) == [("Add a store map", "shop", "auto"), (title, "blog", "auto")]


def test_yes_do_it_makes_a_request_of_a_suggestion(hear):
    assert seen(hear("Maybe we should add a stock export to the shop project.", "Yes, let's do it.")) == [
        ("Add a stock export", "shop", "auto")
    ]


@pytest.mark.quick
def test_after_a_pause_a_whole_request_is_the_next_task(core, shop):
    core.call("projects_pin", project="shop")
    core.overhear("We need to trim the spaces from product names.", run=False, minutes_ago=0.25)
    core.overhear("The stock export should include the prices.", run=False)
    assert [len(task.evidence) for task in core.call("tasks_list")] == [1, 1]


@pytest.mark.quick
def test_one_push_to_talk_hold_is_one_request_whole(core, shop):
    said = "This is for the winter sale. Add a countdown to the shop project. Log each view. Ines has the artwork."
    [task] = core.overhear(said, origin="owner", run=False)
    assert (task.title, task.mode, task.quotes[0].text) == ("Add a countdown", "auto", said)


def test_naming_another_project_stops_the_run_and_begins_again_there(core, api, shop):
    core.add_project("blog")
    api.silent_from_turn = 0
    task = core.once(core.begin(), lambda task: task.status == "running")
    core.call("say", text="Sorry, I mean the blog project.")
    assert {each.project: each.status for each in core.call("tasks_list")} == {"shop": "withdrawn", "blog": "proposed"}
    assert core.once(task, lambda task: task.runs[0].status == "cancelled")


def test_a_time_that_was_asked_for_can_be_said(core):
    [task] = core.overhear("Remind me to post the parcel after the meeting.")
    assert task.needs == "time"
    [task] = core.overhear("Friday at three.")
    assert (task.due.weekday(), task.due.hour, task.needs) == (4, 15, None)
