"""What the windows hold, as the core's events arrive."""

from dataclasses import replace
from datetime import timedelta

import pytest

from autoclawd.app import events
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.runs import ActivityKind, RunActivity
from autoclawd.app.domain.tasks import TaskMode
from autoclawd.ui.state import tasks as task_state
from autoclawd.ui.state import transcript as transcript_state
from autoclawd.ui.state.tasks import TaskGroup, TaskState, group_of
from autoclawd.ui.state.transcript import TranscriptState
from tests.fixtures.offscreen import application, until
from tests.ui.values import NOW, task, utterance


def started_late(bridge):
    """After the events so far, so that it knows their tasks only from the lists that it asks for."""
    application().processEvents()
    return TaskState(bridge)


@pytest.mark.parametrize(
    ("fields", "group"),
    [
        ({}, TaskGroup.NEEDS_YOU),
        ({"status": TaskStatus.REVIEW}, TaskGroup.NEEDS_YOU),
        ({"status": TaskStatus.RUNNING}, TaskGroup.RUNNING),
        ({"starts_at": NOW}, TaskGroup.RUNNING),
        ({"mode": TaskMode.USER}, TaskGroup.FOR_YOU),
        ({"status": TaskStatus.POSSIBLE}, TaskGroup.DIGEST),
        ({"status": TaskStatus.DISMISSED}, TaskGroup.FINISHED),
    ],
)
def test_a_task_is_grouped_by_what_it_wants_of_the_user(fields, group):
    assert group_of(task(**fields)) is group


def test_a_task_that_changes_moves_to_one_group_and_a_burst_makes_one_refresh(bridge):
    tasks, changes, refreshes = TaskState(bridge), [], []
    tasks.changed.connect(lambda: refreshes.append(1))
    until(lambda: len(refreshes) == 2)
    tasks.task_changed.connect(lambda before, after: changes.append((before and before.status, after.status)))

    for status in (TaskStatus.PROPOSED, TaskStatus.RUNNING):
        bridge.happened.emit(events.TaskChanged(task(status=status)))

    assert changes == [(None, TaskStatus.PROPOSED), (TaskStatus.PROPOSED, TaskStatus.RUNNING)]
    assert (tasks.count(TaskGroup.NEEDS_YOU), tasks.count(TaskGroup.RUNNING)) == (0, 1)
    assert len(refreshes) == 2
    until(lambda: len(refreshes) == 3)


def test_an_event_is_not_undone_by_a_list_that_was_asked_for_before_it(core, bridge):
    first, second = (core.call("todos_add", content=words) for words in ("Water the ficus", "Buy tea"))
    tasks = started_late(bridge)
    bridge.happened.emit(events.TaskChanged(replace(first, status=TaskStatus.DONE)))

    until(lambda: second.id in tasks.by_id)
    assert tasks.status_of(first.id) is TaskStatus.DONE


def test_older_finished_tasks_are_loaded_only_when_asked_for(core, bridge, monkeypatch):
    monkeypatch.setattr(task_state, "CLOSED_TASKS_SHOWN", 1)
    for words in ("Water the ficus", "Buy tea"):
        core.call("tasks_done", id=core.call("todos_add", content=words).id)
    tasks = started_late(bridge)
    assert until(lambda: tasks.count(TaskGroup.FINISHED)) == 1

    tasks.load_history()
    until(lambda: tasks.count(TaskGroup.FINISHED) == 2)


def test_a_reminder_stands_until_its_time_changes(bridge):
    tasks, todo = TaskState(bridge), task(mode=TaskMode.USER, remind_at=NOW)
    bridge.happened.emit(events.ReminderFired(todo))
    bridge.happened.emit(events.TaskChanged(replace(todo, title="Renamed")))
    assert tasks.reminders == {todo.id: NOW}

    bridge.happened.emit(events.TaskChanged(replace(todo, remind_at=NOW + timedelta(minutes=10))))
    bridge.happened.emit(events.ReminderFired(todo))
    assert tasks.reminders == {}


def test_a_runs_step_is_kept_until_it_ends_and_a_note_for_a_moment(bridge, monkeypatch):
    def progress(kind, text):
        bridge.happened.emit(events.RunProgressed("t", RunActivity(kind=kind, text=text, at=NOW)))

    monkeypatch.setattr(task_state, "NOTE_MS", 0)
    tasks = TaskState(bridge)
    progress(ActivityKind.NOTE, "Trying again")
    assert tasks.steps == {"t": "Trying again"}
    until(lambda: not tasks.steps)

    progress(ActivityKind.TOOL, "Read app.py")
    progress(ActivityKind.OUTPUT, "VERSION = 1")
    assert tasks.steps == {"t": "Read app.py"}
    bridge.happened.emit(events.TaskChanged(task(id="t", status=TaskStatus.REVIEW)))
    assert tasks.steps == {}


def test_forgetting_drops_everything_at_once_and_loads_what_is_left(core, bridge):
    kept = core.call("todos_add", content="Buy tea")
    tasks, transcript = started_late(bridge), TranscriptState(bridge)
    bridge.happened.emit(events.ReminderFired(task("Sell the boat", remind_at=NOW)))
    bridge.happened.emit(events.UtteranceHeard(utterance("Sell the boat")))

    bridge.happened.emit(events.Forgotten())
    assert (tasks.by_id, tasks.reminders, transcript.lines) == ({}, {}, {})
    assert list(until(lambda: tasks.by_id)) == [kept.id]
    assert tasks.reminders == {}


def test_words_go_from_partial_to_heard_to_clean_and_leave_with_their_session(bridge):
    def shown():
        return [(line.text, line.is_clean) for line in transcript.lines.values()], transcript.partial

    transcript, emit = TranscriptState(bridge), bridge.happened.emit
    emit(events.PartialHeard("um we need"))
    emit(events.UtteranceHeard(utterance("Welcome back", id="1", source=Source.SYSTEM_AUDIO)))
    assert shown() == ([("Welcome back", False)], "um we need")

    emit(events.UtteranceHeard(utterance("um we need tea", id="2")))
    emit(events.UtteranceCleaned(utterance("We need tea.", id="2")))
    emit(events.UtteranceCleaned(utterance("From an imported file.", id="3")))
    assert shown() == ([("Welcome back", False), ("We need tea.", True)], "")

    emit(events.SessionEnded())
    assert shown() == ([], "")


def test_an_endless_session_keeps_only_its_newest_lines(bridge, monkeypatch):
    monkeypatch.setattr(transcript_state, "LINES_KEPT", 2)
    transcript = TranscriptState(bridge)
    for id in "123":
        bridge.happened.emit(events.UtteranceHeard(utterance("Words", id=id)))
    assert list(transcript.lines) == ["2", "3"]


def test_settings_projects_and_problems_follow_the_core(screen, core):
    state = screen.state
    core.call("settings_set", key="appearance.theme", value="light")
    core.add_project()
    screen.publish(events.HealthChanged("screen", "It cannot be read."))

    until(lambda: state.setting("appearance.theme") == "light" and state.projects and state.problems)
    assert (state.projects[0].name, state.problems) == ("shop", {"screen": "It cannot be read."})
    screen.publish(events.HealthChanged("screen", None))
    until(lambda: not state.problems)
