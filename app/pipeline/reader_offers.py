"""The clouds that could read talk with a key that the user has, and what a day of that costs."""

from collections.abc import Iterator

from pydantic import BaseModel

from autoclawd.app.domain.chat import ChatFailed, TokenUsage
from autoclawd.app.domain.setup import ReaderOffer
from autoclawd.app.memory.reading import Minutes
from autoclawd.app.pipeline.read_tasks import PassageReading
from autoclawd.app.providers.chat import prices
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.providers.chat.reader_service import CLOUD_MODELS
from autoclawd.app.providers.chat.service import ChatService
from autoclawd.app.providers.language_model import request_for
from autoclawd.app.settings import Settings
from autoclawd.app.settings.models import AssistantSettings

# Three hours of talk, with about as many doubtful passages as the limit lets through.
PASSAGES_A_DAY = 80
CONVERSATIONS_A_DAY = 10
# What comes with the instructions and the schema. A podcast's real ones averaged 470 and 5,935 bytes.
PASSAGE_BYTES = 700
CONVERSATION_BYTES = 6000
BYTES_A_TOKEN = 3
# With as much again for a model that thinks first.
PASSAGE_ANSWER_TOKENS = 250
CONVERSATION_ANSWER_TOKENS = 700


def reader_offers(settings: Settings, chat: ChatClient) -> Iterator[ReaderOffer]:
    for provider in CLOUD_MODELS:
        is_chosen = provider is settings.analysis.provider
        # One provider's model means nothing to another.
        chosen = {} if is_chosen else {"provider": provider, "cloud_model": "auto"}
        try:
            service = chat.reader(settings.analysis.model_copy(update=chosen))
        except ChatFailed:
            continue
        yield ReaderOffer(
            provider=provider,
            name=service.name,
            model=service.model,
            destination=service.destination or "",
            day_usd=round(_day_usd(service, settings.assistant), 4),
            is_chosen=is_chosen,
        )


def _day_usd(service: ChatService, settings: AssistantSettings) -> float:
    def call_usd(prompt: str, shape: type[BaseModel], talk_bytes: int, answer_tokens: int) -> float:
        read_tokens = (request_for(prompt, "", shape).size + talk_bytes) // BYTES_A_TOKEN
        return prices.cost_usd(service, TokenUsage(read_tokens, answer_tokens), settings)

    passage = call_usd("find_tasks", PassageReading, PASSAGE_BYTES, PASSAGE_ANSWER_TOKENS)
    conversation = call_usd("read_conversation", Minutes, CONVERSATION_BYTES, CONVERSATION_ANSWER_TOKENS)
    return PASSAGES_A_DAY * passage + CONVERSATIONS_A_DAY * conversation
