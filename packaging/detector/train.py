"""Trains the model of meaning and writes it: `make detector DATA=DIR CLONES=DIR`. It never scores held-out data."""

import argparse
import json
from pathlib import Path

import business
import corpus
import examples
import learner
import meetings
import numpy as np
import pairs
import repositories
import sources
import torch
import validation
import verbs
from sentences import Example, Speaker

from autoclawd.app.pipeline.meaning.encoder import FOLDER, MODEL, TOKENIZER
from autoclawd.app.pipeline.meaning.titles import VERBS
from autoclawd.app.pipeline.spotting.confidence import MEETING_WEIGHTS


def made(side: sources.Sources, talks: list[corpus.Meeting], scale: float) -> list[Example]:
    speaker = Speaker(side, seed=0)
    found = [
        *examples.from_frames(speaker, int(43_000 * scale)),
        *examples.from_talk(speaker, int(22_000 * scale)),
        *business.from_meetings(speaker, [each for each in talks if each.teaches_the_model], int(5_500 * scale)),
        *pairs.pairs(speaker, int(21_000 * scale)),
    ]
    for source, times in ((examples.from_reminders, 2), (examples.from_lines, 3), (examples.from_orders, 4)):
        for _ in range(max(1, round(times * scale))):
            found += source(speaker)
    for example in found:
        example.words, example.earlier = speaker.heard(example.words), speaker.heard(example.earlier)
    return [example for example in found if example.words]


def main() -> None:
    parser = argparse.ArgumentParser(prog="make detector", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("clones", type=Path)
    given = parser.parse_args()
    folder = given.data / "text"
    names = (*repositories.TRAINING_PROJECTS, *repositories.VALIDATION_PROJECTS, repositories.PODCASTS)
    needed = [folder / f"{name}.jsonl" for name in corpus.FILES] + [repositories.clone(given.clones, n) for n in names]
    if missing := [path for path in needed if not path.exists()]:
        parser.error(f"there is no {missing[0]}. See docs/developers/detector.md for what DATA and CLONES must hold.")
    training, held_out = sources.gathered(folder, given.clones)
    talks = corpus.meetings(folder, held_out=False)
    write_model(training, talks)
    validation.report(made(held_out, talks, 0.05))
    write_meeting_route(talks)


def write_model(training: sources.Sources, talks: list[corpus.Meeting], folder: Path = FOLDER) -> None:
    torch.set_num_threads(1)
    tokenizer = learner.pretrained_tokenizer()
    learner.export(learner.fitted(made(training, talks, 1), tokenizer), folder / MODEL)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    (folder / VERBS).write_text(json.dumps(verbs.plain_forms(training.verbs), sort_keys=True), "utf-8")


def write_meeting_route(talks: list[corpus.Meeting]) -> None:
    np.savez_compressed(FOLDER / MEETING_WEIGHTS, **meetings.fitted([meetings.read(each) for each in talks]))


if __name__ == "__main__":
    main()
