"""A command's way to the registry: through the process that serves the home, or by being that process."""

import http.client
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self

from autoclawd.app.assembly.actions import ACTIONS
from autoclawd.app.domain.errors import Stopped
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.registry import as_json, event_as_json
from autoclawd.app.server.client import ServerClient, answers
from autoclawd.app.storage.home import Home, Instance
from autoclawd.app.storage.lock import claim

if TYPE_CHECKING:
    from autoclawd.app.runtime import Runtime

Json = dict[str, Any]


class RegistryConnection:
    """Calls actions for a command, in the running app if there is one and otherwise in this process."""

    def __init__(self, origin: Origin = Origin.OWNER, listener: Callable[[Json], None] | None = None) -> None:
        self._home = Home.open()
        self._origin = origin
        self._listener = listener
        self._stack = ExitStack()
        self._way: ServerClient | Runtime | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, _: object) -> None:
        with self._stack:
            # Other commands may have started work through this one.
            if self._way and not isinstance(self._way, ServerClient) and not isinstance(error, KeyboardInterrupt):
                self._way.wait_until_idle()

    def call(self, name: str, arguments: Mapping[str, Any]) -> Any:
        while True:
            try:
                way = self._way = self._way or self._connect(name, arguments)
                if isinstance(way, ServerClient):
                    return way.call(name, arguments)
            except (ConnectionError, http.client.HTTPException) as error:
                # The holder has just ended. Asking again is safe if it never got the call, or the call only reads.
                was_sent = self._way is not None and not isinstance(error, ConnectionRefusedError)
                if was_sent and ACTIONS[name].needs is not Right.READ:
                    raise Stopped from None
                self._stack.close()
                self._way = None
            else:
                return as_json(way.registry.call(self._origin, name, arguments))

    def follow(self, task: Json) -> Json:
        """The task, once its run has ended or needs the owner."""
        from autoclawd.app.actions.runs import tasks_run
        from autoclawd.app.actions.tasks import tasks_show

        while TaskStatus(task["status"]).is_active and isinstance(self._way, ServerClient):
            time.sleep(0.15)
            task = self.call(tasks_show.name, {"id": task["id"]})
        if self._way and not isinstance(self._way, ServerClient):
            self._way.wait_until_idle()
            # Still queued, it was handed to a holder that ended before starting it.
            if self.call(tasks_show.name, {"id": task["id"]})["status"] == TaskStatus.QUEUED:
                self.call(tasks_run.name, {"id": task["id"]})
                self._way.wait_until_idle()
            task = self.call(tasks_show.name, {"id": task["id"]})
        return task

    def _connect(self, name: str, arguments: Mapping[str, Any]) -> "ServerClient | Runtime":
        held = claim(self._home, answers)
        listener = self._listener
        if isinstance(held, Instance):
            client = ServerClient(
                held, self._home.token() if self._origin is Origin.OWNER else self._home.agent_token()
            )
            if listener:
                self._stack.enter_context(client.watching(listener))
            return client
        self._stack.callback(held.release)
        from autoclawd.app.assembly.features import FEATURES
        from autoclawd.app.runtime import Runtime
        from autoclawd.app.settings.schema import BadValue
        from autoclawd.app.storage.settings_file import store

        try:
            runtime = Runtime(self._home, is_app=False)
        except BadValue:
            from autoclawd.app.actions.settings import settings_set

            if name != settings_set.name:
                raise
            # Nothing starts on a mistyped setting, and yet this is the command that mends one.
            store(self._home.settings, FEATURES.settings_schema, **arguments)
            runtime = Runtime(self._home, is_app=False)
        self._stack.callback(runtime.close)
        if listener:
            runtime.bus.subscribe(lambda event: listener(event_as_json(event)))
        runtime.start()
        return runtime
