"""Settings and keys."""

from dataclasses import dataclass
from typing import Any

from pydantic import SecretStr

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.rights import Right
from autoclawd.app.registry import action
from autoclawd.app.system.keys import KeyProvider, KeyStatus


@dataclass(frozen=True)
class Setting:
    """`variable` names the environment variable that decides it, if one does."""

    key: str
    value: Any
    variable: str | None


@action(needs=Right.READ)
def settings_list(context: Context) -> list[Setting]:
    """List every setting with its value."""
    return [Setting(key, context.settings.get(key), context.settings.variable(key)) for key in context.settings.keys]


@action(needs=Right.READ)
def settings_get(context: Context, key: str) -> Any:
    """Show the value of one setting."""
    return context.settings.get(key)


@action(needs=Right.CONFIGURE)
def settings_set(context: Context, key: str, value: Any) -> Any:
    """Change one setting."""
    context.settings.set(key, value)
    if key == "startup.at_login":
        context.setup().startup.register()
    return context.settings.get(key)


@action(needs=Right.CONFIGURE)
def keys_list(context: Context) -> list[KeyStatus]:
    """Show where each provider's key comes from. Keys themselves are never shown."""
    return [context.keys.status(provider) for provider in KeyProvider]


@action(needs=Right.CONFIGURE)
def keys_set(context: Context, provider: KeyProvider, key: SecretStr) -> KeyStatus:
    """Keep a provider's API key in the system keyring."""
    context.keys.set(provider, key.get_secret_value())
    return context.keys.status(provider)


@action(needs=Right.CONFIGURE)
def keys_hold(context: Context, provider: KeyProvider, key: SecretStr) -> KeyStatus:
    """Use a provider's API key, in place of any other, until the app quits. It is written nowhere."""
    context.require_app()
    context.keys.hold(provider, key.get_secret_value())
    return context.keys.status(provider)


@action(needs=Right.CONFIGURE)
def keys_remove(context: Context, provider: KeyProvider) -> KeyStatus:
    """Remove a provider's API key from the system keyring."""
    context.keys.remove(provider)
    return context.keys.status(provider)
