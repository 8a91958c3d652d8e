"""The models under the dashboard's long lists."""

from dataclasses import replace
from datetime import timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from autoclawd.app.actions.talk import HeardTalk
from autoclawd.app.domain.hearing import Gap
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.observations import PipelineStage
from autoclawd.app.events import TaskChanged
from autoclawd.ui.dashboard.logs import COLUMNS, LogModel
from autoclawd.ui.dashboard.task_list import TaskList
from autoclawd.ui.dashboard.views import RowsModel
from autoclawd.ui.state.tasks import TaskState
from tests.fixtures.offscreen import application
from tests.ui.values import NOW, task, utterance

A, B, C = map(task, "ABC")


@pytest.fixture
def tasks(bridge):
    tasks = TaskList(TaskState(bridge))
    tasks.present(["Needs you", A, B, C])
    return tasks


def chosen(tasks):
    return [each.id for each in tasks.chosen()]


def test_rows_are_described_to_screen_readers_and_a_heading_cannot_be_selected():
    model, resets = RowsModel(lambda row: "" if row.isupper() else row), []
    model.modelReset.connect(lambda: resets.append(model.rowCount()))
    model.replace(["TODAY", "Buy tea"])

    assert resets == [2]
    assert model.index(1).data(Qt.ItemDataRole.AccessibleTextRole) == "Buy tea"
    assert model.index(1).data() is None
    assert [bool(model.index(row).flags() & Qt.ItemFlag.ItemIsSelectable) for row in range(2)] == [False, True]


def test_the_first_task_is_selected_and_the_selection_follows_its_tasks(tasks):
    assert chosen(tasks) == ["A"]
    tasks.select("B")
    QTest.keyClick(tasks, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)

    tasks.present(["Needs you", C, A, "Running", B])
    assert chosen(tasks) == ["C", "B"]


@pytest.mark.parametrize(("gone", "left", "then"), [("B", [A, C], ["C"]), ("C", [A, B], ["B"]), ("A", [], [])])
def test_when_the_selected_task_goes_the_nearest_takes_its_place(tasks, gone, left, then):
    tasks.select(gone)
    tasks.present(["Needs you", *left])
    assert chosen(tasks) == then


def test_the_selection_does_not_follow_a_dismissed_task_down_the_list(tasks, bridge):
    dismissed = replace(A, status=TaskStatus.DISMISSED)
    bridge.happened.emit(TaskChanged(dismissed))
    tasks.present(["Needs you", B, C, "Finished", dismissed])
    assert chosen(tasks) == ["B"]


def test_the_log_lists_lines_and_gaps_newest_first_with_how_far_each_has_come():
    application()
    done = utterance("Buy tea.", id="1", raw="um buy tea", stage=PipelineStage.ANALYSED, analysed_by="detector")
    new = utterance("and milk", id="2", at=NOW + timedelta(minutes=2))
    gap = Gap(at=NOW + timedelta(minutes=1), seconds=30, cause="Asleep")
    model = LogModel()
    model.replace(HeardTalk([done, new], [task("Buy tea", evidence=("1",))]), [gap])

    rows = [[model.index(row, column).data() for column in range(1, len(COLUMNS) - 1)] for row in range(3)]
    assert rows[0] == ["and milk", "waiting", "waiting", ""]
    assert rows[1][1:] == ["Asleep", "", ""]
    assert rows[2] == ["um buy tea", "Buy tea.", "by detector", "Buy tea"]
