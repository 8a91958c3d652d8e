"""Gives each entry its vector, and keeps the model for that."""

import threading
import time
from collections.abc import Callable

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.events import HealthChanged, Publish
from autoclawd.app.memory.search.vectors import bytes_of, signs_of
from autoclawd.app.providers.embeddings import EmbeddingModel, download, model_folder
from autoclawd.app.providers.on_demand import OnDemand
from autoclawd.app.storage.search_index import EmbeddedPassage, IndexStore

PART = "search"
NO_MODEL = "none"
BATCH = 16
RETRY_SECONDS = 300
# How long a search waits for another thread's download, before it goes on by words.
PATIENCE_SECONDS = 20


class Embedder:
    """Embeds the search index's new entries, a batch at a time."""

    def __init__(self, store: IndexStore, name: Callable[[], str], publish: Publish, stop: threading.Event) -> None:
        self._store = store
        self._name = name
        self._publish = publish
        self._stop = stop
        self._loading = threading.Lock()
        self._working = threading.Lock()
        self._failed: tuple[str, float] | None = None
        self.on_demand = OnDemand(self._load)

    def model(self, *, may_retry: bool = False) -> tuple[str, EmbeddingModel] | None:
        """With its name. None if there is to be none, or it cannot be had, which is then among the app's problems."""
        name = self._name()
        failed = self._failed
        if failed and failed[0] == name and not (may_retry and time.monotonic() > failed[1]):
            return None
        if not self._loading.acquire(timeout=PATIENCE_SECONDS):
            return None
        try:
            has_just_failed = self._failed and self._failed is not failed
            return None if has_just_failed else self._try(name)
        finally:
            self._loading.release()

    def step(self, name: str, model: EmbeddingModel) -> bool:
        """Embed a few entries, newest first. False if none was waiting."""
        with self._working:
            with self._store.read() as reader:
                waiting = reader.pending(BATCH)
                passages = reader.passages(waiting)
            made = []
            for entry, passage in passages.items():
                vector = model.embed(passage.text)
                made.append(EmbeddedPassage(entry, passage.text, signs_of(vector), bytes_of(vector)))
            if waiting:
                self._store.put(name, waiting, made)
            return bool(waiting)

    def _try(self, name: str) -> tuple[str, EmbeddingModel] | None:
        try:
            loaded = None if name == NO_MODEL else (name, self.on_demand.get(name))
        except Stopped:
            raise
        except UserError as error:
            self._failed = name, time.monotonic() + RETRY_SECONDS
            self._publish(HealthChanged(PART, f"{error} Until then, search goes by words alone."))
            return None
        if self._failed:
            self._failed = None
            self._publish(HealthChanged(PART, None))
        return loaded

    def _load(self, name: str) -> EmbeddingModel:
        download(name, self._stop)
        return EmbeddingModel(model_folder(name))
