"""What runs would sign in with, as far as that can be told without sending anything."""

from collections.abc import Mapping

from autoclawd.app.domain.errors import UserError
from autoclawd.app.providers import ollama
from autoclawd.app.providers.anthropic_credentials import custom_headers
from autoclawd.app.providers.claude_service import chosen_service
from autoclawd.app.settings import Settings
from autoclawd.app.system.clouds import credential_files
from autoclawd.app.system.keys import NO_KEY, KeyProvider, Keys, KeySource


def described(settings: Settings, keys: Keys, environment: Mapping[str, str]) -> str:
    """Names variables and hosts, and never a value. Raises if no run could begin."""
    service = chosen_service(settings, keys, environment)
    if service is None:
        raise UserError(NO_KEY)
    if service.is_ollama:
        ollama.require_model(settings.analysis.model_copy(update={"model": service.model}))
        return f"None is needed: runs use {service.model} in Ollama. Its context is checked before each run."
    for name, file in credential_files(service.variables).items():
        if not file.exists():
            raise UserError(f"{name} names {file}, which is not there. Correct the variable, or unset it.")
    names = ", ".join(custom_headers(environment))
    headers = f" Headers of your own: {names}." if names else ""
    if service.cloud:
        return f"None is needed: runs go through {service.cloud}, at {service.host}. It was not tried.{headers}"
    status = keys.status(KeyProvider.ANTHROPIC)
    variable = f" ({status.variable})" if status.variable else ""
    source = "Held in memory" if status.source is KeySource.MEMORY else f"From the {status.source}{variable}"
    return f"{source}, for {service.host}. It was not tried.{headers}"
