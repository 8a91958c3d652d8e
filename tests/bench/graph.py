"""World with 1,000 nodes beside 100: the time for the layout, and the window thread's for a frame."""

import random
import tempfile
import time
from pathlib import Path

from autoclawd.app.domain.memory import FactFinding, FactKind
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.memory.fact_extractor import FactExtractor
from autoclawd.app.storage.facts import FactStore
from tests.bench import Row, at_most

FRAME_MS = 1000 / 30


def fill(core, count):
    """Eight projects, and a person for every twenty facts. A third of the facts name one."""
    chance, facts = random.Random(1), core.get(FactStore)
    projects = [core.call("projects_add", path=_made(core.folder / f"project{n}")).id for n in range(8)]
    people = [f"Person{n}" for n in range(count // 20)]

    def add(kind, text, project_id=None):
        facts.add(FactFinding(kind=kind, text=text, project_id=project_id, origin=Origin.OWNER, at=now(), quotes=()))

    with facts.transaction():
        for name in people:
            add(FactKind.PERSON, name)
        for number in range(count - len(people) - len(projects) - 1):
            who = "We" if number % 3 else chance.choice(people)
            add(
                chance.choice([FactKind.DECISION, FactKind.FACT]),
                f"{who} chose option {number}",
                chance.choice(projects),
            )


def _made(folder):
    folder.mkdir()
    return folder


def measure(folder, count):
    from autoclawd.ui.dashboard.graph_view import GraphView
    from tests.bench._dashboard import dashboard, timed, wait_for

    with dashboard(folder) as (core, state, window):
        fill(core, count)
        wait_for(lambda: len(state.projects) == 8)
        core.get(FactExtractor).refresh()
        began = time.process_time()
        window.turn_to("World")
        view = window.findChild(GraphView)
        wait_for(lambda: len(view.nodes) == count)
        return time.process_time() - began, timed(lambda _: view.repaint())


def run(data):
    with tempfile.TemporaryDirectory() as folder:
        (_, few), (seconds, many) = (measure(Path(folder, str(count)), count) for count in (100, 1000))
    yield Row("loading and laying out 1,000 nodes, CPU time", f"{seconds:.1f} s")
    yield at_most("a frame with 1,000 nodes", many, FRAME_MS, " ms", 0)
    yield Row("the same over 100 nodes", f"{many / few:.1f}×")
