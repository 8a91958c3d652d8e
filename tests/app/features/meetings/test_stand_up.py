from datetime import datetime

import pytest

from autoclawd.app.features.meetings.stand_up import last_working_day
from autoclawd.app.features.meetings.stand_up_request import StandUpRequest
from autoclawd.app.storage.tasks import TaskStore
from tests.app.features.meetings.calls import THEIRS, imported, shown
from tests.fixtures.product import git


@pytest.mark.parametrize(("today", "since"), [(5, 2), (6, 5), (3, 2), (4, 2)])
def test_the_last_working_day_of_a_weekend_or_a_monday_is_friday(today, since):
    assert last_working_day(datetime(2026, 1, today, 9).astimezone()) == datetime(2026, 1, since).astimezone()


@pytest.mark.parametrize(
    ("words", "is_asked_for"),
    [
        ("Write my stand-up.", True),
        ("can you draft my standup for today, please", True),
        ("What should I say at stand up?", True),
        ("Stand-up", True),
        ("Remind me to write my stand-up at nine.", False),
        ("What did we say at the stand-up?", False),
        ("When is the stand-up?", False),
        ("Add a stand-up page to the shop.", False),
        ("Write my report.", False),
    ],
)
def test_only_a_request_for_the_stand_up_itself_is_taken_for_one(words, is_asked_for):
    assert StandUpRequest(None).is_asked_for(words) is is_asked_for


def test_it_has_my_work_from_tasks_meetings_and_commits_and_nothing_private(command, planning):
    shop = command.folder / "shop"
    git(shop, "config", "user.email", "robin@example.invalid")
    for subject, options in {
        "Speed up the cart": ["--author=Robin <robin@example.invalid>"],
        "Old work, rebased": ["--author=Robin <robin@example.invalid>", "--date=2020-01-01T10:00"],
        "A colleague's fix": ["--author=Kim <kim.robin@example.invalid>"],
    }.items():
        git(shop, "commit", "--allow-empty", "-m", subject, *options)
    command.call("todos_add", content="Buy milk")
    command.call("todos_done", id=command.call("todos_add", content="Renew the certificate", project_id="shop").id)
    waiting = command.call("todos_add", content="Approve the logo", project_id="shop")
    command.get(TaskStore).amend(waiting.id, assignee="Noor")
    command.call("meetings_rename", id=planning, title="Pricing")

    stand_up = command.call("standup")

    assert stand_up.finished == ("Renew the certificate (shop)", "Meeting: Pricing", "Speed up the cart (shop)")
    assert sum("health endpoint" in line for line in stand_up.open) == 1
    assert sum("coupon banner" in line for line in stand_up.open) == 1
    assert stand_up.blocked == ("Approve the logo (shop, waiting for Noor)",)
    assert "milk" not in stand_up.text and shown(command, THEIRS).text not in stand_up.text

    said = command.call("say", text="Write my stand-up")
    assert ([answer.answer for answer in said.answers], said.tasks) == ([stand_up.text], [])


def test_work_that_others_took_on_in_a_meeting_is_not_mine(command):
    command.add_project()
    imported(command)
    assert any(task.project for task in command.call("tasks_list"))
    assert command.call("standup").open == ()
