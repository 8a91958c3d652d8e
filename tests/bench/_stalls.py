"""How long the window thread goes without returning to its event loop, and what it is doing meanwhile."""

import gc
import sys
import threading
import time
import traceback
from collections import Counter
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

TICK_SECONDS, NOTED_SECONDS = 0.01, 0.03
# The process's CPU time also counts a thread that holds the interpreter, and is little swollen by a busy machine.
CLOCKS = ("wall time", "the process's CPU time", "its own CPU time")


def _doing(frame):
    """The innermost of the product's own functions. With none but the entry points, Qt itself is at work."""
    ours = [
        f"{Path(each.f_code.co_filename).stem}.{each.f_code.co_qualname}"
        for each, _ in traceback.walk_stack(frame)
        if each.f_globals["__name__"].startswith("autoclawd.")
        and each.f_globals["__name__"] not in ("autoclawd.ui.main", "autoclawd.ui.desktop")
    ]
    return " < ".join(ours[:3]) or "in Qt, or waiting"


class Stalls:
    """Made on the window thread. A stall is the time between two ticks, so it is up to one tick too long."""

    def __init__(self):
        self.occasion = "starting"
        self._noted, self._samples = [], Counter()
        self._wall, self._process, self._cpu = time.monotonic(), time.process_time(), time.thread_time()
        self._collecting_since = self._collected = 0
        self._timer = QTimer(interval=round(1000 * TICK_SECONDS), timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        gc.callbacks.append(self._time_the_collector)
        threading.Thread(target=self._sample, args=(threading.get_ident(),), daemon=True).start()

    def take(self):
        """Each since the last call, as seconds by each of `CLOCKS`, and words."""
        noted, self._noted = self._noted, []
        return noted

    def _tick(self):
        wall, process, cpu = time.monotonic(), time.process_time(), time.thread_time()
        samples, self._samples = self._samples, Counter()
        if wall - self._wall > NOTED_SECONDS:
            doing = max(
                samples.copy(), key=samples.get, default="another thread had the interpreter, or no core was free"
            )
            collected = f"; {1000 * self._collected:.0f} ms of collecting garbage" if self._collected > 0.005 else ""
            seconds = wall - self._wall, min(wall - self._wall, process - self._process), cpu - self._cpu
            self._noted.append((*seconds, f"{self.occasion}: {doing}{collected}"))
        self._wall, self._process, self._cpu, self._collected = wall, process, cpu, 0

    def _sample(self, thread):
        while frame := sys._current_frames().get(thread):
            if time.monotonic() - self._wall > 2 * TICK_SECONDS:
                self._samples[_doing(frame)] += 1
            del frame
            time.sleep(2 * TICK_SECONDS)

    def _time_the_collector(self, phase, _):
        """It stops every thread, whichever it runs on."""
        if phase == "start":
            self._collecting_since = time.thread_time()
        else:
            self._collected += time.thread_time() - self._collecting_since
