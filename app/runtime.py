"""Opens the home, starts the loops, and hands the filled registry to the doors."""

import logging
import os
import threading
import time
from collections.abc import Mapping
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING

from autoclawd.app.assembly.builders import BUILDERS
from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.events import Bus, Publish, StopRequested
from autoclawd.app.feature import Features
from autoclawd.app.health import Health
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.loops import AsyncThread, Joinable, Loop, Spawn, spawn_thread, supervise
from autoclawd.app.registry import Registry
from autoclawd.app.services import Environment, Process, Services
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.repair import check_if_suspected
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.upgrade import upgrade
from autoclawd.app.system.logs import logging_to
from autoclawd.app.system.platform import Platform, this_platform
from autoclawd.app.tasks.queue import RunQueue
from autoclawd.app.tasks.start_up import recover_tasks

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
        self._server: LocalServer | None = None
        with ExitStack() as stack:
            stack.enter_context(logging_to(home.logs))
            settings = SettingsFile(home.settings, environment, self.bus.publish, FEATURES.settings_schema)
            if is_app:
                check_if_suspected(home.database)
            upgrade(home.database, home.backups)
            database = Database(home.database, self.bus.publish)
            stack.callback(database.close)
            platform = platform or this_platform()
            sound = stack.enter_context(closing(sound or SoundDevices(platform)))
            self._process = Process(is_app, at_close=lambda work: self._resources.callback(work))
            given = {
                Home: home,
                SettingsFile: settings,
                Database: database,
                Environment: environment,
                Platform: platform,
                SoundDevices: sound,
                AsyncThread: self._async,
                Bus: self.bus,
                Publish: self.bus.publish,
                Health: Health(self.bus),
                Process: self._process,
                threading.Event: self._stop,
                Features: FEATURES,
            }
            self.services = Services(given, BUILDERS)
            self.registry = self.services.get(Registry)
            self._queue = self.services.get(RunQueue)
            self._recover(home)
            self._resources = stack.pop_all()

    def start(self, spawn: Spawn = spawn_thread) -> None:
        loops: dict[str, Loop] = {"runs": self._queue.loop}
        if self._process.is_app:
            self._serve()
            log.info("Started")
            loops |= self._app_loops()
        else:
            loops["server"] = self._serve_if_lingering
        for name, loop in loops.items():
            self._threads.append(spawn(name, partial(supervise, name, loop, self.bus.publish, self._stop)))

    def wait_until_idle(self) -> None:
        """Until the runs that this process started, and other commands' calls to it, have ended."""
        while self._queue.is_busy or (self._server and self._server.is_busy):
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

        self._server = self.services.get(LocalServer)

    def _serve_if_lingering(self, publish: Publish, stop: threading.Event) -> None:
        if not stop.wait(COMMAND_SERVES_AFTER_SECONDS):
            self._serve()

    def _app_loops(self) -> dict[str, Loop]:
        from autoclawd.app.assembly.loops import app_loops

        return self.services.call(app_loops)

    def _recover(self, home: Home) -> None:
        if any(home.unfinished.glob("*")):
            from autoclawd.app.archive.recovery import finish_interrupted

            self.services.get(Health).problems.update(self.services.call(finish_interrupted))
        self.services.call(recover_tasks)
