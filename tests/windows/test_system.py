"""What only Windows has: a disk that ignores case, the registry and packaged apps."""

import json
import os

import pytest

from autoclawd.app.providers.claude_servers import discover
from autoclawd.app.system.login import app_command, login_entry
from autoclawd.app.system.platform import this_platform
from tests.fixtures.product import git, make_project, write_files
from tests.fixtures.review_harness import ReviewHarness
from tests.windows.skipping import only_on_windows

pytestmark = only_on_windows


@pytest.fixture
def harness(tmp_path):
    harness = ReviewHarness(tmp_path / "home")
    yield harness
    harness.database.close()


def test_folders_that_the_index_spells_in_two_ways_are_copied_as_one(harness, tmp_path):
    shop = make_project(tmp_path / "shop", {"Src/a.py": "a\n"})
    write_files(shop, {"src/b.py": "b\n"})
    blob = git(shop, "hash-object", "-w", "src/b.py").strip()
    git(shop, "-c", "core.ignoreCase=false", "update-index", "--add", "--cacheinfo", f"100644,{blob},src/b.py")
    assert git(shop, "ls-files").split() == ["Src/a.py", "src/b.py"]
    id = harness.finish(shop, lambda copy: write_files(copy, {"SRC/b.py": "changed\n"}))
    harness.review.apply(id)
    assert (shop / "Src/b.py").read_text() == "changed\n"
    harness.review.undo(id)
    assert (shop / "Src/b.py").read_text() == "b\n"


def test_a_name_in_another_case_than_the_indexs_is_no_conflict(harness, tmp_path):
    shop = make_project(tmp_path / "shop", {"readme.md": "old\n", "notes.md": "x\n"})
    # In two steps, since Wine passes over a change of case alone.
    (shop / "readme.md").rename(shop / "other").rename(shop / "README.md")

    def change(copy):
        write_files(copy, {"readme.md": "new\n"})
        (copy / "notes.md").rename(copy / "other").rename(copy / "NOTES.md")

    id = harness.finish(shop, change)
    harness.review.apply(id)
    assert {each.name: each.read_text() for each in shop.glob("*.md")} == {"README.md": "new\n", "NOTES.md": "x\n"}
    harness.review.undo(id)
    assert {each.name: each.read_text() for each in shop.glob("*.md")} == {"README.md": "old\n", "notes.md": "x\n"}


def test_the_servers_of_claude_desktop_are_found_in_its_package(tmp_path):
    settings = json.dumps({"mcpServers": {"notes": {"command": "notes.exe"}}})
    write_files(
        tmp_path, {"Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json": settings}
    )
    assert list(discover(dict.fromkeys(("LOCALAPPDATA", "APPDATA", "CLAUDE_CONFIG_DIR"), str(tmp_path)))) == ["notes"]


def test_start_at_login_is_a_value_in_the_registry(tmp_path):
    import winreg

    def commands():
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Software\Microsoft\Windows\CurrentVersion\Run") as key:
            return [winreg.EnumValue(key, number)[1] for number in range(winreg.QueryInfoKey(key)[1])]

    entry = login_entry(tmp_path, os.environ)
    entry.add([*app_command(), str(tmp_path)])
    try:
        assert [each for each in commands() if "pythonw.exe" in each and str(tmp_path) in each]
    finally:
        entry.remove()
    assert not [each for each in commands() if str(tmp_path) in each]


def test_what_is_polled_gives_an_answer():
    platform = this_platform()
    assert (platform.is_locked(), platform.is_full_screen()) == (False, False)
    assert platform.is_on_battery() in (False, True)
