"""Notes with no language model: how many of the actions and decisions in AMI's held-out meetings they cover.

An item is covered if a line of the notes links to an utterance that the annotators linked to it. Items that they linked
to no utterance are left out. The baselines take 25 of the same sentences that the notes choose from. The task
detector is not run, so the tasks that it would add to the notes are not counted.
"""

import importlib.util
import random
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from autoclawd.app.domain.observations import Provenance, Source, UtterancePurpose, Words
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.pipeline.clean import clean
from autoclawd.app.storage.observations import ObservationStore
from tests.bench import Row, at_least, at_most, needed
from tests.fixtures.anthropic_api import AnthropicApi
from tests.fixtures.core import Core

LINES = 25
DRAWS = 20


def _module(name, path):
    spec = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _notes(core, talk):
    """The places in the talk that each line quotes, the lines, and the CPU seconds that making them took."""
    words = [Words(raw=row["text"], start=row["t0"], end=row["t1"], speaker=row["spk"]) for row in talk.rows]
    source = Provenance(
        origin=Origin.OVERHEARD, source=Source.FILE, session=talk.name, purpose=UtterancePurpose.PROPOSE, at=now()
    )
    store = core.get(ObservationStore)
    heard = store.add(words, source)
    store.mark_cleaned({line.id: clean(line.raw, "en") for line in heard})
    places = {line.id: place for place, line in enumerate(heard)}
    [(longest, _)] = Counter(line.conversation_id for line in heard).most_common(1)
    began = time.process_time()
    items = core.call("meetings_show", id=core.call("meetings_from", conversation=longest).id).items
    return [[places[id] for id in item.lines] for item in items], items, time.process_time() - began


def _covered_at_random(talk, lines):
    samples = (random.Random(seed).sample(lines, LINES) for seed in range(DRAWS))
    return fmean(len(talk.items(id for line in sample for id in line)) for sample in samples)


def run(data):
    from autoclawd.app.features.meetings.choosing.sentences import worth_weighing

    talks = _module("talks", Path(__file__).parents[2] / "packaging/notes/talks.py")
    meetings = talks.meetings(needed(data, "text/ami.jsonl").parent, held_out=True)
    linked, covered, lengths, words = [], [], [], []
    to_send = 0
    first = drawn = drawn_pairs = seconds = 0
    for talk in meetings:
        with tempfile.TemporaryDirectory() as folder, AnthropicApi() as api:
            core = Core(Path(folder), api)
            core.options["is_app"] = False
            try:
                lines, items, took = _notes(core, talk)
            finally:
                core.stop()
        linked += [kind for kind, _ in talk.items(range(len(talk.rows)))]
        covered += [kind for kind, _ in talk.items(place for line in lines for place in line)]
        headed = (line for line, item in zip(lines, items, strict=True) if item.kind != "detail")
        to_send += len(talk.items(place for line in headed for place in line))
        lengths.append(len(lines))
        words += [len(item.text.split()) for item in items]
        seconds += took
        sentences = [[id for id, _ in each.quotes] for each in worth_weighing(talk.heard)]
        first += len(talk.items(id for line in sentences[:LINES] for id in line))
        drawn += _covered_at_random(talk, sentences)
        drawn_pairs += _covered_at_random(talk, [one + other for one, other in pairwise(sentences)])
    yield Row("Linked actions; decisions", f"{linked.count('items')}; {linked.count('decision')}")
    yield at_least("Covered by the notes", 100 * len(covered) / len(linked), 60, "%", 1)
    for name, kind in {"actions": "items", "decisions": "decision"}.items():
        yield Row(f"  of the {name}", f"{covered.count(kind) / linked.count(kind):.1%}")
    yield Row("  without the lines under Also said", f"{to_send / len(linked):.1%}")
    yield Row(f"Covered by the first {LINES} sentences", f"{first / len(linked):.1%}")
    yield Row(f"Covered by {LINES} at random", f"{drawn / len(linked):.1%}")
    yield Row(f"Covered by {LINES} pairs at random, as a line may be two", f"{drawn_pairs / len(linked):.1%}")
    yield at_most("Lines in the longest notes", max(lengths), LINES, digits=0)
    yield Row("Lines a meeting; words a line", f"{fmean(lengths):.1f}; {fmean(words):.1f}")
    hours = sum(talk.listed["seconds"] for talk in meetings) / 3600
    yield at_most("CPU seconds for an hour of meeting", seconds / hours, 10, digits=1)
