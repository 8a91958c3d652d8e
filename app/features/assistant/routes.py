"""The WebSocket door to Dot, and the routes for a key that is held only in memory."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from autoclawd.app.actions.settings import keys_hold, keys_list
from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.events import Bus, CardChanged, Event, StopRequested
from autoclawd.app.feature import AsyncCall
from autoclawd.app.features.assistant.actions.chat import chat_start, chat_stop
from autoclawd.app.features.assistant.events import ExchangeChanged
from autoclawd.app.features.assistant.values.threads import (
    ChatRound,
    Exchange,
    ExchangeEnding,
    ToolStep,
    ToolStepStatus,
)
from autoclawd.app.registry import Registry, as_json
from autoclawd.app.server.guards import ORIGIN

Frame = dict[str, Any]

MESSAGE_BYTES = 1 << 20
_USAGE = 'Send {"type": "user_message", "text": "…"} or {"type": "stop"}.'


class AgentRoutes:
    """The routes that the assistant adds to the local server."""

    def __init__(self, call: AsyncCall, bus: Bus) -> None:
        self._call = call
        self._bus = bus

    def table(self) -> list[web.RouteDef]:
        return [
            web.get("/ws/agent", self._talk),
            web.get("/api/key", self._has_key),
            web.post("/api/key", self._hold_key),
        ]

    async def _has_key(self, request: web.Request) -> web.Response:
        """`{"hasKey": bool}`, for `?provider=`, or Anthropic."""
        provider = request.query.get("provider", "anthropic")
        sources = {each["provider"]: each["source"] for each in await self._call(request[ORIGIN], keys_list.name, {})}
        if provider not in sources:
            raise UserError(f"That provider takes no key. Choose among {', '.join(sources)}.")
        return web.json_response({"hasKey": bool(sources[provider])})

    async def _hold_key(self, request: web.Request) -> web.Response:
        """Holds `{key, provider?}` in memory until the app ends."""
        body = _object(await request.read(), 'Send {"key": "…"}.')
        arguments = {"provider": body.get("provider", "anthropic"), "key": body.get("key", body.get("apiKey"))}
        await self._call(request[ORIGIN], keys_hold.name, arguments)
        return web.json_response({"hasKey": True})

    async def _talk(self, request: web.Request) -> web.StreamResponse:
        """A WebSocket for one chat with Dot: a new one, or `?thread=`."""
        Registry.require(request[ORIGIN], Right.APPROVE)
        socket = web.WebSocketResponse(heartbeat=30, max_msg_size=MESSAGE_BYTES)
        await socket.prepare(request)
        line = _Line(socket, self._call, request[ORIGIN], request.query.get("thread"))
        loop = asyncio.get_running_loop()

        def notice(event: Event) -> None:
            if isinstance(event, ExchangeChanged | CardChanged | StopRequested):
                loop.call_soon_threadsafe(line.offer, event)

        with self._bus.subscribed(notice):
            telling = asyncio.create_task(line.tell())
            try:
                async for message in socket:
                    if message.type is not WSMsgType.ERROR:
                        await line.take(message.data)
            finally:
                telling.cancel()
                # Nobody is left to read an answer that costs money.
                await asyncio.shield(line.stop())
        return socket


class _Line:
    """One connection, which is one thread. Only the newest state of each exchange waits, however slow the client."""

    def __init__(self, socket: web.WebSocketResponse, call: AsyncCall, origin: Origin, thread: str | None) -> None:
        self._socket = socket
        self._call = call
        self._origin = origin
        self._thread = thread
        self._waiting: dict[str | None, Event] = {}
        self._told: dict[str, Exchange] = {}
        self._has_news = asyncio.Event()
        self._starting = asyncio.Lock()

    def offer(self, event: Event) -> None:
        match event:
            case ExchangeChanged(subject) | CardChanged(subject):
                self._waiting[subject.id] = event
            case _:
                self._waiting[None] = event
        self._has_news.set()

    async def take(self, data: str | bytes) -> None:
        try:
            match _object(data, _USAGE):
                case {"type": "user_message", "text": text}:
                    async with self._starting:
                        begun = await self._call(self._origin, chat_start.name, {"text": text, "thread": self._thread})
                        self._thread = begun["thread_id"]
                case {"type": "stop"}:
                    await self.stop()
                case _:
                    raise UserError(f"That message is not understood. {_USAGE}")
        except UserError as error:
            await self._socket.send_json(_error(explain(error)))

    async def stop(self) -> None:
        if self._thread:
            with suppress(UserError):
                await self._call(self._origin, chat_stop.name, {"id": self._thread})

    async def tell(self) -> None:
        with suppress(ConnectionError):
            while await self._has_news.wait():
                async with self._starting:
                    self._has_news.clear()
                    news = self._waiting
                    self._waiting = {}
                for frame in [frame for event in news.values() for frame in self._frames(event)]:
                    await self._socket.send_json(frame)
                if None in news:
                    await self._socket.close()

    def _frames(self, event: Event) -> Iterator[Frame]:
        match event:
            case CardChanged(card) if card.thread_id and card.thread_id == self._thread:
                yield {"type": "card", "card": as_json(card)}
            case ExchangeChanged(exchange) if exchange.thread_id == self._thread:
                yield from frames(self._told.pop(exchange.id, None), exchange)
                if not exchange.ending:
                    self._told[exchange.id] = exchange


def frames(before: Exchange | None, after: Exchange) -> Iterator[Frame]:
    """What a client that was told `before` has yet to hear."""
    thinking = {"type": "agent_thinking", "thread": after.thread_id}
    if before is None:
        yield thinking
    told = before.rounds if before else ()
    for place, now in enumerate(after.rounds):
        then = told[place] if place < len(told) else ChatRound()
        if piece := now.text[len(then.text) :]:
            is_new_paragraph = not then.text and any(each.text for each in after.rounds[:place])
            yield {"type": "text_delta", "text": "\n\n" * is_new_paragraph + piece}
        for step in now.steps:
            was = next((each.status for each in then.steps if each.id == step.id), None)
            if was is None:
                yield {"type": "tool_use", "id": step.id, "name": step.tool, "input": step.arguments}
            if step.status not in (was, ToolStepStatus.RUNNING):
                yield from (_result(step), thinking)
    if after.ending is ExchangeEnding.FAILED:
        yield _error(after.reason)
    if after.ending:
        yield {"type": "message_end", "thread": after.thread_id, "ending": after.ending, "text": after.answer}


def _result(step: ToolStep) -> Frame:
    outcome = {"status": step.status, "result": step.result, "file": step.file}
    return {"type": "tool_result", "id": step.id, "name": step.tool, **outcome}


def _error(message: str) -> Frame:
    return {"type": "error", "message": message}


def _object(data: str | bytes, usage: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(data), dict):
            return value
    raise UserError(f"That is not a JSON object. {usage}")
