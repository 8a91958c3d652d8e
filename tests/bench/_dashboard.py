"""The real dashboard and core in this process, with no display."""

import statistics
import time
from contextlib import contextmanager

from PySide6.QtWidgets import QApplication

from tests.fixtures.anthropic_api import AnthropicApi
from tests.fixtures.core import Core
from tests.fixtures.offscreen import on_screen

REPEATS = 15


def wait_for(condition):
    while not condition():
        QApplication.processEvents()
        time.sleep(0.002)


def timed(step):
    """The median of the window thread's CPU time, in milliseconds, painting included."""
    times = []
    for number in range(REPEATS):
        began = time.thread_time()
        step(number)
        QApplication.processEvents()
        times.append(1000 * (time.thread_time() - began))
    return statistics.median(times)


@contextmanager
def dashboard(folder, *, is_app=False):
    """On the home in `folder`. Gives the core, the state and the window."""
    with AnthropicApi() as api:
        core = Core(folder, api)
        core.options["is_app"] = is_app
        try:
            with on_screen(core) as screen:
                window = screen.windows.open_page("Inbox")
                window.resize(1160, 760)
                yield core, screen.state, window
        finally:
            core.stop()
