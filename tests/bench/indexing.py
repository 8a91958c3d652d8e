"""Indexing a project of 50,000 files, made from the Python sources that are installed, and placing a task in it."""

import multiprocessing
import resource
import sysconfig
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path

import psutil

from autoclawd.app.domain.projects import Autonomy, Project
from autoclawd.app.events import Bus
from autoclawd.app.projects.indexer import ProjectIndexer
from autoclawd.app.projects.matching import match, query_of
from autoclawd.app.storage.home import Home
from tests.bench import Row, at_most
from tests.fixtures.product import git

FILES, FILE_BYTES = 50_000, 30_000


def make_large_project(folder):
    root = Path(sysconfig.get_path("purelib"))
    sources = sorted(root.rglob("*.py"))
    for number, source in zip(range(FILES), cycle(sources)):
        file = folder / f"part{number // len(sources)}" / source.relative_to(root)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(source.read_bytes()[:FILE_BYTES])
    for arguments in (["init"], ["add", "."], ["-c", "gc.auto=0", "commit", "-m", "Start"]):
        git(folder, *arguments)


def cpu_seconds(work):
    """With those of git."""

    def used():
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    began = used()
    work()
    return used() - began


def measure(folder):
    """In a process of its own, whose peak of memory is that of indexing."""
    project = Project(id="1", name="large", path=folder / "project", autonomy=Autonomy.DRAFT)
    home = Home.open(folder / "home")
    indexer = ProjectIndexer(
        home=home, projects=lambda: [project], bus=Bus(), stop=threading.Event(), is_behind=bool, is_app=True
    )
    before = psutil.Process().memory_info().rss
    first = cpu_seconds(lambda: indexer.catch_up(0))
    again = cpu_seconds(lambda: indexer.refresh(project, 0))
    match(query_of("warm up"), index := indexer.get(project))
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
    began = time.process_time()
    for _ in range(100):
        match(query_of("retry the request when the connection pool times out"), index)
    return [
        at_most("Indexing 50,000 files, CPU", first, 60, " s", 1),
        at_most("Memory at its peak, above that before", (peak - before) / 1e6, 50, " MB", 0),
        at_most("The index on disk", home.index_of(project.id).stat().st_size / 1e6, 50, " MB", 1),
        Row("Looking for changes, CPU", f"{again:.1f} s"),
        at_most("Share of a core that looking takes", 100 * again / indexer.catch_up(0), 0.5, "%"),
        Row("Matching a sentence, CPU", f"{10 * (time.process_time() - began):.1f} ms"),
    ]


def run(data):
    with tempfile.TemporaryDirectory() as name:
        make_large_project(Path(name, "project"))
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            yield from pool.submit(measure, Path(name)).result()
