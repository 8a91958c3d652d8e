"""Who may reach the server, and as what origin."""

import hmac
from collections.abc import Callable, Collection, Mapping
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from autoclawd.app.domain.rights import Origin

ORIGIN = web.RequestKey("origin", Origin)
# The name of the one route that checks a token of its own, and takes no other.
WEBHOOK = "webhook"


def refusal(status: int, message: str) -> web.Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return web.json_response({"error": message}, status=status, headers=headers)


def bearer_of(request: web.Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def _host_name(authority: str) -> str | None:
    try:
        return urlsplit(f"//{authority}").hostname
    except ValueError:
        return None


def guard(tokens: Mapping[str, Origin], allowed_hosts: Callable[[], Collection[str]]) -> Middleware:
    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path == "/health":
            return await handler(request)
        host = request.headers.get("Host", "")
        # A web page can point its own name at this machine; its requests then carry that name.
        if _host_name(host) not in {name.lower().strip("[]") for name in allowed_hosts()}:
            return refusal(421, "That host name is not allowed. Add it to server.allowed_hosts.")
        # Another port on this machine is another site too.
        if request.headers.get("Origin", f"http://{host}") not in (f"http://{host}", f"https://{host}"):
            return refusal(403, "Web pages may not call this server.")
        if request.match_info.route.name == WEBHOOK:
            return await handler(request)
        for token, origin in tokens.items():
            if hmac.compare_digest(bearer_of(request).encode(errors="replace"), token.encode()):
                request[ORIGIN] = origin
                return await handler(request)
        return refusal(401, "Send Authorization: Bearer TOKEN. `autoclawd mcp config` prints one.")

    return check
