"""Notes made of a meeting's own sentences."""

import functools
import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from autoclawd import resources
from autoclawd.app.domain.errors import Stopped
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.tasks import Task
from autoclawd.app.features.meetings.choosing.capitals import StrayCapitals
from autoclawd.app.features.meetings.choosing.picks import Pick, picks_of, typical_picks
from autoclawd.app.features.meetings.choosing.reading import KINDS, SentenceReader
from autoclawd.app.features.meetings.choosing.scores import CONTEXT, scores_of
from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence
from autoclawd.app.features.meetings.choosing.trimming import TrimmedSentence, trimmed
from autoclawd.app.features.meetings.values import DraftItem, ItemKind
from autoclawd.app.memory.topics import meaningful, topic

# About four hours of talk. Every pair of them is compared, so of a longer meeting only the fullest are.
MOST_SENTENCES = 3000
DOUBTED_TASK = 0.1
TAKEN_BACK = (TaskStatus.WITHDRAWN, TaskStatus.DISMISSED)


@dataclass(frozen=True)
class SentenceChooser:
    """Loads the model for each meeting, since that takes a moment and meetings are far apart."""

    stop: threading.Event

    def drafts(self, sentences: Sequence[SpokenSentence], tasks: Sequence[Task]) -> list[DraftItem]:
        """`tasks` are those that were found in the same talk."""
        shown = [task for task in tasks if task.status not in (TaskStatus.POSSIBLE, *TAKEN_BACK)]
        fullest = sorted(sentences, key=lambda each: (not stated_in(each, shown), -len(topic(each.text))))
        kept = set(map(id, fullest[:MOST_SENTENCES]))
        sentences = [each for each in sentences if id(each) in kept]
        if not sentences:
            return []
        known = [task for task in tasks if task.status is not TaskStatus.POSSIBLE]
        if _is_english(" ".join(each.text for each in sentences)):
            picks = self._read_picks(sentences, known)
        else:
            picks = typical_picks(sentences, *_places_of(known, sentences))
        return [_draft(pick, sentences) for pick in picks]

    def _read_picks(self, sentences: Sequence[SpokenSentence], tasks: Sequence[Task]) -> list[Pick]:
        reader, capitals = SentenceReader(), StrayCapitals(sentences)
        readings = []
        for sentence in sentences:
            if self.stop.is_set():
                raise Stopped
            readings.append(reader.read(sentence.text.split()))

        @functools.cache
        def trim(place: int) -> TrimmedSentence:
            return trimmed(capitals.lowered(sentences[place]), readings[place].fates, reader)

        def is_believed(task: Task) -> bool:
            """The detector and this model seldom make the same mistake."""
            its = (reading for reading, each in zip(readings, sentences, strict=True) if task.overlaps(each.quotes))
            is_meant = any(reading.kinds[KINDS.index(ItemKind.ACTION)] >= DOUBTED_TASK for reading in its)
            return is_meant or task.status is not TaskStatus.PROPOSED or task.project_id is not None

        with np.load(resources.NOTES / CONTEXT) as weights:
            scores = scores_of(sentences, readings, weights)
        return picks_of(sentences, scores, trim, *_places_of(list(filter(is_believed, tasks)), sentences))


def _places_of(tasks: Sequence[Task], sentences: Sequence[SpokenSentence]) -> tuple[list[int], list[int]]:
    """Where each that still stands is stated, and every place that any of them quotes.

    A task may quote several sentences, such as a fault and the request to fix it. It is listed once.
    """
    standing = [task for task in tasks if task.status not in TAKEN_BACK]
    stating = {task.id: place for place, each in enumerate(sentences) if (task := stated_in(each, standing))}
    return list(stating.values()), [place for place, each in enumerate(sentences) if stated_in(each, tasks)]


def _is_english(text: str) -> bool:
    """About half of English talk is its commonest words."""
    return len(meaningful(text)) < 0.72 * len(text.split())


def stated_in(sentence: SpokenSentence, tasks: Sequence[Task]) -> Task | None:
    return next((task for task in tasks if task.overlaps(sentence.quotes)), None)


def _draft(pick: Pick, sentences: Sequence[SpokenSentence]) -> DraftItem:
    said = [sentences[place] for place in pick.places]
    return DraftItem(
        kind=pick.kind,
        text=pick.text,
        at=said[0].first.at,
        quotes=tuple(quote for each in said for quote in each.quotes),
    )
