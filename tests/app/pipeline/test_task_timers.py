from datetime import timedelta

import icalendar
import pytest

from autoclawd.app.domain.stamps import now
from autoclawd.app.events import ReminderFired
from autoclawd.app.pipeline.task_timers import TaskTimers
from tests.fixtures.environment import eventually

RENAME = "We need to rename the billing module in shop."


def reminded(core):
    return [event.task.title for event in core.events if isinstance(event, ReminderFired)]


@pytest.fixture
def patient(core, shop):
    core.call("settings_set", key="analysis.wait_seconds", value=60)
    core.overhear(RENAME)
    return eventually(lambda: (task := core.call("tasks_list")[0]).starts_at and task)


def test_a_spoken_task_waits_for_corrections_and_then_starts(core, patient):
    core.get(TaskTimers).tick(patient.starts_at - timedelta(seconds=1))
    assert core.statuses(patient) == ["proposed"]
    core.get(TaskTimers).tick(patient.starts_at)
    assert (core.settled(patient).starts_at, core.statuses(patient)[1]) == (None, "queued")


def test_never_mind_within_the_wait_costs_nothing(core, api, patient):
    core.overhear("Actually, never mind.")
    core.get(TaskTimers).tick(patient.starts_at)
    assert (core.statuses(patient), api.requests) == (["proposed", "withdrawn"], [])


def test_a_project_set_to_suggest_meanwhile_asks(core, patient):
    core.call("projects_set", project="shop", autonomy="suggest")
    core.get(TaskTimers).tick(patient.starts_at)
    task = core.call("tasks_show", id=patient.id)
    assert (task.status, task.needs, task.starts_at) == ("proposed", "approval", None)


def test_a_reminder_fires_once_can_be_snoozed_and_survives_a_restart(core):
    [task] = core.hear("Remind me to call the dentist in twenty minutes.")
    assert (task.title, task.mode, reminded(core)) == ("Call the dentist", "user", [])
    for _ in range(2):
        core.get(TaskTimers).tick(task.due)
    assert reminded(core) == ["Call the dentist"]

    snoozed = core.call("tasks_snooze", id=task.id, minutes=60)
    core.stop()
    core.get(TaskTimers).tick(task.due)
    assert (snoozed.due, len(reminded(core))) == (task.due, 1)
    core.get(TaskTimers).tick(now() + timedelta(minutes=61))
    assert len(reminded(core)) == 2

    core.call("tasks_done", id=task.id)
    core.stop()
    core.get(TaskTimers).tick(now() + timedelta(days=1))
    assert len(reminded(core)) == 2


def test_an_old_recording_gives_due_times_from_its_own_day_and_no_reminder(core):
    [task] = core.hear("Remind me to call the dentist tomorrow at nine.", at="2020-02-28T12:00")
    assert (f"{task.due:%F %R}", task.remind_at) == ("2020-02-29 09:00", None)


def test_todos_export_as_markdown_and_icalendar_with_their_text_as_text(core):
    title = "Read [this](http://x.invalid); then, <b>sign</b>"
    core.call("todos_add", content=f"{title}\r\nEND:VTODO")
    core.hear("Remind me to call the dentist tomorrow.", at="2090-01-02T12:00")
    lines = core.call("todos_export").splitlines()
    assert lines[2] == "- [ ] Call the dentist (due 2090-01-03)"
    assert lines[3].startswith(r"- [ ] Read \[this\](http://x.invalid); then, \<b\>sign")
    first, second = icalendar.Calendar.from_ical(core.call("todos_export", format="icalendar")).walk("VTODO")
    assert (str(first["due"].dt), second["summary"]) == ("2090-01-03", f"{title} END:VTODO")
