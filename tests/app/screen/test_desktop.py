"""On a real display: the reader's process by itself, and then the whole core."""

import io
import json
import os
import sys
from contextlib import closing, suppress
from datetime import timedelta

import numpy as np
import psutil
import pytest
from PIL import Image

from autoclawd.app.archive.retention import Retention
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.exclusions import Exclusions
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.screen import Box
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import CanvasSet, ScreenSeen
from autoclawd.app.screen.reader_process import ScreenReaderProcess
from autoclawd.app.screen.scene import Refusal, ScreenGate
from autoclawd.app.storage.observations import ObservationStore
from tests.fixtures.browser import Browser
from tests.fixtures.display import HEIGHT, WIDTH, Display
from tests.fixtures.environment import eventually
from tests.fixtures.painted import painted_window
from tests.fixtures.surroundings import ScreenSaver

GATE, EVERYWHERE = ScreenGate(Exclusions(), os.getpid()), Box(0, 0, WIDTH, HEIGHT)
FORM = """<h1>Sign in</h1><p id=words>Some <b>bo</b>ld and <a href=/>linked</a> words</p>
<p><input type=password value=hunter2 id=hidden> <input aria-label=Password value=revealed id=shown>
<input aria-label=Name value=typed></p><iframe src="http://my.1password.com/vault"></iframe>
<p id=key>token: swordfish</p><p style="margin-top: 3000px">Far below</p>"""
QT_APP = """
from PySide6.QtWidgets import *
app = QApplication(["Ledger"])
form = QFormLayout(window := QWidget(windowTitle="Accounts"))
form.addRow("Notes", QPlainTextEdit("The printers have not been paid since March. " * 3))
form.addRow("Unlock", QLineEdit("hunter2", echoMode=QLineEdit.EchoMode.Password))
window.show()
app.exec()
"""


@pytest.fixture(scope="module")
def display():
    with Display(composited=False) as display:
        yield display


@pytest.fixture(scope="module")
def browser(display):
    with Browser(display, size=(800, 560)) as browser:
        yield browser


@pytest.fixture(scope="module")
def ask(display, browser):
    """Asks until the answer is wanted, and fails if any answer on the way has a word that is never to be read."""
    with closing(ScreenReaderProcess(display.environment)) as reader:

        def ask(method, *arguments, until, gate=GATE):
            def is_answered():
                answers.append(answer := reader.ask(method, gate, *arguments))
                text = repr(answer[0] if isinstance(answer, tuple) else answer)
                assert not [word for word in ("hunter", "revealed", "swordfish", "walrus", "•") if word in text.lower()]
                return until in text

            answers = []
            eventually(is_answered)
            return answers[-1]

        ask.once = lambda method: reader.ask(method, GATE)
        yield ask


def refuses(ask, refusal):
    assert ask("front", until=refusal.value).windows == ask("selection", until=refusal.value).windows == ()
    assert ask("at_pointer", until=refusal.value).windows == ()
    ask("region", EVERYWHERE, until=(Refusal.NO_WINDOW if refusal is Refusal.COVERED else refusal).value)
    assert ask.once("screenshot") is None


def test_a_page_is_read_without_its_passwords_keys_and_excluded_frames(ask, browser, display):
    browser.serve("walrus", host="my.1password.com", path="/vault")
    browser.show(FORM, title="Form", host="shop.example", path="/login")
    [view] = ask("front", until="token").windows
    assert (view.app, view.title, view.url) == ("Chromium", "Form - Chromium", "http://shop.example/login")
    assert view.text == "Sign in\nSome bold and linked words\ntyped\ntoken: [redacted]"
    assert ask.once("screenshot") is None

    display.xdotool("mousemove", 60, 100)
    near = ask("at_pointer", until="Sign in")
    assert near.pointer == (60, 100) and "token" not in near.windows[0].text

    browser.run("getSelection().selectAllChildren(words)")
    assert ask("selection", until="words").windows[0].text == "Some bold and linked words"
    browser.run("getSelection().setBaseAndExtent(key.firstChild, 7, key.firstChild, 16)")
    assert ask("selection", until="redacted").windows[0].text == "[redacted]"
    browser.run("key.remove(); shown.focus(); shown.select()")
    ask("selection", until="Nothing is selected")


def test_an_excluded_site_is_not_read_whether_or_not_it_has_the_focus(ask, browser, display):
    browser.show("walrus", title="Vault", host="my.1password.com")
    display.xdotool("mousemove", 60, 200)
    refuses(ask, Refusal.SITE)
    with painted_window(display, "Notes", ["Shopping list"], at=(1000, 600)):
        shown = ask("region", EVERYWHERE, until="Shopping list")
        assert [view.app for view in shown.windows] == ["Notes"] and Refusal.SITE.value in shown.notes


def test_a_private_window_is_read_only_if_the_owner_allows_it(ask, browser, display):
    window = browser.show("A present", title="Gifts", window="private")
    display.xdotool("mousemove", 200, 300)
    refuses(ask, Refusal.PRIVATE)
    ask("front", until="A present", gate=ScreenGate(Exclusions(private_windows=False), 0))
    browser.close(window)


def test_ocr_and_pictures_leave_out_whatever_lies_over_the_window(ask, display):
    with (
        painted_window(display, "Notes", ["Shopping list"], at=(1000, 300), size=(420, 260)) as notes,
        painted_window(display, "KeePassXC", ["walrus"], at=(1000, 380), size=(200, 50)) as vault,
        painted_window(display, "Toast", ["walrus"], at=(1210, 480), size=(200, 50), is_managed=False),
    ):
        display.xdotool("mousemove", 1050, 420)
        refuses(ask, Refusal.APP)
        display.xdotool("windowfocus", notes)
        assert "Shopping list" in ask("front", until="Shopping").windows[0].text
        picture = np.asarray(Image.open(io.BytesIO(ask("screenshot", until="Shopping")[1])).convert("L"))
        assert picture[:70].min() < 80 < picture[80:-20, 8:-8].min()
        assert ask("at_pointer", until=Refusal.APP.value).windows == ()
        assert display.xdotool("getactivewindow") != str(vault)


def test_our_own_windows_and_a_locked_screen_are_not_read(ask, display):
    display.xdotool("mousemove", 1050, 360)
    with painted_window(display, "Python", ["walrus"], at=(1000, 300), pid=os.getpid()):
        refuses(ask, Refusal.OURS)
    with painted_window(display, "Notes", ["walrus"], at=(1000, 300)):
        with ScreenSaver(display.environment["DBUS_SESSION_BUS_ADDRESS"]):
            refuses(ask, Refusal.LOCKED)
        with painted_window(display, "Locker", [], at=(0, 0), size=(WIDTH, HEIGHT), is_managed=False):
            refuses(ask, Refusal.COVERED)


def test_another_toolkit_is_read_through_its_tree_on_a_dense_monitor(ask, display):
    app = display.start("env", "QT_SCALE_FACTOR=2", "QT_QPA_PLATFORM=xcb", sys.executable, "-c", QT_APP)
    display.focus(window := eventually(lambda: display.window("Accounts")))
    assert ask("front", until="since March. The printers have not been paid since").windows[0].title == "Accounts"
    x, y, width, height = display.geometry(window)
    assert ask("region", Box(x, y + height - 90, width, 90), until="Unlock").windows[0].text == "Unlock"
    app.terminate()
    eventually(lambda: display.window("Accounts") is None)


def readers():
    ours = (each for each in psutil.process_iter(["ppid", "cmdline"]) if each.info["ppid"] == os.getpid())
    return [each.pid for each in ours if "autoclawd.app.screen.reader_process" in (each.info["cmdline"] or ())]


def captured(core):
    with suppress(UserError):
        return core.runtime.registry.call(Origin.AGENT, "screen_capture", {}, is_offered=True)


def sees(core, words):
    return eventually(lambda: (view := core.call("screen_view")) and words in view.text and view)


def test_it_is_off_until_held_and_a_pause_stops_it_too(core, browser, display):
    def state():
        return core.call("status").screen.state

    core.environment |= display.environment
    others = readers()
    browser.show("<p>First line</p>", title="Held")
    assert "Screen off" in core.call("screen_read", origin=Origin.AGENT).notes[0]
    assert (state(), readers()) == ("off", others)

    core.call("screen_hold", by="learn", held=True)
    sees(core, "First line")
    browser.run("document.body.append('Second line')")
    assert (sees(core, "Second line").new_text, state()) == ("Second line", "reading")

    assert eventually(lambda: captured(core)).data.startswith("/9j/")

    core.call("hearing_pause")
    assert captured(core) is None
    assert "paused" in core.call("screen_cursor", origin=Origin.AGENT).notes[0]
    eventually(lambda: state() == "paused")
    assert [event for event in core.events if isinstance(event, ScreenSeen)][-1].view is None
    assert readers() == others
    core.call("screen_hold", by="learn", held=False)
    eventually(lambda: state() == "off")

    core.call("screen_canvas", origin=Origin.AGENT, text="<b>Two</b>\r\nlines\x1b")
    assert CanvasSet("<b>Two</b>\nlines") in core.events
    core.stop()
    assert core.call("timeline_show").episodes == ()


def test_what_is_seen_is_searchable_goes_with_a_task_and_is_forgotten(core, api, shop, browser, display):
    core.stop()
    core.environment |= display.environment
    browser.show("<p>ZeroDivisionError in basket.py<p>TODO: add a health endpoint to the shop project", title="Log")
    core.call("settings_set", key="screen.screenshot_minutes", value=0.01)
    core.call("screen_on")
    sees(core, "ZeroDivisionError")

    [task] = core.overhear("Fix this error in the shop project.", "addressed")
    assert core.settled(core.once(task, lambda current: current.runs)).origin == "addressed"
    prompt = json.loads(core.call("tasks_log", id=task.id).prompt.partition("```json")[2].rpartition("```")[0])
    assert prompt["screen"]["origin"] == "observed" and "ZeroDivisionError" in prompt["screen"]["text"]

    [written] = eventually(lambda: core.call("tasks_list", status=["possible"]))
    assert (written.origin, written.mode, written.project, written.runs) == ("observed", "ask", "shop", ())
    assert {(hit.kind, hit.origin) for hit in core.call("search", query="ZeroDivisionError")} == {
        ("screen", "observed")
    }
    eventually(lambda: list(core.home.screenshots.glob("*.jpg")))
    core.call("screen_off")
    eventually(lambda: core.call("status").screen.state == "off")

    counts = core.call("forget", matching="ZeroDivisionError", yes=True)
    assert counts["screen"] == 2 and counts["screenshots"] and counts["run_transcripts"] == 1
    assert list(core.home.screenshots.iterdir()) == []
    assert [file for file in core.home.path.rglob("*") if file.is_file() and b"ZeroDivision" in file.read_bytes()] == []


def test_screen_text_and_pictures_expire_each_in_its_time(core, browser, display):
    def kinds():
        return {each.kind for each in core.get(ObservationStore).newest(9, ["screen"])}

    core.environment |= display.environment | {"AUTOCLAWD_SCREEN__SCREENSHOT_MINUTES": "0.01"}
    browser.show("Minutes of the meeting", title="Minutes")
    core.call("screen_on")
    sees(core, "Minutes of")
    eventually(lambda: list(core.home.screenshots.glob("*.jpg")))
    core.stop()
    core.environment["AUTOCLAWD_SCREEN__ENABLED"] = "false"
    expire = core.get(Retention).expire
    expire(now() + timedelta(days=8))
    assert (kinds(), list(core.home.screenshots.iterdir())) == ({"screen"}, [])
    expire(now() + timedelta(days=31))
    assert kinds() == set()
