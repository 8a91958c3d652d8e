import shutil
from pathlib import Path

from autoclawd.app.storage.upgrade import upgrade
from tests.app.storage.test_repeats_migration import RELEASED
from tests.app.storage.test_upgrade import sql


def test_released_conversations_keep_their_titles_and_none_counts_as_named(tmp_path):
    database = Path(shutil.copy(RELEASED, tmp_path))
    before = sql(database, "SELECT title, 0 FROM conversations")

    upgrade(database, None)

    assert before
    assert sql(database, "SELECT title, is_named FROM conversations") == before
