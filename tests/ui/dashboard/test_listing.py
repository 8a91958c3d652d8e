from datetime import timedelta

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.tasks import Priority, TaskMode
from autoclawd.ui.dashboard.listing import TaskFilter, listed
from autoclawd.ui.state.tasks import TaskGroup, group_of
from tests.ui.values import NOW, quote, task

DAY = timedelta(days=1)
TASKS = [
    task("Applied", status=TaskStatus.APPLIED),
    task("Newer", tags=("billing",)),
    task("Older", created_at=NOW - DAY, project="site", project_id="site", quotes=(quote("Mend the Straße page"),)),
    task("Urgent", created_at=NOW - 2 * DAY, priority=Priority.HIGH),
    task("About to start", starts_at=NOW),
    task("Some day", mode=TaskMode.USER),
    task("Later", mode=TaskMode.USER, due=NOW + DAY),
    task("Sooner", mode=TaskMode.USER, due=NOW),
    task("Unlikely", status=TaskStatus.POSSIBLE, confidence=0.2),
    task("Likely", status=TaskStatus.POSSIBLE, confidence=0.4),
    task("Old doubt", status=TaskStatus.POSSIBLE, confidence=0.5, created_at=NOW - DAY),
]


def titles(**wanted):
    groups = {group: {each.id: each for each in TASKS if group_of(each) is group} for group in TaskGroup}
    return ", ".join(
        row.upper() if isinstance(row, str) else row.title for row in listed(groups, TaskFilter(**wanted), NOW)
    )


def test_what_needs_the_user_comes_first_and_possible_tasks_are_not_listed():
    assert titles() == (
        "NEEDS YOU, Urgent, Newer, Older, RUNNING, About to start, FOR YOU, Sooner, Later, Some day, FINISHED, Applied"
    )


def test_the_digest_goes_by_day_with_the_likeliest_first():
    assert titles(group=TaskGroup.DIGEST) == "TODAY, Likely, Unlikely, YESTERDAY, Old doubt"


def test_the_digest_shows_each_days_best_ten_and_the_rest_when_asked_or_searched():
    doubts = [task(f"Doubt {n}", status=TaskStatus.POSSIBLE, confidence=n / 100) for n in range(14)]
    doubts.append(task("From a video", status=TaskStatus.POSSIBLE, confidence=0.5, origin=Origin.OBSERVED))
    doubts.append(task("Old", status=TaskStatus.POSSIBLE, confidence=0, created_at=NOW - DAY))

    def shown(**wanted):
        rows = listed(
            {TaskGroup.DIGEST: {each.id: each for each in doubts}}, TaskFilter(group=TaskGroup.DIGEST, **wanted), NOW
        )
        return [row.title for row in rows if not isinstance(row, str)]

    assert shown() == [*(f"Doubt {n}" for n in range(13, 3, -1)), "Old"]
    assert shown(is_whole=True)[10:] == ["Doubt 3", "Doubt 2", "Doubt 1", "Doubt 0", "From a video", "Old"]
    assert len(shown(text="doubt")) == 14


def test_every_word_must_be_in_the_title_the_project_the_tags_or_what_was_said():
    assert titles(text="STRASSE site") == titles(project_id="site") == "NEEDS YOU, Older"
    assert titles(text="bill") == "NEEDS YOU, Newer"
    assert titles(text="bill site") == titles(text=".*") == ""
