"""What the two soaks share: the app under watch, the owner's chores, and the verdict on what it holds."""

import json
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil

from tests.bench import Row, at_most, needed
from tests.fixtures.anthropic_api import use
from tests.fixtures.environment import eventually
from tests.fixtures.product import make_project
from tests.fixtures.user import ROOT

CHORES = ("Add a health endpoint", "Rename the billing module", "Write a guide for customers", "Speed up the basket")
# Pools of threads and of connections fill as calls happen to overlap, up to their fixed sizes.
POOL_SLACK = 4
# In the app's own order: Python is set up before anything imports Qt.
_START = """
from autoclawd.app.system.free_memory import use_one_heap
from autoclawd.ui.interpreter import tune_for_windows
use_one_heap()
tune_for_windows()
from tests.bench._soaked_app import main
main()
"""


class Held(NamedTuple):
    """By the app and its child processes."""

    megabytes: float
    threads: int
    handles: int


def records(data, name):
    return [json.loads(line) for line in needed(data, f"text/{name}.jsonl").read_text().splitlines()]


def prose(data):
    """Sentences to put on the screen, no two alike."""
    return list(dict.fromkeys(each["text"][:120] for name in ("email", "locomo_turns") for each in records(data, name)))


class Soak:
    def __init__(self, product, app):
        self.product, self._app = product, app
        self._chores = 0

    def order(self, *order):
        print(json.dumps(order, default=str), file=self._app.stdin, flush=True)
        return json.loads(self._app.stdout.readline())

    def run_a_task(self):
        """Claude Code changes a file in its copy, and the owner applies that."""
        self._chores += 1
        self.product.api.script = [use("Bash", command=f"echo 'STEP = {self._chores}' >> app.py")]
        text = f"{CHORES[self._chores % len(CHORES)]}, part {self._chores}, in the shop project"
        id = self.product.act("tasks_add", text=text)["id"]
        eventually(lambda: self.product.act("tasks_show", id=id)["status"] not in ("queued", "running"), 300)
        assert self.product.act("tasks_apply", id=id)["status"] == "applied"

    def own_megabytes(self):
        """Now, without the processes of runs."""
        app, total = psutil.Process(self._app.pid), 0
        for process in (app, *app.children()):
            with suppress(psutil.Error):
                if process is app or any(part.startswith("autoclawd.app.") for part in process.cmdline()):
                    total += process.memory_info().rss / 1e6
        return total

    def held(self):
        """The least over a second, which leaves out a connection or a child that is just ending."""
        app, readings = psutil.Process(self._app.pid), []
        while len(readings) < 5:
            time.sleep(0.2)
            try:
                family = [app, *app.children(recursive=True)]
                each = [(one.memory_info().rss / 1e6, one.num_threads(), one.num_fds()) for one in family]
            except (psutil.NoSuchProcess, psutil.AccessDenied):
                assert self._app.poll() is None, "the app has ended"
            else:
                readings.append(map(sum, zip(*each, strict=True)))
        return Held(*map(min, zip(*readings, strict=True)))


@contextmanager
def soaking(product, autonomy="draft"):
    """The app has to end cleanly, with no fault in its log."""
    product.json("projects", "add", make_project(product.folder / "shop"), "--autonomy", autonomy)
    command = [sys.executable, "-c", _START]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, env=product.environment, **pipes) as app:
        try:
            yield Soak(product, app)
            app.stdin.close()
            assert app.wait(60) == 0
        finally:
            app.kill()
    faults = [log.read_text() for log in product.home.logs.glob("*.log") if " ERROR " in log.read_text()]
    assert not faults, faults[0][-4000:]


def steadiness(readings):
    """From the end of warm-up. The middle of the last three stands for the end, so that one busy moment does not."""
    first, last = readings[0], Held(*map(statistics.median_high, zip(*readings[1:][-3:], strict=True)))
    for name in Held._fields:
        shown = readings[:: 1 + len(readings) // 12]
        yield Row(f"{name.capitalize()}, from then on", " ".join(f"{getattr(each, name):.0f}" for each in shown))
    yield at_most("Memory: growth after warm-up", 100 * (last.megabytes / first.megabytes - 1), 10, "%", 1)
    yield at_most("Threads: more than after warm-up", last.threads - first.threads, POOL_SLACK, digits=0)
    yield at_most("Handles: more than after warm-up", last.handles - first.handles, 2 * POOL_SLACK, digits=0)


def megabytes(path):
    return sum(each.stat().st_size for each in (path, *path.rglob("*")) if each.is_file()) / 1e6
