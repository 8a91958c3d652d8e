"""A restore never weakens what protects the user, and says what it kept."""

import shutil
from pathlib import Path

import pytest

from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.features.whatsapp.storage.directory import ChatDirectory
from autoclawd.app.ledger import Ledger
from autoclawd.app.storage.settings_file import SettingsFile
from tests.app.archive.test_forgetting import traces
from tests.app.archive.test_reach import database_of, write
from tests.fixtures.core import Core

# Each has its value in the backup, its value at the restore, and its value afterwards.
SETTINGS = {
    "screen.excluded_sites": (["a.example"], ["b.example"], ("a.example", "b.example")),
    "surroundings.clipboard": (True, False, False),
    "screen.private_windows": (False, True, False),
    "privacy.pause_when_locked": (False, True, True),
    "privacy.quiet_hours": ("23:00-06:00", "22:00-07:00", "22:00-07:00"),
    "keep.talk_days": (0, 400, 400),
    "budget.day_usd": (50, 2, 2),
    "budget.run_usd": (0.5, 2, 0.5),
    "assistant.provider": ("openai", "auto", "auto"),
    "speech.provider": ("local", "groq", "local"),
    "runs.provider": ("anthropic", "ollama", "ollama"),
    "analysis.url": ("https://far.example", "", ""),
    "server.host": ("0.0.0.0", "127.0.0.1", "127.0.0.1"),
    "appearance.theme": ("dark", "light", "dark"),
}


@pytest.fixture
def other(tmp_path, api):
    (tmp_path / "other").mkdir()
    core = Core(tmp_path / "other", api)
    core.options["is_app"] = False
    yield core
    core.stop()


def test_of_each_setting_the_stricter_value_wins(command):
    for variable in [name for name in command.environment if "__" in name]:
        del command.environment[variable]
    for key, (then, _, _) in SETTINGS.items():
        command.call("settings_set", key=key, value=then)
    backup = command.call("memory_backup")
    for key, (_, now, _) in SETTINGS.items():
        command.call("settings_set", key=key, value=now)

    kept = command.call("memory_restore", backup=backup, yes=True).kept

    assert {key: command.get(SettingsFile).get(key) for key in SETTINGS} == {k: v[2] for k, v in SETTINGS.items()}
    assert {each.split()[0] for each in kept} == {key for key, (then, _, after) in SETTINGS.items() if then != after}


def test_what_was_revoked_lowered_blocked_or_spent_since_stays_so(command):
    command.add_project(autonomy="apply")
    hosts = ("revoked.example", "held.example")
    revoked, _ = (command.call("grants_add", access="host", target=host, project="shop") for host in hosts)
    ledger, people = command.get(Ledger), ChatDirectory(database_of(command))
    ledger.settle(ledger.reserve(SpendingPurpose.RUN, "api.example", 1), 1)
    people.enable("main", "group")
    people.amend("boss", role="admin")
    backup = command.call("memory_backup")
    command.call("grants_revoke", id=revoked.id)
    command.call("projects_set", project="shop", autonomy="suggest")
    under_way = ledger.reserve(SpendingPurpose.RUN, "api.example", 2)
    people.disable("main", "group")
    people.amend("boss", role="user")
    people.amend("pest", is_blocked=True)

    kept = command.call("memory_restore", backup=backup, yes=True).kept
    ledger.settle(under_way, 1.5)

    assert [each.target for each in command.call("grants_list")] == ["held.example"]
    assert (command.call("projects_list")[0].autonomy, command.call("status").spending.spent_usd) == ("suggest", 2.5)
    assert (people.chats(), people.person("boss").role, people.person("pest").is_blocked) == ([], "user", True)
    named = ("$2.00", "autonomy of shop", "revoked.example", "chat group", "role of boss", "pest stays blocked")
    assert [word in sentence for word, sentence in zip(named, kept, strict=True)] == [True] * 6


def test_a_new_home_gets_the_exclusions_the_commands_and_the_grants_but_watches_nothing(command, other, tmp_path):
    command.add_project()
    command.call("grants_add", access="host", target="held.example", project="shop")
    for key, value in {"screen.excluded_apps": ["Ledger"], "surroundings.song": True, "keep.screen_days": 365}.items():
        command.call("settings_set", key=key, value=value)
    write(command.home.commands / "hello.py", b"# Mine\n")

    restored = other.call("memory_restore", backup=command.call("memory_backup", to=tmp_path), yes=True)

    settings = other.get(SettingsFile).current
    assert {"Ledger", "1Password"} < set(settings.screen.excluded_apps)
    assert (settings.surroundings.song, settings.keep.screen_days, len(other.call("grants_list"))) == (False, 365, 1)
    assert (other.home.commands / "hello.py").read_text() == "# Mine\n"
    assert "surroundings.song stays false. The backup has true." in restored.kept


def test_a_backup_of_the_release_restores_and_leaves_the_commands_that_it_never_had(command, tmp_path):
    backup = shutil.copytree(Path(__file__).parents[2] / "releases" / "0.1.0" / "home", tmp_path / "backup")
    before = (backup / "autoclawd.db").read_bytes()
    write(command.home.commands / "hello.py", b"# Mine\n")

    command.call("memory_restore", backup=backup, yes=True)

    assert any("pricing page" in each.text for each in command.call("logs").utterances)
    assert (command.home.skills / "save-invoice" / "SKILL.md").exists()
    assert ((command.home.commands / "hello.py").exists(), (backup / "autoclawd.db").read_bytes()) == (True, before)


def test_an_id_is_never_given_twice_and_another_homes_line_with_the_same_id_stays(command, other, tmp_path):
    other.hear("The heron is back.")
    command.hear("The otter is back.", "The stoat is back.")
    [otter, stoat] = command.call("logs").utterances

    command.call("memory_restore", backup=other.call("memory_backup", to=tmp_path), yes=True)
    command.hear("The vole is back.")
    [heron, vole] = command.call("logs").utterances
    command.call("forget", observation=heron.id, yes=True)

    assert (heron.id, int(vole.id) > int(stoat.id)) == (otter.id, True)
    assert (traces(command, b"heron"), len(traces(command, b"the otter is back"))) == ([], 1)


def test_the_files_of_a_chat_can_be_had_back_from_what_a_restore_replaced(command):
    backup = command.call("memory_backup")
    file = write(command.home.workspaces / "thread" / "notes.txt", b"Mine")

    replaced = command.call("memory_restore", backup=backup, yes=True).replaced
    assert not file.exists()
    command.call("memory_restore", backup=replaced, yes=True)

    assert file.read_text() == "Mine"
