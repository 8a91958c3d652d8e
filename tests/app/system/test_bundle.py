"""What the packaged app does before anything else. tests/e2e/packaged.py tries the built app itself."""

import os
import plistlib
from pathlib import Path

import pytest

from autoclawd.app.system import shell_path
from autoclawd.app.system.bundle import module_and_arguments, undo_loader_variables
from autoclawd.app.system.shell_path import adopt_shell_path
from tests.windows.skipping import windows_lacks


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ([], ("autoclawd.ui.main", [])),
        (["say", "-P", "-m"], ("autoclawd.ui.main", ["say", "-P", "-m"])),
        (["-P", "-m", "autoclawd.app.system.portaudio", "--host=x"], ("autoclawd.app.system.portaudio", ["--host=x"])),
        (["-P", "-m", "pip", "install"], ("autoclawd.ui.main", ["-P", "-m", "pip", "install"])),
    ],
)
def test_it_runs_our_own_modules_as_python_would_and_no_others(given, wanted):
    assert module_and_arguments(given) == wanted


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"LD_LIBRARY_PATH": "/app/_internal"}, {}),
        ({"LD_LIBRARY_PATH": "/app/_internal:/cuda", "LD_LIBRARY_PATH_ORIG": "/cuda"}, {"LD_LIBRARY_PATH": "/cuda"}),
    ],
)
@windows_lacks("LD_LIBRARY_PATH")
def test_other_programs_get_the_variables_that_the_user_had(before, after):
    environment = {"LANG": "C", "_PYI_PARENT_PROCESS_LEVEL": "0", **before}
    undo_loader_variables(environment)
    assert environment == {"LANG": "C", **after}


def test_macos_is_told_why_each_entitlement_is_wanted():
    folder = Path(__file__).parents[3] / "packaging" / "app"
    entitlements, info = (plistlib.loads((folder / f"{name}.plist").read_bytes()) for name in ("entitlements", "Info"))
    reasons = {"audio-input": "Microphone", "apple-events": "AppleEvents", "location": "Location"}
    wanted = [name.rpartition(".")[2] for name in entitlements if ".cs." not in name]
    assert wanted and all(info[f"NS{reasons[name]}UsageDescription"] for name in wanted)


@pytest.fixture
def from_the_desktop(tmp_path, monkeypatch):
    monkeypatch.setattr(shell_path, "LONGEST_SECONDS", 200)
    return {"HOME": str(tmp_path), "SHELL": "/bin/bash", "PATH": "/desktop/bin:/usr/bin:/bin"}


@windows_lacks("/bin/sh")
def test_from_the_desktop_it_finds_what_the_users_shell_finds(tmp_path, from_the_desktop):
    (tmp_path / ".bash_profile").write_text('printf "Welcome"; export PATH="$HOME/my tools:.:/usr/bin" SECRET=1\n')
    adopt_shell_path(from_the_desktop)
    assert from_the_desktop["PATH"].split(os.pathsep) == [f"{tmp_path}/my tools", "/usr/bin", "/desktop/bin", "/bin"]
    assert "SECRET" not in from_the_desktop


def test_from_a_terminal_the_path_is_left_alone(tmp_path, from_the_desktop):
    (tmp_path / ".bash_profile").write_text("export PATH=/other\n")
    adopt_shell_path(environment := from_the_desktop | {"TERM": "xterm"})
    assert environment["PATH"] == from_the_desktop["PATH"]


@pytest.mark.parametrize("shell", ["/bin/bash", "/no/such/shell"])
def test_a_shell_that_hangs_or_is_missing_changes_nothing(tmp_path, from_the_desktop, monkeypatch, shell):
    monkeypatch.setattr(shell_path, "LONGEST_SECONDS", 0.2)
    (tmp_path / ".bash_profile").write_text("exec sleep 600\n")
    adopt_shell_path(environment := from_the_desktop | {"SHELL": shell})
    assert environment["PATH"] == from_the_desktop["PATH"]
