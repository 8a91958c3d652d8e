"""Opens the home, starts the loops, and hands the filled registry to the doors."""

import logging
import os
import threading
import time
from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from autoclawd.app.actions.agent_views import shown_to_agent
from autoclawd.app.actions.catalogue import ACTIONS
from autoclawd.app.actions.context import Context
from autoclawd.app.assembly import assemble
from autoclawd.app.assembly.ground import Ground
from autoclawd.app.events import Bus, Event, HealthChanged, Publish, StopRequested
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.loops import AsyncThread, Joinable, Loop, Spawn, spawn_thread, supervise
from autoclawd.app.registry import Registry
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.repair import check_if_suspected
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.upgrade import upgrade
from autoclawd.app.system.logs import logging_to
from autoclawd.app.system.platform import Platform, this_platform

if TYPE_CHECKING:
    from autoclawd.app.server.listening import LocalServer

log = logging.getLogger(__name__)

# Most commands are over sooner, and others just wait for the lock.
COMMAND_SERVES_AFTER_SECONDS = 0.5


class Runtime:
    """The caller holds the home's lock. A command (`is_app` false) starts no microphone and no earlier task."""

    def __init__(
        self,
        home: Home,
        *,
        is_app: bool,
        bus: Bus | None = None,
        environment: Mapping[str, str] = os.environ,
        platform: Platform | None = None,
        sound: SoundDevices | None = None,
    ) -> None:
        self.bus = bus or Bus()
        self._stop = threading.Event()
        self._async = AsyncThread()
        self._threads: list[Joinable] = []
        self._context: Context
        self._server: LocalServer | None = None
        self.registry = Registry(ACTIONS, lambda origin: replace(self._context, origin=origin), shown_to_agent)
        with ExitStack() as stack:
            stack.enter_context(logging_to(home.logs))
            settings = SettingsFile(home.settings, environment, self.bus.publish)
            if is_app:
                check_if_suspected(home.database)
            upgrade(home.database, home.backups)
            database = Database(home.database, self.bus.publish)
            stack.callback(database.close)
            platform = platform or this_platform()
            sound = stack.enter_context(closing(sound or SoundDevices(platform)))
            ground = Ground(
                home=home,
                settings=settings,
                database=database,
                environment=environment,
                platform=platform,
                sound=sound,
                registry=self.registry,
                host=self._async,
                bus=self.bus,
                stop=self._stop,
                at_close=lambda work: self._resources.callback(work),
                kit=lambda task, folder: self._context.capabilities().launcher.kit(task, folder),
                is_app=is_app,
            )
            self._context, self._app_loops = assemble(ground)
            self.bus.subscribe(self._note_health)
            if any(home.unfinished.glob("*")):
                self._context.problems.update(self._context.archive().recover())
            self._context.workshop.recover()
            self._resources = stack.pop_all()

    def start(self, spawn: Spawn = spawn_thread) -> None:
        loops: dict[str, Loop] = {"runs": self._context.workshop.queue.loop}
        if self._context.is_app:
            self._serve()
            log.info("Started")
            loops |= self._app_loops()
        else:
            loops["server"] = self._serve_if_lingering
        for name, loop in loops.items():
            self._threads.append(spawn(name, partial(supervise, name, loop, self.bus.publish, self._stop)))

    def wait_until_idle(self) -> None:
        """Until the runs that this process started, and other commands' calls to it, have ended."""
        while self._context.workshop.queue.is_busy or (self._server and self._server.is_busy):
            time.sleep(0.02)

    def close(self) -> None:
        self._stop.set()
        self.bus.publish(StopRequested())
        for thread in self._threads:
            thread.join()
        if self._server:
            self._server.close()
        self._async.close()
        self._resources.close()

    def _serve(self) -> None:
        from autoclawd.app.server.listening import LocalServer

        parts = self._context
        self._server = LocalServer(
            parts.home, parts.settings, self.registry, self.bus, self._async, is_app=parts.is_app
        )

    def _serve_if_lingering(self, publish: Publish, stop: threading.Event) -> None:
        if not stop.wait(COMMAND_SERVES_AFTER_SECONDS):
            self._serve()

    def _note_health(self, event: Event) -> None:
        match event:
            case HealthChanged(part, None):
                self._context.problems.pop(part, None)
            case HealthChanged(part, str(problem)):
                self._context.problems[part] = problem
