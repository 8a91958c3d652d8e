import subprocess

import pytest

from autoclawd.ui.native.linux import desktop
from tests.fixtures.display import Display
from tests.fixtures.environment import eventually, inherited
from tests.windows.skipping import windows_lacks


def properties(display, title):
    command = ["xprop", "-id", eventually(lambda: display.window(title)), "_NET_WM_STATE", "_NET_WM_DESKTOP"]
    return subprocess.run(command, env=inherited() | display.environment, capture_output=True, text=True).stdout


def test_a_compositor_is_noticed_when_it_starts(launch):
    with Display(composited=False) as display:
        stage = launch(display.environment)
        assert not stage.has_compositor()
        display.start("picom", "--backend", "xrender", "--config", "/dev/null")
        eventually(stage.has_compositor)


def test_the_pill_is_on_every_workspace_and_leaves_the_focus_alone_each_time_it_is_shown(display, stage, launch):
    front = launch(display.environment)
    front.bring_forward("editor")
    eventually(lambda: front.is_active("editor"))
    wanted = ("= 4294967295", "_ABOVE", "_SKIP_TASKBAR", "_SKIP_PAGER")
    for _ in range(2):
        assert stage.show_pill() is False  # No blur on X11.
        eventually(lambda: all(each in properties(display, "pill") for each in wanted))
        assert display.xdotool("getactivewindow") == display.window("editor")
        stage.hide("pill")
        eventually(lambda: not display.window("pill"))
    assert not stage.has_loaded("pynput")


def test_a_window_takes_the_keyboard_when_new_covered_minimised_or_on_another_workspace(display, stage, launch):
    front = launch(display.environment)

    def type_into(application, title, key):
        application.bring_forward(title)
        eventually(lambda: application.is_active(title) and display.xdotool("getactivewindow") == display.window(title))
        display.xdotool("key", key)
        eventually(lambda: application.keys(title).endswith(key))

    type_into(front, "editor", "a")
    type_into(stage, "box", "b")
    type_into(front, "editor", "c")
    type_into(stage, "box", "d")
    display.xdotool("windowminimize", "--sync", display.window("box"))
    type_into(front, "editor", "e")
    type_into(stage, "box", "f")
    display.xdotool("set_desktop", 1)
    eventually(lambda: not stage.is_active("box"))
    type_into(stage, "box", "g")
    assert (front.keys("editor"), stage.keys("box")) == ("ace", "bdfg")


def test_a_window_takes_the_keyboard_while_its_hotkey_is_still_held(display, stage, launch):
    front = launch(display.environment)
    stage.bind(type="ctrl+alt+t")
    front.bring_forward("editor")
    eventually(lambda: front.is_active("editor"))
    display.xdotool("keydown", "ctrl+alt+t")
    eventually(stage.changes)
    stage.bring_forward("box")
    eventually(lambda: display.window("box"))
    display.xdotool("keyup", "t", "keyup", "ctrl+alt")
    eventually(lambda: stage.is_active("box"))
    display.xdotool("key", "x")
    assert eventually(lambda: stage.keys("box")) == "x"


def test_a_wayland_session_uses_xwayland_and_warns_about_hotkeys(display, launch):
    stage = launch(display.environment | {"XDG_SESSION_TYPE": "wayland"})
    assert (stage.wanted_platform(), stage.platform()) == ("xcb;wayland", "xcb")
    assert "Wayland" in stage.bind(pause="ctrl+alt+p")


@pytest.mark.parametrize("session", ["x11", "wayland"])
def test_the_users_choice_of_platform_stands_and_every_call_works_offscreen(display, launch, session):
    stage = launch(display.environment | {"QT_QPA_PLATFORM": "offscreen", "XDG_SESSION_TYPE": session})
    stage.show_pill()
    stage.bring_forward("box")
    assert stage.platform() == "offscreen"
    assert stage.has_compositor()
    assert not stage.has_loaded("Xlib")


@windows_lacks("X11")
def test_a_server_that_lets_only_qt_in_gives_an_opaque_pill_and_no_fault(monkeypatch):
    monkeypatch.setattr(desktop, "_is_on_x11", lambda: True)
    monkeypatch.setenv("DISPLAY", "no display")
    linux = desktop.LinuxWindowSystem()
    linux.float_above(None)
    assert linux.has_compositor() is False
