"""The memory that a diff, Apply and Undo take for a changed file of 1 GB, beyond what they take for one of 1 MB."""

import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from tests.bench import at_most
from tests.fixtures.product import make_project
from tests.fixtures.review_harness import ReviewHarness

VERBS = ("diff", "apply", "undo")
DOING = """
import sys
from pathlib import Path
from tests.fixtures.review_harness import ReviewHarness
getattr(ReviewHarness(Path(sys.argv[1])).review, sys.argv[2])(sys.argv[3])
"""


def fill(file, megabytes, seed):
    piece = random.Random(seed).randbytes(1_000_000)
    with file.open("wb") as opened:
        opened.writelines([piece] * megabytes)


def peak_kilobytes(pid):
    """The process's own peak so far, and those of the git programs that it is running now."""
    with suppress(OSError, TypeError):
        own = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        gits = [child for child in children if Path(f"/proc/{child}/comm").read_text() == "git\n"]
        return own + sum(map(peak_kilobytes, gits))
    return 0


def peak_megabytes(*arguments):
    process, peak = subprocess.Popen([sys.executable, "-c", DOING, *arguments]), 0
    while process.poll() is None:
        peak = max(peak, peak_kilobytes(process.pid))
        time.sleep(0.01)
    assert process.returncode == 0
    return peak / 1000


def peaks(megabytes):
    with tempfile.TemporaryDirectory() as name:
        harness, project = ReviewHarness(Path(name, "home")), make_project(Path(name, "project"))
        fill(project / "data.bin", megabytes, seed=0)
        id = harness.finish(project, lambda copy: fill(copy / "data.bin", megabytes, seed=1))
        harness.database.close()
        return [peak_megabytes(harness.home.path, verb, id) for verb in VERBS]


def run(data):
    for verb, small, large in zip(VERBS, peaks(1), peaks(1000), strict=True):
        yield at_most(f"More memory for `tasks {verb}` with 1 GB", large - small, 100, " MB", digits=0)
