"""Settings: its topics, its search and its rows."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QTextEdit

from autoclawd.app.assembly.features import FEATURES
from autoclawd.ui.contributions import SettingsTopic
from autoclawd.ui.dashboard.settings.contents import _core_sections, found, settings_rows, topics_of
from tests.fixtures.offscreen import until
from tests.fixtures.user import DASHBOARD

DECLARATIONS = FEATURES.settings_schema.declarations


def search(screen, words):
    screen.find(DASHBOARD, "Search settings").setText(words)


def test_every_setting_has_one_row_that_its_key_finds_and_no_topic_is_empty(screen):
    added = [each for feature in screen.windows._features for each in feature.settings_sections()]
    rows = settings_rows(screen.state, screen.bridge, added)

    for key in DECLARATIONS:
        assert sum(row.words.startswith(f"{key} ") for row in found(rows, key)) == 1
    for section in (*_core_sections(screen.bridge), *added):
        assert {f"{section.name}.{name}" for name in (*section.advanced, *section.editors)} <= DECLARATIONS.keys()
    assert set(topics_of(rows)) == {row.topic for row in rows}
    assert topics_of(rows)[-1] == SettingsTopic.ADVANCED


@pytest.mark.parametrize(
    ("query", "headings"),
    [
        ("  LOCAL serv", {"Local server"}),
        ("port", {"Local server"}),
        ("gemini key", {"Keys"}),
        ("export", {"Your data"}),
        ("dark mode", {"Appearance"}),
        ("shortcut", {"Hotkeys"}),
    ],
)
def test_a_search_goes_by_the_beginnings_of_words(query, headings):
    assert {row.heading for row in found(settings_rows(None, None, []), query)} == headings


def test_a_search_reaches_advanced_rows_and_a_click_on_the_topic_ends_it(screen, core):
    screen.windows.open_page("Settings/Hearing")
    screen.waits_for(DASHBOARD, "Speech model")
    assert not screen.sees(DASHBOARD, "Session gap")

    search(screen, "session gap")
    edit = screen.find(DASHBOARD, "Session gap", QLineEdit)
    assert not screen.sees(DASHBOARD, "Speech model")
    edit.selectAll()
    QTest.keyClicks(edit, "25")
    QTest.keyClick(edit, Qt.Key.Key_Return)
    until(lambda: core.call("settings_get", key="hearing.silence_seconds") == 25)

    search(screen, "(no such thing")
    screen.waits_for(DASHBOARD, "No setting matches")
    screen.clicks(DASHBOARD, "Hearing")
    screen.waits_for(DASHBOARD, "Speech model")


def test_a_link_to_a_heading_opens_its_topic_and_a_long_choice_is_a_list(screen):
    screen.windows.open_page("Settings/Answers and chat")
    choice = screen.find(DASHBOARD, "Answered by", QComboBox)

    assert choice.currentText() == "None" and choice.findText("OpenAI") > 0
    screen.waits_for(DASHBOARD, "ANTHROPIC_API_KEY gives it")


def test_a_long_list_can_be_read_whole_and_added_to(screen, core):
    before = core.call("settings_get", key="screen.excluded_sites")
    screen.windows.open_page("Settings/Screen").resize(900, 600)
    edit = screen.find(DASHBOARD, "Sites never read", QTextEdit)
    until(lambda: edit.height() >= edit.document().size().height() > 2 * edit.fontMetrics().height())

    QTest.keyClick(edit, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(edit, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClicks(edit, "bank.example")
    QTest.keyClick(edit, Qt.Key.Key_Return)
    until(lambda: list(core.call("settings_get", key="screen.excluded_sites")) == [*before, "bank.example"])


def test_restoring_begins_among_the_backups_and_asks_first(screen, core):
    backup = core.call("memory_backup")
    core.call("todos_add", content="Water the ficus")
    dashboard = screen.windows.open_page("Settings/Your data")
    screen.clicks(DASHBOARD, "Restore…")
    dialog = until(lambda: dashboard.findChild(QFileDialog))
    assert dialog.directory().absolutePath() == core.home.backups.as_posix()

    dialog.setDirectory(str(backup))
    dialog.accept()
    screen.waits_for("Restore this backup?", backup.name)
    assert core.call("todos_list")
    screen.clicks("Restore this backup?", "Restore")
    screen.waits_for(DASHBOARD, "Restored.")
    assert core.call("todos_list") == []
