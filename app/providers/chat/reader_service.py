"""Whose model reads talk in the background. It is chosen apart from the one that chats."""

from collections.abc import Mapping
from dataclasses import replace

from autoclawd.app.domain.chat import TokenUsage
from autoclawd.app.providers import ollama
from autoclawd.app.providers.chat import prices
from autoclawd.app.providers.chat.service import ChatService, cloud_service
from autoclawd.app.settings import Settings
from autoclawd.app.settings.models import AnalysisProvider, AnalysisSettings, ChatProvider
from autoclawd.app.system.keys import Keys

# Each is cheap, and can be held to a JSON schema.
CLOUD_MODELS = {
    AnalysisProvider.ANTHROPIC: "claude-haiku-5-5",
    AnalysisProvider.OPENAI: "gpt-6-luna",
    AnalysisProvider.GROQ: "openai/gpt-oss-120b",
    AnalysisProvider.OPENROUTER: "anthropic/claude-haiku-5.5",
    AnalysisProvider.GEMINI: "gemini-3.5-flash-lite",
}
_SERVED_AT_ASSISTANT_URL = {ChatProvider.OPENAI, ChatProvider.GROQ, ChatProvider.OPENROUTER, ChatProvider.GEMINI}


def cloud_model(analysis: AnalysisSettings) -> str:
    if analysis.cloud_model != "auto":
        return analysis.cloud_model
    # Ollama's names have a tag. Any other in `analysis.model` is meant for this provider if it sells such a model.
    is_sold = ":" not in analysis.model and prices.listed_usd(
        ChatProvider(analysis.provider), analysis.model, TokenUsage(1, 1)
    )
    return analysis.model if is_sold else CLOUD_MODELS[analysis.provider]


def reader_service(
    analysis: AnalysisSettings, settings: Settings, keys: Keys, environment: Mapping[str, str]
) -> ChatService:
    """Raises `ChatFailed` with no key, and `ModelUnavailable` with no Ollama. Finding out sends no heard text."""
    if analysis.provider in CLOUD_MODELS:
        provider = ChatProvider(analysis.provider)
        chat = settings.assistant
        # The key may belong to the server at this address, unless the chat reaches another provider there.
        url = "" if chat.provider in _SERVED_AT_ASSISTANT_URL - {provider} else chat.url
        service = cloud_service(provider, cloud_model(analysis), url, analysis.timeout_seconds, keys, environment)
        return replace(service, section="analysis", model_setting="analysis.cloud_model")
    return ChatService(
        provider=ChatProvider.OLLAMA,
        destination=ollama.require_model(analysis, may_be_cloud=analysis.provider is not AnalysisProvider.AUTO),
        url=ollama.address(analysis),
        model=analysis.model,
        timeout_seconds=analysis.timeout_seconds,
        section="analysis",
        model_setting="analysis.model",
    )
