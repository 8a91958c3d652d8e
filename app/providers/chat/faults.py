"""What the providers' errors mean. Their own text is never passed on, since it may quote the key or the talk."""

import re

from autoclawd.app.domain.chat import ChatFailed
from autoclawd.app.providers.chat.service import ChatService
from autoclawd.app.settings.models import ChatProvider

_KEY = "{name} refused the key", "Set a valid one in Settings."
_CREDIT = "The {name} account has no credit left", "Add some, or choose another {section}.provider."
_MODEL = "{name} does not know the model {model}", "Check {model_setting} in Settings."
_LONG = "That is too much text for {model} at {name}", "Set {model_setting} to one that takes more."
_SLOW = "{name} took too long", "Try again, or choose a faster {model_setting}."
_BUSY = "{name} is overloaded", "Try again in a few minutes."
_GARBLED = "{model} wrote something that {name} could not use", "Try again, or choose another {model_setting}."
_REQUEST = "{name} refused the request", "Check that {model_setting} is a chat model with tools."
_NO_TOOLS = "{model} cannot use tools", "Set {model_setting} to one that can."
_FAULT = "{name} has a fault", "Try again in a few minutes."

# Several causes share a status, and differ only in their code or wording.
_BY_WORDING = {
    r"api.key.(not.valid|invalid|expired)|valid api key": _KEY,
    r"insufficient_quota|credit balance": _CREDIT,
    r"context.length|prompt is too long": _LONG,
    r"model_not_found|model_decommissioned|not a valid model": _MODEL,
    r"tool_use_failed|json_validate_failed": _GARBLED,
    r"response.format|output_config": ("{model} cannot answer in a set form", "Set {model_setting} to one that can."),
    r"failed_precondition": ("{name} does not serve this account here", "Enable billing for it."),
    r"does not support tools|tools with reasoning_effort|reasoning_effort.{0,24}not support": _NO_TOOLS,
}
_BY_STATUS = {
    401: _KEY,
    402: _CREDIT,
    403: ("{name} does not permit this key, region or text", "Check the account's permissions."),
    404: _MODEL,
    408: _SLOW,
    413: _LONG,
    422: _GARBLED,
    429: ("{name} is limiting this key", "Try again in a minute, or check the account's limits."),
    498: _BUSY,
    503: _BUSY,
    504: _SLOW,
    529: _BUSY,
}
_OLLAMA = {
    401: ("Ollama is not signed in for {model}", "Run: ollama signin"),
    404: ("Ollama has no model {model}", "Run: ollama pull {model}"),
    500: ("Ollama failed", "{model} may not fit in memory. See Ollama's log."),
}


def refused(service: ChatService, status: int, body: object, *, is_free: bool) -> ChatFailed:
    worded = (fault for pattern, fault in _BY_WORDING.items() if re.search(pattern, str(body), re.IGNORECASE))
    by_status = _BY_STATUS | (_OLLAMA if service.provider is ChatProvider.OLLAMA else {})
    cause, cure = next(worded, None) or by_status.get(status) or (_FAULT if status >= 500 else _REQUEST)
    message = f"{cause} ({status}). {cure}".format(
        name=service.name, model=service.model, section=service.section, model_setting=service.model_setting
    )
    return ChatFailed(message, is_free=is_free)


def lost(service: ChatService, error: BaseException | None) -> ChatFailed:
    """For an error of the connection. It is known by name, as the libraries use two copies of httpx."""
    kind = type(error).__name__
    if kind in {"ConnectError", "ConnectTimeout", "ProxyError", "UnsupportedProtocol", "InvalidURL"}:
        return ChatFailed(f"{service.name} cannot be reached. Check the network and its address.", is_free=True)
    if kind.endswith("Timeout"):
        return ChatFailed(
            f"{service.name} was silent for {service.timeout_seconds:g} s. "
            f"Choose a faster {service.model_setting}, or raise {service.section}.timeout_seconds."
        )
    return broken(service)


def broken(service: ChatService) -> ChatFailed:
    return ChatFailed(f"{service.name}'s reply broke off or made no sense. Try again, and check its address.")


def declined(service: ChatService) -> ChatFailed:
    return ChatFailed(f"{service.model} declined to reply. Reword it, or choose another {service.model_setting}.")
