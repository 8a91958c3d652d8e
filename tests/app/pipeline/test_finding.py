import pytest


@pytest.fixture(autouse=True)
def _projects(core):
    for name in ("shop", "shop-admin", "WebSite"):
        (core.folder / name).mkdir()
        core.call("projects_add", path=core.folder / name)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("said", "title", "project", "mode"),
    [
        ("We need to add a health check to the shop project.", "Add a health check", "shop", "auto"),
        ("Okay, let’s fix the login bug in shop admin.", "Fix the login bug", "shop-admin", "auto"),
        ("Can you update the readme for the web site?", "Update the readme", "WebSite", "auto"),
        ("We need a dark mode in the shop app.", "Add a dark mode", "shop", "auto"),
        ("I don't like it, so we need to rename the module in shop.", "Rename the module", "shop", "auto"),
        ("Maybe we should remove the old tests in shop.", "Remove the old tests", "shop", "ask"),
        ("We need to fix the door in the shop.", "Fix the door in the shop", None, "user"),
        ("We need to fix the login page, so let's hop to it.", "Fix the login page", None, "ask"),
        ("Let's move the docs from shop to website.", "Move the docs from shop to website", None, "ask"),
        ("Remind me to call the dentist.", "Call the dentist", None, "user"),
        ("I have to buy milk at the shop.", "Buy milk at the shop", None, "user"),
        ("Please add sugar to my shopping list.", "Add sugar to my shopping list", None, "user"),
        ("Sam, can you fix the login bug in shop?", "Fix the login bug", "shop", "ask"),
        ("How about caching the price list in shop?", "Cache the price list", "shop", "auto"),
        ("The stock report in the shop project needs sorting.", "Sort the stock report", "shop", "auto"),
        ("In shop, the receipt should list the VAT.", "Make the receipt list the VAT", "shop", "auto"),
        ("We've got to stop logging card numbers in shop.", "Stop logging card numbers", "shop", "auto"),
        ("I'll add the tracking link to the shop project.", "Add the tracking link", "shop", "ask"),
        ("The basket in the shop project forgets its items.", "Fix: the basket forgets its items", "shop", "ask"),
        ("Add a --dry-run flag to sync.py in shop.", "Add a --dry-run flag to sync.py", "shop", "auto"),
        ("We need to deploy the shop project.", "Deploy the shop project", "shop", "user"),
    ],
)
def test_a_stated_task_is_found_with_its_title_project_and_mode(core, said, title, project, mode):
    assert [(task.title, task.project, task.mode) for task in core.hear(said)] == [(title, project, mode)]


def test_denials_questions_and_the_past_are_not_tasks(core):
    said = [
        "We don't need to add an endpoint to the shop project.",
        "I don't think we need to fix the tests in shop.",
        "We should not delete the database in shop.",
        "Do we need to rename the module in shop?",
        "We added a health check to the shop project yesterday.",
        "We need to fix the login in shop, oh, never mind.",
        "If we have to rewrite the API, I quit.",
        "Let me quickly rebase the shop project.",
        "Scroll down a little and click on the second one.",
        "Can you fix that?",
    ]
    assert [task.title for line in said for task in core.hear(line) if task.status != "possible"] == []


def test_each_sentence_is_its_own_task_and_its_own_evidence(core):
    tasks = core.hear("Good morning. We need to fix the cart page in shop. Remind me to buy tea. Thanks.")
    assert [task.quotes[0].text for task in tasks] == ["We need to fix the cart page in shop.", "Remind me to buy tea."]


def test_a_bare_command_runs_whether_it_is_typed_or_overheard(core):
    assert [task.mode for task in core.call("say", text="fix the cart page in shop").tasks] == ["auto"]
    assert [task.mode for task in core.hear("Escape the coupon code in shop.")] == ["auto"]


def test_a_sentence_split_across_subtitles_is_one_task_that_cites_both(core):
    file = core.folder / "talk.srt"
    file.write_text(
        "1\n00:00:01,000 --> 00:00:02,000\nWe need to add a health\n\n"
        "2\n00:00:02,100 --> 00:00:04,000\nendpoint to the shop project.\n"
    )
    [task] = core.call("hear", files=[file]).tasks
    assert (task.title, task.project, task.evidence) == ("Add a health endpoint", "shop", ("1", "2"))


def test_a_task_that_needs_no_project_runs_unasked_only_when_it_was_asked_of_us(core):
    [overheard] = core.overhear("We need to research the best PDF libraries.", run=False)
    [asked] = core.overhear("Hey Dot, draft a launch post about the new search.", origin="addressed", run=False)
    assert (overheard.is_standalone, overheard.mode, overheard.needs) == (True, "ask", "approval")
    assert (asked.is_standalone, asked.mode, asked.title) == (True, "auto", "Draft a launch post about the new search")


def test_only_what_follows_the_wake_phrase_is_an_order(core):
    said = "Fix the cart page in shop. Hey Dot, upgrade the payment library in shop."
    tasks = core.overhear(said, origin="addressed", run=False)
    assert [(task.title, task.origin) for task in tasks] == [
        ("Fix the cart page", "overheard"),
        ("Upgrade the payment library", "addressed"),
    ]


def test_a_hot_word_makes_a_task_of_anything(core):
    core.call("settings_set", key="voice.hot_words", value="ship it = task shop, note to self = todo")
    [task] = core.overhear("Ship it, bigger buttons.", origin="addressed", run=False)
    [todo] = core.overhear("Note to self, milk tomorrow.", origin="addressed")
    assert (task.title, task.project, task.mode) == ("Bigger buttons", "shop", "auto")
    assert (todo.mode, todo.is_all_day) == ("user", True)


def test_cancel_that_needs_no_wake_phrase(core):
    [task] = core.overhear("Remind me to buy tea.")
    core.overhear("Cancel that.")
    assert core.statuses(task) == ["proposed", "cancelled"]


def test_urgency_and_deadlines_are_kept_but_a_schedule_in_the_work_is_not_a_deadline(core):
    [urgent] = core.hear("We need to fix the login bug in shop by Friday, it's urgent.")
    [job] = core.call("say", text="Make the backup script in shop run at 3 am").tasks
    [expiry] = core.hear("Make the basket in the shop project expire in ten minutes.")
    assert (urgent.priority, urgent.due.weekday(), job.due, expiry.due) == ("high", 4, None, None)
    assert (expiry.mode, expiry.title.endswith("expire in ten minutes")) == ("auto", True)


def test_a_task_spread_over_three_sentences_is_one_task(core):
    said = ["The login page in shop crashes on an empty password.", "We need to fix that.", "It should show an error."]
    [task] = core.hear(*said)
    assert (task.project, task.evidence[:2]) == ("shop", ("1", "2"))
    assert "login page" in task.title


@pytest.mark.parametrize(("text", "mode"), [("Rename the main module", "ask"), ("Rebase on main", "user")])
def test_a_typed_task_is_left_to_its_writer_only_if_it_is_clearly_their_own_step(core, text, mode):
    core.add_project("wiki")
    assert core.call("tasks_add", text=text).mode == mode


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Remember that the cookie parser must never throw on bad input.", "must never throw on bad input"),
        ("Never log the password.", "Never log the password"),
        ("Don't send emails to inactive users.", "Don't send emails"),
        ("The page shouldn't reload when you save.", "shouldn't reload"),
        ("Users should not be able to delete admins.", "should not be able to delete"),
        ("Nobody should see the admin page.", "Nobody should see"),
        ("Don't forget to add a health endpoint.", "Add a health endpoint"),
        ("Why don't we add a health endpoint?", "Add a health endpoint"),
    ],
)
def test_a_title_never_asks_for_what_was_forbidden(core, text, kept):
    assert kept in core.call("tasks_add", text=text).title
