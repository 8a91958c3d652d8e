"""A restore switches no watching on."""

from autoclawd.app.features.surroundings.settings import SurroundingsSettings
from autoclawd.app.storage.settings_file import SettingsFile


def test_not_even_a_new_home_watches_what_the_backup_did(command, other, tmp_path):
    for part in ("clipboard", "song", "fingerprint", "place"):
        command.call("settings_set", key=f"surroundings.{part}", value=True)

    restored = other.call("memory_restore", backup=command.call("memory_backup", to=tmp_path), yes=True)

    assert other.get(SettingsFile).of(SurroundingsSettings) == SurroundingsSettings()
    assert "surroundings.song stays false. The backup has true." in restored.kept
