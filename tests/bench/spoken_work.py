"""Real commit subjects in spoken wordings: alone, among four projects, and amid developers' talk.

It needs text/work.jsonl and text/shoptalk.jsonl, and a clone of each project at clones/OWNER+NAME/repo.
"""

import json
import subprocess
import tempfile
import time
from pathlib import Path

from autoclawd.app.pipeline.meaning import meaning_of
from tests.bench import at_least, at_most, needed
from tests.bench.detector import cue
from tests.fixtures.anthropic_api import AnthropicApi
from tests.fixtures.core import Core

APART_SECONDS, SAYING_SECONDS, EPISODES = 600, 5, 10


def rows(data, name):
    return [json.loads(line) for line in needed(data, f"text/{name}.jsonl").read_text("utf-8").splitlines()]


def shown(data, said, projects, api):
    """Each task that is shown, with the pieces of work that it cites. A lone project is pinned."""
    with tempfile.TemporaryDirectory(prefix="autoclawd-bench-") as folder:
        core, file = Core(Path(folder), api), Path(folder, "talk.vtt")
        core.options = {"is_app": False}
        file.write_text("\n\n".join(["WEBVTT", *map(cue, said)]))
        try:
            for row in projects:
                clone, copy = needed(data, f"clones/{row['repo'].replace('/', '+')}/repo"), Path(folder, row["project"])
                subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", clone, copy], check=True)
                subprocess.run(["git", "-C", copy, "checkout", "--quiet", "-B", "then", row["base"]], check=True)
                core.call("projects_add", path=copy)
            if len(projects) == 1:
                core.call("projects_pin", project=projects[0]["project"])
            heard = core.call("hear", files=[file])
        finally:
            core.stop()
    by_id = {each.id: row for each, row in zip(heard.utterances, said, strict=True)}
    tasks = (task for task in heard.tasks if task.status not in ("possible", "withdrawn", "cancelled"))
    return [(task, [by_id[id] for id in set(task.evidence) if "work" in by_id[id]]) for task in tasks]


def alone(work):
    return [row | {"t0": n * APART_SECONDS, "t1": n * APART_SECONDS + SAYING_SECONDS} for n, row in enumerate(work)]


def amid(talk, work):
    """Nobody is named, so every word could be the owner's."""
    places, said, delay = {(n + 1) * len(talk) // (len(work) + 1): row for n, row in enumerate(work)}, [], 0
    for place, row in enumerate(talk):
        if place in places:
            said.append(places[place] | {"t0": row["t0"] + delay, "t1": row["t0"] + delay + SAYING_SECONDS - 0.3})
            delay += SAYING_SECONDS
        said.append({"text": row["text"], "t0": row["t0"] + delay, "t1": row["t1"] + delay})
    return said


def right(found):
    """The pieces of work that have a task of their own, in their project."""
    return len({work[0]["work"] for task, work in found if len(work) == 1 and task.project == work[0]["project"]})


def runs(found):
    return [(task, work) for task, work in found if task.mode == "auto"]


def run(data):
    work, talk = rows(data, "work"), rows(data, "shoptalk")
    groups = [[row for row in work if row["project"] == name] for name in dict.fromkeys(row["project"] for row in work)]
    names = list(dict.fromkeys(row["conv"] for row in talk))[-EPISODES:]
    episodes = [[row for row in talk if row["conv"] == name] for name in names]
    with AnthropicApi() as api:
        pinned = [each for group in groups for each in shown(data, alone(group), group[:1], api)]
        yield at_least("In a quiet room, project pinned: runs", right(runs(pinned)) / len(work), 0.9)

        mixed = alone([row for turn in zip(*groups, strict=True) for row in turn])
        started = runs(shown(data, mixed, [group[0] for group in groups], api))
        yield at_least("No project named or pinned: runs in the right one", right(started) / len(work), 0.4)
        wrong = sum(len(cited) != 1 or task.project != cited[0]["project"] for task, cited in started)
        yield at_most("The same: runs in a wrong one", wrong, len(work) / 40, digits=0)

        found, began = [], time.process_time()
        for number, episode in enumerate(episodes):
            turns = range(number % len(groups), len(episodes), len(groups))
            group = groups[number % len(groups)][turns.index(number) :: len(turns)]
            found += shown(data, amid(episode, group), group[:1], api)
        seconds = time.process_time() - began
    yield at_least("Amid talk: shown", right(found) / len(work), 0.85)
    yield at_least("Amid talk: runs", right(runs(found)) / len(work), 0.7)
    false = [(task, cited) for task, cited in found if not cited]
    yield at_most("False tasks shown an hour", len(false) / sum(each[-1]["t1"] for each in episodes) * 3600, 1)
    yield at_most("False runs", len(runs(false)), 0, digits=0)
    yield at_most("CPU time a sentence, whole pipeline", 1000 * seconds / sum(map(len, episodes)), 50, " ms", 1)
    began = time.process_time()
    meaning_of("we need to " + "rename the billing module and " * 12)
    yield at_most("CPU time of the model for the longest sentence", 1000 * (time.process_time() - began), 50, " ms", 1)
