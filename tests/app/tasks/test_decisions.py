"""Which tasks come into being, and what the owner can do with them."""

import pytest

from autoclawd.app.domain.errors import NotFound, UserError

SAID = "We need to add a health check endpoint to the shop project."


def test_the_same_task_said_twice_is_one_task_with_both_quotes(core, shop):
    [task] = core.hear(SAID, "Nice weather.", "Let's add the healthcheck endpoints to the shop project!")
    assert (task.title, task.project, task.mode) == ("Add a health check endpoint", "shop", "auto")
    assert (task.status, task.evidence) == ("proposed", ("1", "3"))


def test_near_twins_are_separate_tasks(core, shop):
    core.add_project("blog")
    versions = (f"We need to upgrade the library to {version} in the shop project." for version in ("1.12", "11.2"))
    assert len(core.hear(SAID, SAID.replace("shop", "blog"), SAID.replace("add", "remove"), *versions)) == 5


def test_an_unclear_project_asks_even_when_there_is_only_one(core, api, shop):
    # Long after its last edit, which would be a reason to offer it.
    [task] = core.hear("We need to add a health check endpoint.", run=True, at="2090-01-02T10:00")
    assert (task.status, task.mode, task.needs, task.project) == ("proposed", "ask", "project", None)
    with pytest.raises(UserError, match="--project NAME"):
        core.call("tasks_run", id=task.id)
    assert api.requests == []
    assert core.then("run", task, project="SHOP").status == "done"


def test_saying_it_again_with_the_project_answers_the_question(core, shop):
    [task] = core.hear("We need to add a health check endpoint.", SAID)
    assert (task.project, task.mode, task.needs) == ("shop", "auto", None)


def test_a_repeat_does_not_start_a_task_once_its_project_is_set_to_suggest(core, shop):
    core.hear(SAID)
    core.call("projects_set", project="shop", autonomy="suggest")
    [task] = core.hear(SAID, run=True)
    assert (task.status, task.mode, task.needs) == ("proposed", "ask", "approval")


def test_the_owner_repeating_overheard_words_does_not_raise_their_origin(core, shop):
    core.hear(SAID)
    [task] = core.call("say", text=SAID).tasks
    assert (task.origin, [quote.origin for quote in task.quotes]) == ("overheard", ["overheard", "owner"])


def test_talk_about_a_dismissed_task_does_not_bring_it_back_but_typing_it_does(core, shop):
    [task] = core.hear(SAID)
    core.call("tasks_dismiss", id=task.id)
    assert [(each.id, each.status) for each in core.hear(SAID, run=True)] == [(task.id, "dismissed")]
    assert [each.status for each in core.call("say", text=SAID).tasks] == ["proposed"]


@pytest.mark.parametrize("verb", ["apply", "undo", "allow", "deny"])
def test_a_verb_that_does_not_fit_the_status_says_so_and_records_nothing(core, shop, verb):
    [task] = core.hear(SAID)
    with pytest.raises(UserError, match="status is proposed"):
        core.call(f"tasks_{verb}", id=task.id)
    with pytest.raises(NotFound):
        core.call(f"tasks_{verb}", id="unknown")
    assert core.statuses(task) == ["proposed"]


def test_every_change_of_status_is_recorded_and_a_forbidden_one_refused(core, shop):
    [task] = core.hear(SAID)
    core.call("tasks_cancel", id=task.id)
    core.call("tasks_done", id=task.id)
    with pytest.raises(UserError, match="done, so it cannot become cancelled"):
        core.call("tasks_cancel", id=task.id)
    assert core.statuses(task) == ["proposed", "cancelled", "done"]
