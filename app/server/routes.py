"""The REST door, the event stream, and the way in to MCP."""

import asyncio
import importlib
import json
import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from autoclawd.app.capabilities.starting.webhooks import Webhooks
from autoclawd.app.domain.errors import Forbidden, NotFound, TooOften, UserError, explain
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.events import Bus, Event, StopRequested
from autoclawd.app.feature import Features
from autoclawd.app.registry import Registry, as_json, event_as_json
from autoclawd.app.server.guards import ORIGIN, WEBHOOK, bearer_of, refusal
from autoclawd.app.services import Process, Services

log = logging.getLogger(__name__)

EVENT_BACKLOG = 2000
KEEP_ALIVE_SECONDS = 15


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPException as error:
        return refusal(error.status, f"{error.reason}. GET /api/actions lists what can be asked.")
    except (UserError, OSError) as error:
        status = 400
        if isinstance(error, NotFound):
            status = 404
        elif isinstance(error, Forbidden):
            status = 403
        elif isinstance(error, TooOften):
            status = 429
        return refusal(status, explain(error))
    except Exception as error:
        log.exception("A request failed")
        return refusal(500, explain(error))


class Routes:
    """The local server's handlers for actions, events, webhooks and MCP."""

    def __init__(
        self, registry: Registry, bus: Bus, features: Features, services: Services, pool: ThreadPoolExecutor
    ) -> None:
        self._registry = registry
        self._bus = bus
        self._features = features
        self._services = services
        self._pool = pool
        self.calls_in_flight = 0

    def table(self) -> list[web.AbstractRouteDef]:
        return [
            web.get("/health", self._health),
            web.get("/api/actions", self._list),
            web.post("/api/actions/{name}", self._act),
            web.get("/api/events", self._events),
            web.post("/mcp", self._mcp),
            web.post("/hooks/{id}", self._webhook, name=WEBHOOK),
            *(route for feature in self._features for route in feature.routes(self._services, self._call)),
        ]

    async def _call(self, origin: Origin, name: str, arguments: Mapping[str, Any]) -> Any:
        self.calls_in_flight += 1
        try:
            return await asyncio.wrap_future(
                self._pool.submit(lambda: as_json(self._registry.call(origin, name, arguments)))
            )
        finally:
            self.calls_in_flight -= 1

    async def _health(self, _: web.Request) -> web.Response:
        """Answers `{"status": "ok"}` to anyone. Every other route needs a token."""
        return web.json_response({"status": "ok"})

    async def _list(self, request: web.Request) -> web.Response:
        """Every action that the token may call, with its schema and the right that it needs."""
        return web.json_response(
            [
                {
                    "name": each.name,
                    "description": each.description,
                    "needs": each.needs,
                    "schema": each.schema,
                }
                for each in self._registry.actions.values()
                if each.is_open_to_agents or request[ORIGIN] is not Origin.AGENT
            ]
        )

    async def _act(self, request: web.Request) -> web.Response:
        """An action, named like its command, with its arguments as JSON. Answers what `--json` prints."""
        try:
            arguments = json.loads(await request.read() or b"{}")
        except (ValueError, RecursionError):
            raise UserError("The body is not JSON. Send the arguments as one JSON object.") from None
        return web.json_response(await self._call(request[ORIGIN], request.match_info["name"], arguments))

    async def _events(self, request: web.Request) -> web.StreamResponse:
        """Server-sent events, for the owner. A slow client is told of those that it lost, as `events_lost`."""
        self._registry.require(request[ORIGIN], Right.APPROVE)
        loop = asyncio.get_running_loop()
        waiting: asyncio.Queue[Event] = asyncio.Queue(EVENT_BACKLOG)
        lost = 0

        def offer(event: Event) -> None:
            nonlocal lost
            if waiting.full():
                waiting.get_nowait()
                lost += 1
            waiting.put_nowait(event)

        def notice(event: Event) -> None:
            loop.call_soon_threadsafe(offer, event)

        response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "Cache-Control": "no-store"})
        with self._bus.subscribed(notice):
            await response.prepare(request)
            event = None
            while not isinstance(event, StopRequested):
                try:
                    async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                        event = await waiting.get()
                except TimeoutError:
                    await response.write(b": still here\n\n")
                    continue
                if lost:
                    await response.write(_frame({"type": "events_lost", "count": lost}))
                    lost = 0
                await response.write(_frame(event_as_json(event)))
        return response

    async def _webhook(self, request: web.Request) -> web.Response:
        """Sets a trigger off, with that trigger's own token. Answers 202, or 200 to a repeated `Idempotency-Key`."""
        id = request.match_info["id"]

        def admits() -> bool:
            # A command serves the home too, but would end before what it started.
            return self._services.get(Process).is_app and self._services.get(Webhooks).admits(id, bearer_of(request))

        if not await asyncio.wrap_future(self._pool.submit(admits)):
            return refusal(401, "Send Authorization: Bearer TOKEN, with the token of this webhook.")
        receive = self._services.get(Webhooks).receive
        key = request.headers.get("Idempotency-Key", "")
        started = await asyncio.wrap_future(self._pool.submit(receive, id, await request.read(), key))
        return web.json_response({"started": started}, status=202 if started else 200)

    async def _mcp(self, request: web.Request) -> web.StreamResponse:
        """MCP over Streamable HTTP, stateless, with JSON replies."""
        # The SDK takes over a second and much memory to import, so it waits for its first client.
        mcp = await asyncio.wrap_future(self._pool.submit(importlib.import_module, "autoclawd.app.server.mcp"))
        server = mcp.tool_server(self._registry.actions.values(), partial(self._call, request[ORIGIN]))
        response: web.StreamResponse = await mcp.answer(server, request)
        return response


def _frame(event: dict[str, Any]) -> bytes:
    return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
