"""With no key, a task that is started only waits. Time is far ahead, where the app's own loop never comes."""

from datetime import datetime

import pytest

from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.scheduler.schedules import Schedules
from autoclawd.app.storage.tables.schedules import ScheduleRow
from autoclawd.app.storage.tasks import TaskStore
from tests.fixtures.environment import eventually
from tests.fixtures.library import record, write_index

NEW_YEAR = "0 9 1 1 *"


@pytest.fixture(autouse=True)
def _keyless(core):
    del core.environment["ANTHROPIC_API_KEY"]
    write_index(core.home.path, record())


def add(core, when="2090-01-01 9:00", **arguments):
    return core.call("schedules_add", kind="capability", target="invoices", when=when, **arguments)


def tick(core, moment):
    core.get(Schedules).tick(datetime.fromisoformat(moment).astimezone())
    return core.call("schedules_list")[0]


def turn_back(core, schedule, **columns):
    with core.get(TaskStore).transaction() as session:
        session.get_one(ScheduleRow, schedule.id).sqlmodel_update(columns)


def test_a_time_that_passed_is_left_alone_by_a_command_and_run_once_by_the_app(core):
    core.options["is_app"] = False
    schedule, past = add(core, inputs={"month": "May"}), datetime(2019, 1, 1).astimezone()
    turn_back(core, schedule, through=past, times="2020-01-01T09:00:00+00:00")
    core.stop()
    assert (core.call("tasks_list"), core.call("schedules_list")[0].last) == ([], None)

    core.stop()
    core.options["is_app"] = True
    last = eventually(lambda: (last := core.call("schedules_list")[0].last) and last.status == "waiting" and last)
    core.stop()

    assert tick(core, "2020-01-01 12:00").next_at is None
    assert [(task.id, task.origin) for task in core.call("tasks_list")] == [(last.started, "owner")]


def test_missed_times_are_counted_and_none_starts_while_the_last_is_under_way(core):
    core.options["is_app"] = False
    turn_back(core, add(core, NEW_YEAR), through=datetime(2089, 6, 1).astimezone())

    late = tick(core, "2092-01-05 12:00")
    busy = tick(core, "2093-01-01 09:00")
    core.call("tasks_cancel", id=late.last.started)
    on_time = tick(core, "2094-01-01 09:00")

    assert [(each.missed, each.last.at.year) for each in (late, busy, on_time)] == [(2, 2092), (3, 2092), (0, 2094)]
    assert len(core.call("tasks_list")) == 2


def test_one_that_cannot_start_says_why_in_the_status(core):
    add(core)
    write_index(core.home.path)

    assert "no capability 'invoices'" in tick(core, "2090-01-01 09:00").last.problem
    assert "scheduled run of Invoices failed" in core.call("status").problems["schedules"]


def test_a_paused_or_restored_schedule_starts_nothing_and_it_goes_with_its_target(core):
    schedule = add(core, context="About the heron.")
    backup = core.call("memory_backup")
    core.call("schedules_pause", id=schedule.id)
    assert tick(core, "2090-01-01 09:00").last is None
    assert core.call("schedules_resume", id=schedule.id).next_at == schedule.next_at

    core.call("memory_restore", backup=backup, yes=True)

    assert [each.is_paused for each in core.call("schedules_list")] == [True]
    assert core.call("forget", matching="heron", yes=True)["schedules"] == 1
    add(core)
    core.call("capabilities_remove", slug="invoices")
    assert core.call("schedules_list") == []


def test_only_the_owner_schedules_and_only_what_could_run(core):
    with pytest.raises(Forbidden):
        add(core, origin=Origin.ADDRESSED)
    with pytest.raises(UserError, match="has passed"):
        add(core, "2020-01-01 9:00")
    with pytest.raises(UserError, match="needs the input transcript"):
        core.call("schedules_add", kind="skill", target="meeting-notes", when="hourly")


def test_a_time_that_a_crash_cut_off_is_reported_and_not_run_again(core):
    core.options["is_app"] = False
    schedule, moment = add(core), datetime(2090, 1, 1, 9).astimezone()
    assert core.get(Schedules)._claim(schedule.id, moment, is_busy=False)
    core.stop()

    core.options["is_app"] = True
    assert "just as it was starting" in eventually(lambda: core.call("status").problems.get("schedules"))
    assert core.call("tasks_list") == []


def test_changing_only_an_option_does_not_count_the_words_from_today(core):
    schedule = add(core, "tomorrow at 3")
    turn_back(core, schedule, times="2090-01-01T15:00:00+00:00")

    changed = core.call("schedules_change", id=schedule.id, when="tomorrow at 3", skip_missed=True)

    assert (changed.next_at.year, changed.skips_missed) == (2090, True)
