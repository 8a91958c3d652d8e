"""The MCP door: those actions that have a tool name."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Iterable, Mapping, MutableMapping
from importlib.metadata import version
from typing import Any

from aiohttp import web
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from autoclawd.app.declaring import Action
from autoclawd.app.domain.errors import NotFound, UserError, explain
from autoclawd.app.domain.rights import Right

log = logging.getLogger(__name__)

Call = Callable[[str, Mapping[str, Any]], Awaitable[Any]]


def _schema(action: Action[..., Any]) -> dict[str, Any]:
    schema = action.schema
    names = action.tool_names
    return schema | {
        "properties": {names.get(name, name): each for name, each in schema["properties"].items()},
        "required": [names.get(name, name) for name in schema.get("required", ())],
    }


def tool_server(actions: Iterable[Action[..., Any]], call: Call) -> Server[Any]:
    tools = {each.tool: each for each in actions if each.tool}

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name,
                    description=each.description,
                    input_schema=_schema(each),
                    annotations=types.ToolAnnotations(read_only_hint=each.needs is Right.READ),
                )
                for name, each in tools.items()
            ]
        )

    async def call_tool(_context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if params.name not in tools:
                raise NotFound(f"There is no tool called {params.name!r}.")
            ours = {theirs: name for name, theirs in tools[params.name].tool_names.items()}
            arguments = {ours.get(name, name): value for name, value in (params.arguments or {}).items()}
            result = await call(tools[params.name].name, arguments)
        except Exception as error:
            if not isinstance(error, UserError):
                log.exception("An MCP call failed")
            return types.CallToolResult(content=[types.TextContent(text=explain(error))], is_error=True)
        if isinstance(result, dict) and result.keys() == {"media_type", "data"}:
            return types.CallToolResult(
                content=[types.ImageContent(data=result["data"], mime_type=result["media_type"])]
            )
        text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
        return types.CallToolResult(content=[types.TextContent(text=text)])

    return Server("autoclawd", version=version("autoclawd"), on_list_tools=list_tools, on_call_tool=call_tool)


async def answer(server: Server[Any], request: web.Request) -> web.StreamResponse:
    """Hand one HTTP request to the SDK, which speaks ASGI. Being stateless, it needs nothing from the last."""
    inbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
    inbox.put_nowait({"type": "http.request", "body": await request.read()})
    response = web.StreamResponse()

    async def send(message: MutableMapping[str, Any]) -> None:
        if message["type"] == "http.response.start":
            response.set_status(message["status"])
            for name, value in message.get("headers", ()):
                response.headers.add(name.decode("latin-1"), value.decode("latin-1"))
            await response.prepare(request)
        elif message.get("body"):
            await response.write(message["body"])

    headers = [(name.lower(), value) for name, value in request.raw_headers]
    scope = {
        "type": "http",
        "method": request.method,
        "path": request.path,
        "query_string": b"",
        "headers": headers,
    }
    sessions = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
    async with sessions.run():
        await sessions.handle_request(scope, inbox.get, send)
    return response


async def serve_on_standard_streams(server: Server[Any]) -> None:
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
