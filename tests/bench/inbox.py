"""The Inbox with 10,000 open tasks beside 100: the window thread's CPU time for each step, painting included."""

import tempfile
from datetime import timedelta
from pathlib import Path

from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.tables.tasks import TaskRow
from autoclawd.app.storage.upgrade import upgrade
from tests.bench import Row, at_most

FEW, MANY = 100, 10_000
# What happens at every frame must not grow with the list. What happens once must feel immediate.
AT_EVERY_FRAME, MOST_RATIO, IMMEDIATE_MS = ("scroll a page", "move the selection"), 1.5, 100


def fill(home, count):
    upgrade(home.database, home.backups)
    database = Database(home.database, lambda event: None)
    with database.write() as session:
        for number in range(count):
            at = now() - timedelta(minutes=number)
            kind = {"mode": "ask", "needs": "approval"} if number % 3 else {"mode": "user"}
            kind |= {"priority": "normal", "tags": []}
            fixed = {"details": "", "origin": "overheard", "confidence": 0.9, "status": "proposed", "reason": ""}
            session.add(
                TaskRow(id=new_id(), title=f"Mend page {number}", created_at=at, updated_at=at, **kind, **fixed)
            )
    database.close()


def measure(folder, count):
    """Milliseconds by step."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from autoclawd.ui.dashboard.filter_bar import FilterBar
    from autoclawd.ui.dashboard.task_list import TaskList
    from tests.bench._dashboard import dashboard, timed, wait_for

    def change(number):
        seen, id = [], list(state.tasks.by_id)[number]
        state.tasks.changed.connect(lambda: seen.append(True), Qt.ConnectionType.SingleShotConnection)
        core.call("tasks_done", id=id)
        wait_for(lambda: seen)

    def select_all(_):
        tasks.select_first()
        tasks.selectAll()

    def type_a_letter(number):
        QTest.keyClick(filters.text, Qt.Key.Key_Backspace if number % 2 else Qt.Key.Key_E)

    fill(Home.open(folder / "home"), count)
    with dashboard(folder) as (core, state, window):
        wait_for(lambda: len(state.tasks.by_id) == count)
        QTest.qWait(200)
        tasks, filters = window.findChild(TaskList), window.findChild(FilterBar)
        bar = tasks.verticalScrollBar()
        times = {
            "scroll a page": timed(lambda number: bar.setValue(bar.maximum() // (number + 1))),
            "move the selection": timed(lambda _: QTest.keyClick(tasks, Qt.Key.Key_Down)),
            "show a task's change": timed(change),
            "select all": timed(select_all),
        }
        filters.open()
        return times | {"filter by one more letter": timed(type_a_letter)}


def run(data):
    with tempfile.TemporaryDirectory() as folder:
        few, many = (measure(Path(folder, str(count)), count) for count in (FEW, MANY))
    for step, milliseconds in many.items():
        yield Row(f"{step}, {FEW:,} tasks", f"{few[step]:.1f} ms")
        yield at_most(f"{step}, {MANY:,} tasks", milliseconds, IMMEDIATE_MS, " ms", 1)
        if step in AT_EVERY_FRAME:
            yield at_most(f"{step}, {MANY:,} tasks over {FEW:,}", milliseconds / few[step], MOST_RATIO, "×")
