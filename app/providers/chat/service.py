"""Whose model is chatted with, and the Protocol that each provider's adapter follows."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol
from urllib.parse import urlsplit

from autoclawd.app.domain.chat import ChatFailed, ChatRequest, ModelReply, TokenUsage
from autoclawd.app.providers import ollama
from autoclawd.app.providers.anthropic_credentials import anthropic_credentials, custom_headers
from autoclawd.app.settings import Settings
from autoclawd.app.settings.models import ChatProvider, PictureSupport
from autoclawd.app.system.keys import KeyProvider, Keys

# Thinking counts towards this, so it is far more than an answer needs.
REPLY_TOKENS = 4096

_CLOUDS = {
    ChatProvider.ANTHROPIC: ("https://api.anthropic.com", "claude-haiku-5-5"),
    ChatProvider.OPENAI: ("https://api.openai.com/v1", "gpt-5.4-mini"),
    ChatProvider.GROQ: ("https://api.groq.com/openai/v1", "openai/gpt-oss-120b"),
    ChatProvider.OPENROUTER: ("https://openrouter.ai/api/v1", "anthropic/claude-haiku-5.5"),
    ChatProvider.GEMINI: ("https://generativelanguage.googleapis.com/v1beta/openai", "gemini-3.5-flash"),
}
_SEEING = re.compile(r"claude|gemini|gpt-(4o|4\.1|[5-9])|llama-4|pixtral|vision|-vl\b", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class ChatService:
    """`destination` is the host that the words reach, or None if they stay on this machine.

    `section` and `model_setting` name the settings that chose it, for an error to point at.
    `token` and `headers` are for a gateway in front of Anthropic's API.
    """

    provider: ChatProvider
    url: str
    model: str
    timeout_seconds: float
    destination: str | None
    key: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    section: str = "assistant"
    model_setting: str = "assistant.model"

    @property
    def is_cloud(self) -> bool:
        """Anything but an Ollama of the user's own, on this machine or another."""
        own_hosts = {None, urlsplit(self.url).hostname} - {ollama.CLOUD}
        return self.provider is not ChatProvider.OLLAMA or self.destination not in own_hosts

    @property
    def name(self) -> str:
        return "Ollama" if self.provider is ChatProvider.OLLAMA else KeyProvider(self.provider).label

    @property
    def is_small(self) -> bool:
        """Whether a long request is slow, or past the provider's limit for a minute."""
        return self.provider in (ChatProvider.OLLAMA, ChatProvider.GROQ)


class ChatAdapter(Protocol):
    """Turns a request into one provider's API call, and streams back its reply."""

    def stream(self, service: ChatService, request: ChatRequest) -> Iterator[str | TokenUsage | ModelReply]:
        """Text as it is written, usage as it is known, and last the whole reply. Any fault is a `ChatFailed`."""


def chosen_service(settings: Settings, keys: Keys, environment: Mapping[str, str]) -> ChatService:
    """Raises `ChatFailed` if there is none. Finding out sends no heard text."""
    chosen = settings.assistant
    model = None if chosen.model == "auto" else chosen.model
    match chosen.provider:
        case ChatProvider.NONE:
            raise ChatFailed("No model is chosen. Set assistant.provider in Settings.")
        case ChatProvider.AUTO | ChatProvider.OLLAMA:
            local = settings.analysis.model_copy(update={"model": model or settings.analysis.model})
            try:
                destination = ollama.require_model(local, may_be_cloud=chosen.provider is not ChatProvider.AUTO)
            except ollama.ModelUnavailable as error:
                is_unset = chosen.provider is ChatProvider.AUTO and isinstance(error, ollama.OllamaAbsent)
                raise ChatFailed(_offer(keys) if is_unset else str(error)) from None
            return ChatService(
                provider=ChatProvider.OLLAMA,
                url=ollama.address(local),
                model=local.model,
                timeout_seconds=chosen.timeout_seconds,
                destination=destination,
            )
        case provider:
            _, usual_model = _CLOUDS[provider]
            return cloud_service(provider, model or usual_model, chosen.url, chosen.timeout_seconds, keys, environment)


def cloud_service(
    provider: ChatProvider, model: str, url: str, timeout_seconds: float, keys: Keys, environment: Mapping[str, str]
) -> ChatService:
    """`url` is the user's own address for it, or empty. Raises `ChatFailed` if there is no key."""
    usual_url, _ = _CLOUDS[provider]
    own_url = environment.get("ANTHROPIC_BASE_URL") if provider is ChatProvider.ANTHROPIC else url
    url = own_url or usual_url
    key = keys.get(KeyProvider(provider)) or ""
    token = ""
    headers = dict[str, str]()
    if provider is ChatProvider.ANTHROPIC and (credentials := anthropic_credentials(keys, environment)):
        key = credentials.key
        token = credentials.token
        headers = custom_headers(environment)
    # A server of the user's own may want no key.
    if not (key or token) and not (provider is ChatProvider.OPENAI and own_url):
        raise ChatFailed(
            f"There is no {KeyProvider(provider).label} key. Add one in Settings, or run: autoclawd keys set {provider}"
        )
    return ChatService(
        provider=provider,
        url=url,
        model=model,
        key=key,
        token=token,
        headers=tuple(headers.items()),
        timeout_seconds=timeout_seconds,
        # Even on a loopback address, which may be a gateway to anywhere.
        destination=urlsplit(url).hostname or url,
    )


def can_see(service: ChatService, settings: Settings) -> bool:
    if settings.assistant.sight is not PictureSupport.AUTO:
        return settings.assistant.sight is PictureSupport.YES
    if service.provider is ChatProvider.OLLAMA:
        return ollama.can_see(settings.analysis.model_copy(update={"model": service.model}))
    return bool(_SEEING.search(service.model))


def _offer(keys: Keys) -> str:
    if ready := [provider for provider in KeyProvider if keys.status(provider).source]:
        return (
            f"No model is chosen. Choose one in Chat, start Ollama, or set assistant.provider to {' or '.join(ready)}."
        )
    return "There is no model yet. Install Ollama from ollama.com, or add a key in Settings and choose its model."
