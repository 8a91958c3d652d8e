import plistlib
import sys
from itertools import count, takewhile
from pathlib import Path

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system import bundle, guardian
from autoclawd.app.system.login import Autostart, LaunchAgent, app_command, login_entry, run_line
from tests.windows.skipping import windows_lacks


@pytest.fixture
def autostart(core, tmp_path):
    del core.environment["AUTOCLAWD_STARTUP__AT_LOGIN"]
    core.environment["HOME"] = str(tmp_path / "user")
    core.options = {"is_app": False}
    return tmp_path / "user/.config/autostart"


@windows_lacks("an autostart folder")
def test_the_setting_writes_and_removes_the_entry_with_no_app_running(core, autostart):
    core.call("settings_set", key="startup.at_login", value=True)
    [entry] = autostart.iterdir()
    assert f"-m autoclawd.ui.main run --home {core.home.path}\n" in entry.read_text()
    core.call("settings_set", key="startup.at_login", value=False)
    assert not entry.exists()


@windows_lacks("an autostart folder")
def test_another_home_leaves_the_usual_ones_entry_alone(tmp_path):
    environment = {"HOME": str(tmp_path)}
    login_entry(tmp_path / ".autoclawd", environment).add(["autoclawd"])
    login_entry(tmp_path / "other", environment).remove()
    assert (tmp_path / ".config/autostart/autoclawd.desktop").exists()


@windows_lacks("an autostart folder")
def test_an_entry_that_the_desktop_disabled_stays_so_until_the_app_moves(tmp_path):
    entry = Autostart(file := tmp_path / "autoclawd.desktop")
    entry.add(["/old/autoclawd"])
    file.write_text(file.read_text() + "Hidden=true\n")
    entry.add(["/old/autoclawd"])
    assert "Hidden=true" in file.read_text()
    entry.add(["/new/autoclawd"])
    assert file.read_text().endswith("Exec=/new/autoclawd\n")


def test_an_awkward_path_is_one_word_on_each_system(tmp_path):
    command = ["/My Apps/100%/$x/autoclawd", "run"]
    Autostart(desktop := tmp_path / "a.desktop").add(command)
    LaunchAgent(agent := tmp_path / "a.plist").add(command)
    assert r'Exec="/My Apps/100%%/\\$x/autoclawd" run' in desktop.read_text()
    assert plistlib.loads(agent.read_bytes())["ProgramArguments"] == command
    assert run_line([r"C:\My Apps\autoclawd.exe", "run"]) == r'"C:\My Apps\autoclawd.exe" run'
    with pytest.raises(UserError, match="shorter path"):
        run_line(["x" * 261])


def test_a_frozen_app_starts_as_itself(monkeypatch):
    assert Path(app_command()[0]).parent == Path(sys.executable).parent
    monkeypatch.setattr(bundle, "IS_BUNDLED", True)
    assert app_command() == [sys.executable]


def test_a_crash_loop_backs_off_and_ends_and_a_healthy_spell_forgives_it():
    assert list(takewhile(bool, map(guardian.delay_seconds, count(1)))) == [1, 2, 4, 8, 16, 32, 64, 128]
    assert guardian.crashes_in_a_row(5, seconds_lived=30) == 6
    assert guardian.crashes_in_a_row(5, seconds_lived=3600) == 1
