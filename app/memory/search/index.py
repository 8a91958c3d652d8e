"""Words and meaning each nominate a few entries, which are then read and ranked."""

import threading
from collections.abc import Callable, Iterable
from itertools import compress, islice

import numpy as np

from autoclawd.app import events
from autoclawd.app.domain.errors import Stopped
from autoclawd.app.domain.limits import TEXT_CHARACTERS
from autoclawd.app.domain.search import Filters, Hit
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.times.periods import find_period
from autoclawd.app.loops import turns
from autoclawd.app.memory.search.embedder import NO_MODEL, RETRY_SECONDS, Embedder
from autoclawd.app.memory.search.matching import likeliest, match
from autoclawd.app.memory.search.ranking import NEARBY, rank
from autoclawd.app.memory.search.scope import SearchScope
from autoclawd.app.memory.search.terms import telling, words
from autoclawd.app.memory.search.vectors import SignVectors, cosines
from autoclawd.app.providers.embeddings import EmbeddingModel, model_folder
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.search_index import IndexReader, IndexStore
from autoclawd.app.storage.settings_file import SettingsFile

CANDIDATES = 80
NEAREST_SIGNS = 400
# In the app, a search first embeds up to this many waiting entries. More are left to the loop.
MOST_TO_WAIT_FOR = 1000
YIELD_SECONDS = 0.5
_NEWS = (
    events.UtteranceHeard,
    events.UtterancesAnalysed,
    events.TaskChanged,
    events.MemoryChanged,
    events.Forgotten,
    events.SettingsChanged,
)


class SearchIndex:
    """`is_behind` says that transcription needs the processor."""

    def __init__(
        self,
        *,
        database: Database,
        settings: SettingsFile,
        bus: events.Bus,
        stop: threading.Event,
        is_behind: Callable[[], bool],
        is_app: bool,
    ) -> None:
        self._store = IndexStore(database)
        self._settings = settings
        self._embedder = Embedder(self._store, self._name, bus.publish, stop)
        self.model = self._embedder.on_demand
        self._bus = bus
        self._stop = stop
        self._is_behind = is_behind
        self._is_app = is_app
        self._signs: dict[str, SignVectors] = {}
        bus.subscribe(lambda event: self._signs.clear() if isinstance(event, events.Forgotten) else None)

    def search(self, query: str, filters: Filters, limit: int) -> list[Hit]:
        """Best first. With filters and nothing to look for, the newest that pass them."""
        query = query[:TEXT_CHARACTERS]
        name, model = self._caught_up() or (NO_MODEL, None)
        # Taken before the snapshot, so that signs from before a `Forgotten` cannot outlive this search.
        signs = self._signs_by(name)
        with self._store.read() as reader:
            scope = SearchScope(reader, filters)
            is_listing = filters != Filters() and not words(query)
            since, until = filters.since, filters.until
            period = None if since or until else find_period(query, now())
            if period and not telling(period.rest):
                since = period.since
                until = period.until
                is_listing = True
            elif period and not period.names_no_day and scope.narrow(period):
                query = period.rest
            if is_listing:
                return _first_allowed(reader, scope, reader.newest(since, until), limit)
            return _best(reader, scope, query, model if reader.model() == name else None, signs, limit)

    def sentence_model(self) -> EmbeddingModel | None:
        """For other work on meaning, so that it is loaded only once. None if there is none."""
        loaded = self._embedder.model()
        return loaded[1] if loaded else None

    def summary(self) -> str:
        name = self._name()
        if name == NO_MODEL:
            return "By words alone, because search.model is none."
        if not model_folder(name).is_dir():
            return f"By words alone so far: the model {name} is not on this machine."
        with self._store.read() as reader:
            waiting = reader.count_pending()
        return (
            f"By words and meaning. Found by words alone so far: {waiting:,}." if waiting else "By words and meaning."
        )

    def loop(self, publish: events.Publish, stop: threading.Event) -> None:
        with self._bus.alarm(*_NEWS) as news:
            for turn in turns(news, stop):
                turn.next_in = 0
                if self._is_behind():
                    stop.wait(YIELD_SECONDS)
                elif not self._work():
                    turn.next_in = RETRY_SECONDS

    def _name(self) -> str:
        return self._settings.current.search.model

    def _work(self) -> bool:
        name = self._name()
        signs = self._signs_by(name)
        with self._store.read() as reader:
            if is_current := reader.model() == name:
                signs.update(reader)
            has_work = bool(reader.pending(1)) or (not is_current and reader.model() is not None)
        if not (has_work or name == NO_MODEL) or not (loaded := self._embedder.model(may_retry=True)):
            return False
        self._store.adopt(loaded[0])
        return self._embedder.step(*loaded)

    def _caught_up(self) -> tuple[str, EmbeddingModel] | None:
        """So that the results depend neither on how far the loop has come, nor on whether there is one."""
        with self._store.read() as reader:
            if reader.model() is None and not reader.pending(1):
                return None
        if loaded := self._embedder.model():
            self._store.adopt(loaded[0])
            with self._store.read() as reader:
                can_wait = not self._is_app or len(reader.pending(MOST_TO_WAIT_FOR + 1)) <= MOST_TO_WAIT_FOR
            while can_wait and not self._is_behind() and self._embedder.step(*loaded):
                if self._stop.is_set():
                    raise Stopped
        return loaded

    def _signs_by(self, model: str) -> SignVectors:
        for other in self._signs.keys() - {model}:
            self._signs.pop(other, None)
        return self._signs.setdefault(model, SignVectors())


def _best(
    reader: IndexReader, scope: SearchScope, query: str, model: EmbeddingModel | None, signs: SignVectors, limit: int
) -> list[Hit]:
    count = max(CANDIDATES, 2 * limit)
    matches = match(reader, query, scope.size)
    nominated = set(likeliest(matches, scope, count))
    vector = model.embed(matches.topic) if model and model.can_read(matches.topic) else None
    close: dict[int, float] = {}
    if vector is not None:
        close = cosines(vector, reader.vectors(signs.nearest(reader, vector, scope, max(NEAREST_SIGNS, count))))
        best = sorted(close, key=close.__getitem__, reverse=True)[: count // 2]
        # What follows a close line may be the answer to it.
        nominated |= {*best, *(entry + 1 for entry in best if entry > 0)}
    passages = reader.passages(nominated | {entry + step for entry in nominated if entry > 0 for step in NEARBY})
    if vector is not None:
        close |= cosines(vector, reader.vectors(passages.keys() - close.keys()))
    entries = np.array(list(nominated), np.int32)
    ranked = rank(entries[scope.allows(entries)].tolist(), passages, matches, close)
    return [passages[entry].as_hit() for entry in ranked[:limit]]


def _first_allowed(reader: IndexReader, scope: SearchScope, batches: Iterable[list[int]], limit: int) -> list[Hit]:
    allowed = (entry for batch in batches for entry in compress(batch, scope.allows(np.array(batch, np.int32))))
    entries = list(islice(allowed, limit))
    passages = reader.passages(entries)
    return [passages[entry].as_hit() for entry in entries if entry in passages]
