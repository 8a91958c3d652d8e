"""What the user does on a real display, as the reader's process tells it."""

import os
import sys
from contextlib import closing

import pytest

from autoclawd.app.domain.exclusions import Exclusions
from autoclawd.app.screen.reader_process import ScreenReaderProcess
from autoclawd.app.screen.scene import ScreenGate
from tests.fixtures.browser import Browser
from tests.fixtures.display import Display
from tests.fixtures.environment import eventually

GATE = ScreenGate(Exclusions(), os.getpid())
# Each row is 60 pixels high.
FORM = """<style>body { margin: 0 } body > :not(style, script) { display: block; box-sizing: border-box;
width: 500px; height: 60px; margin: 0; border: 0 }</style>
<input type=number aria-label=Amount value=7><label><input type=checkbox>Paid in full and on time, as was agreed</label>
<input type=password aria-label=Unlock><input aria-label=Remark>
<iframe src="http://my.1password.com/vault"></iframe><select aria-label=Terms><option>Cash<option>Credit</select>
<button>Save</button>"""
QT_APP = """
from PySide6.QtWidgets import *
app = QApplication(["Ledger"])
window = QWidget(windowTitle="Accounts")
window.setFixedSize(300, 120)
for number, widget in enumerate((QCheckBox("Audited", window), QPushButton("Post", window))):
    widget.setGeometry(0, 60 * number, 300, 60)
window.show()
app.exec()
"""


@pytest.fixture(scope="module")
def display():
    with Display(composited=False) as display:
        display.offer_accessibility()
        yield display


class Hand:
    """Waits for the reader after each move, as a person's slowness would let it."""

    def __init__(self, display, reader):
        self._display, self._reader, self.told = display, reader, []

    def rests(self, is_last=False):
        self.told += [str(each.action) for each in self._reader.ask("actions", GATE, 0.4, is_last)]

    def does(self, *words):
        self._display.xdotool(*words)
        self.rests()

    def clicks(self, *place):
        self.does("mousemove", *place)
        self.does("click", 1)

    def sees(self, words):
        def shown():
            return next((each for each in self._reader.ask("front", GATE).windows if words in each.text), None)

        return eventually(shown).text

    def has_told(self, words):
        eventually(lambda: self.rests() or words in self.told)


@pytest.fixture
def hand(display):
    with closing(ScreenReaderProcess(display.environment)) as reader:
        hand = Hand(display, reader)
        hand.rests()
        yield hand


def test_a_form_is_told_by_its_actions_without_secrets_excluded_frames_or_the_address_bar(display, hand):
    with Browser(display, size=(800, 700)) as browser:
        browser.serve(
            "<input aria-label=Vault style='width: 400px; height: 40px'>", host="my.1password.com", path="/vault"
        )
        window = browser.show(FORM, title="Bill")
        assert hand.sees("Save").splitlines()[:2] == ["7", "[ ] Paid in full and on time, as was agreed"]
        browser.run("document.title = 'Top ' + (screenY + outerHeight - innerHeight)")
        title = eventually(lambda: (name := display.xdotool("getwindowname", window)).startswith("Top") and name)
        top = int(title.split()[1])
        hand.sees("Save")

        for row, text in enumerate(("5", "", "hunter2", "4242 4242 4242 4241", "walrus")):
            hand.clicks(150, top + 60 * row + (30 if text else 8))
            if text:
                hand.does("type", text)
            if row == 0:
                hand.sees("75")
        hand.does("key", "Tab")
        hand.does("key", "Down")
        hand.sees("Credit")
        hand.clicks(150, top + 390)
        hand.has_told('Clicked the button "Save"')
        hand.does("key", "ctrl+l")
        hand.does("type", "walrus")
        hand.rests(is_last=True)

    assert hand.told == [
        'Entered "75" in the field "Amount"',
        'Ticked "Paid in full and on time, as was agreed"',
        'Entered something that is not recorded in the password field "Unlock"',
        'Entered something that is not recorded in the field "Remark"',
        'Chose "Credit" in the list "Terms"',
        'Clicked the button "Save"',
    ]


def test_another_toolkit_is_followed_too(display, hand):
    app = display.start("env", "QT_QPA_PLATFORM=xcb", sys.executable, "-c", QT_APP)
    display.focus(window := eventually(lambda: display.window("Accounts")))
    hand.rests()
    hand.clicks("--window", window, 30, 30)
    hand.has_told('Ticked "Audited"')
    hand.clicks("--window", window, 30, 90)
    hand.has_told('Clicked the button "Post"')
    app.terminate()
    assert len(hand.told) == 2
