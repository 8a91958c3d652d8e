"""Trains what chooses and trims a meeting's sentences: make notes DATA=DIR CLONES=DIR

The encoder reads each sentence by itself. A linear model then weighs its answers in context, and learns from meetings
that the encoder never heard.
"""

import sys
from pathlib import Path

import corpora
import examples
import labels
import learner
import numpy as np
import talks
import weighing

from autoclawd import resources
from autoclawd.app.features.meetings.choosing.reading import MODEL, SentenceReader
from autoclawd.app.features.meetings.choosing.scores import CONTEXT

PASSES = 3
UNHEARD_TEAMS = ("ES2007", "ES2016", "IS1003", "IS1007", "TS3005")
UNHEARD_OF_THE_LABELLED = 8


def split_talks(folder: Path, clones: Path) -> dict[bool, tuple[list[talks.Talk], list[talks.Talk]]]:
    """By whether the encoder hears them: the talks that a model labelled, and the meetings that have minutes."""
    minuted = {each.name: each for each in talks.meetings(folder, held_out=False)}
    split: dict[bool, tuple[list[talks.Talk], list[talks.Talk]]] = {True: ([], []), False: ([], [])}
    for number, name in enumerate(labels.labelled_talks()):
        if meeting := minuted.get(name.removeprefix("ami/")):
            split[not meeting.name.startswith(UNHEARD_TEAMS)][0].append(talks.Talk(name, meeting.rows, {}))
        else:
            split[number % UNHEARD_OF_THE_LABELLED > 0][0].append(corpora.talk_named(name, clones))
    for meeting in minuted.values():
        split[not meeting.name.startswith(UNHEARD_TEAMS)][1].append(meeting)
    return split


def passes_over(labelled: list[talks.Talk], minuted: list[talks.Talk]) -> list[list[examples.Example]]:
    found = labels.labelled_talks()
    passes = examples.Passes(
        [each for talk in labelled for each in examples.labelled(talk, found[talk.name])],
        [each for talk in minuted for each in examples.minuted(talk)],
    )
    return [passes.next() for _ in range(PASSES)]


def main(folder: Path, clones: Path) -> None:
    split = split_talks(folder, clones)
    learner.export(learner.fitted(passes_over(*split[True])), resources.NOTES / MODEL)
    np.savez(resources.NOTES / CONTEXT, **weighing.fitted(SentenceReader(), *split[False]))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
