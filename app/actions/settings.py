"""Settings and keys."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import SecretStr

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.rights import Right
from autoclawd.app.services import Process
from autoclawd.app.system.keys import KeyProvider, KeyStatus

if TYPE_CHECKING:
    from autoclawd.app.setup.startup import Startup
    from autoclawd.app.storage.settings_file import SettingsFile
    from autoclawd.app.system.keys import Keys

SETTINGS = CommandGroup("settings", HelpSection.SETUP, "Read and change settings.")
KEYS = CommandGroup("keys", HelpSection.SETUP, "API keys in the system keyring.")


@dataclass(frozen=True)
class Setting:
    """`variable` names the environment variable that decides it, if one does."""

    key: str
    value: Any
    variable: str | None


@action(SETTINGS, needs=Right.READ)
def settings_list(settings: SettingsFile) -> list[Setting]:
    """List every setting with its value."""
    return [Setting(key, settings.get(key), settings.variable(key)) for key in settings.keys]


@action(SETTINGS, needs=Right.READ)
def settings_get(settings: SettingsFile, *, key: str) -> Any:
    """Show the value of one setting."""
    return settings.get(key)


@action(SETTINGS, needs=Right.CONFIGURE, in_order=True)
def settings_set(settings: SettingsFile, startup: Startup, *, key: str, value: Any) -> Any:
    """Change one setting."""
    settings.set(key, value)
    if key == "startup.at_login":
        startup.register()
    return settings.get(key)


@action(KEYS, needs=Right.CONFIGURE)
def keys_list(keys: Keys) -> list[KeyStatus]:
    """Show where each provider's key comes from. Keys themselves are never shown."""
    return [keys.status(provider) for provider in KeyProvider]


@action(KEYS, needs=Right.CONFIGURE)
def keys_set(keys: Keys, *, provider: KeyProvider, key: SecretStr) -> KeyStatus:
    """Keep a provider's API key in the system keyring."""
    keys.set(provider, key.get_secret_value())
    return keys.status(provider)


@action(KEYS, needs=Right.CONFIGURE, internal=True)
def keys_hold(process: Process, keys: Keys, *, provider: KeyProvider, key: SecretStr) -> KeyStatus:
    """Use a provider's API key, in place of any other, until the app quits. It is written nowhere."""
    process.require_app()
    keys.hold(provider, key.get_secret_value())
    return keys.status(provider)


@action(KEYS, needs=Right.CONFIGURE)
def keys_remove(keys: Keys, *, provider: KeyProvider) -> KeyStatus:
    """Remove a provider's API key from the system keyring."""
    keys.remove(provider)
    return keys.status(provider)
