"""Gives each entry its vector, and keeps the model for that."""

import threading
import time
from collections.abc import Callable

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.events import HealthChanged, Publish
from autoclawd.app.memory.search.vectors import bytes_of, signs_of
from autoclawd.app.providers.embeddings import EmbeddingModel, download, model_folder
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
        self._loaded: tuple[str, EmbeddingModel] | None = None
        self._failed: tuple[str, float] | None = None

    def model(self, *, may_retry: bool = False) -> tuple[str, EmbeddingModel] | None:
        """With its name. None if there is to be none, or it cannot be had, which is then among the app's problems."""
        name = self._name()
        failed = self._failed
        if failed and failed[0] == name and not (may_retry and time.monotonic() > failed[1]):
            return None
        if not self._loading.acquire(timeout=PATIENCE_SECONDS):
            return None
        try:
            if self._failed is failed and not (self._loaded and self._loaded[0] == name):
                self._load(name)
            return self._loaded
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

    def _load(self, name: str) -> None:
        self._loaded = None
        try:
            if name != NO_MODEL:
                download(name, self._stop)
                self._loaded = name, EmbeddingModel(model_folder(name))
        except Stopped:
            raise
        except UserError as error:
            self._failed = name, time.monotonic() + RETRY_SECONDS
            self._publish(HealthChanged(PART, f"{error} Until then, search goes by words alone."))
        else:
            if self._failed:
                self._failed = None
                self._publish(HealthChanged(PART, None))
