"""Correcting a line in the Timeline corrects its task."""

from datetime import timedelta

import pytest

from autoclawd.app.domain.stamps import now
from autoclawd.app.pipeline.redescribing import corrected_share


def corrected(core, task, text):
    core.call("timeline_correct", utterance=task.evidence[0], text=text)
    return core.call("tasks_show", id=task.id)


def test_the_title_and_the_project_follow_and_nothing_starts(core, api, shop):
    core.add_project("blog")
    [task] = core.hear("We need to add a wealth check to the shop project.")
    task = corrected(core, task, words := "We need to add a health check to the blog project.")
    assert (task.title, task.project, task.quotes[0].text) == ("Add a health check", "blog", words)
    assert (task.status, task.starts_at, api.requests) == ("proposed", None, [])


def test_the_due_time_follows_and_a_title_of_ones_own_stays(core):
    [task] = core.call("say", text="Remind me to call the bank in two days.").tasks
    core.call("tasks_set", id=task.id, title="Ask about the loan")
    task = corrected(core, task, "Remind me to call the bank in ten days.")
    assert (task.title, task.due.date()) == ("Ask about the loan", now().date() + timedelta(10))
    assert corrected(core, task, "Remind me to call the bank.").due is None


def test_a_task_that_has_run_keeps_its_words(core, shop):
    task = core.run("Add a wealth check to the shop project")
    assert corrected(core, task, "Add a health check to the shop project").title == task.title


@pytest.mark.parametrize(
    ("now_reads", "share", "becomes"),
    [
        ("Hey Dot, fix the login. Then call Anne.", "fix the log in.", "fix the login."),
        ("Hey Dot, fix the login. Then call Anne.", "Then call Ann.", "Then call Anne."),
        ("Hey Dot, fix the log in. Then call Ann. At five.", "fix the log in.", "fix the log in."),
        ("Hey Dot, fix the log in. Then call Ann. At five.", "Then call Ann.", "Then call Ann. At five."),
        ("Hey Dot, fix the log in.", "Then call Ann.", "Then call Ann."),
    ],
)
def test_each_task_of_a_line_gets_its_own_part_of_the_correction(now_reads, share, becomes):
    assert corrected_share("Hey Dot, fix the log in. Then call Ann.", now_reads, share) == becomes
