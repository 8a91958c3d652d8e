"""People rarely name the project."""

import sys

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.front_window import FrontWindow
from autoclawd.app.system.platform import this_platform
from tests.fixtures.environment import eventually

SAID = "We need to fix the login bug."

pytestmark = pytest.mark.slow


class Desktop(type(this_platform())):
    window = None

    def front_window(self):
        return self.window


@pytest.fixture(autouse=True)
def desktop(core):
    core.options["platform"] = desktop = Desktop()
    for name in ("shop", "blog", "Zeppelin"):
        (core.folder / name).mkdir()
        core.call("projects_add", path=core.folder / name)
    return desktop


def placed(tasks):
    return tasks[-1].project, tasks[-1].project_basis, tasks[-1].mode


@pytest.mark.parametrize(
    ("place", "project"),
    [("the web store", "shop"), ("zeplin", "Zeppelin"), ("the chop project", "shop"), ("the ship", None)],
)
def test_aliases_count_and_so_does_the_sound_of_a_name(core, place, project):
    core.call("projects_set", project="shop", aliases="webstore, the storefront")
    [task] = core.hear(f"We need to fix the login bug in {place}.")
    assert task.project == project
    assert project is None or task.title == "Fix the login bug"


@pytest.mark.quick
def test_two_projects_cannot_share_a_name(core):
    with pytest.raises(UserError, match="already called blog"):
        core.call("projects_set", project="shop", aliases="Blog")


@pytest.mark.quick
def test_named_comes_before_pinned_before_discussed_before_the_front_window(core, desktop):
    def fix(thing):
        return placed(core.overhear(f"We need to fix the {thing}.", run=False))

    assert fix("login bug") == (None, None, "ask")
    desktop.window = FrontWindow("Code", "api.py - Zeppelin - Visual Studio Code")
    assert fix("search page") == ("Zeppelin", "front_window", "auto")
    core.overhear("I was looking at the blog project this morning.")
    assert fix("failing tests") == ("blog", "discussed", "auto")
    core.call("projects_pin", project="shop")
    assert fix("typo in the readme") == ("shop", "pinned", "auto")
    assert fix("config script in blog") == ("blog", "named", "auto")


def test_an_errand_to_the_shop_a_video_and_an_old_conversation_set_no_project(core):
    core.overhear("The blog project is slow.", minutes_ago=6)
    core.overhear("I walked to the shop.")
    core.overhear("Open the blog project.", origin="observed")
    assert placed(core.overhear(SAID)) == (None, None, "ask")


@pytest.mark.parametrize(
    "window", [FrontWindow("Firefox", "shop"), FrontWindow("kitty", "vim shop.py"), FrontWindow("xterm", "shop blog")]
)
def test_a_browser_a_file_name_or_two_names_set_no_project(core, desktop, window):
    desktop.window = window
    assert placed(core.overhear(SAID)) == (None, None, "ask")


def test_an_excluded_editor_sets_no_project(core, desktop):
    desktop.window = FrontWindow("xterm", "~/code/shop")
    core.call("settings_set", key="screen.excluded_apps", value="xterm")
    assert placed(core.overhear(SAID)) == (None, None, "ask")


def test_the_front_window_says_nothing_about_a_recording(core, desktop):
    desktop.window = FrontWindow("xterm", "~/code/shop")
    assert placed(core.hear(SAID)) == (None, None, "ask")


def test_a_pinned_project_takes_no_errands_and_runs_nothing_that_is_not_clearly_code(core):
    core.call("projects_pin", project="shop")
    assert placed(core.hear("Remind me to call the dentist.")) == (None, None, "user")
    assert all(task.mode != "auto" for task in core.hear("We need to fix the kitchen tap."))


def test_one_call_corrects_the_project_and_a_run_in_the_wrong_one_is_stopped(core, api):
    [task] = core.hear(SAID)
    assert placed([core.call("tasks_set", id=task.id, project="blog")]) == ("blog", "chosen", "auto")
    api.silent_from_turn = 0
    core.call("tasks_run", id=task.id)
    moved = core.call("tasks_set", id=task.id, project="shop")
    assert (moved.project, moved.status, moved.evidence) == ("shop", "proposed", task.evidence)
    assert core.settled(task).status == "withdrawn"


def test_the_front_window_is_read_from_a_real_display(display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display.environment["DISPLAY"])
    program = (
        "from PySide6.QtWidgets import QApplication, QWidget; app = QApplication(['konsole']); "
        "window = QWidget(windowTitle='~/café/shop'); window.show(); app.exec()"
    )
    display.start(sys.executable, "-X", "utf8", "-c", program)
    window = eventually(this_platform().front_window)
    assert ("konsole" in window.app, window.title) == (True, "~/café/shop")
