from datetime import timedelta

import icalendar
import pytest

from autoclawd.app.events import ReminderFired
from autoclawd.app.pipeline.task_timers import TaskTimers


def still_open(core):
    return [task for task in core.call("tasks_list") if task.status.is_open]


def test_a_repeating_reminder_comes_back_when_ticked_off_and_ends_when_dismissed(core):
    [first] = core.hear("Remind me to take out the bins every Monday at nine.")
    done = core.call("tasks_done", id=first.id)

    [second] = still_open(core)
    assert (done.status, done.repeat) == ("done", None)
    assert (second.title, second.evidence, second.mode) == ("Take out the bins", first.evidence, "user")
    assert (second.due.date() - first.due.date(), second.remind_at) == (timedelta(7), second.due)

    core.call("tasks_dismiss", id=second.id)
    assert still_open(core) == []


def test_one_that_was_never_ticked_off_fires_again_and_once_for_all_that_were_missed(core):
    [task] = core.hear("Remind me to water the plants every day at 8 am.")
    core.call("tasks_snooze", id=task.id, minutes=0)

    for _ in range(2):
        core.get(TaskTimers).tick(task.due + timedelta(days=3, hours=2))

    [fired] = [event.task for event in core.events if isinstance(event, ReminderFired)]
    assert (fired.id, fired.due.date() - task.due.date()) == (task.id, timedelta(3))


def test_two_times_give_two_reminders_and_never_mind_takes_both_back(core):
    tasks = core.hear("Remind me to water the plants on Monday and Thursday.")
    assert sorted((task.title, task.due.weekday()) for task in tasks) == [
        ("Water the plants", 0),
        ("Water the plants", 3),
    ]

    core.call("say", text="Remind me to water the plants on Thursday and Monday.")
    assert len(still_open(core)) == 2

    core.hear("Remind me to feed the cat on Monday and Thursday.", "Actually, never mind.")
    assert {task.title for task in still_open(core)} == {"Water the plants"}


def test_a_time_that_was_not_understood_is_asked_about_until_one_is_given(core):
    [task] = core.hear("Remind me to call the bank two days before the release.")
    assert (task.due, task.needs) == (None, "time")
    assert "“two days before the release”" in task.reason

    answered = core.call("tasks_set", id=task.id, due="tomorrow at 3")
    assert (answered.due.hour, answered.needs, answered.reason, answered.unclear_time) == (15, None, "", None)


def test_work_for_later_waits_and_work_with_a_deadline_does_not(core, shop):
    [later] = core.hear("Remind me to update the README in shop on Friday.")
    [sooner] = core.hear("We need to rename the billing module in shop by Friday.")

    assert (later.mode, later.is_for_later, later.due.weekday()) == ("ask", True, 4)
    assert (sooner.mode, sooner.due.weekday()) == ("auto", 4)


@pytest.mark.parametrize(
    ("words", "start", "rule"),
    [
        ("every weekday at 9:30", "T093000", "FREQ=WEEKLY;BYMINUTE=30;BYHOUR=9;BYDAY=MO,TU,WE,TH,FR"),
        ("every day at 9 Tokyo time for a week", "TZID=Asia/Tokyo", "Z;BYMINUTE=0;BYHOUR=9"),
        ("every other Friday", "VALUE=DATE", "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR"),
    ],
)
def test_a_repeat_is_exported_with_its_rule(core, words, start, rule):
    core.hear(f"Remind me to water the plants {words}.")

    [todo] = icalendar.Calendar.from_ical(core.call("todos_export", format="icalendar")).todos

    [line] = [line for line in todo.to_ical().decode().splitlines() if line.startswith("DTSTART")]
    assert start in line
    assert todo["RRULE"].to_ical().decode().endswith(rule)
