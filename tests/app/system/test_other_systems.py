"""What differs on macOS and Windows, as far as it can be run anywhere."""

import sys
from pathlib import Path

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.domain.verdicts import CallAllowed, CallRefused
from autoclawd.app.providers import claude_sandbox
from autoclawd.app.providers.claude_sandbox import SandboxAccess, sandbox_for
from autoclawd.app.system.folders import claude_desktop_settings
from autoclawd.app.system.macos import responsible_app
from autoclawd.app.system.paths import is_within
from autoclawd.app.tasks.policy import Bounds, judge
from autoclawd.app.tasks.requests import Grantable
from tests.fixtures.product import write_files
from tests.windows.skipping import windows_lacks

DATA = "/System/Volumes/Data"
GRANTABLE = Grantable(home=Path("/Users/me/.autoclawd"), project=Path("/Users/me/caf\u00e9"), key={}.get, servers=list)


@pytest.mark.parametrize(
    "path", [f"{DATA}/Users/me/.autoclawd/token", f"{DATA}/users/ME/cafe\u0301/a.py", DATA, "/System", "/USERS"]
)
@windows_lacks("the paths of macOS")
def test_the_home_and_the_project_are_refused_in_any_spelling(path):
    with pytest.raises(UserError, match=r"is private|original project"):
        GRANTABLE.request(Access.READ, path)


def test_their_neighbours_are_not_refused():
    assert GRANTABLE.objection(Path(DATA, "Users/me/notes")) is None
    assert GRANTABLE.objection(Path("/System/Library")) is None


def test_a_folder_is_known_under_a_second_name(tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "alias").symlink_to("home")
    assert is_within(tmp_path / "alias/new/file", tmp_path / "home")
    assert not is_within(tmp_path / "other", tmp_path / "home")


@pytest.mark.parametrize("has_localhost", [False, True])
@windows_lacks("the paths of macOS")
def test_seatbelt_is_given_both_spellings_and_ports_only_by_grant(monkeypatch, has_localhost):
    monkeypatch.setattr(claude_sandbox, "IS_SEATBELT", True)
    reach = SandboxAccess(hidden=(Path(DATA, "Users/me"),), has_localhost=has_localhost)
    sandbox = sandbox_for(reach, Path("/Users/me/copy"), Path("/private/tmp/ac"), [])
    assert sandbox["filesystem"]["denyRead"] == ["/Users/me", f"{DATA}/Users/me"]
    assert {"/Users/me/copy", f"{DATA}/Users/me/copy"} <= set(sandbox["filesystem"]["allowRead"])
    assert sandbox["network"]["allowLocalBinding"] is has_localhost


@pytest.mark.parametrize(
    ("is_seatbelt", "is_granted", "verdict"),
    [(True, False, AccessRequest), (True, True, CallAllowed), (False, False, CallRefused)],
)
def test_only_a_mac_asks_for_local_ports(monkeypatch, tmp_path, is_seatbelt, is_granted, verdict):
    monkeypatch.setattr(claude_sandbox, "IS_SEATBELT", is_seatbelt)
    granted = frozenset([GRANTABLE.request(Access.LOCALHOST, "all")] * is_granted)
    bounds = Bounds(copy=tmp_path, readable=(), grantable=GRANTABLE, granted=granted, is_sandboxed=True)
    asked = {"kind": "localhost", "target": "", "why": "The tests listen."}
    assert isinstance(judge("mcp__autoclawd__request_access", asked, bounds), verdict)


@pytest.mark.parametrize(
    ("program", "whom"),
    [
        ("/Applications/AutoClawd.app/Contents/MacOS/autoclawd", "AutoClawd"),
        ("/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal", "Terminal, which runs AutoClawd,"),
        ("/Applications/Code.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper", "Code, which runs AutoClawd,"),
        ("/opt/python/bin/python3.12", "python3.12, which runs AutoClawd,"),
    ],
)
def test_a_missing_permission_names_the_app_that_holds_it(monkeypatch, program, whom):
    monkeypatch.setattr(responsible_app, "responsible_app", lambda: responsible_app.listed_name(program))
    assert responsible_app.allow_in("Microphone").startswith(f"Allow {whom} in System Settings")


def test_claude_desktops_package_comes_before_its_old_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    environment = {"APPDATA": str(tmp_path / "Roaming"), "LOCALAPPDATA": str(tmp_path / "Local")}
    old = "Roaming/Claude/claude_desktop_config.json"
    write_files(tmp_path, {old: "{}"})
    assert claude_desktop_settings(environment) == tmp_path / old
    write_files(tmp_path, {(packaged := f"Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/{old}"): "{}"})
    assert claude_desktop_settings(environment) == tmp_path / packaged
