"""Anthropic's Messages API."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import anthropic
import httpx2

from autoclawd.app.domain.chat import ChatRequest, Message, ModelReply, TokenUsage, ToolCall, ToolResult, UserMessage
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.providers.chat import faults
from autoclawd.app.providers.chat.service import REPLY_TOKENS, ChatService

# An error in the middle of a stream comes with status 200, and only its type tells what it is.
_STATUSES = {"overloaded_error": 529, "rate_limit_error": 429, "timeout_error": 504, "billing_error": 402}


def stream(service: ChatService, request: ChatRequest) -> Iterator[str | TokenUsage | ModelReply]:
    tools: Any = [{"name": t.name, "description": t.description, "input_schema": t.schema} for t in request.tools]
    try:
        with (
            anthropic.Anthropic(
                api_key=service.key or None,
                auth_token=service.token or None,
                default_headers=dict(service.headers),
                base_url=service.url,
                timeout=service.timeout_seconds,
                max_retries=0,
            ) as api,
            api.messages.stream(
                model=service.model,
                max_tokens=REPLY_TOKENS,
                system=request.instructions,
                messages=_messages(request.messages),
                tools=tools or anthropic.omit,
                output_config=_output(request),
            ) as events,
        ):
            yield from events.text_stream
            message = events.get_final_message()
    except anthropic.APIStatusError as error:
        is_midway = error.status_code == 200
        status = _STATUSES.get(error.type or "", 500) if is_midway else error.status_code
        raise faults.refused(service, status, error.body, is_free=not is_midway) from None
    except anthropic.APIConnectionError as error:
        raise faults.lost(service, error.__cause__) from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise faults.lost(service, error) from None
    # The last two are how the library meets a stream with no `message_start`.
    except (anthropic.AnthropicError, ValueError, AssertionError, RuntimeError):
        raise faults.broken(service) from None
    if message.stop_reason is None:
        raise faults.broken(service)
    yield TokenUsage(message.usage.input_tokens, message.usage.output_tokens)
    if message.stop_reason == "refusal":
        raise faults.declined(service)
    yield ModelReply(
        text="".join(block.text for block in message.content if block.type == "text"),
        calls=tuple(ToolCall(b.id, b.name, dict(b.input)) for b in message.content if b.type == "tool_use"),
        is_cut_short=message.stop_reason in {"max_tokens", "model_context_window_exceeded"},
        wire=message.content,
    )


def _output(request: ChatRequest) -> Any:
    if request.shape is None:
        return anthropic.omit
    return {"format": {"type": "json_schema", "schema": anthropic.transform_schema(request.shape)}}


def _messages(messages: tuple[Message, ...]) -> list[Any]:
    """The results of calls that were made together must come back in one message."""
    return [
        {"role": "assistant" if is_reply else "user", "content": [block for each in group for block in _blocks(each)]}
        for is_reply, group in groupby(messages, lambda message: isinstance(message, ModelReply))
    ]


def _content(text: str, pictures: tuple[Picture, ...]) -> list[Any]:
    sources = ({"type": "base64", "media_type": each.media_type, "data": each.data} for each in pictures)
    return [*({"type": "image", "source": source} for source in sources), {"type": "text", "text": text}]


def _blocks(message: Message) -> list[Any]:
    match message:
        case UserMessage(text, pictures):
            return _content(text, pictures)
        case ToolResult(call, text, is_error, pictures):
            content = _content(text, pictures) if pictures else text
            return [{"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": is_error}]
        case ModelReply(text, calls):
            uses = [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments or {}} for c in calls]
            return message.wire or [*([{"type": "text", "text": text}] if text else []), *uses]
