"""Preparing a run's copy of 20,000 files beside `cp -a`, taking turns. Each is the median of five."""

import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from autoclawd.app.tasks.workspace import Workspace
from tests.bench import at_most
from tests.fixtures.product import git, make_project, write_files

FILES, TIMES = 20_000, 5


def sources():
    """Twenty files a folder, of 200 bytes to 40 kB, most of them small."""
    chance = random.Random(0)
    return {
        f"part{number // 400}/module{number // 20}/file{number}.py": chance.randbytes(
            int(100 * 200 ** chance.random())
        ).hex()
        for number in range(FILES)
    }


def seconds(work, *arguments, **options):
    subprocess.run(["sync"], check=True)
    began = time.monotonic()
    work(*arguments, **options)
    return time.monotonic() - began


def run(data):
    with tempfile.TemporaryDirectory() as name:
        folder, plain, ours = Path(name), [], []
        write_files(project := make_project(folder / "project"), sources())
        git(project, "add", ".")
        # git would otherwise pack in the background, while `cp` is reading.
        git(project, "-c", "gc.autoDetach=false", "commit", "-m", "Add the sources")
        for turn in range(TIMES):
            plain.append(seconds(subprocess.run, ["cp", "-a", project, folder / f"cp{turn}"], check=True))
            ours.append(seconds(Workspace(folder / f"run{turn}").create, project, lends_dependencies=True))
        yield "`cp -a`", f"{statistics.median(plain):.2f} s", ""
        yield "A run's copy, with its history", f"{statistics.median(ours):.2f} s", ""
        yield at_most("The copy beside `cp -a`", statistics.median(ours) / statistics.median(plain), 3, " ×")
