"""Whose model Claude Code talks to: Anthropic's, directly or through a gateway or a cloud, or one in Ollama."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from autoclawd.app.providers import ollama
from autoclawd.app.providers.anthropic_credentials import (
    CUSTOM_HEADERS,
    anthropic_credentials,
    anthropic_url,
    custom_headers,
)
from autoclawd.app.settings import Settings
from autoclawd.app.settings.runs import RunProvider
from autoclawd.app.system.clouds import Cloud, chosen_cloud, credential_files
from autoclawd.app.system.keys import AUTH_TOKEN, KeyProvider, Keys

# What Claude Code documents for gateways and clouds, by how the names begin.
_GATEWAY_VARIABLES = (
    *(CUSTOM_HEADERS, "ANTHROPIC_BETAS", "ANTHROPIC_DEFAULT_", "ANTHROPIC_SMALL_FAST_MODEL", "DISABLE_PROMPT_CACHING"),
    *("CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS", "CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY"),
)
_SECRET_NAME = re.compile(r"(KEY|KEY_ID|TOKEN|TOKEN_BEDROCK|PASSPHRASE|PASSWORD)$")
# A shorter value, such as a header's "1", is found in ordinary text too.
_SHORTEST_SECRET = 8


@dataclass(frozen=True, kw_only=True)
class ClaudeService:
    """`variables` lead Claude Code to it and hold the credentials. Nothing that Claude Code starts may see them."""

    provider: RunProvider
    url: str = field(repr=False)
    model: str
    variables: Mapping[str, str] = field(repr=False)
    cloud: Cloud | None = None

    @property
    def is_ollama(self) -> bool:
        return self.provider is RunProvider.OLLAMA

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or self.url

    @property
    def name(self) -> str:
        """As it stands in the middle of a sentence."""
        return "Ollama" if self.is_ollama else self.cloud or "the Anthropic API"

    @property
    def credential_files(self) -> list[Path]:
        return [file.resolve() for file in credential_files(self.variables).values() if file.exists()]

    @property
    def secrets(self) -> list[tuple[str, str]]:
        """Each value that must never be shown or stored, after the name of its variable."""
        found = [(name, value) for name, value in self.variables.items() if _SECRET_NAME.search(name)]
        for value in custom_headers(self.variables).values():
            found += [(CUSTOM_HEADERS, value), (CUSTOM_HEADERS, value.rpartition(" ")[2])]
        return [(name, value) for name, value in found if len(value) >= _SHORTEST_SECRET]


def chosen_service(settings: Settings, keys: Keys, environment: Mapping[str, str]) -> ClaudeService | None:
    """None while the key is missing."""
    runs = settings.runs
    if runs.provider is RunProvider.OLLAMA:
        url = ollama.address(settings.analysis)
        variables = {
            "ANTHROPIC_BASE_URL": url,
            # Claude Code wants some key, and Ollama ignores it.
            "ANTHROPIC_API_KEY": "ollama",
            "ANTHROPIC_DEFAULT_HAIKU_MODEL": runs.ollama_model,
        }
        return ClaudeService(provider=runs.provider, url=url, model=runs.ollama_model, variables=variables)
    if cloud := chosen_cloud(environment):
        url = cloud.url(environment)
        # The token is for a gateway that signs in to the cloud itself.
        variables = _given(environment, (*_GATEWAY_VARIABLES, *cloud.prefixes, AUTH_TOKEN))
    elif credentials := anthropic_credentials(keys, environment):
        url = anthropic_url(environment)
        variables = _given(environment, _GATEWAY_VARIABLES) | {
            "ANTHROPIC_BASE_URL": url,
            KeyProvider.ANTHROPIC.variable: credentials.key,
            AUTH_TOKEN: credentials.token,
        }
    else:
        return None
    return ClaudeService(provider=runs.provider, url=url, model=runs.model, variables=variables, cloud=cloud)


def _given(environment: Mapping[str, str], prefixes: tuple[str, ...]) -> dict[str, str]:
    # The names go into a shell script, which unsets them.
    names = [name for name in environment if name.startswith(prefixes) and name.isidentifier()]
    variables = {name: environment[name] for name in names}
    return variables | {name: str(file) for name, file in credential_files(variables).items()}
