"""A restore never weakens what protects the user, and says what it kept."""

import shutil
from pathlib import Path

from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.ledger import Ledger
from autoclawd.app.storage.settings_file import SettingsFile
from tests.app.archive.test_forgetting import traces

# Each has its value in the backup, its value at the restore, and its value afterwards.
SETTINGS = {
    "screen.excluded_sites": (["a.example"], ["b.example"], ("a.example", "b.example")),
    "hearing.system_audio": (True, False, False),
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


def test_what_was_revoked_lowered_or_spent_since_stays_so(command):
    command.add_project(autonomy="apply")
    hosts = ("revoked.example", "held.example")
    revoked, _ = (command.call("grants_add", access="host", target=host, project="shop") for host in hosts)
    ledger = command.get(Ledger)
    ledger.settle(ledger.reserve(SpendingPurpose.RUN, "api.example", 1), 1)
    backup = command.call("memory_backup")
    command.call("grants_revoke", id=revoked.id)
    command.call("projects_set", project="shop", autonomy="suggest")
    under_way = ledger.reserve(SpendingPurpose.RUN, "api.example", 2)

    kept = command.call("memory_restore", backup=backup, yes=True).kept
    ledger.settle(under_way, 1.5)

    assert [each.target for each in command.call("grants_list")] == ["held.example"]
    assert (command.call("projects_list")[0].autonomy, command.call("status").spending.spent_usd) == ("suggest", 2.5)
    named = ("$2.00", "autonomy of shop", "revoked.example")
    assert [word in sentence for word, sentence in zip(named, kept, strict=True)] == [True] * 3


def test_a_new_home_gets_the_exclusions_and_the_grants_but_watches_nothing(command, other, tmp_path):
    command.add_project()
    command.call("grants_add", access="host", target="held.example", project="shop")
    for key, value in {
        "screen.excluded_apps": ["Ledger"],
        "screen.private_windows": True,
        "keep.screen_days": 365,
    }.items():
        command.call("settings_set", key=key, value=value)

    restored = other.call("memory_restore", backup=command.call("memory_backup", to=tmp_path), yes=True)

    settings = other.get(SettingsFile).current
    assert {"Ledger", "1Password"} < set(settings.screen.excluded_apps)
    assert (settings.screen.private_windows, settings.keep.screen_days, len(other.call("grants_list"))) == (
        False,
        365,
        1,
    )
    assert "screen.private_windows stays false. The backup has true." in restored.kept


def test_a_backup_of_the_release_restores_and_is_left_as_it_was(command, tmp_path):
    backup = shutil.copytree(Path(__file__).parents[2] / "releases" / "0.1.0" / "home", tmp_path / "backup")
    before = (backup / "autoclawd.db").read_bytes()

    command.call("memory_restore", backup=backup, yes=True)

    assert any("pricing page" in each.text for each in command.call("logs").utterances)
    assert (command.home.skills / "save-invoice" / "SKILL.md").exists()
    assert (backup / "autoclawd.db").read_bytes() == before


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
