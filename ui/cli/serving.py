"""The two commands that keep running: the app without windows, and MCP on standard streams."""

import asyncio
import signal
import sys
import threading
from collections.abc import Mapping
from contextlib import closing
from typing import Any

from autoclawd.app.assembly.actions import ACTIONS
from autoclawd.app.domain.hearing import HearingStatus
from autoclawd.app.domain.rights import Origin
from autoclawd.app.events import Event, HealthChanged, HearingChanged
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.lock import alone_in
from autoclawd.ui.cli.connection import RegistryConnection


def _warn(event: Event) -> None:
    match event:
        case HealthChanged(problem=str(problem)) | HearingChanged(HearingStatus(detail=problem)) if problem:
            print(problem, file=sys.stderr)


def run_headless() -> int:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    home = Home.open()
    with alone_in(home):
        from autoclawd.app.actions.app import status
        from autoclawd.app.runtime import Runtime

        with closing(Runtime(home, is_app=True)) as runtime:
            runtime.bus.subscribe(_warn)
            runtime.start()
            print(f"AutoClawd is at {runtime.registry.perform(Origin.OWNER, status).url}", file=sys.stderr)
            # In steps, because on Windows a signal does not end an endless wait.
            while not stop.wait(1):
                pass
    return 0


def serve_mcp() -> None:
    from autoclawd.app.server.mcp import serve_on_standard_streams, tool_server

    def call(name: str, arguments: Mapping[str, Any]) -> Any:
        # A connection for each call, so that an idle client never keeps the app from starting.
        with RegistryConnection(Origin.AGENT) as connection:
            return connection.call(name, arguments)

    server = tool_server(ACTIONS.values(), lambda name, arguments: asyncio.to_thread(call, name, arguments))
    asyncio.run(serve_on_standard_streams(server))
