"""Ollama's own chat API."""

import base64
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import httpx
import ollama

from autoclawd.app.domain.chat import ChatRequest, Message, ModelReply, TokenUsage, ToolCall, ToolResult, UserMessage
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.providers.chat import faults
from autoclawd.app.providers.chat.service import ChatService

USUAL_CONTEXT_TOKENS = 4096
REPLY_TOKENS = 1024
BYTES_A_TOKEN = 3


def stream(service: ChatService, request: ChatRequest) -> Iterator[str | TokenUsage | ModelReply]:
    text = ""
    calls = list[ToolCall]()
    last = None
    request = _with_the_last_pictures(request)
    try:
        # A proxy named in the environment must not see what was heard.
        with ollama.Client(service.url, timeout=service.timeout_seconds, trust_env=False) as client:
            for last in client.chat(
                service.model,
                [{"role": "system", "content": request.instructions}, *map(_message, request.messages)],
                tools=[
                    {"function": {"name": tool.name, "description": tool.description, "parameters": tool.schema}}
                    for tool in request.tools
                ],
                format=request.shape.model_json_schema() if request.shape else None,
                stream=True,
                think=False,
                options=_options(request),
                keep_alive="30m",
            ):
                for call in last.message.tool_calls or ():
                    calls.append(ToolCall(new_id(), call.function.name, dict(call.function.arguments)))
                if piece := last.message.content:
                    text += piece
                    yield piece
    except ollama.ResponseError as error:
        # An error in the middle of a stream has no status.
        status = error.status_code if error.status_code > 0 else 500
        raise faults.refused(service, status, error.error, is_free=True) from None
    except httpx.HTTPError as error:
        raise faults.lost(service, error) from None
    except (ValueError, AttributeError):
        raise faults.broken(service) from None
    if last is None or not last.done:
        raise faults.broken(service)
    yield ModelReply(text, tuple(calls), is_cut_short=last.done_reason == "length")


def _options(request: ChatRequest) -> dict[str, Any]:
    """Ollama silently drops the start of what does not fit, but loads the model again for each new size."""
    options = {"temperature": 0, "num_predict": REPLY_TOKENS}
    needed = request.size // BYTES_A_TOKEN + REPLY_TOKENS
    return options | ({"num_ctx": 1 << needed.bit_length()} if needed > USUAL_CONTEXT_TOKENS else {})


def _with_the_last_pictures(request: ChatRequest) -> ChatRequest:
    """Each costs a local model many seconds, and earlier ones mostly show a page as it no longer is."""
    messages = list(request.messages)
    showing = [
        (place, each) for place, each in enumerate(messages) if not isinstance(each, ModelReply) and each.pictures
    ]
    for place, each in showing[:-1]:
        messages[place] = replace(each, pictures=())
    return replace(request, messages=tuple(messages))


def _images(pictures: tuple[Picture, ...]) -> list[bytes]:
    """As bytes, because the library would try a string as a path."""
    return [base64.b64decode(each.data) for each in pictures]


def _message(message: Message) -> dict[str, Any]:
    match message:
        case UserMessage(text, pictures):
            return {"role": "user", "content": text, "images": _images(pictures)}
        case ToolResult(call, text, _, pictures):
            return {"role": "tool", "tool_name": call.name, "content": text, "images": _images(pictures)}
        case ModelReply(text, calls):
            made = [{"function": {"name": call.name, "arguments": call.arguments or {}}} for call in calls]
            return {"role": "assistant", "content": text, "tool_calls": made}
