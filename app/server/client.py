"""The command line's way to the process that serves a home. It uses only the standard library, to start fast."""

import http.client
import json
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any

from autoclawd.app.domain.errors import UserError
from autoclawd.app.loops import spawn_thread
from autoclawd.app.storage.home import Instance

PROBE_SECONDS = 5


class ServerClient:
    """Calls actions in the running app, and follows its events."""

    def __init__(self, instance: Instance, token: str) -> None:
        self._instance = instance
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(self, name: str, arguments: Mapping[str, Any]) -> Any:
        with closing(http.client.HTTPConnection(self._instance.host, self._instance.port)) as connection:
            connection.request("POST", f"/api/actions/{name}", json.dumps(arguments, default=str), self._headers)
            response = connection.getresponse()
            body = json.loads(response.read())
        if response.status != 200:
            raise UserError(body["error"])
        return body

    @contextmanager
    def watching(self, listener: Callable[[dict[str, Any]], None]) -> Iterator[None]:
        """Pass events to the listener, on another thread, for as long as the stream lasts."""
        with closing(http.client.HTTPConnection(self._instance.host, self._instance.port)) as connection:
            connection.request("GET", "/api/events", headers=self._headers)
            stream = connection.sock
            response = connection.getresponse()

            def read() -> None:
                with suppress(OSError, http.client.HTTPException, ValueError):
                    for line in response:
                        if line.startswith(b"data: "):
                            listener(json.loads(line.removeprefix(b"data: ")))

            reader = spawn_thread("events", read)
            try:
                yield
            finally:
                with suppress(OSError):
                    stream.shutdown(socket.SHUT_RDWR)
                reader.join()


def answers(instance: Instance) -> bool:
    try:
        with closing(http.client.HTTPConnection(instance.host, instance.port, timeout=PROBE_SECONDS)) as connection:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
