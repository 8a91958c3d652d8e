"""The core reaches a feature's settings and tables through its declarations alone, and does without them."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from typing import Annotated

import pytest
from pydantic import Field

from autoclawd.app import runtime
from autoclawd.app.archive.retention import Retention
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.feature import Feature, Features
from autoclawd.app.settings.restore_rules import LOWER_WINS
from autoclawd.app.settings.section import FeatureSection, FeatureSettings, Section, keep_days
from autoclawd.app.storage.database import as_stored
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.traces.rules import Expiry, ForgettingRules, TracedTable
from tests.app.archive.test_forgetting import SECRET, forget, traces


class JottingSettings(Section):
    longest: Annotated[int, LOWER_WINS] = Field(80, title="Longest", description="Characters in one jotting.")


class JottingsFeature(Feature):
    def settings(self):
        section = FeatureSection("jottings", "Jottings", JottingSettings)
        return FeatureSettings(section, keep={"jotting_days": keep_days(7, "Jottings", "Days to keep them.")})

    def forgetting(self):
        words, expiry = ("SELECT id, text FROM jottings",), Expiry("jotting", "at < ?")
        table = TracedTable(name="jottings", noun="jotting", words=words, at="at", shown="text", expiry=expiry)
        return ForgettingRules(tables=(table,))


@pytest.fixture
def jottings(command, monkeypatch):
    monkeypatch.setattr(runtime, "FEATURES", Features((JottingsFeature(),)))
    command.call("logs")
    with closing(sqlite3.connect(command.home.database)) as connection, connection:
        connection.execute("CREATE TABLE jottings (id INTEGER PRIMARY KEY, at, text)")
        connection.execute("INSERT INTO jottings VALUES (1, ?, ?)", (as_stored(now()), f"Ring {SECRET}"))
    return command


@pytest.mark.parametrize("asked", [{"matching": SECRET}, {"last": "5m"}, {"all": True}])
def test_a_declared_table_is_previewed_counted_and_erased_in_backups_too(jottings, asked):
    jottings.call("memory_backup")
    [item] = jottings.call("memory_preview", **asked).items

    assert (item.kind, item.text) == ("jotting", f"Ring {SECRET}")
    assert (forget(jottings, **asked), traces(jottings)) == ({"jottings": 1}, [])


def test_a_declared_table_expires_after_its_own_limit(jottings):
    jottings.get(Retention).expire(now() + timedelta(days=6))
    assert traces(jottings)
    jottings.get(Retention).expire(now() + timedelta(days=8))
    assert not traces(jottings)


def test_a_declared_setting_is_read_with_its_type_and_restored_by_its_rule(jottings):
    backup = jottings.call("memory_backup")
    jottings.call("settings_set", key="jottings.longest", value=20)

    kept = jottings.call("memory_restore", backup=backup, yes=True).kept

    assert jottings.get(SettingsFile).of(JottingSettings).longest == 20
    assert kept == ("jottings.longest stays 20. The backup has 80.",)


def test_a_home_opens_without_the_features_whose_settings_and_tables_it_has(command, monkeypatch):
    monkeypatch.setattr(runtime, "FEATURES", Features(()))
    theirs = "[whatsapp]\npaused = true\n\n[keep]\nchat_days = 3\n"
    command.home.settings.write_text(theirs)
    command.environment["AUTOCLAWD_LEARNING__NOTICE_HABITS"] = "false"
    command.hear(f"{SECRET} left.")
    command.call("settings_set", key="keep.talk_days", value=9)
    command.call("memory_restore", backup=command.call("memory_backup"), yes=True)

    assert (forget(command, matching=SECRET), traces(command)) == ({"utterances": 1}, [])
    assert command.home.settings.read_text().startswith(theirs)
    with pytest.raises(UserError, match="There is no setting"):
        command.call("settings_set", key="whatsapp.paused", value=False)
