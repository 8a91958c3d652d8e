"""How a request proves itself to Anthropic's API, or to a gateway in front of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autoclawd.app.system.keys import AUTH_TOKEN, KeyProvider, Keys, KeySource

CUSTOM_HEADERS = "ANTHROPIC_CUSTOM_HEADERS"


@dataclass(frozen=True, kw_only=True)
class Credentials:
    """`key` is sent as x-api-key and `token` as a bearer token. Either may be empty."""

    key: str = field(default="", repr=False)
    token: str = field(default="", repr=False)


def anthropic_url(environment: Mapping[str, str]) -> str:
    return environment.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com"


def anthropic_credentials(keys: Keys, environment: Mapping[str, str]) -> Credentials | None:
    """Both come from one source, so that a gateway with its own token is never sent the key in the keyring."""
    status = keys.status(KeyProvider.ANTHROPIC)
    if status.source is None:
        return None
    token = environment.get(AUTH_TOKEN, "").strip() if status.source is KeySource.ENVIRONMENT else ""
    key = None if status.variable == AUTH_TOKEN else keys.get(KeyProvider.ANTHROPIC)
    return Credentials(key=key or "", token=token)


def custom_headers(environment: Mapping[str, str]) -> dict[str, str]:
    """One `Name: value` a line."""
    lines = (line.partition(":") for line in environment.get(CUSTOM_HEADERS, "").splitlines())
    return {name.strip(): value.strip() for name, colon, value in lines if colon}
