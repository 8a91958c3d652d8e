"""Export, and the round trip of a backup."""

import json

import pytest

from autoclawd.app.domain.errors import UserError
from tests.fixtures.core import Core

LINES = ("On to the shop project.", "We decided the <b>footer</b> is blue.", "Remind me to call the dentist.")


def state(core):
    actions = ("logs", "world_list", "tasks_list", "projects_list", "timeline_show")
    pages = {page.name: page.read_text() for page in core.home.world_model.iterdir()}
    return [core.call(action) for action in actions], pages, core.call("settings_get", key="runs.minutes")


def test_a_backup_restores_whole_into_another_home_and_what_it_replaces_can_be_had_back(core, api, shop, tmp_path):
    [task] = core.hear(*LINES)
    core.call("tasks_attach", id=task.id, files=[shop / "app.py"])
    core.call("settings_set", key="runs.minutes", value=7)
    backup = core.call("memory_backup", to=tmp_path)
    (tmp_path / "other").mkdir()
    other = Core(tmp_path / "other", api)
    try:
        other.hear("We decided to move house.")
        before = state(other)

        replaced = other.call("memory_restore", backup=backup, yes=True).replaced

        assert state(other) == state(core)
        assert (other.home.attachments / task.id / "app.py").exists()
        assert other.call("search", query="dentist")[0].text.endswith(("dentist", "dentist."))
        other.call("memory_restore", backup=replaced, yes=True)
        assert state(other) == before
    finally:
        other.stop()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.unlink(), "is not a backup"),
        (lambda file: file.write_bytes(b""), "is damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:20_000]), "cannot be used|is damaged"),
    ],
)
def test_a_bad_backup_changes_nothing(core, tmp_path, spoil, cause):
    core.hear(*LINES)
    before, backup = state(core), core.call("memory_backup", to=tmp_path)
    spoil(backup / "autoclawd.db")
    with pytest.raises(UserError, match=cause):
        core.call("memory_restore", backup=backup, yes=True)
    assert state(core) == before


def test_an_export_has_every_table_as_json_and_heard_markup_as_text(core, shop, tmp_path):
    core.hear(*LINES)
    core.call("say", text="Use [a](b) and <i>c</i>.")

    folder = core.call("memory_export", folder=tmp_path)

    tables = {file.stem: json.loads(file.read_text()) for file in (folder / "json").iterdir()}
    assert [len(tables[name]) for name in ("observations", "facts", "projects", "runs")] == [4, 1, 1, 0]
    assert tables["observations"][0]["at"].endswith(("Z", "+00:00"))
    [day] = (folder / "timeline").iterdir()
    assert r"Use \[a\](b) and \<i\>c\</i\>." in day.read_text()
    assert "## Call the dentist" in (folder / "tasks.md").read_text()
    assert "is blue" in next((folder / "world-model").glob("shop-*")).read_text()
