"""Starts the desktop app: the pill first, then the core on a worker, and at the end both in good order."""

import functools
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING

# Before PySide6, whose import hook breaks this import if only a part of pydantic has been loaded.
import pydantic.fields  # noqa: F401
from PySide6.QtCore import QProcess, QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication

from autoclawd.app.actions.app import dashboard
from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.events import Bus
from autoclawd.app.registry import Registry
from autoclawd.app.settings.desktop import Theme
from autoclawd.app.storage.home import Home, Instance
from autoclawd.app.storage.lock import claim
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system import bundle
from autoclawd.app.system.platform import this_platform
from autoclawd.app.system.shell_path import adopt_shell_path
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass.theme import follow_theme, wear_theme
from autoclawd.ui.native.platform import hotkey_libraries, this_desktop
from autoclawd.ui.state import AppState
from autoclawd.ui.windows import AppWindows
from autoclawd.ui.worker import Worker

if TYPE_CHECKING:
    from autoclawd.app.hearing.sound import SoundDevices
    from autoclawd.app.runtime import Runtime

log = logging.getLogger(__name__)

_DASHBOARD_LIBRARIES = ("markdown_it", "pygments.lexers")
# Imported one at a time once the app has settled. All at once, at the first click, they would freeze the pill.
_DASHBOARD_MODULES = ("agents.page", "task_card", "window")
_SETTLED_MS, _BETWEEN_IMPORTS_MS = 3000, 200


def run_desktop(*, sound: "SoundDevices | None" = None, banner: str = "") -> int:
    """`sound` stands in for the real devices, and `banner` says so on the pill and the dashboard."""
    if problem := this_platform().display_problem():
        raise UserError(problem)
    try:
        _run(sound, banner)
    except (UserError, OSError) as error:
        print(explain(error), file=sys.stderr, flush=True)
        _offer_the_way_back(error)
        return 1
    return 0


def _offer_the_way_back(error: Exception) -> None:
    from autoclawd.app.system.login import app_command
    from autoclawd.ui.fault import FaultWindow

    application = _application()
    wear_theme(application, lambda: Theme.SYSTEM, has_compositor=False)
    window = FaultWindow(error)
    window.finished.connect(lambda: application.exit(0))
    with _on_signals(window.reject):
        this_desktop().bring_forward(window)
        application.exec()
    if window.result() == FaultWindow.DialogCode.Accepted:
        # A process of its own, since this one may hold half of an app.
        program, *arguments = app_command()
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
        QProcess.startDetached(program, arguments)


@functools.cache
def _application() -> QApplication:
    this_desktop().prepare()
    if bundle.IS_BUNDLED:
        QApplication.addLibraryPath(str(bundle.qt_plugins()))
    application = QApplication(["AutoClawd"])
    application.setQuitOnLastWindowClosed(False)
    return application


def _run(sound: "SoundDevices | None", banner: str) -> None:
    home = Home.open()
    lock = claim(home, lambda holder: holder.is_app)
    if isinstance(lock, Instance):
        from autoclawd.app.server.client import ServerClient

        ServerClient(lock, home.token()).call(dashboard.name, {})
        print(f"AutoClawd is already running for {home.path}, as process {lock.pid}.", file=sys.stderr)
        return
    with ExitStack() as stack:
        stack.callback(lock.release)
        _show(home, stack, sound, banner)


def _show(home: Home, stack: ExitStack, sound: "SoundDevices | None", banner: str) -> None:
    bus, desktop = Bus(), this_desktop()
    settings = SettingsFile(home.settings, os.environ, bus.publish, FEATURES.settings_schema).current
    application = _application()
    desktop.become_accessory()
    stack.enter_context(_on_signals(lambda: application.exit(0)))
    sys.excepthook = lambda _, error, __: log.error("A window failed", exc_info=error)

    registry: Future[Registry] = Future()
    bridge = Bridge(bus, registry)
    stack.callback(bridge.close)
    # If the windows fail first, the actions that wait for the core must not keep the bridge from closing.
    stack.callback(registry.cancel)
    state = AppState(bridge, settings)
    follow_theme(application, state, has_compositor=desktop.has_compositor())
    runtimes: list[Runtime] = []

    def open_core() -> None:
        try:
            from autoclawd.app.runtime import Runtime

            adopt_shell_path(os.environ)
            runtime = Runtime(home, is_app=True, bus=bus, sound=sound)
            runtimes.append(runtime)
            runtime.start(Worker)
            _import_ahead(hotkey_libraries())
            registry.set_result(runtime.registry)
            _import_ahead(_DASHBOARD_LIBRARIES)
        except Exception as error:  # noqa: BLE001
            registry.set_exception(error)
            bridge.post(lambda: application.exit(1))

    windows = AppWindows(home, state, bridge, desktop, banner)
    application.processEvents()
    openers: list[Worker] = []
    QTimer.singleShot(0, windows.finish_starting)
    # Second, or the two would share the interpreter, and the window thread would be busy for twice as long.
    QTimer.singleShot(0, lambda: openers.append(Worker("start", open_core)))
    for place, name in enumerate(_DASHBOARD_MODULES):
        importing = functools.partial(import_module, f"autoclawd.ui.dashboard.{name}")
        QTimer.singleShot(_SETTLED_MS + place * _BETWEEN_IMPORTS_MS, importing)
    application.exec()
    windows.close()
    for opener in openers:
        opener.join()
    for runtime in runtimes:
        runtime.close()
    if openers:
        registry.result()


def _import_ahead(libraries: Iterable[str]) -> None:
    """So that the window thread need not. Nothing that uses Qt belongs here: PySide makes its classes on first use."""
    for name in libraries:
        # Whoever needs it reports that.
        with suppress(ImportError):
            import_module(name)


@contextmanager
def _on_signals(callback: Callable[[], object]) -> Iterator[None]:
    """Python's handlers run only between Python statements, so the signal has to wake Qt's loop."""
    reading, writing = socket.socketpair()
    with reading, writing:
        writing.setblocking(False)
        notifier = QSocketNotifier(reading.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: (reading.recv(64), callback()))
        signal.set_wakeup_fd(writing.fileno())
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: None)
        try:
            yield
        finally:
            signal.set_wakeup_fd(-1)
            notifier.setEnabled(False)
