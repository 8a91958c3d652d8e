"""What mangled input once broke, each with the right value."""

from datetime import UTC, datetime, time

import pytest
from markdown_it import MarkdownIt

from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.text import escaped, inert, plain
from autoclawd.app.domain.times.dues import parse_due
from autoclawd.app.domain.times.periods import parse_period
from autoclawd.app.memory import markdown
from autoclawd.app.storage.settings_file import SettingsFile, store
from tests.fixtures.library import write_skill

NOW = datetime(2030, 1, 15, 12, tzinfo=UTC)


@pytest.mark.parametrize("text", ["in 20 minutes", "Friday evening", "in six days", "tonight", "at midday"])
def test_a_due_time_typed_on_a_turkish_keyboard_is_understood(text):
    assert (
        parse_due(text.replace("i", "ı"), NOW) == parse_due(text.upper().replace("I", "İ"), NOW) == parse_due(text, NOW)
    )


def test_so_is_a_period():
    assert parse_period("last Frıday", NOW).since == parse_period("last Friday", NOW).since


def test_only_a_space_or_a_dash_joins_forty_and_five():
    assert parse_due("at six forty-five pm", NOW).at.time() == time(18, 45)
    with pytest.raises(UserError, match="is not a due time"):
        parse_due("at six forty_five", NOW)


def test_a_moment_that_no_clock_can_place_is_refused(core):
    with pytest.raises(UserError, match="is not a due time"):
        parse_due("9999-12-31T23:59-23:00", NOW)
    with pytest.raises(UserError, match="since: give a year from 1971"):
        core.call("memory_preview", since="0001-01-01T00:00:00")


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("tasks_dismiss_all", {"ids": ["\ud800"]}),
        ("skills_run", {"slug": "github", "inputs": {"\ud800": "a"}}),
        ("settings_set", {"key": "screen.excluded_apps", "value": ["\ud800"]}),
    ],
)
def test_half_of_a_character_is_refused_however_deep_it_is(core, action, arguments):
    with pytest.raises(UserError, match="not valid Unicode"):
        core.call(action, **arguments)


def test_an_empty_item_in_a_list_of_the_settings_is_left_out(tmp_path):
    (file := tmp_path / "settings.toml").write_text('[voice]\nhot_words = ["", "note this = todo"]\n')
    assert SettingsFile(file, {}, print, FEATURES.settings_schema).current.voice.hot_words == ("note this = todo",)


@pytest.mark.parametrize("text", ["budget = 3\n", "[[budget]]\n"])
def test_a_setting_is_not_written_over_what_is_no_section(tmp_path, text):
    (file := tmp_path / "settings.toml").write_text(text)
    with pytest.raises(UserError, match=r"Write it as \[budget\]"):
        store(file, FEATURES.settings_schema, "budget.run_usd", 2)
    assert file.read_text() == text


def test_a_fact_keeps_its_id_through_an_editor_that_changes_spaces():
    [block] = markdown.parse("-\xa0Tea\xa0at\xa0four\xa0<!--\xa00123456789\xa0-->")
    assert (block.id, block.text) == ("0123456789", "Tea at four")


@pytest.mark.parametrize("text", ["- a", "+ a", "---", "===", "1. a", "12) a", "1.5 l", "=1+1", "# a", "[a](b) *c*"])
def test_exported_text_is_no_markdown(text):
    assert MarkdownIt().render(f"Above\n{escaped(text)}") == f"<p>Above\n{text}</p>\n"
    assert markdown.parse(f"- {escaped(text)}")[0].text == text


def test_nothing_that_is_shown_can_move_the_cursor_or_turn_words_round():
    assert inert("a\x1b[2J\r\n\tphoto\u202egpj.exe\x9b") == "a�[2J\n\tphotogpj.exe�"
    assert plain("photo\u202egpj.exe\n👨\u200d🎨") == "photogpj.exe 👨\u200d🎨"
    assert explain(UserError("No file \x1b]0;a\x07\nhere.")) == "No file �]0;a� here."


def assert_too_much_is_not_scheduled(core, kind):
    folder = write_skill(core.home.skills, "tidy")
    for given, refusal in (
        ({"context": "a" * 10_001}, "over the limit of 10,000 characters"),
        ({"files": [folder / "SKILL.md"] * 501}, "over the limit of 500 files"),
        ({"files": [folder]}, "no file at"),
    ):
        with pytest.raises(UserError, match=refusal):
            core.call("schedules_add", kind=kind, target="tidy", when="daily at 9", **given)
    assert core.call("schedules_list") == []


def test_what_is_too_much_for_a_run_is_refused_when_it_is_scheduled(core):
    assert_too_much_is_not_scheduled(core, "skill")
