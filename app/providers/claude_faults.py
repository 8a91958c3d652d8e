"""The cause and the cure of a run that its API ended."""

import re
from dataclasses import dataclass

from autoclawd.app.providers.claude_service import ClaudeService
from autoclawd.app.system.keys import AUTH_TOKEN

QUOTED_CHARACTERS = 300
_NO_CREDIT = re.compile(r"credit balance|insufficient.(quota|credit|funds)", re.IGNORECASE)
_SPENDING_LIMIT = re.compile(r"API usage limits|spend(ing)? limit|budget has been exceeded", re.IGNORECASE)

_FAULTS = {
    401: "{Name} refused the key (401). Set a valid one in Settings, then try again.",
    403: "{Name} does not permit this key to do that (403). Check the account, then try again.",
    404: "{Name} does not know the model {model} (404). Check runs.model in Settings, then try again.",
    429: "{Name} is limiting this account (429). Try again in a few minutes, or raise its rate limit.",
    500: "{Name} has a fault (500). Try again in a few minutes.",
    503: "{Name} is unavailable (503). Try again in a few minutes.",
    529: "{Name} is overloaded (529). Try again in a few minutes.",
}
_OLLAMA_FAULTS = {
    400: "Ollama refused the request (400). Set runs.ollama_model to one with tools and a 64k context, then try again.",
    401: "Ollama is not signed in for {model} (401). Run `ollama signin`, then try again.",
    404: "Ollama lacks {model}, or is too old for Claude Code (404). Update it, and run: ollama pull {model}",
    500: "Ollama failed (500). {model} may not fit in memory. See Ollama's log, then try again.",
}


@dataclass(frozen=True, kw_only=True)
class ApiFault:
    """A failed request. `kind` is Claude Code's word for it, and `said` its text, with no credential left in it."""

    status: int | None = None
    kind: str | None = None
    said: str = ""

    @property
    def is_about_credentials(self) -> bool:
        return self.status in (401, 403) or self.kind in ("authentication_failed", "cloud_credential_error")

    @property
    def is_about_credit(self) -> bool:
        return self.status == 402 or self.kind == "billing_error" or bool(_NO_CREDIT.search(self.said))

    def is_hopeless(self, service: ClaudeService, attempt: int) -> bool:
        """Claude Code would try a refused key for minutes. It renews a cloud's credentials for its second attempt."""
        return self.is_about_credit or (self.is_about_credentials and (service.cloud is None or attempt > 1))

    def explained(self, service: ClaudeService) -> str:
        name = service.name[0].upper() + service.name[1:]
        said = " ".join(self.said.split())[:QUOTED_CHARACTERS].rstrip(".")
        if self.is_about_credit:
            return f"Your account with {service.name} has no credit left. Add some, then try again."
        if _SPENDING_LIMIT.search(said):
            return f"Your account with {service.name} has reached its spending limit. Raise that, then try again."
        if service.cloud and self.is_about_credentials:
            cause = f"refused the credentials ({self.status})" if self.status else "was given no valid credentials"
            return f"{name} {cause}. {service.cloud.sign_in}, then try again."
        if self.status == 401 and service.variables.get(AUTH_TOKEN):
            return f"{service.host} refused {AUTH_TOKEN} (401). Start AutoClawd with a valid one, then try again."
        faults = _OLLAMA_FAULTS if service.is_ollama else _FAULTS
        if known := faults.get(self.status or 0):
            return known.format(Name=name, model=service.model)
        if self.status:
            return f"{name} failed ({said or self.status}). Try again."
        if self.kind == "server_error" or said.startswith("API Error"):
            cure = "Check that it is running" if service.is_ollama else "Check the network"
            return f"{name} did not answer ({said.removeprefix('API Error: ')}). {cure}, then try again."
        return f"Claude Code failed: {said}. Try again."


def declined(service: ClaudeService) -> str:
    setting = "runs.ollama_model" if service.is_ollama else "runs.model"
    return f"The safety filter of {service.model} stopped its answer. Reword the task, or choose another {setting}."
