"""A full disk, damaged files and a wrong clock: each is named, has a way back, and destroys nothing."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from autoclawd.app.archive import retention
from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.errors import Damaged, UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import HealthChanged
from autoclawd.app.storage.clock import TrustedClock
from autoclawd.app.storage.database import Database, DatabaseUnusable, connection_of
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.repair import check_if_suspected, repair
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.tasks import runner
from tests.fixtures.environment import eventually


@pytest.fixture
def command(core):
    core.options["is_app"] = False
    return core


def titles(core):
    return [task.title for task in core.call("tasks_list")]


def database_of(core):
    return core.get(Database)


def test_a_full_disk_stays_in_the_status_until_something_is_stored_again(command):
    def allow(pages):
        with database_of(command).write() as session:
            connection_of(session).execute(f"PRAGMA max_page_count = {pages}")

    command.call("todos_add", content="Water the ferns")
    allow(1)
    with pytest.raises(UserError, match=r"disk is full.*Free some space"):
        command.call("say", text="It has rained. " * 600)
    allow(1_000_000)
    assert "disk is full" in command.call("status").problems["database"]

    command.call("todos_add", content="Feed the cat")
    assert (titles(command), command.call("status").problems) == (["Feed the cat", "Water the ferns"], {})


def test_a_run_that_fails_on_a_full_disk_says_so_once_there_is_room(core, monkeypatch):
    def run_out_of_room(*_):
        raise DatabaseUnusable("The disk is full.")

    def end(*arguments):
        monkeypatch.setattr(runner.Runner, "_end", real_end)
        run_out_of_room()

    real_end = runner.Runner._end
    monkeypatch.setattr(runner, "RETRY_SECONDS", 0)
    monkeypatch.setattr(runner.Runner, "_work", run_out_of_room)
    monkeypatch.setattr(runner.Runner, "_end", end)
    core.options["is_app"] = False
    core.add_project()
    task = core.run()
    assert (task.status, task.reason) == ("failed", "The disk is full.")


def test_damage_within_the_database_is_set_aside_whole_and_a_backup_comes_back(command):
    home = command.home
    command.call("todos_add", content="Water the ferns")
    backup = command.call("memory_backup")
    command.stop()
    assert repair(home, FEATURES.settings_schema, FEATURES.folders) == []
    with closing(sqlite3.connect(home.database)) as connection:
        [(page, size)] = connection.execute(
            "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'schedules'"
        )
    with home.database.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    (home.runs / "earlier").mkdir(parents=True)

    with pytest.raises(Damaged, match="autoclawd repair"):
        command.call("schedules_list")
    command.stop()
    damaged = home.database.read_bytes()
    with pytest.raises(Damaged, match="go on with what can be read"):
        check_if_suspected(home.database)
    check_if_suspected(home.database)

    [done] = repair(home, FEATURES.settings_schema, FEATURES.folders)
    [aside] = map(Home, home.backups.glob("damaged-*"))
    assert (str(backup) in done, aside.database.read_bytes() == damaged) == (True, True)
    assert ((aside.runs / "earlier").is_dir(), titles(command)) == (True, [])
    command.call("memory_restore", backup=backup, yes=True)
    assert titles(command) == ["Water the ferns"]

    assert any("cannot be searched" in note for note in command.call("memory_preview", matching="ferns").notes)
    command.call("forget", all=True, yes=True)
    assert not aside.path.exists()


@pytest.mark.parametrize("damage", [b"screen_days = ", b'screen_days = "long"', b"screen_dais = 400", b"\xff\0\0\0"])
def test_repair_keeps_the_settings_that_can_be_read_and_errs_on_the_safe_side(tmp_path, damage):
    home = Home.open(tmp_path)
    good = b'[screen]\nenabled = true\nexcluded_apps = [\n  "Bank",\n]\n[keep]\nclipboard_days = 2\n[keep]\n'
    home.settings.write_bytes(content := good + damage)
    with pytest.raises(Damaged, match="autoclawd repair"):
        SettingsFile(home.settings, {}, print, FEATURES.settings_schema)

    assert len(repair(home, FEATURES.settings_schema, FEATURES.folders)) == 1
    settings = SettingsFile(home.settings, {}, print, FEATURES.settings_schema).current
    assert (settings.screen.excluded_apps, settings.screen.enabled) == (("Bank",), False)
    assert (settings.keep.clipboard_days, settings.keep.screen_days) == (2, 0)
    assert (tmp_path / "settings damaged.toml").read_bytes() == content


def test_repair_is_not_offered_for_a_fault_in_the_environment(tmp_path):
    with pytest.raises(UserError, match="from AUTOCLAWD_KEEP__TALK_DAYS") as refused:
        SettingsFile(tmp_path / "settings.toml", {"AUTOCLAWD_KEEP__TALK_DAYS": "long"}, print, FEATURES.settings_schema)
    assert not isinstance(refused.value, Damaged)


@pytest.mark.parametrize(
    ("days", "believed", "is_doubted"),
    [
        ([3, 6], 6, False),
        ([400, 400.9], 0, True),
        ([400, 401.1], 401.1, False),
        ([400, 0.5], 0.5, False),
        ([400, 800], 0, True),
        ([-400], -400, True),
        ([-400, 0.5], 0.5, False),
    ],
)
def test_a_leap_of_the_clock_is_believed_only_after_a_day(command, days, believed, is_doubted):
    clock, start = TrustedClock(database_of(command), (news := []).append), now()
    answers = [clock.believed(start + timedelta(each)) for each in (0, *days)]
    assert (answers[-1], bool(news[-1].problem)) == (start + timedelta(believed), is_doubted)


def test_a_clock_a_year_ahead_erases_nothing(core, monkeypatch):
    core.environment["AUTOCLAWD_KEEP__TALK_DAYS"] = "30"
    core.options["is_app"] = False
    core.call("say", text="The heron is back.")
    TrustedClock(database_of(core), lambda event: None).believed(now())
    core.stop()

    monkeypatch.setattr(retention, "now", lambda: now() + timedelta(365))
    core.options["is_app"] = True
    assert core.runtime
    eventually(lambda: any("correct the clock" in str(each) for each in core.events if isinstance(each, HealthChanged)))
    core.stop()
    core.options["is_app"] = False
    assert [each.text for each in core.call("logs").utterances] == ["The heron is back."]
