"""Starts and stops the local server."""

import errno
import os
import socket
from concurrent.futures import ThreadPoolExecutor

from aiohttp import web

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.events import Bus, HealthChanged
from autoclawd.app.loops import AsyncThread
from autoclawd.app.server.guards import guard
from autoclawd.app.server.routes import Routes, errors_as_json
from autoclawd.app.services import Process, Services
from autoclawd.app.storage.home import Home, Instance
from autoclawd.app.storage.settings_file import SettingsFile

BODY_BYTES = 1 << 20
_REACHED_AS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def _bind(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if port and error.errno in (errno.EADDRINUSE, errno.EACCES):
            return _bind(host, 0)
        raise UserError(f"The server cannot listen on {host!r}. Set server.host to 127.0.0.1.") from None


class LocalServer:
    """The app serves where the settings say. A command takes any loopback port, and leaves that one free."""

    def __init__(
        self,
        home: Home,
        settings: SettingsFile,
        bus: Bus,
        host: AsyncThread,
        process: Process,
        services: Services,
    ) -> None:
        is_app = process.is_app
        self._home = home
        self._host = host
        wanted = settings.current.server
        listening = _bind(wanted.host, wanted.port) if is_app else _bind("127.0.0.1", 0)
        address, port = listening.getsockname()[:2]
        instance = Instance(pid=os.getpid(), host=_REACHED_AS.get(address, address), port=port, is_app=is_app)
        if is_app and wanted.port not in (0, port):
            problem = f"Port {wanted.port} is taken, so the server is on {port}. Free it, or change server.port."
            bus.publish(HealthChanged("server", problem))

        self._pool = ThreadPoolExecutor(8, "action")
        self._routes = services.call(Routes, pool=self._pool)
        tokens = {home.token(): Origin.OWNER, home.agent_token(): Origin.AGENT}
        # Our own commands must get through, whatever the list says.
        guarding = guard(tokens, lambda: (*settings.current.server.allowed_hosts, instance.host))
        application = web.Application(middlewares=[guarding, errors_as_json], client_max_size=BODY_BYTES)
        application.add_routes(self._routes.table())
        self._runner = web.AppRunner(application, access_log=None, handler_cancellation=True, shutdown_timeout=1)
        host.submit(self._start(listening)).result()
        home.announce(instance)

    @property
    def is_busy(self) -> bool:
        return self._routes.calls_in_flight > 0

    async def _start(self, listening: socket.socket) -> None:
        await self._runner.setup()
        await web.SockSite(self._runner, listening).start()

    def close(self) -> None:
        self._home.announce(None)
        self._host.submit(self._runner.cleanup()).result()
        self._pool.shutdown(cancel_futures=True)
