"""Notes made of a meeting's own sentences."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from autoclawd.app.domain.errors import Stopped
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.tasks import Task
from autoclawd.app.features.meetings.choosing.picks import Pick, picks_of
from autoclawd.app.features.meetings.choosing.scores import SENTENCE_MODEL, scores_of, shipped_weights
from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence
from autoclawd.app.features.meetings.values import DraftItem
from autoclawd.app.memory.search.index import SearchIndex
from autoclawd.app.memory.topics import topic
from autoclawd.app.providers.embeddings import EmbeddingModel

# About four hours of talk. Every pair of them is compared, so of a longer meeting only the fullest are.
MOST_SENTENCES = 3000
TAKEN_BACK = (TaskStatus.WITHDRAWN, TaskStatus.DISMISSED)


@dataclass(frozen=True)
class SentenceChooser:
    """Chooses with the search index's model if that is the usual one, and otherwise by the words alone."""

    search: SearchIndex
    stop: threading.Event

    def drafts(self, sentences: Sequence[SpokenSentence], tasks: Sequence[Task]) -> list[DraftItem]:
        name, model = self.search.sentence_model() or (None, None)
        return chosen(sentences, tasks, model if name == SENTENCE_MODEL else None, self.stop)


def chosen(
    sentences: Sequence[SpokenSentence], tasks: Sequence[Task], model: EmbeddingModel | None, stop: threading.Event
) -> list[DraftItem]:
    """`tasks` are those that were found in the same talk."""
    if not sentences:
        return []
    shown = [task for task in tasks if task.status not in (TaskStatus.POSSIBLE, *TAKEN_BACK)]
    fullest = sorted(sentences, key=lambda each: (not stated_in(each, shown), -len(topic(each.text))))
    kept = set(map(id, fullest[:MOST_SENTENCES]))
    sentences = [each for each in sentences if id(each) in kept]
    if model and not model.can_read(" ".join(each.text for each in sentences)):
        model = None

    def vector(sentence: SpokenSentence) -> np.ndarray:
        if stop.is_set():
            raise Stopped
        return model.embed(sentence.text) if model else np.zeros(0, np.float32)

    vectors = np.array(list(map(vector, sentences)))
    scores = scores_of(sentences, vectors, shipped_weights(has_vectors=model is not None))
    # A task may quote several sentences, such as a fault and the request to fix it. It is listed once.
    places = {task.id: place for place, each in enumerate(sentences) if (task := stated_in(each, shown))}
    known = [task for task in tasks if task.status is not TaskStatus.POSSIBLE]
    covered = [place for place, each in enumerate(sentences) if stated_in(each, known)]
    return [_draft(pick, sentences) for pick in picks_of(sentences, scores, places.values(), covered)]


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
