"""Vectors are stored with a byte a dimension. Only their signs are held in memory, to choose which to read."""

import threading

import numpy as np
from numpy.typing import NDArray

from autoclawd.app.memory.search.scope import Entries, SearchScope, entries_in
from autoclawd.app.storage.search_index import IndexReader

Vector = NDArray[np.float32]

# Small enough for the processor's cache, and for a load to need little memory besides.
BLOCK = 16_384


def signs_of(vector: Vector) -> bytes:
    """Padded to whole 64-bit words."""
    return np.packbits(np.pad(vector > 0, (0, -len(vector) % 64))).tobytes()


def bytes_of(vector: Vector) -> bytes:
    return bytes(np.round(vector * (127 / np.abs(vector).max())).astype(np.int8))


def cosines(query: Vector, stored: dict[int, bytes]) -> dict[int, float]:
    vectors = np.frombuffer(b"".join(stored.values()), np.int8).reshape(-1, len(query)).astype(np.float32)
    # Not a matrix product: BLAS would wake a thread for each core.
    found = np.einsum("ij,j", vectors, query) / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return dict(zip(stored, found.tolist(), strict=True))


def highest(scores: NDArray[np.uint16], count: int) -> NDArray[np.intp]:
    """The places of the best scores above zero. Of equal scores, the last places win."""
    # A partition of them all is slow among many equal scores. At least `count` reach the floor, and few exceed it.
    peaks = np.sort(np.maximum.reduceat(scores, np.arange(0, len(scores), 256))) if len(scores) else scores
    floor = max(1, peaks[-count] if len(peaks) >= count else 1)
    places = np.concatenate([np.flatnonzero(scores == floor)[-count:], np.flatnonzero(scores > floor)])
    return places[np.argsort(scores[places], kind="stable")[-count:]]


class SignVectors:
    """It only grows. The signs of changed or deleted words may nominate an entry, which is then judged as it is now."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._blocks: list[tuple[Entries, NDArray[np.uint64]]] = []
        self._last = 0

    def update(self, reader: IndexReader) -> list[tuple[Entries, NDArray[np.uint64]]]:
        with self._lock:
            while found := reader.signs(after=self._last, limit=self._room() or BLOCK):
                last = found[0]
                entries = entries_in(found[1])
                words = np.frombuffer(found[2], np.uint64).reshape(len(entries), -1).T
                if self._room():
                    earlier, their_words = self._blocks.pop()
                    entries = np.concatenate([earlier, entries])
                    words = np.hstack([their_words, words])
                self._blocks.append((entries, np.ascontiguousarray(words)))
                self._last = last
            return list(self._blocks)

    def nearest(self, reader: IndexReader, query: Vector, scope: SearchScope, count: int) -> list[int]:
        opposite = ~np.frombuffer(signs_of(query), np.uint64)
        blocks = self.update(reader)
        is_open = scope.mask.all()
        agreement = np.zeros(BLOCK * len(blocks), np.uint16)
        for place, (entries, words) in zip(range(0, len(agreement), BLOCK), blocks, strict=True):
            allowed = is_open or scope.allows(entries)
            same = agreement[place : place + len(entries)]
            if allowed.any():
                for word, unwanted in zip(words, opposite, strict=True):
                    same += np.bitwise_count(word ^ unwanted)
                same *= allowed
        return [int(blocks[place // BLOCK][0][place % BLOCK]) for place in highest(agreement, count)]

    def _room(self) -> int:
        return BLOCK - len(self._blocks[-1][0]) if self._blocks else 0
