import shutil
from pathlib import Path

from autoclawd.app.storage.upgrade import upgrade
from tests.app.storage.test_upgrade import sql

RELEASED = Path(__file__).parents[2] / "releases/0.1.0/home/autoclawd.db"


def test_released_work_with_a_due_time_is_not_held_back_by_it(tmp_path):
    database = Path(shutil.copy(RELEASED, tmp_path))
    sql(database, "UPDATE tasks SET due = '2030-01-31 09:00:00.000000'")

    upgrade(database, None)

    kept = sql(database, "SELECT DISTINCT mode, is_deadline, repeat_rule FROM tasks WHERE due IS NOT NULL")
    assert sorted(kept) == [("ask", 1, None), ("auto", 1, None), ("user", 0, None)]
