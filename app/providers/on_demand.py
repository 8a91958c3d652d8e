"""A model that is in memory only while it is in use."""

import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

K = TypeVar("K")
T = TypeVar("T")


class OnDemand(Generic[K, T]):
    """Loads a model when it is asked for, and holds it until `ModelKeeper` finds it unused.

    Ask for it afresh for each piece of work. It is not freed while anyone else holds it.
    """

    def __init__(self, load: Callable[[K], T]) -> None:
        self._load = load
        self._lock = threading.Lock()
        self._held: tuple[K, T] | None = None
        self._used_at = 0.0

    @property
    def is_loaded(self) -> bool:
        return self._held is not None

    def get(self, source: K) -> T:
        """The model from this source, such as a folder. It takes the place of one from any other."""
        with self._lock:
            if self._held is None or self._held[0] != source:
                self._held = None
                self._held = source, self._load(source)
            self._used_at = time.monotonic()
            return self._held[1]

    def drop_if_unused_since(self, moment: float) -> None:
        """`moment` is monotonic time. One that is being loaded, which may take a download, is not waited for."""
        if self._lock.acquire(blocking=False):
            if self._used_at <= moment:
                self._held = None
            self._lock.release()
