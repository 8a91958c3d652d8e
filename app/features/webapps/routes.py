"""The REST routes for web apps and routines. Here, and in MCP, a routine is called a skill."""

import json
from collections.abc import Awaitable
from typing import Any

from aiohttp import web

from autoclawd.app.declaring import Action
from autoclawd.app.domain.errors import UserError
from autoclawd.app.feature import AsyncCall
from autoclawd.app.features.webapps.actions.outputs import replays_file
from autoclawd.app.features.webapps.actions.routines import (
    routines_add,
    routines_list,
    routines_log,
    routines_remove,
    routines_replay,
    routines_show,
)
from autoclawd.app.features.webapps.actions.webapps import webapps_add, webapps_list, webapps_remove
from autoclawd.app.server.guards import ORIGIN

# Room for the longest log that is allowed, so that one which is too long is refused by its event.
LOG_BYTES = 16 << 20


async def _body(request: web.Request, *needed: str) -> dict[str, Any]:
    try:
        body = json.loads(await request.read() or b"{}")
    except web.HTTPRequestEntityTooLarge:
        raise UserError(f"The body is over {request.client_max_size:,} bytes. Send fewer or shorter events.") from None
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise UserError("The body is not a JSON object. Send one.")
    if missing := [name for name in needed if body.get(name) is None]:
        raise UserError(f"The body has no {missing[0]}. Send {', '.join(needed)}.")
    return body


def _skill(routine: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": routine["id"],
        "webappId": routine["webapp_id"],
        "name": routine["name"],
        "createdAt": routine["created_at"],
        "eventCount": len(routine["steps"]),
        "inputs": routine["inputs"],
        "outputs": routine["outputs"],
        "lastReplay": routine["last_replay"],
    }


def webapp_routes(call: AsyncCall) -> web.RouteTableDef:
    routes = web.RouteTableDef()

    def act(request: web.Request, action: Action[..., Any], /, **arguments: object) -> Awaitable[Any]:
        return call(request[ORIGIN], action.name, {**request.match_info, **arguments})

    @routes.post("/api/webapps")
    async def add_webapp(request: web.Request) -> web.Response:
        """Adds `{url, name?}`. Answers 201."""
        body = await _body(request, "url")
        return web.json_response(await act(request, webapps_add, url=body["url"], name=body.get("name")), status=201)

    @routes.get("/api/webapps")
    async def list_webapps(request: web.Request) -> web.Response:
        """The web apps, each with its `state`."""
        return web.json_response(await act(request, webapps_list))

    @routes.delete("/api/webapps/{id}")
    async def remove_webapp(request: web.Request) -> web.Response:
        """Removes a web app and its routines."""
        await act(request, webapps_remove)
        return web.Response(status=204)

    @routes.post("/api/skills")
    async def add_skill(request: web.Request) -> web.Response:
        """Adds a routine from `{webappId, name, actionLog}`. Answers 201."""
        body = await _body(request.clone(client_max_size=LOG_BYTES), "webappId", "name", "actionLog")
        routine = await act(request, routines_add, webapp=body["webappId"], name=body["name"], log=body["actionLog"])
        return web.json_response(_skill(routine), status=201)

    @routes.get("/api/skills")
    async def list_skills(request: web.Request) -> web.Response:
        """The routines: all, or those of `?webappId=`."""
        routines = await act(request, routines_list, webapp=request.query.get("webappId"))
        return web.json_response(list(map(_skill, routines)))

    @routes.get("/api/skills/{id}")
    async def show_skill(request: web.Request) -> web.Response:
        """A routine, with its `actionLog`."""
        skill = _skill(await act(request, routines_show))
        return web.json_response(skill | {"actionLog": await act(request, routines_log)})

    @routes.delete("/api/skills/{id}")
    async def remove_skill(request: web.Request) -> web.Response:
        """Removes a routine."""
        await act(request, routines_remove)
        return web.Response(status=204)

    @routes.post("/api/skills/{id}/replay")
    async def replay_skill(request: web.Request) -> web.Response:
        """Starts a replay with `{inputs?}`. Answers 202."""
        inputs = (await _body(request)).get("inputs")
        return web.json_response(await act(request, routines_replay, inputs=inputs), status=202)

    @routes.get("/api/replays/{id}/outputs/{name}")
    async def download_output(request: web.Request) -> web.FileResponse:
        """A replay's output as a file, for the owner: a value as text, a table as CSV, or a download as it came."""
        headers = {"Content-Type": "application/octet-stream", "Content-Disposition": "attachment"}
        return web.FileResponse(await act(request, replays_file), headers=headers)

    return routes
