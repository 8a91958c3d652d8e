import pytest

from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.errors import UserError
from autoclawd.app.storage.settings_file import SettingsFile


@pytest.fixture
def load(tmp_path):
    def load(text="", **environment):
        (tmp_path / "settings.toml").write_bytes(text.encode() if isinstance(text, str) else text)
        return SettingsFile(tmp_path / "settings.toml", environment, lambda event: None, FEATURES.settings_schema)

    return load


def test_the_environment_wins_over_the_file_and_the_file_over_the_default(load):
    settings = load("\ufeff[budget]\r\nrun_usd = 2\r\nday_usd = 3\r\n", AUTOCLAWD_BUDGET__DAY_USD="4")
    assert [settings.get(key) for key in ("budget.run_usd", "budget.day_usd", "server.port")] == [2, 4, 7892]
    with pytest.raises(UserError, match="AUTOCLAWD_BUDGET__DAY_USD decides"):
        settings.set("budget.day_usd", 9)


@pytest.mark.parametrize(
    ("text", "environment", "message"),
    [
        ("[budget]\nrun_uds = 2", {}, r"settings\.toml\)\. Did you mean budget\.run_usd"),
        ("[budget]\nrun_usd = 'lots'", {}, r"budget\.run_usd \(in .*\) cannot be 'lots'"),
        ("[budget]\nrun_usd = nan", {}, "cannot be nan"),
        ("[budget]\nrun_usd = true", {}, "cannot be True"),
        ("[budget]\nrun_usd = 1,5", {}, "not valid TOML.*line 2"),
        ("budget = 2", {}, "no setting 'budget'"),
        ("[budget]".encode("utf-16"), {}, "Save it again as UTF-8"),
        ("", {"AUTOCLAWD_BUGET__RUN_USD": "2"}, r"from AUTOCLAWD_BUGET__RUN_USD\)\. Did you mean budget\.run_usd"),
        ("", {"AUTOCLAWD_BUDGET_RUN_USD": "2"}, "Did you mean AUTOCLAWD_BUDGET__RUN_USD"),
        ("", {"AUTOCLAWD_HEARING__LANGUAGE": "English"}, "A code such as en"),
    ],
)
def test_a_slip_is_named_with_its_place(load, text, environment, message):
    with pytest.raises(UserError, match=message):
        load(text, **environment)


def test_setting_a_value_keeps_comments_and_a_bad_one_changes_nothing(load, tmp_path):
    settings = load("# Mine\n[budget]\nrun_usd = 2  # enough\n")
    settings.set("budget.run_usd", "2.5")
    settings.set("server.allowed_hosts", "a, b")
    with pytest.raises(UserError, match="cannot be -1"):
        settings.set("budget.day_usd", -1)
    assert (tmp_path / "settings.toml").read_text() == (
        '# Mine\n[budget]\nrun_usd = 2.5  # enough\n\n[server]\nallowed_hosts = ["a", "b"]\n'
    )
    assert (settings.current.budget.day_usd, settings.current.server.allowed_hosts) == (5, ("a", "b"))
