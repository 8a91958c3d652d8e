"""Which entries a search may return."""

import numpy as np
from numpy.typing import NDArray

from autoclawd.app.domain.search import Filters, HitKind
from autoclawd.app.domain.times.periods import Period
from autoclawd.app.memory.search.terms import phrase, words
from autoclawd.app.storage.search_index import IndexReader

Entries = NDArray[np.int32]

MARGIN = 2


def entries_in(listed: str) -> Entries:
    return np.fromstring(listed, np.int32, sep=",")


class SearchScope:
    """Each entry has a place in an array: notes, then observations, with a margin for the neighbours of any."""

    def __init__(self, reader: IndexReader, filters: Filters) -> None:
        self._reader = reader
        first, last, notes = reader.extent()
        self._zero = notes + MARGIN
        self._skipped = first - 1
        self.size = self._zero + last - self._skipped + 1 + MARGIN
        self.mask = np.ones(self.size, np.bool_)
        if filters.since or filters.until or filters.project_id:
            self.mask &= self._only(reader.within(filters))
        if HitKind.UTTERANCE in filters.kinds:
            self.mask &= ~self._only(reader.of_kinds(set(HitKind) - set(filters.kinds)))
        elif filters.kinds:
            self.mask &= self._only(reader.of_kinds(filters.kinds))
        if filters.person:
            self.mask &= self._only(reader.matching(" OR ".join(map(phrase, self._names(filters.person)))))

    def narrow(self, period: Period) -> bool:
        """To what was said then, or names it: "on Friday" may be when something is due. Not if nothing was said."""
        then = self._only(self._reader.within(Filters(since=period.since, until=period.until)))
        if not then.any():
            return False
        # A "yesterday" said on another day is another day.
        self.mask &= then if period.is_relative else then | self._only(self._reader.matching(phrase(period.phrase)))
        return True

    def places(self, entries: Entries) -> Entries:
        return np.where(entries > 0, entries - self._skipped, entries) + np.int32(self._zero)

    def entries(self, places: NDArray[np.intp]) -> list[int]:
        return [each + self._skipped * (each > 0) for each in (places - self._zero).tolist()]

    def allows(self, entries: Entries) -> NDArray[np.bool_]:
        """One that has been deleted may pass."""
        return self.mask.take(self.places(entries), mode="clip")

    def _only(self, listed: str) -> NDArray[np.bool_]:
        mask = np.zeros(self.size, np.bool_)
        mask[self.places(entries_in(listed))] = True
        return mask

    def _names(self, person: str) -> set[str]:
        same = (names for names in self._reader.people() if words(person) in map(words, names))
        return {person}.union(*same)
