"""A real project's terms from synthetic speech, and what its vocabulary does to other talk.

It needs text/shoptalk.jsonl and text/ami.jsonl, and a clone of each project in _terms.txt at clones/OWNER+NAME/repo.
"""

import random
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from autoclawd.app.pipeline.vocabulary.vocabulary import Vocabulary
from tests.bench import Row, at_least, at_most, needed
from tests.bench._speech import model_folder
from tests.bench.spoken_work import rows
from tests.fixtures.anthropic_api import AnthropicApi
from tests.fixtures.core import Core
from tests.fixtures.speech import RATE, samples, silence, write_wav

# Longer than a session's gap, so that no sentence has the one before it as a prompt.
APART_SECONDS = 12
LINES_OF_TALK = 1200


def projects():
    """Each repository and commit, with its sentences and their terms."""
    for block in Path(__file__).with_name("_terms.txt").read_text("utf-8").split("\n[")[1:]:
        heading, *lines = block.strip().splitlines()
        halves = (line.split("=>") for line in lines)
        yield *heading.rstrip("]").split(), [(said.strip(), terms.split()) for said, terms in halves]


@contextmanager
def with_project(data, repository, commit):
    with tempfile.TemporaryDirectory(prefix="autoclawd-bench-") as folder, AnthropicApi() as api:
        core, copy = Core(Path(folder), api), Path(folder, "project")
        core.options = {"is_app": False}
        clone = needed(data, f"clones/{repository.replace('/', '+')}/repo")
        subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", clone, copy], check=True)
        subprocess.run(["git", "-C", copy, "checkout", "--quiet", "-B", "then", commit], check=True)
        try:
            core.call("projects_add", path=copy)
            core.call("projects_pin", project="project")
            yield core
        finally:
            core.stop()


def heard(core, sentences):
    """For each sentence, its text and whether it started a run."""
    clips = [np.concatenate([samples(said), silence(APART_SECONDS)]) for said in sentences]
    result = core.call("hear", files=[write_wav(core.folder / "work.wav", np.concatenate(clips))])
    running = {id for task in result.tasks if task.mode == "auto" for id in task.evidence}
    ends = np.cumsum([len(clip) / RATE for clip in clips])
    for place in range(len(clips)):
        own = [each for each in result.utterances if np.searchsorted(ends, each.end) == place]
        yield " ".join(each.text for each in own), any(each.id in running for each in own)


def is_written(term, text):
    """Case counts only in a term that has a capital after its first letter."""
    return term in text if term[1:] != term[1:].lower() else term.lower() in text.lower()


def run(data):
    model_folder()
    talk = [row["text"] for name in ("shoptalk", "ami") for row in rows(data, name)[:12_000] if len(row["text"]) > 25]
    talk = random.Random(0).sample(talk, LINES_OF_TALK)
    found, runs, changed, decoded_again, plain = [], [], [], [], []
    everything = list(projects())
    for number, (repository, commit, sentences) in enumerate(everything):
        with with_project(data, repository, commit) as core:
            with_terms = [(said, terms) for said, terms in sentences if terms]
            results = heard(core, [said for said, _ in with_terms])
            for (_, terms), (text, is_running) in zip(with_terms, results, strict=True):
                found += [is_written(term, text) for term in terms]
                runs.append(is_running)
            vocabulary = core.get(Vocabulary)
            plain += [vocabulary.respelled(said) != said for said, terms in sentences if not terms]
            for line in talk[number :: len(everything)]:
                changed.append(vocabulary.respelled(line) != line)
                decoded_again.append(bool(vocabulary.sound_alikes(line)))
    yield at_least(f"Of {len(found)} terms, written exactly", 100 * np.mean(found), 65, "%", 0)
    yield at_least(f"Of {len(runs)} sentences, run with no click", 100 * np.mean(runs), 80, "%", 0)
    yield at_most(f"Of {len(changed)} lines of podcasts and meetings, respelled", 100 * np.mean(changed), 0.5, "%")
    yield Row("Of the same, decoded a second time", f"{100 * np.mean(decoded_again):.1f}%")
    yield Row(f"Of {len(plain)} requests in plain words, respelled", sum(plain))
