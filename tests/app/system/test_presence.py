"""The lock, the battery and full screen, against a private X server and private buses."""

import os
import signal
import subprocess
import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from types import SimpleNamespace

import psutil
import pytest
from jeepney import MessageType, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from Xlib import X, Xatom
from Xlib.display import Display as Connection

from autoclawd.app.system.linux import screen_lock
from autoclawd.app.system.linux.platform import Linux
from tests.fixtures.display import Display
from tests.fixtures.environment import eventually


@pytest.fixture
def linux(monkeypatch):
    for kind in ("SYSTEM", "SESSION"):
        monkeypatch.setenv(f"DBUS_{kind}_BUS_ADDRESS", "unix:path=/nonexistent")
    with closing(Linux()) as linux:
        yield linux


@pytest.fixture
def start_bus(linux, monkeypatch, tmp_path_factory):
    address = f"unix:path={tmp_path_factory.mktemp('bus')}/bus"
    with ExitStack() as stack:

        def start_bus(kind):
            command = ["dbus-daemon", "--session", "--nofork", "--print-address", f"--address={address}"]
            daemon = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
            stack.callback(daemon.kill)
            daemon.stdout.readline()
            monkeypatch.setenv(f"DBUS_{kind}_BUS_ADDRESS", address)
            return SimpleNamespace(address=address, daemon=daemon)

        yield start_bus


@pytest.fixture
def screen(monkeypatch):
    with Display(composited=False) as display:
        monkeypatch.setenv("DISPLAY", display.environment["DISPLAY"])
        yield display


@contextmanager
def service(bus, name, signature, answer):
    done = threading.Event()

    def serve():
        while not done.is_set():
            with suppress(TimeoutError):
                call = connection.receive(timeout=0.05)
                if call.header.message_type is MessageType.method_call:
                    connection.send(new_method_return(call, signature, (answer(),)))

    with open_dbus_connection(bus.address) as connection:
        connection.send_and_get_reply(message_bus.RequestName(name))
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()


@contextmanager
def stopped(process):
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


@contextmanager
def front_window(screen, *, full_screen, pid=1, kind="NORMAL"):
    with closing(Connection()) as x:
        window = x.screen().root.create_window(0, 0, 200, 200, 0, X.CopyFromParent)
        window.change_property(x.get_atom("_NET_WM_PID"), Xatom.CARDINAL, 32, [pid])
        for name, value in [("WINDOW_TYPE", kind), *[("STATE", "FULLSCREEN")] * full_screen]:
            window.change_property(
                x.get_atom(f"_NET_WM_{name}"), Xatom.ATOM, 32, [x.get_atom(f"_NET_WM_{name}_{value}")]
            )
        window.map()
        x.sync()

        def is_in_front():
            screen.xdotool("windowactivate", window.id)
            return screen.xdotool("getactivewindow") == str(window.id)

        eventually(is_in_front)
        yield window
        window.destroy()
        x.sync()
        root, clients = x.screen().root, x.get_atom("_NET_CLIENT_LIST")
        eventually(lambda: window.id not in getattr(root.get_full_property(clients, 0), "value", ()))


def test_with_no_bus_and_no_display_nothing_is_locked_or_in_full_screen(linux):
    assert (linux.is_locked(), linux.is_full_screen()) == (False, False)


def test_loginds_hint_tells_of_the_lock(linux, start_bus):
    hint = [True]
    with service(start_bus("SYSTEM"), "org.freedesktop.login1", "v", lambda: ("b", hint[0])):
        eventually(linux.is_locked)
        hint[0] = False
        assert not linux.is_locked()


@pytest.mark.parametrize("name", ["org.freedesktop.ScreenSaver", "org.gnome.ScreenSaver"])
def test_a_screen_saver_tells_of_the_lock(linux, start_bus, name):
    bus = start_bus("SESSION")
    assert not linux.is_locked()
    with service(bus, name, "b", lambda: True):
        eventually(linux.is_locked)
    assert not linux.is_locked()


def test_the_lock_is_seen_again_after_the_bus_freezes_or_restarts(linux, start_bus, monkeypatch):
    monkeypatch.setattr(screen_lock, "RECONNECT_SECONDS", 0)
    bus = start_bus("SYSTEM")
    with stopped(bus.daemon):
        assert not linux.is_locked()
    for _ in range(2):
        with service(bus, "org.freedesktop.login1", "v", lambda: ("b", True)):
            eventually(linux.is_locked)
            with stopped(bus.daemon):
                assert not linux.is_locked()
        bus.daemon.terminate()
        bus.daemon.wait()
        assert not linux.is_locked()
        bus = start_bus("SYSTEM")


def test_only_another_apps_window_in_full_screen_counts(screen, linux):
    assert not linux.is_full_screen()
    with front_window(screen, full_screen=True):
        eventually(linux.is_full_screen)
    for other in (
        {"full_screen": False},
        {"full_screen": True, "pid": os.getpid()},
        {"full_screen": True, "kind": "DESKTOP"},
    ):
        with front_window(screen, **other):
            assert not linux.is_full_screen()


def test_the_window_in_front_is_followed_into_full_screen_and_out(screen, linux):
    with front_window(screen, full_screen=False) as window:
        atom = window.display.get_atom
        for states in ([atom("_NET_WM_STATE_FULLSCREEN")], []):
            assert [linux.is_full_screen() for _ in range(3)] == [not states] * 3
            window.change_property(atom("_NET_WM_STATE"), Xatom.ATOM, 32, states)
            window.get_geometry()
            eventually(lambda wanted=bool(states): linux.is_full_screen() == wanted)


def test_a_frozen_x_server_does_not_hold_up_the_question(screen, linux):
    (server,) = (process for process in psutil.Process().children() if process.name() == "Xvfb")
    with front_window(screen, full_screen=True):
        with stopped(server):
            assert [linux.is_full_screen(), linux.is_full_screen()] == [False, False]
        eventually(linux.is_full_screen)


def test_a_display_that_opens_is_no_problem(screen, linux):
    assert linux.display_problem() is None


def test_a_display_that_cannot_be_opened_is_a_problem_unless_qt_needs_none(linux, monkeypatch):
    assert "There is no display" in linux.display_problem()
    monkeypatch.setenv("DISPLAY", "nonsense")
    assert "nonsense cannot be opened" in linux.display_problem()
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    assert linux.display_problem() is None


@pytest.mark.parametrize(("plugged", "expected"), [(False, True), (True, False), (None, False)])
def test_only_a_battery_known_to_be_unplugged_counts(linux, monkeypatch, plugged, expected):
    monkeypatch.setattr(psutil, "sensors_battery", lambda: SimpleNamespace(power_plugged=plugged))
    assert linux.is_on_battery() is expected
