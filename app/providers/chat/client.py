"""One turn of chat with the chosen model. Nothing is sent before the ledger has reserved its price."""

import functools
import json
import queue
import threading
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace

from pydantic_core import to_jsonable_python

from autoclawd.app.domain.chat import (
    ChatFailed,
    ChatRequest,
    ChatTool,
    ChatTurn,
    IllustratedResult,
    Message,
    ModelReply,
    Steering,
    TokenUsage,
    ToolCall,
    ToolResult,
)
from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.ledger import Ledger, OverBudget
from autoclawd.app.loops import spawn_thread
from autoclawd.app.providers.chat import prices
from autoclawd.app.providers.chat.reader_service import reader_service
from autoclawd.app.providers.chat.service import REPLY_TOKENS, ChatAdapter, ChatService, can_see, chosen_service
from autoclawd.app.settings.models import AnalysisSettings, ChatProvider
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.keys import Keys

MOST_CALLS = 12
# What a provider adds to a request, above all to explain the tools.
FRAMING_TOKENS = 1000
_LAST_ROUND = "\n\nThat was the last round of tools. Answer now, and say what is left undone."
_UNSEEN = "\n\nA picture is left out, because this model cannot see."
_UNSTEERED = Steering()


class ChatClient:
    """Sends requests to the chosen chat model, runs the tools that it calls, and pays through the ledger."""

    def __init__(
        self, settings: SettingsFile, keys: Keys, ledger: Ledger, environment: Mapping[str, str], stop: threading.Event
    ) -> None:
        self._settings = settings
        self._keys = keys
        self._ledger = ledger
        self._environment = environment
        self._stop = stop

    def service(self) -> ChatService:
        """Who would answer now. Raises `ChatFailed` if nobody would."""
        return chosen_service(self._settings.current, self._keys, self._environment)

    def reader(self, analysis: AnalysisSettings) -> ChatService:
        """Who would read talk with these settings."""
        return reader_service(analysis, self._settings.current, self._keys, self._environment)

    def read(self, service: ChatService, request: ChatRequest, most_an_hour: int | None) -> ModelReply:
        """One reply for the reader, with no tools. Raises `TooOften` if the hour has had that many requests."""
        deadline = time.monotonic() + service.timeout_seconds

        def go_on() -> None:
            if self._stop.is_set():
                raise Stopped
            if time.monotonic() > deadline:
                raise ChatFailed(
                    f"{service.model} took too long. Choose a faster model, or raise analysis.timeout_seconds."
                )

        return self._reply(service, SpendingPurpose.ANALYSIS, request, lambda piece: None, go_on, most_an_hour)

    def turn(
        self,
        origin: Origin,
        purpose: SpendingPurpose,
        instructions: str,
        messages: Sequence[Message],
        tools: Sequence[ChatTool] = (),
        on_text: Callable[[str], None] = lambda piece: None,
        steering: Steering = _UNSTEERED,
    ) -> ChatTurn:
        """Replies, and uses tools, until the model has finished. Tools and `on_text` run on the caller's thread.

        Raises `ChatFailed` if there is no model or it fails. Whatever `on_text` raises ends the request.
        """
        service = self.service()
        # Guests are let in by the owner, and the ledger holds them to a cap of their own.
        if service.destination and not (origin.may(Right.RUN) or purpose is SpendingPurpose.GUEST):
            raise ChatFailed(f"Only a model on this machine answers an {origin}. The owner can ask {service.name}.")
        sees = functools.cache(lambda: can_see(service, self._settings.current))
        thread = [_for(service, sees, message) for message in messages]
        rounds = steering.rounds
        used = 0

        def go_on() -> None:
            if self._stop.is_set() or steering.is_stopped():
                raise Stopped

        while True:
            go_on()
            request = ChatRequest(instructions, tuple(thread), tuple(filter(steering.is_listed, tools)))
            reply = self._reply(service, purpose, request, on_text, go_on)
            thread.append(reply)
            if reply.is_cut_short and (reply.calls or not reply.text.strip()):
                raise ChatFailed(f"{service.model} ran out of room. Ask for less, or choose another assistant.model.")
            steering.on_step(reply)
            if not reply.calls:
                return ChatTurn(reply, tuple(thread[len(messages) :]))
            rounds = max([rounds, *(tool.rounds for tool in tools for call in reply.calls if call.name == tool.name)])
            if (used := used + 1) > rounds:
                raise ChatFailed(f"{service.model} was still using tools after {rounds} rounds. Ask for less at once.")
            for place, call in enumerate(reply.calls, 1):
                go_on()
                steering.on_step(call)
                result = _use(call, tools) if place <= MOST_CALLS else _too_many(call)
                steering.on_step(result)
                if used == rounds and place == len(reply.calls):
                    result = replace(result, text=result.text + _LAST_ROUND)
                thread.append(_for(service, sees, result))

    def _reply(
        self,
        service: ChatService,
        purpose: SpendingPurpose,
        request: ChatRequest,
        on_text: Callable[[str], None],
        go_on: Callable[[], None],
        most_an_hour: int | None = None,
    ) -> ModelReply:
        settings = self._settings.current.assistant
        # Unless the provider says what was used, the most that could have been is what counts.
        cost = prices.cost_usd(service, TokenUsage(request.size + FRAMING_TOKENS, REPLY_TOKENS), settings)
        destination = service.destination
        try:
            reservation = self._ledger.reserve(purpose, destination, cost, most_an_hour) if destination else None
        except OverBudget as error:
            raise ChatFailed(str(error)) from None
        try:
            with closing(self._interruptible(service, request, go_on)) as parts:
                while True:
                    match next(parts):
                        case str(piece):
                            on_text(piece)
                        case TokenUsage() as usage:
                            cost = prices.cost_usd(service, usage, settings)
                        case ModelReply() as reply:
                            return replace(reply, model=service.model)
        except ChatFailed as error:
            cost = 0 if error.is_free else cost
            raise
        finally:
            if reservation:
                self._ledger.settle(reservation, cost)

    def _interruptible(
        self, service: ChatService, request: ChatRequest, go_on: Callable[[], None]
    ) -> Generator[str | TokenUsage | ModelReply, None, None]:
        """Read on a thread of its own, so that a silent provider is never in the way of quitting."""
        parts: queue.SimpleQueue[str | TokenUsage | ModelReply | Exception] = queue.SimpleQueue()
        is_left = threading.Event()

        def read() -> None:
            try:
                for part in _adapter(service.provider).stream(service, request):
                    if is_left.is_set():
                        return
                    parts.put(part)
            except Exception as error:  # noqa: BLE001
                parts.put(error)

        spawn_thread("chat", read)
        try:
            while True:
                go_on()
                with suppress(queue.Empty):
                    if isinstance(part := parts.get(timeout=0.2), Exception):
                        raise part
                    yield part
        finally:
            is_left.set()


def _adapter(provider: ChatProvider) -> ChatAdapter:
    """Each library takes tens of megabytes, so only the chosen one is loaded."""
    if provider is ChatProvider.OLLAMA:
        from autoclawd.app.providers.chat import ollama_chat

        return ollama_chat
    if provider is ChatProvider.ANTHROPIC:
        from autoclawd.app.providers.chat import anthropic_chat

        return anthropic_chat
    from autoclawd.app.providers.chat import openai_chat

    return openai_chat


def _for(service: ChatService, sees: Callable[[], bool], message: Message) -> Message:
    if isinstance(message, ModelReply):
        # One model's signatures mean nothing to another.
        return message if message.model == service.model else replace(message, wire=None)
    return replace(message, text=message.text + _UNSEEN, pictures=()) if message.pictures and not sees() else message


def _too_many(call: ToolCall) -> ToolResult:
    return ToolResult(call, f"Not done: a round has at most {MOST_CALLS} calls.", is_error=True)


def _use(call: ToolCall, tools: Sequence[ChatTool]) -> ToolResult:
    tool = next((tool for tool in tools if tool.name == call.name), None)
    if tool is None:
        return ToolResult(call, f"There is no tool called {call.name}.", is_error=True)
    if call.arguments is None:
        return ToolResult(call, "The arguments must be one JSON object.", is_error=True)
    try:
        result = tool.run(call.arguments)
    except UserError as error:
        return ToolResult(call, str(error), is_error=True)
    value, pictures = (result.value, result.pictures) if isinstance(result, IllustratedResult) else (result, ())
    return ToolResult(call, json.dumps(to_jsonable_python(value), ensure_ascii=False), pictures=pictures)
