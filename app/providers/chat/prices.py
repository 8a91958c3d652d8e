"""What a reply costs: the provider's own figure, else the list price, else a high guess."""

from autoclawd.app.domain.chat import TokenUsage
from autoclawd.app.providers.chat.service import ChatService
from autoclawd.app.settings.models import AssistantSettings, ChatProvider

# Newer than the list that ships with the library, each with a listed model that Claude Code prices alike.
_PRICED_AS = {"claude-sonnet-5-6": "claude-sonnet-5-5", "claude-opus-5-6": "claude-opus-5-5"}


def cost_usd(service: ChatService, usage: TokenUsage, settings: AssistantSettings) -> float:
    if service.provider is ChatProvider.OLLAMA:
        return 0
    if usage.cost_usd is not None:
        return usage.cost_usd
    guess = usage.input_tokens * settings.unlisted_input_usd + usage.output_tokens * settings.unlisted_output_usd
    return (
        listed_usd(service.provider, service.model, usage)
        or listed_usd(service.provider, _PRICED_AS.get(service.model, ""), usage)
        or guess / 1e6
    )


def listed_usd(provider: ChatProvider, model: str, usage: TokenUsage) -> float:
    """0 for a model that is not in the list, or is there without a price. The list ships with the library."""
    import genai_prices

    tokens = genai_prices.Usage(input_tokens=usage.input_tokens, output_tokens=usage.output_tokens)
    seller = "google" if provider is ChatProvider.GEMINI else provider.value
    try:
        return float(genai_prices.calc_price(tokens, model, provider_id=seller).total_price)
    except LookupError:
        return 0
