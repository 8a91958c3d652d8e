"""API keys: from the environment, then the system keyring. They are never written anywhere else."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from autoclawd.app.domain.errors import UserError
from autoclawd.app.events import Publish, SettingsChanged
from autoclawd.app.system.clouds import Cloud, chosen_cloud

NO_KEY = "There is no Anthropic API key. Add one in Settings, or run: autoclawd keys set anthropic"
# A bearer token, which takes the place of Anthropic's key at a gateway.
AUTH_TOKEN = "ANTHROPIC_AUTH_TOKEN"
_SERVICE = "autoclawd"


class KeyProvider(StrEnum):
    """A service for which an API key can be kept."""

    ANTHROPIC = "anthropic"
    GROQ = "groq"
    OPENAI = "openai"
    OPENROUTER = "openrouter"
    GEMINI = "gemini"

    @property
    def label(self) -> str:
        return {KeyProvider.OPENAI: "OpenAI", KeyProvider.OPENROUTER: "OpenRouter"}.get(self, self.title())

    @property
    def variable(self) -> str:
        return f"{self.upper()}_API_KEY"


class KeySource(StrEnum):
    """Where a key was found."""

    MEMORY = "memory"
    ENVIRONMENT = "environment"
    KEYRING = "keyring"


@dataclass(frozen=True)
class KeyStatus:
    """`variable` names the one that gives the key, if the environment does.

    With a `cloud`, runs on Claude go through that, and need no key of this provider.
    """

    provider: KeyProvider
    source: KeySource | None
    variable: str | None = None
    cloud: Cloud | None = None


class Keys:
    """Finds, saves and removes API keys and the secrets that skills need."""

    def __init__(self, environment: Mapping[str, str], publish: Publish) -> None:
        self._environment = environment
        self._publish = publish
        self._held: dict[str, str] = {}

    def get(self, provider: KeyProvider) -> str | None:
        return self.secret(provider.variable)

    def status(self, provider: KeyProvider) -> KeyStatus:
        is_anthropic = provider is KeyProvider.ANTHROPIC
        cloud = chosen_cloud(self._environment) if is_anthropic else None
        variables = (provider.variable, AUTH_TOKEN) if is_anthropic else (provider.variable,)
        variable = next(filter(self._in_environment, variables), None)
        if variable and provider.variable not in self._held:
            return KeyStatus(provider, KeySource.ENVIRONMENT, variable, cloud)
        return KeyStatus(provider, self.source(provider.variable), None, cloud)

    def secret(self, variable: str) -> str | None:
        """Any key, by the name of its environment variable."""
        return self._held.get(variable) or self._in_environment(variable) or self._in_keyring(variable)

    def source(self, variable: str) -> KeySource | None:
        if variable in self._held:
            return KeySource.MEMORY
        if self._in_environment(variable):
            return KeySource.ENVIRONMENT
        return KeySource.KEYRING if self._in_keyring(variable) else None

    def set(self, provider: KeyProvider, key: str) -> None:
        self.keep(provider.variable, checked_key(key))
        self.hold(provider, None)

    def hold(self, provider: KeyProvider, key: str | None) -> None:
        """Only in memory, and ahead of any other."""
        if key is not None:
            self._held[provider.variable] = checked_key(key)
        elif not self._held.pop(provider.variable, None):
            return
        self._publish(SettingsChanged(f"keys.{provider}"))

    def remove(self, provider: KeyProvider) -> None:
        if provider.variable in self._held:
            self.hold(provider, None)
        else:
            self.drop(provider.variable)

    def keep(self, variable: str, secret: str) -> None:
        import keyring.errors

        try:
            keyring.set_password(_SERVICE, _account(variable), secret)
            # Some back ends accept a key and keep nothing.
            is_kept = self._in_keyring(variable) == secret
        except keyring.errors.KeyringError:
            is_kept = False
        if not is_kept:
            raise UserError(f"No keyring here would keep the key. Unlock or install one, or set {variable}.")
        self._publish(SettingsChanged(f"keys.{_account(variable)}"))

    def drop(self, variable: str) -> None:
        import keyring

        if self._in_keyring(variable):
            keyring.delete_password(_SERVICE, _account(variable))
            self._publish(SettingsChanged(f"keys.{_account(variable)}"))

    def _in_environment(self, variable: str) -> str | None:
        return self._environment.get(variable, "").strip() or None

    def _in_keyring(self, variable: str) -> str | None:
        import keyring.errors

        try:
            return keyring.get_password(_SERVICE, _account(variable))
        except keyring.errors.KeyringError:
            return None


def checked_key(key: str) -> str:
    key = key.strip()
    if not (key.isascii() and key.isprintable() and len(key.split()) == 1):
        raise UserError("That is not a key. Paste it again, as one word with nothing around it.")
    return key


def _account(variable: str) -> str:
    # The prefix keeps a variable called `anthropic` from reaching that provider's key.
    return next((each.value for each in KeyProvider if each.variable == variable), f"env.{variable}")
